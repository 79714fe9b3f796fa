"""Results that were pasted in, not computed.

Hidden cases catch these in a function. A script's variables have no cases, and an exercise may have no hidden ones.
There gdlab changes the inputs itself, and sees whether the result follows.
"""

import ast
import random
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from msgspec import structs

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.spec import Tolerance
from grader.records.outcome import Outcome, Value
from grader.records.result import Diagnosis, Submission
from grader.tasks.examiner import Explanation
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import EXACT, same
from grader.tasks.functions.diagnose.typed_in import is_distinctive
from grader.tasks.functions.long_run import HARMLESS, is_number
from grader.tasks.functions.observation import Observation, Trial

NUMBER = re.compile(rb"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
MAX_CHANGES = 24  # to the solution's numbers
MAX_CASES = 3  # the smallest, whose inputs are changed

PASTED = Diagnosis(
    "constant",
    "Its numbers are typed into your files. With other inputs, it does not give the right result.",
    question="Can your code work them out from the data instead?",
)
UNPROVEN = Diagnosis(
    "unproven",
    "It is right as it stands, but was not when gdlab changed its inputs. Staff will see whether it is computed.",
    our_limit=True,
)


@dataclass(frozen=True)
class Suspicion:
    """Right values that did not follow when the inputs were changed."""

    parts: list[int]  # their places among the task's values
    is_proved: bool  # their numbers are written in the learner's files

    def explanation(self, code: Code, observation: Observation) -> Explanation:
        diagnosis = PASTED if self.is_proved else UNPROVEN
        line = code.outline.line_of(observation.kind.names[0])
        computed = observation.right_parts - set(self.parts)
        share = min(observation.share, len(computed) / len(observation.parts))
        return Explanation(structs.replace(diagnosis, line=line), share)


def is_typed(value: Value, files: Mapping[str, bytes]) -> bool:
    """Whether a value is telling, and each of its numbers is written somewhere in these files."""
    if not is_telling(value):
        return False
    written: set[float] = set()
    for content in files.values():
        written.update(map(float, NUMBER.findall(content)))
    return set(np.abs(value.data).flat) <= written


def suspect_function(attempt: Attempt, cases: Cases, observation: Observation) -> Suspicion | None:
    """Call a function that has no hidden cases with inputs that no bundle holds.

    A changed input may be one that the function need not accept. So a value is suspect only if it is wrong on all.
    """
    known = observation.counted[:MAX_CASES]
    calls, originals = [], []
    for trial in known:
        for call in filter(cases.can_answer, fresh_calls(trial.call)):
            calls.append(call)
            originals.append(trial)
    if not calls:
        return None
    fresh = cases.observation(observation.name, calls, observation.kind.observe(attempt, calls)).trials

    suspects = [part for part in sorted(observation.right_parts) if never_follows(part, fresh, originals)]
    if not suspects:
        return None
    answers = [trial.actual.parts[part] for trial in known for part in suspects]
    return Suspicion(suspects, is_proved=any(is_typed(value, attempt.code.files) for value in answers))


def never_follows(part: int, fresh: list[Trial], originals: list[Trial]) -> bool:
    """Whether a value is wrong on every fresh call for which the solution's differs from the original's."""
    moved = []
    for trial, original in zip(fresh, originals):
        if not follows(trial.expected, original.expected, part, trial.call.tolerance):
            moved.append(trial)
    return bool(moved) and all(part in trial.wrong for trial in moved)


def fresh_calls(call: Call) -> list[Call]:
    """The call with one argument changed at a time, in ways that keep it sensible more often than not."""
    rng = random.Random(call.name)
    calls = []
    for name, value in call.inputs.items():
        for way, other in enumerate(other_values(value, rng.uniform(0.7, 0.9))):
            calls.append(replace(call.varied(f"fresh {name} {way}", **{name: other}), hidden=True))
    return calls


def other_values(value: Any, factor: float) -> list[Any]:
    if isinstance(value, np.ndarray) and value.ndim:
        reordered = value[::-1].copy()
        if value.dtype.kind == "f":
            return [reordered, np.where(value == 1, value, value * factor)]  # a 1 may be a bias or a label
        return [reordered, value + 1] if value.dtype.kind == "i" else [reordered]
    if type(value) is float:
        return [value * factor]
    return [value + 1] if type(value) is int else []


def is_telling(value: Value) -> bool:
    """A right program may well hold a 2 or a 0.5, but hardly its own result to several digits."""
    return value.numeric and (is_distinctive(value.data) or len(set(value.data.flat).difference(HARMLESS)) > 2)


@dataclass
class Rerun:
    """Other numbers for a script, and what the solution makes of them."""

    numbers: dict[float, float] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome)
    moved: list[int] = field(default_factory=list)  # the variables that these numbers change


