"""One run of a script in the sandbox."""

import ast
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from gdlab.capture.sink import Miss
from gdlab.model import Array
from grader.attempt import Attempt, Garbled
from grader.code import Code
from grader.key import Key
from grader.outcome import Failure, Text, Value
from grader.result import Submission
from grader.runner.gallery import MAX_CURVES
from grader.runner.program import Statement, compiled
from grader.runner.script import MAX_PRINTED, MAX_VARIABLES, TRACED
from grader.sandbox import Sandbox, Stopped
from grader.scripts.fits import Fit, read_tape

WATCHING_SECONDS = 30.0
Texts = Annotated[list[Annotated[str, Meta(max_length=MAX_PRINTED)]], Meta(max_length=100)]


class Curve(Struct, frozen=True):
    heights: Value
    xlabel: Text
    ylabel: Text


class Report(Struct, frozen=True):
    """What runner/script.py sends back."""

    calls: list[list[Any]] = []
    printed: Texts = []
    progress: Texts = []
    variables: Annotated[dict[Text, Value], Meta(max_length=MAX_VARIABLES)] = {}
    curves: Annotated[list[Curve], Meta(max_length=MAX_CURVES)] = []

    def __post_init__(self) -> None:
        flat = all(curve.heights.numeric and curve.heights.data.ndim == 1 for curve in self.curves)
        if not flat or not all(value.numeric for value in self.variables.values()):
            raise ValueError("a value is not what it claims to be")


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

    def _start_child(self) -> None:
        super()._start_child()
        self.ask("observe", type(None), notebook=self.code.notebook)


@dataclass
class Run:
    script: Script
    attempt: Attempt
    report: Report = field(default_factory=Report)
    fits: list[Fit] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    stop: Failure | None = None  # why there is no report

    def printed_during(self, fit: Fit) -> str:
        return "".join(self.report.progress[fit.number : fit.number + 1])

    def printed_after(self, fit: Fit) -> str:
        return "\n".join(self.report.printed[fit.number + 1 :])


def run_script(sandbox: Sandbox, key: Key, script: Script) -> Run:
    """Finding the descent takes time too. A script that is quick when nobody watches must not lose by that."""
    run = watched(sandbox, key, script)
    if timeouts(run.attempt) and not script.slow_to_watch:
        with Attempt(sandbox, key, Code(script.submission)) as plain, suppress(Stopped, Garbled):
            plain.load()
        if not timeouts(plain):
            script.slow_to_watch = True
            return watched(sandbox, key, script)
    return run


def timeouts(attempt: Attempt) -> set[int]:
    return {line for line, failure in attempt.load_failures.items() if failure.kind == "cpu"}


def watched(sandbox: Sandbox, key: Key, script: Script) -> Run:
    plots = any(task.measure == "cost-plot" for task in key.exercise.spec.tasks.values())
    preload = ["grader.runner.script", *["matplotlib.pyplot"] * plots]
    with ScriptAttempt(sandbox, key, script, preload=preload) as attempt:
        if script.slow_to_watch:
            attempt.spec = replace(attempt.spec, seconds=attempt.spec.seconds + WATCHING_SECONDS)
        try:
            attempt.load()
            report = attempt.ask("observed", Report)
            return Run(script, attempt, report, *read_tape(report.calls))
        except (Stopped, Garbled) as stop:
            return Run(script, attempt, stop=attempt._stopped(stop))
