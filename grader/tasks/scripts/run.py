"""One run of a script in the executor."""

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
from grader.execute.runner.compiling import compiled
from grader.execute.runner.gallery import MAX_CAPTIONS, MAX_CURVES
from grader.execute.runner.program import Statement
from grader.execute.runner.script import MAX_LINE_TEXT, MAX_PRINTED, MAX_PRINTING_LINES, MAX_VARIABLES, TRACED, Omitted
from grader.exercise.load import Exercise
from grader.records.outcome import STOPPED, Failure, Text, Value
from grader.records.result import Submission
from grader.tasks.scripts.descents import TracedDescent
from grader.tasks.scripts.tape import TapeCall, read_tape

TRACING_SECONDS = 30.0  # more for a script that is slow only when it is traced
REPORT_SECONDS = 10.0
LARGEST_LITERAL = 1e300  # a whole number past this may not fit in a float

Printed = Annotated[str, Meta(max_length=MAX_PRINTED)]
PrintedParts = Annotated[list[Printed], Meta(max_length=100)]
PrintedByLine = tuple[int, Annotated[str, Meta(max_length=MAX_LINE_TEXT)]]


class Curve(Struct, frozen=True):
    """A line, or a row of dots or bars, that the script drew."""

    heights: Value
    xlabel: Text
    ylabel: Text
    line: int | None = None  # that drew it


class Assignment(Struct, frozen=True):
    """The numbers that a top-level statement left in a variable."""

    statement: int  # its line
    name: Text
    value: Value


class RunnerReport(Struct, frozen=True):
    """What runner/script.py sends back."""

    calls: list[TapeCall] = []
    statements: list[int] = []  # for each descent, the line of the top-level statement that ran it
    own_stdout: bool = False  # the script replaced sys.stdout, so `printed` may lack what it wrote there
    printed: PrintedParts = []  # before any descent, and then after each
    progress: PrintedParts = []  # on the last passes of each
    printed_by_line: Annotated[list[PrintedByLine], Meta(max_length=MAX_PRINTING_LINES)] = []
    assignments: Annotated[list[Assignment], Meta(max_length=MAX_VARIABLES)] = []
    variables: Annotated[dict[Text, Value], Meta(max_length=MAX_VARIABLES)] = {}
    curves: Annotated[list[Curve], Meta(max_length=MAX_CURVES)] = []
    captions: Annotated[list[Text], Meta(max_length=MAX_CAPTIONS)] = []
    unread_axes: Annotated[list[Text], Meta(max_length=MAX_CURVES)] = []
    omitted: list[Omitted] = []

    def __post_init__(self) -> None:
        for curve in self.curves:
            heights = curve.heights
            if not heights.numeric or heights.data.ndim != 1:
                raise ValueError("a curve is not a row of numbers")
        assigned = [assignment.value for assignment in self.assignments]
        for value in [*self.variables.values(), *assigned]:
            if not value.numeric:
                raise ValueError("a variable does not hold numbers")

    def statement_of(self, descent: TracedDescent) -> int:
        """The line of the top-level statement that ran a descent, or 0."""
        if descent.number >= len(self.statements):
            return 0
        return self.statements[descent.number]


class Script(Code):
    """Code that is traced as it runs. Its statements are sent as syntax trees, for capture to put its hooks in."""

    def __init__(self, submission: Submission, original: "Script | None" = None) -> None:
        """`original` is the script of which this is an edited copy."""
        super().__init__(submission)
        self.submission = submission
        self.is_notebook: bool = bool(self.source.cells)
        self.is_slow_to_trace: bool = False
        if original:
            self.is_notebook = original.is_notebook
            self.is_slow_to_trace = original.is_slow_to_trace
        self.statements = [(node, traced(node, plain)) for node, plain in self.statements]

    @cached_property
    def literals(self) -> Array:
        """The size of every number that is typed in the file."""
        numbers = []
        for node in ast.walk(self.source.tree):
            if not isinstance(node, ast.Constant):
                continue
            value = node.value
            if isinstance(value, int | float) and value < LARGEST_LITERAL:
                numbers.append(float(value))
        return np.unique(numbers)

    def has_typed(self, matrix: Array) -> bool:
        """Whether every number in it, but for ones and zeros, stands in the file."""
        sizes = np.abs(matrix)
        is_typed = np.isin(sizes, [0, 1, *self.literals])
        return bool(is_typed.all())


