"""A task's cases as real arguments: drawn from their seeds, and varied to probe a failure."""

import math
import random
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from grader.execute.runner.arguments import (
    generator_input,
    generator_seed,
    input_size,
    is_generator_input,
    seed_input,
    structure_input,
)
from grader.exercise.inputs import literal_value, table_value
from grader.exercise.load import Exercise
from grader.exercise.roles import count_name
from grader.exercise.spec import Input, MadeInput, Task, Tolerance
from grader.exercise.spec_checks import expected_parts, inputs_of, serves
from grader.records.outcome import Outcome
from grader.tasks.showing import FULL, written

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
    case: str = ""  # the one that it is drawn from
    points: float | None = None  # the case's own
    seed: int | None = None  # of the random numbers that the code draws, for a task that may

    @property
    def arguments(self) -> list[Any]:
        seeds = [] if self.seed is None else [seed_input(self.seed)]
        return [*self.inputs.values(), *seeds]

    def input_texts(self, most: int) -> list[str]:
        """Each argument as `name = value`, with at most so many entries along an axis."""
        texts = []
        for name, value in self.inputs.items():
            note = " (integers)" if is_integers(value) else ""
            texts.append(f"{name} = {written(value, most)}{note}")
        return texts

    @cached_property
    def inputs_in_full(self) -> str:
        """Written once, for all the students who fail on them."""
        return "\n".join(self.input_texts(FULL))

    @cached_property
    def size(self) -> int:
        """How much there is to work through by hand."""
        numbers = sum(map(input_size, self.inputs.values()))
        steps = self.inputs.get(count_name(self.inputs) or "", 0)
        return int(numbers + steps)

    @property
    def table_shape(self) -> tuple[int | None, int | None]:
        """n and d: the rows and columns of the first matrix, or else the length of the first vector."""
        shapes = [np.shape(value) for value in self.inputs.values()]
        for shape in shapes:
            if len(shape) == 2:
                return shape[0], shape[1]
        for shape in shapes:
            if shape:
                return shape[0], None
        return None, None

    def forgives(self, outcome: Outcome) -> bool:
        """Whether this is the exception that the case does not count."""
        if not self.forgive or not outcome.failure:
            return False
        return self.forgive in outcome.failure.text

    def varied(self, name: str, **inputs: Any) -> "Call":
        """The same call with some inputs changed."""
        new_name = f"{self.name}, {name}"
        new_inputs = self.inputs | inputs
        return replace(self, name=new_name, inputs=new_inputs, literal={})


@dataclass(frozen=True)
class Calls:
    """All the calls that are made of one task."""

    visible: list[Call]  # smallest first
    hidden: list[Call]
    again: Call | None = None  # the first call once more, which shows state kept between calls
    probes: dict[str, Call] = field(default_factory=dict)  # by argument: the first call with only that one changed
    steps: list[Call] = field(default_factory=list)  # a loop's call with 1, 2, ... iterations

    @property
    def graded(self) -> list[Call]:
        """What is judged before any hidden input is sent."""
        if self.again is None:
            return self.visible
        return [*self.visible, self.again]

    @property
    def judged(self) -> list[Call]:
        """All that count."""
        return [*self.graded, *self.hidden]

    @property
    def diagnostic(self) -> list[Call]:
        """Made only after a failure, and never judged."""
        return [*self.probes.values(), *self.steps]


def calls_of_cases(exercise: Exercise, name: str, seed: int) -> tuple[list[Call], list[Call]]:
    """A task's visible calls, smallest first, and its hidden ones."""
    task = exercise.spec.tasks[name]
    cases = exercise.spec.cases | exercise.hidden
    visible: list[Call] = []
    hidden: list[Call] = []
    for case_name, case in cases.items():
        if not serves(case, cases, name, task):
            continue
        is_hidden = case_name in exercise.hidden
        calls = hidden if is_hidden else visible
        case_seed = seed if is_hidden else "visible"  # visible cases are the same whatever the seed
        tolerance = exercise.spec.tolerance_of(name, case)
        expect = case.expect.get(name, {})
        literal = expected_parts(task, expect)
        for number in range(case.repeat):
            source = f"{case_seed}/{case_name}/{number}"
            inputs = drawn_inputs(inputs_of(case, cases), task.args, source, exercise.tables)
            call_name = case_name if case.repeat == 1 else f"{case_name} {number + 1}"
            call = Call(name, call_name, inputs, tolerance, literal, is_hidden, case.forgive)
            own_seed = random.Random(source).getrandbits(32) if task.check else None
            calls.append(replace(call, case=case_name, points=case.points, seed=own_seed))
    visible.sort(key=lambda call: (call.points is not None, call.size))  # an edge case says less
    return visible, hidden


def with_probes(task: Task, visible: list[Call], hidden: list[Call]) -> Calls:
    """A function's calls, and the variations on the smallest that help to diagnose it."""
    first = visible[0]
    again = replace(first, name=f"{first.name}, again")
    probes = {}
    for argument, value in first.inputs.items():
        change = {argument: nudged(value)}
        probes[argument] = first.varied(f"other {argument}", **change)
    steps = []
    counter = count_name(first.inputs)
    if task.role == "loop" and counter:
        for count in range(1, MAX_STEPS_RECOVERED + 1):
            change = {counter: count}
            steps.append(first.varied(f"{count} iterations", **change))
    return Calls(visible, hidden, again, probes, steps)


def with_no_steps(call: Call) -> Call:
    """A loop's call that should give back its start."""
    return call.varied("no iterations", **{count_name(call.inputs) or "": 0})


def drawn_inputs(
    inputs: dict[str, Input], arguments: list[str], source: str, tables: dict[str, bytes]
) -> dict[str, Any]:
    """A value for each argument. `source` seeds the random ones.

    Python's generator draws them, since it gives the same numbers in every version and NumPy's does not.
    """
    values = {}
    for argument in arguments:
        rng = random.Random(f"{source}/{argument}")
        values[argument] = drawn(inputs[argument], rng, tables)
    return values


def drawn(value: Input, rng: random.Random, tables: dict[str, bytes]) -> Any:
    """An input of the YAML's as the function will get it."""
    if isinstance(value, list):
        array = np.array(value)
        if array.dtype.kind == "i":
            return array.astype(np.int64)  # Windows once defaulted to 32 bits
        return array
    if not isinstance(value, MadeInput):
        return value
    if not value.random:
        made = table_value(value, tables) if value.literal is None else literal_value(value.literal)
        return made if isinstance(made, int | float | str | None) else structure_input(made)
    if value.random == "generator":
        return generator_input(rng.getrandbits(32))

    count = math.prod(value.shape)
    numbers = [one_number(value, rng) for _ in range(count)]
    array = np.array(numbers).reshape(value.shape)
    if value.bias:
        array[:, 0] = 1
    return array if value.shape else array.item()


def one_number(distribution: MadeInput, rng: random.Random) -> Any:
    if distribution.random == "integers":
        low = round(distribution.low)
        high = round(distribution.high)
        return np.int64(rng.randint(low, high))
    if distribution.random == "normal":
        return rng.normalvariate(distribution.mean, distribution.std)
    return rng.uniform(distribution.low, distribution.high)


def nudged(value: Any) -> Any:
    """Another value of the same kind."""
    if isinstance(value, np.ndarray) and value.size and value.dtype.kind != "b":
        places = np.arange(value.size).reshape(value.shape)
        return value + 1 + places**2 % 5  # no mere shift, and every entry moves
    if is_generator_input(value):
        return generator_input(generator_seed(value) + 1)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, float):
        return value / 2
    return value


def is_integers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "i"