class Reruns:
    """Runs scripts again with some of the solution's numbers changed, wherever they are written."""

    def __init__(self, executor: Executor, cases: Cases) -> None:
        self.executor = executor
        self.cases = cases
        self.exercise = cases.exercise
        self._planned: dict[str, Rerun] = {}

    def suspect_variables(self, code: Code, trial: Trial) -> Suspicion | None:
        call = trial.call
        before = trial.actual
        rerun = self.plan(call)
        right = [part for part in rerun.moved if part not in trial.wrong]
        if not right:
            return None
        after = self.run(code, call, rerun.numbers)
        astray = [part for part in right if not follows(after, rerun.outcome, part, call.tolerance)]

        typed = [part for part in astray if is_typed(before.parts[part], code.files)]
        if typed:
            return Suspicion(typed, is_proved=True)
        unmoved = [part for part in astray if follows(after, before, part, EXACT) and is_telling(before.parts[part])]
        return Suspicion(unmoved, is_proved=False) if unmoved else None

    def plan(self, call: Call) -> Rerun:
        if call.task not in self._planned:
            self._planned[call.task] = self._find_changes(call)
        return self._planned[call.task]

    def _find_changes(self, call: Call) -> Rerun:
        """Change all of the solution's numbers that can be, without breaking it or changing its results' shapes."""
        exercise = self.exercise
        best = Rerun()
        assert exercise.solution
        if not self._is_computed(call.task):
            return best
        code = Code(Submission("staff", exercise.file, {exercise.file: exercise.solution.text.encode()}))
        original = self.cases.expected(call)
        groups = [lowered(candidates(exercise.solution.tree))]
        while groups:
            group = groups.pop()
            numbers = best.numbers | dict(group)
            outcome = self.run(code, call, numbers)
            if is_alike(outcome, original):
                best = Rerun(numbers, outcome, moved_parts(outcome, original, call.tolerance))
            elif len(group) > 1:  # one of them is a size or a count, so try each half
                middle = len(group) // 2
                groups += [group[:middle], group[middle:]]
        return best

    def _is_computed(self, task: str) -> bool:
        """A solution such as `answer = 3 * 4.25` asks for a number worked out by hand, which is rightly typed."""
        assert self.exercise.solution
        outline = self.exercise.solution.outline
        variables = self.exercise.spec.tasks[task].variables
        own = {name for node, bound, _ in outline.statements if not is_import(node) for name in bound}
        return any(outline.reach(variable) & own for variable in variables)

    def run(self, code: Code, call: Call, numbers: dict[float, float]) -> Outcome:
        name = PurePosixPath(code.source.name).with_suffix(".py").name
        text = ast.unparse(with_numbers(code.outline.tree, numbers))
        changed = Code(Submission("", name, {**code.files, name: text.encode()}))
        with Attempt(self.executor, self.exercise, changed) as attempt:
            return attempt.read(self.exercise.spec.tasks[call.task].variables)


def is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def candidates(tree: ast.Module) -> list[float]:
    """Rates and data first: small whole numbers are mostly shapes and indexes."""
    numbers: list[Any] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and is_number(node.value) and node.value not in (*HARMLESS, *numbers):
            numbers.append(node.value)
    numbers.sort(key=lambda number: (type(number) is int, number < 100))
    return numbers[:MAX_CHANGES]


def lowered(numbers: list[float]) -> list[tuple[float, float]]:
    """Each with a lower one, since a higher rate could diverge. The factors differ, or scaling would undo them.

    >>> lowered([0.5, 300, 300.5, 3])
    [(0.5, 0.375), (300, 180), (300.5, 262.9375), (3, 2)]
    """
    return [(number, type(number)(number * factor)) for number, factor in zip(numbers, cycle([0.75, 0.6, 0.875]))]


def with_numbers(tree: ast.Module, numbers: dict[float, float]) -> ast.Module:
    tree = deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and is_number(node.value) and node.value in numbers:
            assert isinstance(node.value, int | float)
            new = numbers[node.value]
            node.value = float(new) if type(node.value) is float else new
    return tree


def is_alike(outcome: Outcome, original: Outcome) -> bool:
    if outcome.failure:
        return False
    pairs = [(a.data, b.data) for a, b in zip(outcome.parts, original.parts) if a.numeric and b.numeric]
    return all(a.shape == b.shape and np.isfinite(a).all() for a, b in pairs)


def moved_parts(outcome: Outcome, original: Outcome, tolerance: Tolerance) -> list[int]:
    return [k for k in range(len(original.parts)) if not follows(outcome, original, k, tolerance)]


def follows(outcome: Outcome, other: Outcome, part: int, tolerance: Tolerance) -> bool:
    return not outcome.failure and same(outcome.parts[part], other.parts[part], tolerance)