def traced(node: ast.stmt, plain: Statement) -> Statement:
    """A statement that hands this one's tree to the tracer."""
    line, is_import, _ = plain
    try:
        call = ast.parse(f"{TRACED}({pickle.dumps(node)!r})")
        return line, is_import, compiled(call.body, "<gdlab>")
    except RecursionError:  # too deep to send as a tree, so it runs untraced
        return plain


class ScriptAttempt(Attempt):
    """An attempt that traces its script, and saves the steps of a statement that runs out of time."""

    code: Script

    def __init__(self, executor: Executor, exercise: Exercise, code: Script, preload: list[str]) -> None:
        super().__init__(executor, exercise, code, preload=preload)
        self.timed_out_descents: dict[int, list[TracedDescent]] = {}  # by the line of their statement

    def ask(self, request: str, reply: type[Reply], limit: float | None = None, /, **arguments: Any) -> Reply:
        answer = super().ask(request, reply, limit, **arguments)
        if request == "run" and isinstance(answer, list):
            for failed in answer:
                if failed.failure.kind == "cpu":
                    self.save_descents(failed.statement)
        return answer

    def report(self) -> RunnerReport:
        return self.ask("observed", RunnerReport, REPORT_SECONDS)

    def save_descents(self, statement: int) -> None:
        """Fetch a statement's steps before its child is discarded. They show whether it was slow, or endless."""
        with suppress(Stopped, Garbled):
            report = self.report()
            descents, _ = read_tape(report.calls)
            own = [descent for descent in descents if report.statement_of(descent) == statement]
            self.timed_out_descents[statement] = own

    def _start_child(self) -> None:
        super()._start_child()
        self.ask("observe", type(None), notebook=self.code.is_notebook)


@dataclass
class ScriptRun:
    """All that is known of one run."""

    script: Script
    attempt: ScriptAttempt
    report: RunnerReport = field(default_factory=RunnerReport)
    descents: list[TracedDescent] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)  # the loops that held no descent
    why_no_report: Failure | None = None
    stops_only_when_traced: bool = False  # a statement had to be stopped, and none has to be without the tracer

    def printed_during(self, descent: TracedDescent) -> str:
        """What it printed on the last passes of a descent."""
        progress = self.report.progress
        if descent.number >= len(progress):
            return ""
        return progress[descent.number]

    def printed_after(self, descent: TracedDescent) -> str:
        return self.printed(first_part=descent.number + 1)

    def printed(self, first_part: int = 0) -> str:
        """What it printed outside its descents. Part 0 came before the first."""
        if self.report.own_stdout:  # then there is no telling what came when
            return self.attempt.shown_output
        parts = self.report.printed[first_part:]
        return "\n".join(parts)


def run_script(executor: Executor, exercise: Exercise, script: Script) -> ScriptRun:
    """Run a script under the tracer. That takes time, so one that is quick enough without it is given more."""
    run = run_traced(executor, exercise, script)
    reasons = reasons_for_stopping(run.attempt)
    if not reasons or script.is_slow_to_trace:
        return run
    if stops_untraced(executor, exercise, script):
        return run
    if "cpu" in reasons:
        script.is_slow_to_trace = True
        run = run_traced(executor, exercise, script)
        reasons = reasons_for_stopping(run.attempt)
    run.stops_only_when_traced = bool(reasons)
    return run


def stops_untraced(executor: Executor, exercise: Exercise, script: Script) -> bool:
    """Whether a statement has to be stopped even without the tracer."""
    attempt = Attempt(executor, exercise, Code(script.submission))
    with attempt, suppress(Stopped, Garbled):
        attempt.load()
    return bool(reasons_for_stopping(attempt))


def reasons_for_stopping(attempt: Attempt) -> set[str]:
    """Why statements had to be stopped."""
    failures = attempt.load_failures.values()
    return {failure.kind for failure in failures if failure.kind in STOPPED}


def run_traced(executor: Executor, exercise: Exercise, script: Script) -> ScriptRun:
    preload = ["grader.execute.runner.script"]
    if "cost-plot" in exercise.spec.measured_tasks:
        preload.append("matplotlib.pyplot")
    attempt = ScriptAttempt(executor, exercise, script, preload)
    if script.is_slow_to_trace:
        attempt.seconds += TRACING_SECONDS
    with attempt:
        try:
            attempt.load()
            report = attempt.report()
            descents, misses = read_tape(report.calls)
        except (Stopped, Garbled) as stop:
            failure = attempt.failure_from(stop)
            return ScriptRun(script, attempt, why_no_report=failure)
    return ScriptRun(script, attempt, report, descents, misses)
