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

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.cases import Call
from grader.exercise.key import Key
from grader.exercise.spec import Tolerance
from grader.records.outcome import Outcome, Value
from grader.records.result import Diagnosis, Submission
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.diagnose.typed_in import is_distinctive
from grader.tasks.functions.judge import Trial, same, trial_of
from grader.tasks.functions.long_run import HARMLESS, numbers_in

NUMBER = re.compile(rb"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
UNMOVED = Tolerance(relative=1e-12, absolute=0)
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
    parts: list[int]  # the values that did not follow the inputs
    diagnosis: Diagnosis


def is_typed(value: Value, files: Mapping[str, bytes]) -> bool:
    """Whether each of its numbers is written somewhere in these files."""
    written = {float(number) for content in files.values() for number in NUMBER.findall(content)}
    return set(np.abs(value.data).flat) <= written


def suspect_function(attempt: Attempt, key: Key, found: Findings) -> Suspicion | None:
    """Call a function that has no hidden cases with inputs that no bundle holds.

    A changed input may be one that the function need not accept. So a value is suspect only if it is wrong on all.
    """
    shown = found.judgement.trials[:MAX_CASES]
    calls = [(call, trial) for trial in shown for call in fresh_calls(trial.call) if key.usable_outcome(call)]
    outcomes = attempt.outcomes(found.name, [call for call, _ in calls])
    fresh = [(trial_of(key, call, outcome), before) for (call, before), outcome in zip(calls, outcomes)]
    suspects = []
    for part in set(range(len(found.task.parts))) - found.judgement.wrong_parts:
        moved = [now for now, before in fresh if not follows(now.expected, before.expected, part, now.call.tolerance)]
        if moved and all(part in trial.wrong for trial in moved):
            suspects.append(part)
    if not suspects:
        return None
    answers = [trial.actual.parts[part] for trial in shown for part in suspects]
    typed = any(is_telling(value) and is_typed(value, attempt.code.files) for value in answers)
    return Suspicion(suspects, PASTED if typed else UNPROVEN)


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

    def __init__(self, executor: Executor, key: Key) -> None:
        self.executor, self.key = executor, key
        self._planned: dict[str, Rerun] = {}

    def suspect_variables(self, code: Code, trial: Trial) -> Suspicion | None:
        call, before = trial.call, trial.actual
        rerun = self.plan(call)
        right = [part for part in rerun.moved if part not in trial.wrong]
        if not right:
            return None
        after = self.run(code, call, rerun.numbers)
        astray = [k for k in right if not follows(after, rerun.outcome, k, call.tolerance)]
        if typed := [k for k in astray if is_telling(before.parts[k]) and is_typed(before.parts[k], code.files)]:
            return Suspicion(typed, PASTED)
        unmoved = [k for k in astray if follows(after, before, k, UNMOVED) and is_telling(before.parts[k])]
        return Suspicion(unmoved, UNPROVEN) if unmoved else None

    def plan(self, call: Call) -> Rerun:
        if call.task not in self._planned:
            self._planned[call.task] = self._find_changes(call)
        return self._planned[call.task]

    def _find_changes(self, call: Call) -> Rerun:
        """Change all of the solution's numbers that can be, without breaking it or changing its results' shapes."""
        exercise, best = self.key.exercise, Rerun()
        assert exercise.solution
        if not self._is_computed(call.task):
            return best
        code = Code(Submission("staff", exercise.file, {exercise.file: exercise.solution.text.encode()}))
        original = self.key.expected(call)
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
        assert self.key.exercise.solution
        outline, variables = self.key.exercise.solution.outline, self.key.exercise.spec.tasks[task].variables
        own = {name for node, bound, _ in outline.statements if not is_import(node) for name in bound}
        return any(outline.reach(variable) & own for variable in variables)

    def run(self, code: Code, call: Call, numbers: dict[float, float]) -> Outcome:
        name = PurePosixPath(code.source.name).with_suffix(".py").name
        text = ast.unparse(with_numbers(code.outline.tree, numbers))
        changed = Code(Submission("", name, {**code.files, name: text.encode()}))
        with Attempt(self.executor, self.key, changed) as attempt:
            return attempt.outcomes(call.task, [call])[0]


def is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def candidates(tree: ast.Module) -> list[float]:
    """Rates and data first: small whole numbers are mostly shapes and indexes."""
    numbers = dict.fromkeys(number for number in numbers_in(tree) if number not in HARMLESS)
    return sorted(numbers, key=lambda number: (type(number) is int, number < 100))[:MAX_CHANGES]


def lowered(numbers: list[float]) -> list[tuple[float, float]]:
    """Each with a lower one, since a higher rate could diverge. The factors differ, or scaling would undo them.

    >>> lowered([0.5, 300, 300.5, 3])
    [(0.5, 0.375), (300, 180), (300.5, 262.9375), (3, 2)]
    """
    return [(number, type(number)(number * factor)) for number, factor in zip(numbers, cycle([0.75, 0.6, 0.875]))]


def with_numbers(tree: ast.Module, numbers: dict[float, float]) -> ast.Module:
    tree = deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value in numbers:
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
