"""Catch a variable that is typed in: run the file again with the data and the settings changed.

They are found by their values. Whichever numbers the solution holds are changed wherever the learner's file has them.
"""

import ast
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import PurePosixPath

import numpy as np

from gdlab.source.names import is_import
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.solution import Solution
from grader.exercise.spec import Tolerance
from grader.records.outcome import Outcome
from grader.records.result import Submission
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import EXACT, same_part
from grader.tasks.functions.long_run import FORMULA_NUMBERS, number_in
from grader.tasks.functions.observation import Trial
from grader.tasks.functions.pasted.suspicion import Suspicion, is_typed, is_unusual

MAX_CHANGES = 24  # to the solution's numbers
FACTORS = (0.75, 0.6, 0.875)  # they differ, or scaling the data would undo them

NewNumbers = dict[float, float]  # for each number in a file, the one to write in its place


@dataclass
class RerunPlan:
    """Other numbers for a script, and what the solution makes of them."""

    numbers: NewNumbers = field(default_factory=dict)
    expected: Outcome = field(default_factory=Outcome)
    moved: list[int] = field(default_factory=list)  # the variables that these numbers change


class VariableReruns:
    """Runs files again with other numbers. Each task's numbers are chosen once, for the whole class."""

    def __init__(self, executor: Executor, cases: Cases) -> None:
        self.executor = executor
        self.cases = cases
        self.exercise = cases.exercise
        self._plans: dict[str, RerunPlan] = {}

    def suspect(self, code: Code, trial: Trial) -> Suspicion | None:
        """The right variables that do not follow the other numbers, if there are any."""
        call = trial.call
        plan = self._plan(call)
        right = [part for part in plan.moved if part not in trial.wrong]
        if not right:
            return None
        after = self._run(code, call, plan.numbers)

        typed = []
        unmoved = []
        for part in right:
            if same_part(after, plan.expected, part, call.tolerance):
                continue
            value = trial.actual.parts[part]
            if is_typed(value, code.files):
                typed.append(part)
            elif same_part(after, trial.actual, part, EXACT) and is_unusual(value):
                unmoved.append(part)
        if typed:
            return Suspicion(typed, is_proved=True)
        if unmoved:
            return Suspicion(unmoved, is_proved=False)
        return None

    def _plan(self, call: Call) -> RerunPlan:
        if call.task not in self._plans:
            self._plans[call.task] = self._make_plan(call)
        return self._plans[call.task]

    def _make_plan(self, call: Call) -> RerunPlan:
        """Change all of the solution's numbers that can be, without breaking it or changing its results' shapes."""
        solution = self.exercise.solution
        assert solution
        plan = RerunPlan()
        if not is_computed(solution, self._variables(call)):
            return plan

        file = self.exercise.file
        files = {file: solution.text.encode()}
        code = Code(Submission("staff", file, files))
        original = self.cases.expected(call)
        groups = [lowered(numbers_to_change(solution.tree))]
        while groups:
            group = groups.pop()
            numbers = plan.numbers | dict(group)
            outcome = self._run(code, call, numbers)
            if is_sound(outcome, original):
                moved = moved_parts(outcome, original, call.tolerance)
                plan = RerunPlan(numbers, outcome, moved)
            elif len(group) > 1:  # one of them is a size or a count, so try each half
                middle = len(group) // 2
                groups.append(group[:middle])
                groups.append(group[middle:])
        return plan

    def _run(self, code: Code, call: Call, numbers: NewNumbers) -> Outcome:
        """What a file leaves in the task's variables, once these numbers are written into it."""
        path = PurePosixPath(code.source.name)
        name = path.with_suffix(".py").name  # a notebook becomes a script
        tree = with_numbers(code.outline.tree, numbers)
        files = dict(code.files)
        files[name] = ast.unparse(tree).encode()
        changed = Code(Submission("", name, files))
        with Attempt(self.executor, self.exercise, changed) as attempt:
            return attempt.read(self._variables(call))

    def _variables(self, call: Call) -> list[str]:
        task = self.exercise.spec.tasks[call.task]
        return task.variables


def is_computed(solution: Solution, variables: list[str]) -> bool:
    """Whether the solution works these variables out from other names of its own.

    One such as `answer = 3 * 4.25` asks for a number worked out by hand, which is rightly typed.
    """
    outline = solution.outline
    own_names: set[str] = set()
    for node, bound, _ in outline.statements:
        if not is_import(node):
            own_names.update(bound)
    return any(outline.reach(name) & own_names for name in variables)


def numbers_to_change(tree: ast.Module) -> list[float]:
    """The numbers in a file, with rates and data first. Small whole numbers are mostly shapes and indexes."""
    numbers = []
    for node in ast.walk(tree):
        number = number_in(node)
        if number is None or number in FORMULA_NUMBERS:
            continue
        if number not in numbers:
            numbers.append(number)

    def rank(number: float) -> tuple[bool, bool]:
        return type(number) is int, number < 100

    numbers.sort(key=rank)
    return numbers[:MAX_CHANGES]


def lowered(numbers: list[float]) -> list[tuple[float, float]]:
    """Each number with a lower one. A higher rate could diverge.

    >>> lowered([0.5, 300, 300.5, 3])
    [(0.5, 0.375), (300, 180), (300.5, 262.9375), (3, 2)]
    """
    pairs = []
    for number, factor in zip(numbers, cycle(FACTORS)):
        lower = number * factor
        if type(number) is int:
            lower = int(lower)
        pairs.append((number, lower))
    return pairs


def with_numbers(tree: ast.Module, numbers: NewNumbers) -> ast.Module:
    """A copy of the tree with these numbers replaced. A float stays a float."""
    tree = deepcopy(tree)
    for node in ast.walk(tree):
        old = number_in(node)
        if old is None or old not in numbers:
            continue
        assert isinstance(node, ast.Constant)
        new = numbers[old]
        node.value = float(new) if type(old) is float else new
    return tree


def is_sound(outcome: Outcome, original: Outcome) -> bool:
    """Whether the solution still gives finite values of the same shapes."""
    if outcome.failure:
        return False
    for new, old in zip(outcome.parts, original.parts):
        if not (new.numeric and old.numeric):
            continue
        if new.data.shape != old.data.shape:
            return False
        if not np.isfinite(new.data).all():
            return False
    return True


def moved_parts(outcome: Outcome, original: Outcome, tolerance: Tolerance) -> list[int]:
    """The places of the values that are no longer the original's."""
    moved = []
    for part in range(len(original.parts)):
        if not same_part(outcome, original, part, tolerance):
            moved.append(part)
    return moved
