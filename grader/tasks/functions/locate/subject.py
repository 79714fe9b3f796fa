"""What a search is about: one task, the code behind it, and the case on which it fails."""

import ast
import builtins
import difflib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gdlab.core.difference import allowance
from gdlab.source import Source
from gdlab.source.names import bound_names, changed_objects, is_import, used_names
from gdlab.source.outline import Outline
from grader.execute.attempt import Substitution
from grader.execute.runner.arguments import argument_for
from grader.execute.runner.fingerprints import fingerprint, weighted_sum
from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.kinds import Kind
from grader.tasks.functions.locate.excerpt import Excerpt, FileExcerpt
from grader.tasks.functions.locate.sites import Statement
from grader.tasks.functions.locate.study import Summary
from grader.tasks.functions.observation import Trial

LEAST_LIKENESS = 0.6  # of a misspelt name to the right one
CHANGING_METHODS = ("append", "extend", "insert", "pop", "remove", "sort", "shuffle", "update", "add", "fit")


@dataclass
class Subject:
    """A task that fails, ready to be experimented on."""

    kind: Kind
    source: Source
    excerpt: FileExcerpt
    trial: Trial  # the failing case that edits are tried on
    calls_to_pass: list[list[Call]]  # by a mend: the cases of this task, and of each other that uses the same code
    judge: Callable[[Call, Outcome], Trial]
    substitution: Substitution | None = None  # for the failed functions that it calls
    repeats: bool = False  # it fails only on the second call
    raises: bool = False  # one of its top-level statements did, and the file went on
    long_count: int = 0  # a number of steps in the text, for which tries take only a few
    working_lines: set[int] = field(default_factory=set)  # of the file, that are known to work elsewhere
    earlier_line: int | None = None  # of another task's mistake, which is mended before the search starts
    inherits_secrets: bool = False  # that mend borrows from the solution's text
    _last_judged: tuple[Outcome | None, set[int]] = (None, frozenset())  # type: ignore[assignment]

    @property
    def call(self) -> Call:
        return self.trial.call

    @property
    def may_quote(self) -> bool:
        """Whether the values that the code works out may be shown. Others could carry a secret out."""
        return self.substitution is None and not self.call.hidden and not self.inherits_secrets

    @property
    def unset(self) -> str:
        """The task's variable that the file leaves with no value, if there is one."""
        failure = self.trial.actual.failure
        return failure.text if failure and failure.text in self.kind.task.variables else ""

    def is_working(self, statement: Statement, excerpt: Excerpt) -> bool:
        """Whether a statement is known to work elsewhere. Then the mistake is less likely to be in it."""
        start, _ = excerpt.span(statement.node)
        line, _ = self.excerpt.position(excerpt.first_offset(start))
        return line in self.working_lines

    def for_runner(self) -> dict[str, Any]:
        calls = [self.call] * (2 if self.repeats else 1)
        return experiments_on(self.kind, calls, self.excerpt.defined, self.needs_outcomes)

    @property
    def needs_outcomes(self) -> bool:
        """Whether a try must be judged in full: by a check, or as more than numbers."""
        return bool(self.kind.task.check) or any(value.original for value in self.trial.expected.parts)

    @property
    def function(self) -> str:
        """The learner's function whose `return` gives the task's result, once for each call. Empty if there is none."""
        return self.kind.name if self.kind.task.is_function and not self.kind.task.call else ""

    def right_parts(self, summary: Summary) -> set[int]:
        """The places of the values that may be right, to judge by their sums."""
        if summary.outcome:
            return self._judged(summary.outcome)
        right = set()
        for part, (value, total) in enumerate(summary.parts[: len(self.expected_sums)]):
            if value == self.wrong_values.get(part):
                continue
            expected = self.expected_sums[part]
            if expected is None or (total is not None and abs(total - expected[0]) <= expected[1]):
                right.add(part)
        return right

    def _judged(self, outcome: Outcome) -> set[int]:
        parts = range(len(self.trial.expected.parts))
        if outcome is not self._last_judged[0]:  # a try is asked about several times, and a check may be slow
            is_whole = outcome.failure or len(outcome.parts) == len(parts)
            self._last_judged = (
                outcome,
                set(parts).difference(self.judge(self.call, outcome).wrong if is_whole else parts),
            )
        return self._last_judged[1]

    def wanted_by(self, summary: Summary) -> dict[int, str]:
        """The right fingerprint for each value that is wrong, by its place."""
        right = self.right_parts(summary)
        return {part: value for part, value in enumerate(self.expected_values) if part not in right}

    def fails_as_in_the_file(self, summary: Summary) -> bool:
        """For a try of the unedited excerpt."""
        outcome = self.trial.actual
        if outcome.failure:
            return bool(summary.failure) or outcome.stopped and not self.seems_right(summary)
        is_expected = summary.failure in ("", "cpu") or self.raises
        return is_expected and not self.seems_right(summary)

    def seems_right(self, summary: Summary) -> bool:
        is_spoilt = summary.changed_arguments and self.kind.price_of_change
        return not is_spoilt and len(self.right_parts(summary)) == len(self.expected_sums)

    @cached_property
    def expected_values(self) -> list[str]:
        """The fingerprints of the right results."""
        return [fingerprint(value.as_python()) for value in self.trial.expected.parts]

    @cached_property
    def input_values(self) -> set[str]:
        return {fingerprint(argument_for(value)) for value in self.call.inputs.values()}

    @cached_property
    def wrong_values(self) -> dict[int, str]:
        """The fingerprints of those that the code gives as it is, by their places."""
        parts = self.trial.actual.parts
        return {part: fingerprint(parts[part].as_python()) for part in self.trial.wrong if parts}

    @cached_property
    def expected_sums(self) -> list[tuple[float, float] | None]:
        """Each right value's weighted sum, and how far another right one's could be from it. None if it has none."""
        tolerance = self.call.tolerance
        sums: list[tuple[float, float] | None] = []
        for value in self.trial.expected.parts:
            if value.numeric and self.trial.expected.is_finite:
                allowed = allowance(value.data, tolerance.relative, tolerance.absolute)
                sums.append((weighted_sum(value.data), weighted_sum(allowed)))
            else:
                sums.append(None)
        return sums


