"""One run of a script in the sandbox."""

import ast
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from gdlab.capture.sink import Miss
from gdlab.core.objective import Array
from grader.execute.attempt import Attempt, Garbled, Reply
from grader.execute.code import Code
from grader.execute.executor import Executor, Stopped
from grader.execute.runner.gallery import MAX_CAPTIONS, MAX_CURVES
from grader.execute.runner.program import Statement, compiled
from grader.execute.runner.script import MAX_PRINTED, MAX_VARIABLES, TRACED, Omitted
from grader.exercise.load import Exercise
from grader.records.outcome import STOPPED, Failure, Text, Value
from grader.records.result import Submission
from grader.tasks.scripts.fits import Fit, read_tape

WATCHING_SECONDS = 30.0
REPORT_SECONDS = 10.0
Texts = Annotated[list[Annotated[str, Meta(max_length=MAX_PRINTED)]], Meta(max_length=100)]


class Curve(Struct, frozen=True):
    heights: Value
    xlabel: Text
    ylabel: Text


class Report(Struct, frozen=True):
    """What runner/script.py sends back."""

    calls: list[list[Any]] = []
    statements: list[int] = []  # for each fit, the line of the top-level statement that ran it
    own_stdout: bool = False  # the script replaced sys.stdout, so `printed` may lack what it wrote there
    printed: Texts = []
    progress: Texts = []
    variables: Annotated[dict[Text, Value], Meta(max_length=MAX_VARIABLES)] = {}
    curves: Annotated[list[Curve], Meta(max_length=MAX_CURVES)] = []
    captions: Annotated[list[Text], Meta(max_length=MAX_CAPTIONS)] = []
    unread_axes: Annotated[list[Text], Meta(max_length=MAX_CURVES)] = []
    omitted: list[Omitted] = []

    def __post_init__(self) -> None:
        flat = all(curve.heights.numeric and curve.heights.data.ndim == 1 for curve in self.curves)
        if not flat or not all(value.numeric for value in self.variables.values()):
            raise ValueError("a value is not what it claims to be")

    def statement_of(self, fit: Fit) -> int:
        return self.statements[fit.number] if fit.number < len(self.statements) else 0


class Script(Code):
    """Its statements go to the sandbox as syntax trees, because capture puts its hooks in there."""

    def __init__(self, submission: Submission, like: "Script | None" = None) -> None:
        super().__init__(submission)
        self.submission = submission
        self.notebook: bool = like.notebook if like else bool(self.source.cells)
        self.slow_to_watch: bool = like.slow_to_watch if like else False
        self.statements = [(node, traced(node, plain)) for node, plain in self.statements]

    @cached_property
    def literals(self) -> Array:
        """The size of every number that is typed in the file."""
        values = (node.value for node in ast.walk(self.source.tree) if isinstance(node, ast.Constant))
        return np.unique([float(v) for v in values if isinstance(v, int | float) and v < 1e300])

    def has_typed(self, matrix: Array) -> bool:
        """Whether every number in it, but for ones and zeros, stands in the file."""
        return bool(np.isin(np.abs(matrix), [0, 1, *self.literals]).all())


def traced(node: ast.stmt, plain: Statement) -> Statement:
    line, is_import, _ = plain
    try:
        return line, is_import, compiled(ast.parse(f"{TRACED}({pickle.dumps(node)!r})").body, "<gdlab>")
    except RecursionError:  # too deep to send as a tree, so it runs unwatched
        return plain


class ScriptAttempt(Attempt):
    code: Script

    def __init__(self, executor: Executor, exercise: Exercise, code: Script, preload: list[str]) -> None:
        super().__init__(executor, exercise, code, preload=preload)
        self.cut_off: dict[int, list[Fit]] = {}  # for each statement that ran out of time, its descents so far

    def ask(self, request: str, reply: type[Reply], limit: float | None = None, /, **arguments: Any) -> Reply:
        answer = super().ask(request, reply, limit, **arguments)
        if request == "run" and isinstance(answer, list):
            for failed in answer:
                if failed.failure.kind == "cpu":
                    self.keep_descents(failed.statement)
        return answer

    def keep_descents(self, statement: int) -> None:
        """The child is about to be discarded. Its steps show whether the loop was slow, or would never end."""
        with suppress(Stopped, Garbled):
            report = self.ask("observed", Report, REPORT_SECONDS)
            fits, _ = read_tape(report.calls)
            self.cut_off[statement] = [fit for fit in fits if report.statement_of(fit) == statement]

    def _start_child(self) -> None:
        super()._start_child()
        self.ask("observe", type(None), notebook=self.code.notebook)


@dataclass
class Run:
    script: Script
    attempt: ScriptAttempt
    report: Report = field(default_factory=Report)
    fits: list[Fit] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    stop: Failure | None = None  # why there is no report
    only_when_traced: bool = False  # a statement had to be stopped, and none has to be when nobody watches

    def printed_during(self, fit: Fit) -> str:
        return "".join(self.report.progress[fit.number : fit.number + 1])

    def printed_after(self, fit: Fit) -> str:
        return self.printed_from(fit.number + 1)

    def printed_from(self, part: int) -> str:
        """Part 0 is what came before any fit."""
        if self.report.own_stdout:  # then there is no telling what came when
            return self.attempt.shown_output
        return "\n".join(self.report.printed[part:])


def run_script(executor: Executor, exercise: Exercise, script: Script) -> Run:
    """Finding the descent takes time too. A script that is quick when nobody watches must not lose by that."""
    run = watched(executor, exercise, script)
    if not stops(run.attempt) or script.slow_to_watch:
        return run
    with Attempt(executor, exercise, Code(script.submission)) as plain, suppress(Stopped, Garbled):
        plain.load()
    if stops(plain):
        return run
    if "cpu" in stops(run.attempt):
        script.slow_to_watch = True
        run = watched(executor, exercise, script)
    run.only_when_traced = bool(stops(run.attempt))
    return run


def stops(attempt: Attempt) -> set[str]:
    """Why statements had to be stopped."""
    return {failure.kind for failure in attempt.load_failures.values() if failure.kind in STOPPED}


def watched(executor: Executor, exercise: Exercise, script: Script) -> Run:
    plots = any(task.measure == "cost-plot" for task in exercise.spec.tasks.values())
    preload = ["grader.execute.runner.script", *["matplotlib.pyplot"] * plots]
    attempt = ScriptAttempt(executor, exercise, script, preload)
    with attempt:
        if script.slow_to_watch:
            attempt.seconds += WATCHING_SECONDS
        try:
            attempt.load()
            report = attempt.ask("observed", Report, REPORT_SECONDS)
            return Run(script, attempt, report, *read_tape(report.calls))
        except (Stopped, Garbled) as stop:
            return Run(script, attempt, stop=attempt.failure_from(stop))
