"""A task's cases as real arguments: drawn from their seeds, and varied to probe a failure."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.execute.runner.arguments import generator_input, generator_seed, is_generator_input
from grader.exercise.load import Exercise
from grader.exercise.spec import Case, Input, Random, Task, Tolerance
from grader.exercise.spec_checks import expected_parts, inputs_of, serves

MAX_STEPS_RECOVERED = 8


@dataclass(frozen=True)
class Call:
    """One set of arguments for one task."""

    task: str
    name: str
    inputs: dict[str, Any]  # in the order they are passed
    tolerance: Tolerance
    literal: dict[str, Any]  # expected values that the YAML spells out
    hidden: bool = False
    forgive: str | None = None
    is_long_run: bool = False

    @property
    def size(self) -> int:
        return int(sum(np.size(value) for value in self.inputs.values()) + (self.inputs.get("iterations") or 0))

    @property
    def table_shape(self) -> tuple[int | None, int | None]:
        """n and d: the rows and columns of the first matrix, or else the length of the first vector."""
        shapes = [np.shape(value) for value in self.inputs.values()]
        matrix = next((shape for shape in shapes if len(shape) == 2), None)
        return (matrix[0], matrix[1]) if matrix else (next((shape[0] for shape in shapes if shape), None), None)

    def varied(self, name: str, **inputs: Any) -> "Call":
        return replace(self, name=f"{self.name}, {name}", inputs={**self.inputs, **inputs}, literal={})


@dataclass(frozen=True)
class Calls:
    visible: list[Call]  # smallest first
    hidden: list[Call]
    again: Call | None  # the first call once more, which shows state kept between calls
    probes: dict[str, Call]  # argument -> the first call with only that argument changed
    steps: list[Call]  # a loop's call with 1, 2, ... iterations, which shows its iterates

    @property
    def graded(self) -> list[Call]:
        """What is judged before any hidden input is sent."""
        return [*self.visible, *filter(None, [self.again])]

    @property
    def diagnostic(self) -> list[Call]:
        """Made only after a failure, and never judged."""
        return [*self.probes.values(), *self.steps]


def calls_for(exercise: Exercise, name: str, seed: int) -> Calls:
    task = exercise.spec.tasks[name]
    cases = {**exercise.spec.cases, **exercise.hidden}
    tolerance = task.tolerance or exercise.spec.tolerance
    calls = [
        Call(
            name,
            case_name if case.repeat == 1 else f"{case_name} {number + 1}",
            draw_inputs(exercise, case_name, task, seed, number),
            case.tolerance or tolerance,
            expected_parts(task, case.expect.get(name, {})),
            case_name in exercise.hidden,
            case.forgive,
        )
        for case_name, case in cases.items()
        if serves(case, cases, name, task)
        for number in range(case.repeat)
    ]
    visible = sorted((call for call in calls if not call.hidden), key=lambda call: call.size)
    hidden = [call for call in calls if call.hidden]
    if task.variables or task.role == "plot":
        return Calls(visible or [Call(name, "script", {}, tolerance, {})], hidden, None, {}, [])
    first = visible[0]
    probes = {arg: first.varied(f"other {arg}", **{arg: nudged(value)}) for arg, value in first.inputs.items()}
    counts = range(1, MAX_STEPS_RECOVERED + 1) if task.role == "loop" else []
    steps = [first.varied(f"{count} iterations", iterations=count) for count in counts]
    return Calls(visible, hidden, replace(first, name=f"{first.name}, again"), probes, steps)


def draw_inputs(exercise: Exercise, case_name: str, task: Task, seed: int, number: int) -> dict[str, Any]:
    cases: dict[str, Case] = {**exercise.spec.cases, **exercise.hidden}
    inputs = inputs_of(cases[case_name], cases)
    # Visible cases are the same for everyone. Python's generator, unlike NumPy's, is too across versions.
    secret = seed if case_name in exercise.hidden else "visible"
    return {arg: draw(inputs[arg], random.Random(f"{secret}/{case_name}/{number}/{arg}")) for arg in task.args}


def draw(value: Input, rng: random.Random) -> Any:
    if isinstance(value, list):
        array = np.array(value)
        return array.astype(np.int64) if array.dtype.kind == "i" else array  # Windows once defaulted to 32 bits
    if not isinstance(value, Random):
        return value
    if value.random == "generator":
        return generator_input(rng.getrandbits(32))
    array = np.array([one_number(value, rng) for _ in range(math.prod(value.shape))]).reshape(value.shape)
    if value.bias:
        array[:, 0] = 1
    return array if value.shape else array.item()


def one_number(kind: Random, rng: random.Random) -> Any:
    if kind.random == "integers":
        return np.int64(rng.randint(round(kind.low), round(kind.high)))
    return rng.normalvariate(kind.mean, kind.std) if kind.random == "normal" else rng.uniform(kind.low, kind.high)


def nudged(value: Any) -> Any:
    """Another value of the same kind."""
    if isinstance(value, np.ndarray) and value.size and value.dtype.kind != "b":
        return value + 1 + np.arange(value.size).reshape(value.shape) ** 2 % 5  # no mere shift, and every entry moves
    if is_generator_input(value):
        return generator_input(generator_seed(value) + 1)
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else value / 2 if isinstance(value, float) else value
