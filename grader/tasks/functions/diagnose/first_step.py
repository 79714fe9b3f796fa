"""The first step at which a learner's loop leaves the right path."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from gdlab.core.difference import allowance, describe
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Adam, Momentum
from gdlab.core.scales import SCALES
from gdlab.trace.compare import describe_move
from gdlab.trace.departure import Comparison, first_wrong_value
from grader.exercise.roles import count_name
from grader.records.result import WrongStep
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.descents import Descent, descent_of
from grader.tasks.functions.models.paths import LoopPath, path_of, solution_loop
from grader.tasks.functions.observation import Observation
from grader.tasks.wrong_step import for_json


@dataclass(frozen=True)
class LoopDeparture:
    """What is said of a loop's first wrong step."""

    kind: str  # of difference, as in gdlab.core.difference
    text: str
    replay: WrongStep | None  # only a descent that gdlab knows can be replayed


def first_wrong_step(cases: Cases, observation: Observation) -> LoopDeparture | None:
    """Where the loop first goes wrong. None if the task is no loop, or if its first few steps are right."""
    loop = solution_loop(cases, observation.name)
    if loop is None:
        return None
    call, places, right = loop.call, loop.places, loop.path
    outcomes = [observation.probes.get(shorter.name) for shorter in cases.calls(observation.name).steps]
    actual = path_of(outcomes, right.thetas[0], places)
    if actual is None:
        return None

    if is_late_to_start(actual, right):  # so its thetas are not those of steps 1, 2, 3, …
        return LoopDeparture("entry", f"with {count_name(call.inputs)} = 1, it leaves theta as it was.", None)
    descent = descent_of(cases, loop)
    wrong = first_wrong_value(comparisons(call, actual, right, descent))
    if wrong is None:
        return None
    if wrong.quantity == "cost":
        kind, message = describe_cost(actual, right, wrong.step)
        text = f"step {wrong.step}, cost: {message}"
    else:
        kind, message = describe_update(call, actual, right, wrong.step)
        text = f"step {wrong.step}, update: {message}"
        if len(places.theta) > 1:
            text += f" θ is {' and then '.join(places.theta.values())}."
    replay = replay_of(descent, actual, right, wrong.step, wrong.quantity, message) if descent else None
    return LoopDeparture(kind, text, replay)


def is_late_to_start(actual: LoopPath, right: LoopPath) -> bool:
    start, first, second = actual.thetas[:3]
    should_move = not np.array_equal(start, right.thetas[1])
    return should_move and np.array_equal(start, first) and not np.array_equal(start, second)


def comparisons(call: Call, actual: LoopPath, right: LoopPath, descent: Descent | None) -> list[Comparison]:
    """The updates and the costs, in the order that this exercise's loop works them out."""
    relative = call.tolerance.relative
    absolute = call.tolerance.absolute
    landed = actual.thetas[1:]
    should_land = right.thetas[1:]
    allowed = [allowance(theta, relative, absolute) for theta in should_land]
    updates = Comparison("next_theta", landed, should_land, np.array(allowed))
    if actual.costs is None or right.costs is None:
        return [updates]

    allowed_costs = allowance(right.costs, relative, absolute)
    costs = Comparison("cost", actual.costs, right.costs, allowed_costs)
    if has_cost_before_update(descent, right):
        return [costs, updates]
    return [updates, costs]


def describe_update(call: Call, actual: LoopPath, right: LoopPath, step: int) -> tuple[str, str]:
    """The kind of difference between two moves of theta, and the words for it."""
    before_and_after = slice(step, step + 2)
    move = describe_move(
        actual.thetas[before_and_after],
        right.thetas[before_and_after],
        call.tolerance.relative,
    )
    return move.kind, move.message


def describe_cost(actual: LoopPath, right: LoopPath, step: int) -> tuple[str, str]:
    """The kind of difference between two histories, and the words for it."""
    assert actual.costs is not None and right.costs is not None
    pattern = describe(actual.costs, right.costs)
    message = f"you record {actual.costs[step]:.8g}, and should record {right.costs[step]:.8g}."
    if pattern.kind == "shift":
        message += " " + pattern.message.replace("It is", "Your history is")
    return pattern.kind, message


def has_cost_before_update(descent: Descent | None, right: LoopPath) -> bool:
    """Whether the exercise's history holds the cost before each update, at any of the usual scales."""
    if descent is None:
        return False
    objective = descent.objective
    penalties = {0.0, objective.l2, 2 * objective.l2}
    for scale, l2 in product(SCALES, penalties):
        if is_history_of(replace(objective, cost_scale=scale, l2=l2), descent, right):
            return True
    return False


def is_history_of(objective: Objective, descent: Descent, right: LoopPath) -> bool:
    """Whether the exercise's history holds this objective's cost before each update."""
    if right.costs is None:
        return False
    costs: list[Array] = [objective.cost_at(descent.data.X, descent.data.y, theta) for theta in right.thetas[:-1]]
    return np.allclose(right.costs, costs)


def replay_of(
    descent: Descent, actual: LoopPath, right: LoopPath, step: int, quantity: str, message: str
) -> WrongStep | None:
    """Both runs as a record that can be replayed. It has the costs, if they are the objective's before each step."""
    objective = descent.objective
    rule = descent.rule
    has_ones = (descent.data.X[:, 0] == 1).all()
    if objective.l2 and objective.free and not has_ones:  # a trace can spare no parameter but a bias
        return None
    costs = None
    right_costs = None
    if actual.costs is not None and is_history_of(objective, descent, right):
        assert right.costs is not None
        costs = for_json(actual.costs)
        right_costs = for_json(right.costs)
    if quantity == "cost" and costs is None:
        return None

    settings: dict[str, Any] = {"model": objective.model, "cost_scale": objective.cost_scale, "update": rule.name}
    l2_argument = descent.task_objective.l2_argument
    if l2_argument and objective.l2:
        as_written = (float(descent.call.inputs[l2_argument]), descent.task_objective.penalty_scale)
        settings |= {"l2": objective.l2, "l2_on_bias": not objective.free, "l2_as_written": as_written}
    if isinstance(rule, Momentum):
        settings |= {"beta": rule.beta, "averages": rule.averages}
    if isinstance(rule, Adam):
        settings |= {"beta": rule.beta, "beta2": rule.beta2, "epsilon": rule.epsilon}
    return WrongStep(
        step,
        quantity,
        message,
        X=descent.data.X.tolist(),
        y=descent.data.y.tolist(),
        alpha=rule.alpha,
        convention=objective.gradient_scale,
        thetas=for_json(actual.thetas),
        right_thetas=for_json(right.thetas),
        costs=costs,
        right_costs=right_costs,
        **settings,
    )
