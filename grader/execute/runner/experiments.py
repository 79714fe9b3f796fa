"""Run versions of the code behind one task, again and again, in a file that is already loaded.

A version comes as text. In a watched one, each expression `e` is written `LEAVE(ENTER(site), e)`, so that its values
can be seen. An edit can make a loop endless, so every run has fuel: a number of lines that it may execute.
"""

import random
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from grader.execute.executor import OutOfTime
from grader.execute.runner.compiling import compiled_text
from grader.execute.runner.environment.idle_pyplot import IdlePyplot
from grader.execute.runner.fingerprints import fingerprint, weighted_sum
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.plots import do_nothing, never_wait_for_a_window
from grader.execute.runner.program import STAND_INS_FILE, Program
from grader.execute.runner.remembered import remembering
from grader.execute.runner.sites import ENTER, LEAVE, Contrast, Previews, Recording, SiteWatcher
from grader.execute.runner.values import Plain, is_numeric, plain_failure
from grader.records.structures import unpacked

GAP = "#<gap>"  # a line of a version that stands for lines of the file which are left out
MAX_SECONDS = 5  # of processor time for all the tries, which ordinary code is nowhere near
if sys.platform == "emscripten":  # a browser has only the wall clock, and its speed must not decide what is found
    MAX_SECONDS = 600


class OutOfFuel(OutOfTime):
    """Raised inside code that has executed all the lines that it may."""


class Fuel:
    """Counts the lines that the learner's code executes, and the calls that it makes into libraries."""

    def __init__(self, file: str, most_lines: int) -> None:
        self.files = (file, STAND_INS_FILE)
        self.most_lines = most_lines
        self.lines = 0
        self.calls = 0  # that its own lines make into libraries
        self.inner_calls = 0  # that those make in turn. A library's first use can add to them

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename in self.files:
            return self.on_line
        if frame.f_back and frame.f_back.f_trace:
            self.calls += 1
        else:
            self.inner_calls += 1
        return None

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.lines += 1
        if self.lines > self.most_lines:
            raise OutOfFuel
        return self.on_line

    def report(self) -> Plain:
        return {"lines": self.lines, "calls": self.calls, "inner_calls": self.inner_calls}


