"""The first step at which a learner's loop leaves the right path.

The loop is a closed box. But called with 1, 2, 3, … iterations, it gives up its iterates one by one.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gdlab import model
from gdlab.core.difference import close, describe
from gdlab.core.objective import Array
from gdlab.trace import Run, Trace, trace_of
from gdlab.trace.compare import describe_move
from grader.exercise.cases import Call
from grader.exercise.key import Key
from grader.exercise.spec import Task
from grader.records.outcome import Outcome
from grader.records.result import WrongStep
from grader.tasks.functions.diagnose.findings import Findings


@dataclass(frozen=True)
class Slip:
    kind: str
    text: str
    replay: WrongStep | None  # only a linear regression can be replayed


@dataclass(frozen=True)
class Iterates:
    thetas: Array  # from the start
    costs: Array | None  # the history, if it has one entry per step


def first_wrong_step(key: Key, found: Findings) -> Slip | None:
    calls = key.calls(found.name).steps
    start = np.ravel(calls[0].inputs["theta"]).astype(float)
    mine = iterates_of([found.probes.get(call.name) for call in calls], start, found.task)
    right = iterates_of([key.outcome(call) for call in calls], start, found.task)
    if mine is None or right is None:
        return None
    call = calls[0]
    tolerance = call.tolerance.relative, call.tolerance.absolute
    for step in range(len(calls)):
        if mine.costs is not None and right.costs is not None and not close(mine.costs, right.costs, *tolerance)[step]:
            wrong, due = mine.costs[step], right.costs[step]
            pattern = describe(mine.costs, right.costs, *call.table_shape)
            shifted = f" {pattern.message.replace('It is', 'Your history is')}" if pattern.kind == "shift" else ""
            quantity, kind = "cost", pattern.kind
            message = f"you record {wrong:.8g}, and should record {due:.8g}.{shifted}"
            if not is_before_update(call, right) and not close(mine.thetas, right.thetas, *tolerance)[step + 1].all():
                quantity = ""  # this history follows the update, so the update went wrong first
            if quantity:
                break
        if not close(mine.thetas[step + 1], right.thetas[step + 1], *tolerance).all():
            move = describe_move(
                mine.thetas[step : step + 2], right.thetas[step : step + 2], tolerance[0], *call.table_shape
            )
            quantity, kind, message = "next_theta", move.kind, move.message
            break
    else:
        return None
    text = f"step {step}, {'cost' if quantity == 'cost' else 'update'}: {message}"
    return Slip(kind, text, replayable(call, mine, right, step, quantity, message))


def iterates_of(outcomes: list[Outcome | None], start: Array, task: Task) -> Iterates | None:
    at = task.parts.index("theta") if "theta" in task.parts else 0
    thetas = [outcome.parts[at] for outcome in outcomes if outcome and not outcome.failure]
    if len(thetas) < len(outcomes) or not all(theta.numeric and theta.data.size == start.size for theta in thetas):
        return None
    history = dict(zip(task.parts, outcomes[-1].parts if outcomes[-1] else [])).get("cost_history")
    costs = history.data.ravel() if history and history.numeric and history.data.size == len(outcomes) else None
    return Iterates(np.array([start, *(theta.data.ravel() for theta in thetas)]), costs)


def linear_data(call: Call) -> tuple[Array, Array] | None:
    X, y = (np.asarray(call.inputs.get(name, []), dtype=float) for name in ("X", "y"))
    return (X, y.ravel()) if X.shape == (y.size, np.size(call.inputs["theta"])) else None


def is_before_update(call: Call, right: Iterates) -> bool:
    """Whether the exercise's history holds the mean squared error before each update, as a trace does."""
    data = linear_data(call)
    return bool(data and right.costs is not None and np.isclose(right.costs[0], model.cost(*data, right.thetas[0])))


def replayable(call: Call, mine: Iterates, right: Iterates, step: int, quantity: str, message: str) -> WrongStep | None:
    data, alpha = linear_data(call), call.inputs.get("alpha")
    with_costs = is_before_update(call, right) and mine.costs is not None
    if data is None or not isinstance(alpha, float | int) or (quantity == "cost" and not with_costs):
        return None
    conventions: tuple[Literal["2/n", "1/n"], ...] = ("2/n", "1/n")
    for convention in conventions:
        descended = [theta - alpha * model.gradient(*data, theta, convention) for theta in right.thetas[:-1]]
        if np.allclose(descended, right.thetas[1:]):
            costs = [for_json(path.costs) if with_costs else None for path in (mine, right)]
            X, y = (array.tolist() for array in data)
            return WrongStep(
                step, quantity, message, X, y, alpha, convention, for_json(mine.thetas), for_json(right.thetas), *costs
            )
    return None


def for_json(array: Any) -> Any:
    return np.where(np.isfinite(array), array, np.array(None)).tolist()


def traces(wrong: WrongStep, name: str) -> tuple[Trace, Trace]:
    """The learner's run and the right one, ready to replay side by side."""
    X, y = np.array(wrong.X), np.array(wrong.y)
    bias = bool((X[:, 0] == 1).all())
    settings: dict[str, Any] = {"alpha": wrong.alpha, "convention": wrong.convention, "bias": bias}
    settings["features"] = [f"x{j + 1}" for j in range(X.shape[1] - bias)]

    def traced(run: Run, thetas: Any, costs: Any) -> Trace:
        recorded: dict[str, Any] = {} if costs is None else {"cost": np.array(costs, dtype=float)}
        return trace_of(run, X, y, np.array(thetas, dtype=float), **recorded)

    return (
        traced(Run(name=name, origin="submission", **settings), wrong.thetas, wrong.costs),
        traced(Run(name="expected", **settings), wrong.right_thetas, wrong.right_costs),
    )
