"""The first step at which a learner's loop leaves the right path.

The loop is a closed box. But called with 1, 2, 3, … iterations, it gives up its thetas one by one.
"""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from gdlab.core.difference import allowance, describe
from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent
from gdlab.core.scales import SCALES, Scale
from gdlab.trace.compare import describe_move
from gdlab.trace.departure import Comparison, WrongValue, first_wrong_value
from grader.exercise.roles import RATE_NAME, count_name
from grader.records.outcome import Outcome, Value
from grader.records.result import WrongStep
from grader.tasks.functions.calls import Call, with_no_steps
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.diagnose.linear import LinearData, is_numbers, readings
from grader.tasks.functions.observation import Observation
from grader.tasks.wrong_step import for_json

THETA_NAME = re.compile(r"(initial_)?(theta|w|weights|beta)s?(_?0|_in|_init)?")
BIAS_NAME = re.compile(r"(initial_)?(b|c$|intercept|theta_?0)")


@dataclass(frozen=True)
class LoopDeparture:
    """What is said of a loop's first wrong step."""

    kind: str  # of difference, as in gdlab.core.difference
    text: str
    replay: WrongStep | None  # only a linear regression can be replayed


@dataclass(frozen=True)
class ReturnedPlaces:
    """Which of a loop's returned values are its theta and its history of costs."""

    theta: dict[int, str]  # each of its parts, such as w and b, with the argument that it starts from
    costs: int | None


@dataclass(frozen=True)
class LoopPath:
    """The first few steps of a loop."""

    thetas: Array  # the start, and then one for each step
    costs: Array | None  # the history, if it has one entry for each step


@dataclass(frozen=True)
class Descent:
    """What the solution's loop is, if it is plain descent on a linear model."""

    data: LinearData
    alpha: float
    objective: Objective


def first_wrong_step(cases: Cases, observation: Observation) -> LoopDeparture | None:
    """Where the loop first goes wrong. None if the task is no loop, or if its first few steps are right."""
    calls = cases.calls(observation.name).steps
    if not calls:
        return None
    call = calls[0]
    right_outcomes = [cases.outcome(shorter) for shorter in calls]
    actual_outcomes = [observation.probes.get(shorter.name) for shorter in calls]
    places = places_in(right_outcomes, starts_of(cases, cases.calls(call.task).visible[0]), call)
    if places is None:
        return None
    start = np.concatenate([np.ravel(call.inputs[name]) for name in places.theta.values()]).astype(float)
    actual = path_of(actual_outcomes, start, places)
    right = path_of(right_outcomes, start, places)
    if actual is None or right is None:
        return None

    if is_late_to_start(actual, right):  # so its thetas are not those of steps 1, 2, 3, …
        return LoopDeparture("entry", f"with {count_name(call.inputs)} = 1, it leaves theta as it was.", None)
    descent = descent_of(call, places, right)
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
    replay = replay_of(descent, actual, right, wrong, message) if descent else None
    return LoopDeparture(kind, text, replay)


def is_late_to_start(actual: LoopPath, right: LoopPath) -> bool:
    start, first, second = actual.thetas[:3]
    should_move = not np.array_equal(start, right.thetas[1])
    return should_move and np.array_equal(start, first) and not np.array_equal(start, second)


def starts_of(cases: Cases, call: Call) -> dict[int, str]:
    """The returned values that are an argument when the solution makes no step, each with that argument's name."""
    outcome = cases.outcome(with_no_steps(call))
    arguments = {name: np.ravel(value) for name, value in call.inputs.items() if is_numbers(value)}
    arguments.pop(count_name(call.inputs) or "", None)
    starts: dict[int, str] = {}
    for place, value in enumerate(outcome.parts if outcome else []):
        for name, numbers in arguments.items():
            if name not in starts.values() and value.numeric and np.array_equal(value.data.ravel(), numbers):
                starts.setdefault(place, name)
    return starts


