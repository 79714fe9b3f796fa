"""The first step at which a learner's loop leaves the right path.

The loop is a closed box. But called with 1, 2, 3, … iterations, it gives up its thetas one by one.
"""

from dataclasses import dataclass

import numpy as np

from gdlab.core.difference import allowance, describe
from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent
from gdlab.core.scales import SCALES
from gdlab.trace.compare import describe_move
from gdlab.trace.departure import Comparison, WrongValue, first_wrong_value
from grader.exercise import roles
from grader.records.outcome import Outcome, Value
from grader.records.result import WrongStep
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.observation import Observation
from grader.tasks.wrong_step import for_json


@dataclass(frozen=True)
class LoopDeparture:
    """What is said of a loop's first wrong step."""

    kind: str  # of difference, as in gdlab.core.difference
    text: str
    replay: WrongStep | None  # only a linear regression can be replayed


@dataclass(frozen=True)
class ReturnedPlaces:
    """Which of a loop's returned values are its theta and its history of costs."""

    theta: int
    costs: int | None


@dataclass(frozen=True)
class LoopPath:
    """The first few steps of a loop."""

    thetas: Array  # the start, and then one for each step
    costs: Array | None  # the history, if it has one entry for each step


def first_wrong_step(cases: Cases, observation: Observation) -> LoopDeparture | None:
    """Where the loop first goes wrong. None if the task is no loop, or if its first few steps are right."""
    calls = cases.calls(observation.name).steps
    if not calls:
        return None
    call = calls[0]
    start = np.ravel(call.inputs[roles.THETA]).astype(float)
    right_outcomes = [cases.outcome(shorter) for shorter in calls]
    actual_outcomes = [observation.probes.get(shorter.name) for shorter in calls]
    places = places_in(right_outcomes, start)
    if places is None:
        return None
    actual = path_of(actual_outcomes, start, places)
    right = path_of(right_outcomes, start, places)
    if actual is None or right is None:
        return None

    if is_late_to_start(actual, right):  # so its thetas are not those of steps 1, 2, 3, …
        return LoopDeparture("entry", f"with {roles.ITERATIONS} = 1, it leaves theta as it was.", None)
    wrong = first_wrong_value(comparisons(call, actual, right))
    if wrong is None:
        return None
    if wrong.quantity == "cost":
        kind, message = describe_cost(actual, right, wrong.step)
        text = f"step {wrong.step}, cost: {message}"
    else:
        kind, message = describe_update(call, actual, right, wrong.step)
        text = f"step {wrong.step}, update: {message}"
    replay = replay_of(call, actual, right, wrong, message)
    return LoopDeparture(kind, text, replay)


def is_late_to_start(actual: LoopPath, right: LoopPath) -> bool:
    start, first, second = actual.thetas[:3]
    should_move = not np.array_equal(start, right.thetas[1])
    return should_move and np.array_equal(start, first) and not np.array_equal(start, second)


def places_in(outcomes: list[Outcome | None], start: Array) -> ReturnedPlaces | None:
    """Tell the solution's values apart by their sizes: theta keeps that of the start, and a history grows by one."""
    sizes = []  # a row for each call, and a column for each returned value
    for outcome in outcomes:
        if outcome is None or outcome.failure:
            return None
        sizes.append([count_numbers(value) for value in outcome.parts])

    steps = len(outcomes)
    theta = first_column(sizes, [start.size] * steps)
    if theta is None:
        return None
    growing = list(range(1, steps + 1))
    return ReturnedPlaces(theta, first_column(sizes, growing))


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
        theta = outcome.parts[places.theta]
        if not theta.numeric or theta.data.size != start.size:
            return None
        thetas.append(theta.data.ravel())

    longest = outcomes[-1]
    costs = None
    if longest and places.costs is not None:
        history = longest.parts[places.costs]
        if history.numeric and history.data.size == len(outcomes):
            costs = history.data.ravel()
    return LoopPath(np.array(thetas), costs)


def comparisons(call: Call, actual: LoopPath, right: LoopPath) -> list[Comparison]:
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
    if has_cost_before_update(call, right):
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


def has_cost_before_update(call: Call, right: LoopPath) -> bool:
    """Whether the exercise's history holds the mean squared error before each update, as a trace does."""
    data = roles.linear_data(call.inputs)
    if data is None or right.costs is None:
        return False
    first_cost = LeastSquares().cost_at(data.X, data.y, right.thetas[0])
    return bool(np.isclose(right.costs[0], first_cost))


def replay_of(call: Call, actual: LoopPath, right: LoopPath, wrong: WrongValue, message: str) -> WrongStep | None:
    """Both runs as a record that can be replayed, if the solution is plain descent on a linear model."""
    data = roles.linear_data(call.inputs)
    alpha = call.inputs.get(roles.ALPHA)
    if data is None or not isinstance(alpha, float | int):
        return None

    costs = None
    right_costs = None
    if actual.costs is not None and has_cost_before_update(call, right):
        assert right.costs is not None
        costs = for_json(actual.costs)
        right_costs = for_json(right.costs)
    if wrong.quantity == "cost" and costs is None:
        return None
    objective = objective_descended(data, PlainDescent(alpha), right.thetas)
    if objective is None:
        return None

    return WrongStep(
        wrong.step,
        wrong.quantity,
        message,
        X=data.X.tolist(),
        y=data.y.tolist(),
        alpha=alpha,
        convention=objective.gradient_scale,
        thetas=for_json(actual.thetas),
        right_thetas=for_json(right.thetas),
        costs=costs,
        right_costs=right_costs,
    )


def objective_descended(data: roles.LinearData, rule: PlainDescent, thetas: Array) -> Objective | None:
    """The objective under which this rule takes these very steps, found by trying each scale."""
    for scale in SCALES:
        objective = LeastSquares(gradient_scale=scale)
        landed = []
        for theta in thetas[:-1]:
            gradient = objective.gradient_at(data.X, data.y, theta)
            move, _ = rule.move(gradient, rule.first_state(theta))
            landed.append(theta + move)
        if np.allclose(landed, thetas[1:]):
            return objective
    return None