class Experiments:
    """Each public method is one request. `fuel` and `seconds` limit one run."""

    def __init__(
        self,
        program: Program,
        defined: list[str],
        function: str | None,
        variables: list[str],
        cases: list[list[Any]],
        parts: int,
        watch: str,
        with_outcomes: bool,
    ) -> None:
        """A version sets the names in `defined`. Then `function` is called on the cases, or `variables` are read."""
        self.program = program
        self.defined = defined
        self.function = function
        self.variables = variables
        self.cases = cases
        self.parts = parts
        self.watch = watch
        self.with_outcomes = with_outcomes
        self.loaded_globals = dict(program.globals)
        self.loaded_functions = dict(program.functions)
        self.fresh_globals = {"print": do_nothing, **program.globals}
        if self.fresh_globals.get("sleep") is time.sleep:
            self.fresh_globals["sleep"] = do_nothing
        for name in defined:
            self.fresh_globals.pop(name, None)
        self.deadline = time.process_time() + MAX_SECONDS
        self.fuel = Fuel(program.file, 0)  # of the run in progress
        self.quick_globals: dict[str, Any] = {}  # for a try: the other tasks' functions, and a pyplot that is idle
        for name, value in program.globals.items():
            if watch != "plot" and value is sys.modules.get("matplotlib.pyplot", self):
                self.quick_globals[name] = IdlePyplot()
        for name, other in program.functions.items():
            if name not in defined and isinstance(other, FunctionType):
                self.quick_globals[name] = remembering(other, lambda: self.fuel.lines)

    def record(self, text: str, roots: list[int], names: list[str], pieces: bool, **limits: Any) -> Plain:
        """The values of a watched version's sites, and the variables at each root, these global `names` included."""
        recording = Recording(set(roots), names, pieces)
        outcome, fuel = self._run(text, recording, **limits)
        log = recording.report(outcome.get("failure"))
        return {**log, "lines": fuel.lines, "summary": summary_of(outcome, self.with_outcomes)}

    def preview(self, text: str, site: int, visit: int, others: list[str], may_loop: bool, **limits: Any) -> Plain:
        """What other expressions would give in a site's place, at one visit."""
        previews = Previews(site, visit, others, may_loop, self.program.file)
        outcome, fuel = self._run(text, previews, **limits)
        return {"fingerprints": previews.fingerprints, "ran_away": self._ran_away(outcome, fuel), **fuel.report()}

    def contrast(self, text: str, site: int, other: str | None, names: list[str], **limits: Any) -> Plain | None:
        """A site's value, and these variables, at the first visit where the `other` expression differs from it."""
        contrast = Contrast(site, other, names, self.program.file)
        self._run(text, contrast, **limits)
        return contrast.found

    def measure(self, text: str, **limits: Any) -> Plain:
        """What a version uses, with nothing remembered."""
        quick_globals = self.quick_globals
        self.quick_globals = {name: value for name, value in quick_globals.items() if isinstance(value, IdlePyplot)}
        [run] = self.attempt([text], 0, **limits)
        self.quick_globals = quick_globals
        return run

    def attempt(self, texts: list[str], most_lines: int, **limits: Any) -> list[Plain]:
        """What comes of each version, until they have executed `most_lines` in all, or one has run away."""
        runs = []
        for text in texts:
            outcome, fuel = self._run(text, None, **limits)
            ran_away = self._ran_away(outcome, fuel)
            runs.append({**fuel.report(), "ran_away": ran_away, "summary": summary_of(outcome, self.with_outcomes)})
            most_lines -= fuel.lines
            if most_lines <= 0 or ran_away:
                break
        return runs

    def call(self, text: str, name: str, cases: list[list[Any]], parts: int, watch: str, **limits: Any) -> list[Plain]:
        """Call any task's function, with this version in place."""
        try:
            with self._limited(**limits):
                self._load(text, None, {})
                return self.program.call(name, cases, parts, watch, None)
        except BaseException as error:
            return [self._failure(error)] * len(cases)

    def read(self, text: str, variables: list[str], in_full: bool, **limits: Any) -> Plain:
        """Read any task's variables, with this version in place."""
        try:
            with self._limited(**limits):
                self._load(text, None, {})
                return self.program.read(variables, in_full)
        except BaseException as error:
            return self._failure(error)

    def restore(self) -> None:
        """Put the file back as it was loaded."""
        self.program.globals.clear()
        self.program.globals.update(self.loaded_globals)
        self.program.functions = dict(self.loaded_functions)

    def _run(self, text: str, watcher: SiteWatcher | None, fuel: int, seconds: float) -> tuple[Plain, Fuel]:
        """The outcome of the last case, and what the run used."""
        counter = self.fuel = Fuel(self.program.file, fuel)
        try:
            with self._limited(None, seconds, counter):
                self._load(text, watcher, self.quick_globals)
                if self.function is None:
                    return self.program.read(self.variables, self.with_outcomes), counter
                outcomes = self.program.call(self.function, self.cases, self.parts, self.watch, None)
                return outcomes[-1], counter
        except BaseException as error:
            return self._failure(error), counter

    @contextmanager
    def _limited(self, fuel: int | None, seconds: float, counter: Fuel | None = None) -> Iterator[None]:
        if fuel is not None:
            counter = Fuel(self.program.file, fuel)
        with self.program.limit(seconds), np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            outer_tracer = sys.gettrace()
            if counter:
                sys.settrace(counter.on_call)
            try:
                yield
            finally:
                sys.settrace(outer_tracer)

    def _load(self, text: str, watcher: SiteWatcher | None, quick_globals: dict[str, Any]) -> None:
        codes = [compiled_text(piece, self.program.file) for piece in text.split(GAP)]
        namespace = self.program.globals
        namespace.clear()
        namespace.update(self.fresh_globals, **quick_globals)
        if watcher:
            namespace[ENTER] = watcher.enter
            namespace[LEAVE] = watcher.leave
        if "random" in text:  # seeding is slow, and most code draws nothing
            random.seed(0)
            np.random.seed(0)
        never_wait_for_a_window()
        runner_patches.set(time, "sleep", do_nothing)
        for code in codes:
            exec(code, namespace)
        for name in self.defined:
            if name in self.loaded_functions or name == self.function:
                self.program.redefine(name)

    def _ran_away(self, outcome: Plain, fuel: Fuel) -> bool:
        """Whether a run was stopped with fuel left, or all the runs have taken too long."""
        return (is_stopped(outcome) and fuel.lines <= fuel.most_lines) or time.process_time() > self.deadline

    def _failure(self, error: BaseException) -> Plain:
        return {"failure": plain_failure(error, self.program.file)}


def is_stopped(outcome: Plain) -> bool:
    return "failure" in outcome and outcome["failure"]["kind"] in ("cpu", "memory")


def summary_of(outcome: Plain, in_full: bool) -> list[Any]:
    """An outcome in brief: how it failed, how many arguments it changed, and each value's fingerprint and sum."""
    failure = outcome["failure"]["kind"] if "failure" in outcome else ""
    parts = []
    for part in outcome.get("parts", []):
        total = weighted_sum(part["data"]) if is_numeric(part) else None
        value = unpacked(part["original"][0]) if "original" in part else part["data"]
        parts.append([fingerprint(value), total])
    return [failure, len(outcome.get("changed", [])), parts, outcome if in_full else None]