def places_in(outcomes: list[Outcome | None], starts: dict[int, str], call: Call) -> ReturnedPlaces | None:
    """Tell the solution's values apart by their sizes: theta keeps that of its start, and a history grows by one."""
    sizes = []  # a row for each call, and a column for each returned value
    for outcome in outcomes:
        if outcome is None or outcome.failure:
            return None
        sizes.append([count_numbers(value) for value in outcome.parts])

    steps = len(outcomes)
    for name in [] if starts else filter(THETA_NAME.fullmatch, call.inputs):  # the solution cannot make no step
        place = first_column(sizes, [np.size(call.inputs[name])] * steps)
        starts = starts or ({} if place is None else {place: name})
    theta = {
        place: name for place, name in starts.items() if all(row[place] == np.size(call.inputs[name]) for row in sizes)
    }
    if not theta:
        return None
    bias_first = sorted(theta.items(), key=lambda item: (np.size(call.inputs[item[1]]), not BIAS_NAME.match(item[1])))
    return ReturnedPlaces(dict(bias_first), first_column(sizes, list(range(1, steps + 1))))


def count_numbers(value: Value) -> int:
    return value.data.size if value.numeric else 0


def first_column(rows: list[list[int]], wanted: list[int]) -> int | None:
    """The place of the first column that is equal to the wanted one."""
    for place, column in enumerate(zip(*rows)):
        if list(column) == wanted:
            return place
    return None


def path_of(outcomes: list[Outcome | None], start: Array, places: ReturnedPlaces) -> LoopPath | None:
    """The path that the calls with 1, 2, 3, … iterations give away. None unless each of them gave a theta."""
    thetas = [start]
    for outcome in outcomes:
        if outcome is None or outcome.failure:
            return None
        parts = [outcome.parts[place] for place in places.theta]
        if sum(map(count_numbers, parts)) != start.size or not all(part.numeric for part in parts):
            return None
        thetas.append(np.concatenate([part.data.ravel() for part in parts]))

    longest = outcomes[-1]
    costs = None
    if longest and places.costs is not None:
        history = longest.parts[places.costs]
        if history.numeric and history.data.size == len(outcomes):
            costs = history.data.ravel()
    return LoopPath(np.array(thetas), costs)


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
    return cost_scale_of(descent, right) is not None


def cost_scale_of(descent: Descent | None, right: LoopPath) -> Scale | None:
    for scale in SCALES if descent and right.costs is not None else []:
        assert descent and right.costs is not None
        cost_at = partial(LeastSquares(cost_scale=scale).cost_at, descent.data.X, descent.data.y)
        if np.allclose(right.costs, [cost_at(theta) for theta in right.thetas[:-1]]):
            return scale
    return None


def descent_of(call: Call, places: ReturnedPlaces, right: LoopPath) -> Descent | None:
    """The reading of the arguments, and the rate, under which plain descent takes the solution's very steps."""
    rates = {name: value for name, value in call.inputs.items() if type(value) in (int, float)}
    for reading in readings(call.inputs):
        data = reading.data(call.inputs)
        if data is None or reading.parameters != list(places.theta.values()):
            continue
        for name in sorted(rates, key=lambda name: not RATE_NAME.fullmatch(name)):
            objective = objective_descended(data, PlainDescent(rates[name]), right.thetas)
            if objective:
                return Descent(data, rates[name], objective)
    return None


def replay_of(descent: Descent, actual: LoopPath, right: LoopPath, wrong: WrongValue, message: str) -> WrongStep | None:
    """Both runs as a record that can be replayed. It has the costs too, if they are the MSE before each step."""
    costs = None
    right_costs = None
    if actual.costs is not None and cost_scale_of(descent, right) == "1/n":
        assert right.costs is not None
        costs = for_json(actual.costs)
        right_costs = for_json(right.costs)
    if wrong.quantity == "cost" and costs is None:
        return None

    return WrongStep(
        wrong.step,
        wrong.quantity,
        message,
        X=descent.data.X.tolist(),
        y=descent.data.y.tolist(),
        alpha=descent.alpha,
        convention=descent.objective.gradient_scale,
        thetas=for_json(actual.thetas),
        right_thetas=for_json(right.thetas),
        costs=costs,
        right_costs=right_costs,
    )


def objective_descended(data: LinearData, rule: PlainDescent, thetas: Array) -> Objective | None:
    """The objective under which this rule takes these very steps, found by trying each scale."""
    for scale in SCALES:
        objective = LeastSquares(gradient_scale=scale)
        landed = []
        for theta in thetas[:-1]:
            gradient = objective.gradient_at(data.X, data.y, theta)
            move, _ = rule.move(gradient, memory=(), count=1)
            landed.append(theta + move)
        if np.allclose(landed, thetas[1:]):
            return objective
    return None