def experiments_on(kind: Kind, calls: list[Call], defined: list[str], with_outcomes: bool = False) -> dict[str, Any]:
    """The arguments of the runner's Experiments."""
    return {
        "defined": defined,
        "function": kind.name if kind.task.is_function else None,
        "variables": kind.task.variables,
        "cases": [call.arguments for call in calls],
        "parts": len(kind.task.parts),
        "watch": kind.watch,
        "with_outcomes": with_outcomes,
    }


def statements_for(kind: Kind, outline: Outline, stop_at: Collection[str]) -> list[ast.stmt]:
    """The top-level statements that make a task's values, but for those that define the names to stop at."""
    if kind.task.is_function:
        needed = set(kind.entries)
        for name in needed - set(stop_at):
            needed = needed | outline.reach(name, stop_at)
        return definitions_of({name.partition(".")[0] for name in needed - set(stop_at)}, outline)

    needed = set()
    for name in kind.names:
        needed.update([name] if is_set(name, outline) else near_names(name, outline))
    statements: list[ast.stmt] = []
    for node, bound, used in reversed(outline.statements):
        changed = bound | changed_objects(node, CHANGING_METHODS)
        if changed & needed and not is_import(node) and bound.isdisjoint(stop_at):
            statements.append(node)
            for name in (used | bound) - loop_variables(node):
                needed |= {name} | (outline.reach(name, stop_at) if name in outline.functions else set())
    return statements


def loop_variables(node: ast.stmt) -> set[str]:
    """Those that a statement sets for itself. Another loop that has an `i` is nothing to do with it."""
    loops = [part for part in ast.walk(node) if isinstance(part, ast.For | ast.comprehension)]
    return set() if isinstance(node, ast.FunctionDef) else bound_names(*[loop.target for loop in loops])


def definitions_of(names: set[str], outline: Outline) -> list[ast.stmt]:
    """The functions, classes and constants of these names. Top-level code that computes them has already run."""
    statements: list[ast.stmt] = []
    defined: set[str] = set()
    for node, bound, used in outline.statements:
        if isinstance(node, ast.FunctionDef):
            is_wanted = outline.functions.get(node.name) is node
        elif isinstance(node, ast.Assign):
            calls = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
            is_wanted = bound.isdisjoint(outline.functions) and (not calls or isinstance(node.value, ast.Lambda))
            is_wanted |= bool(used & defined) and used_names(*calls).isdisjoint(outline.functions)
        else:
            is_wanted = isinstance(node, ast.ClassDef)
        if is_wanted and bound & names:
            statements.append(node)
            defined |= bound
    return statements


def is_set(name: str, outline: Outline) -> bool:
    """Whether the file gives a variable more than a starter's `None` or `...`."""
    match outline.last_binding.get(name):
        case None | ast.Assign(_, ast.Constant(None | builtins.Ellipsis)):
            return False
    return True


def near_names(name: str, outline: Outline) -> list[str]:
    """The top-level variables that could be this one, misspelt."""
    by_lower_case = {other.lower(): other for other in outline.last_binding}
    matches = difflib.get_close_matches(name.lower(), by_lower_case, cutoff=LEAST_LIKENESS)
    return [by_lower_case[match] for match in matches]


def imported_names(outline: Outline) -> set[str]:
    names: set[str] = set()
    for node, bound, _ in outline.statements:
        if isinstance(node, ast.Import):
            names |= bound
    return names


def global_names(outline: Outline, tasks: Collection[str]) -> list[str]:
    """Those that the file's top level sets."""
    return list(dict.fromkeys([*outline.last_binding, *tasks]))
