"""The thetas that a loop goes through.

The loop is a closed box. But called with 1, 2, 3, … iterations, it gives up its thetas one by one.
"""

import re
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.roles import count_name
from grader.records.outcome import Outcome, Value
from grader.tasks.functions.calls import Call, with_no_steps
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.linear import is_numbers

THETA_NAME = re.compile(r"(initial_)?(theta|w|weights|beta)s?(_?0|_in|_init)?")
BIAS_NAME = re.compile(r"(initial_)?(b|c$|intercept|theta_?0)")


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
class SolutionLoop:
    """What the solution's loop does on the smallest case."""

    call: Call
    places: ReturnedPlaces
    path: LoopPath


def solution_loop(cases: Cases, name: str) -> SolutionLoop | None:
    """None if the task is no loop, or if it does not return the parameters that it starts from."""
    calls = cases.calls(name).steps
    if not calls:
        return None
    call = calls[0]
    outcomes = [cases.outcome(shorter) for shorter in calls]
    places = places_in(outcomes, starts_of(cases, cases.calls(name).visible[0]), call)
    if places is None:
        return None
    start = np.concatenate([np.ravel(call.inputs[name]) for name in places.theta.values()]).astype(float)
    path = path_of(outcomes, start, places)
    return SolutionLoop(call, places, path) if path else None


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
        if name == "beta" and np.ndim(call.inputs[name]) == 0:  # momentum's
            continue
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
