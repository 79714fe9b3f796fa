"""What a teacher would point out about a step."""

import math

import numpy as np

from gdlab.replay.explanation.digits import number
from gdlab.replay.explanation.own_ways import theta_names
from gdlab.replay.explanation.rules import WorkedRule
from gdlab.replay.explanation.scales import WORDINGS
from gdlab.trace import Step, Trace


def direction_remarks(rule: WorkedRule, step: Step) -> list[str]:
    """Which way each parameter goes, and what accounts for that. The step is in the run's own signs."""
    sign = rule.run.gradient_sign
    slope_name = "slope" if sign == 1 else "g"
    the_slope = f"this step's {slope_name}" if step.batch is None else f"this batch's {slope_name}"
    moves = (step.next_theta - step.theta).tolist()
    slopes = step.gradient.tolist()
    if not step.next_memory:
        subject = "The slope" if step.batch is None else "This batch's slope"
        if sign == -1:
            subject = f"{the_slope.capitalize()}, which points downhill,"
        return [direction_remark(subject, slope, move, sign, ": that is uphill") for slope, move in zip(slopes, moves)]

    subject = f"The {rule.subject.replace('slope', slope_name)}"
    remarks = []
    for slope, remembered, move in zip(slopes, rule.slopes(step).tolist(), moves):
        remark = direction_remark(subject, remembered, move, sign)
        if slope * remembered < 0:
            remark += f" Earlier steps outweigh {the_slope}, which has the other sign."
        remarks.append(remark)
    return remarks


def direction_remark(subject: str, slope: float, move: float, uphill_sign: int = 1, if_against: str = "") -> str:
    """Which way one parameter goes, and whether a slope accounts for that.

    >>> direction_remark("The slope", -3.0, 0.3), direction_remark("The slope", -3.0, -0.3)
    ('The slope is negative, so it rises.', 'The slope is negative, yet it falls.')
    """
    if not (math.isfinite(slope) and math.isfinite(move)):
        return "It is no longer a finite number."
    if slope == 0 and move == 0:
        return f"{subject} is zero, so it stays."
    if slope == 0:
        return f"{subject} is zero, yet it moves."

    sign = "negative" if slope < 0 else "positive"
    if move == 0:
        return f"{subject} is {sign}, but it does not move."
    verb = "rises" if move > 0 else "falls"
    is_downhill = (uphill_sign * slope < 0) == (move > 0)
    if is_downhill:
        return f"{subject} is {sign}, so it {verb}."
    return f"{subject} is {sign}, yet it {verb}{if_against}."


def step_remark(trace: Trace, step: Step, has_slips: bool) -> str:
    """What the step does to theta, and to the cost."""
    if len(trace) == 0:
        return "This run took no step. These are the numbers at its start."
    if not np.isfinite(step.theta).all():
        return "θ is no longer finite, and nothing computed from it can be."

    objective = trace.run.objective
    rows = "" if step.batch is None else " on all rows"
    next_cost = objective.cost_at(trace.X, trace.y, step.next_theta)
    if has_slips:
        # The recorded cost may be on another scale, so measure both ends afresh.
        cost = objective.cost_at(trace.X, trace.y, step.theta)
        cost_name = WORDINGS[objective.cost_scale].cost_name if trace.run.is_least_squares else "formula's cost"
        return cost_remark(cost, next_cost, cost_name + rows)

    about_move = move_remark(trace, step)
    about_cost = cost_remark(step.cost, next_cost, "cost" + rows)
    return f"{about_move} {about_cost}".strip()


def move_remark(trace: Trace, step: Step) -> str:
    """Which way the errors lean, or else which parameter moves most."""
    move = step.next_theta - step.theta
    if not np.isfinite(move).all():
        return ""
    run = trace.run
    names = theta_names(run)
    errors_alone_move_bias = run.bias and not run.remembers and not (run.l2 and run.l2_on_bias)
    if errors_alone_move_bias:
        bias = "the bias" if names[0] == "bias" else names[0]
        all_too_low = step.error.max() < 0
        if move[0] > 0 and all_too_low:
            return f"{every_prediction(step)} is too low, so {bias} rises."
        all_too_high = step.error.min() > 0
        if move[0] < 0 and all_too_high:
            return f"{every_prediction(step)} is too high, so {bias} falls."

    j = int(np.abs(move).argmax())
    if move[j] == 0:
        return "Nothing moves."
    verb = "rises" if move[j] > 0 else "falls"
    return f"The largest move is in {names[j]}, which {verb}."


def every_prediction(step: Step) -> str:
    """The subject of a sentence on all of a step's predictions. A step on a batch has seen no other rows."""
    if step.batch is None:
        return "Every prediction"
    if len(step.batch) == 1:
        return "This batch's one prediction"
    return "Every prediction in this batch"


def cost_remark(cost: float, next_cost: float, cost_name: str) -> str:
    """How the cost changes. A change too small for the digits on show is given as a difference."""
    if not math.isfinite(next_cost):
        return f"The next {cost_name} is not finite."
    if math.isclose(cost, next_cost, rel_tol=1e-9):
        return f"The {cost_name} stays at {number(next_cost)}."
    verb = "falls" if next_cost < cost else "rises"
    if number(next_cost) == number(cost):
        return f"The {cost_name} {verb} by {abs(next_cost - cost):.3g}."
    return f"The {cost_name} {verb} to {number(next_cost)}."
