"""All the runs of one script: as it was written, and with its descent changed."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdlab.core.measures import FitResult
from gdlab.core.objective import Array
from grader.tasks.scripts.descents import TracedDescent, column_order, with_continuations
from grader.tasks.scripts.edits import shorter_script, slower_scripts
from grader.tasks.scripts.lab import LabDescent
from grader.tasks.scripts.run import Script, ScriptRun

JITTER_RANGE = (0.9, 1.1)  # of a second factor on a lowered rate
# The same for every script, so that a slowed run can be held against those of the known mistakes in key.json.
STANDARD_JITTER = random.Random("0/slower").uniform(*JITTER_RANGE)
NOT_WORTH_POINTING_AT = ("import ", "from ", "def ", '"""')  # how such a line starts

FileContents = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True)
class ChosenRun:
    """A run, with the one descent in it that is chosen to be marked."""

    run: ScriptRun
    descent: TracedDescent
    rate_factor: float = 1.0  # by which its rate was lowered

    def value_of(self, result: FitResult, step: int = -1) -> Array:
        """A result on the descent's own data and theta, by default its last."""
        descent = self.descent
        theta = descent.thetas[step]
        return result.work_out(descent.X, descent.y, theta)


class ScriptRuns:
    """The original run of a script, and its reruns. Each rerun is made only when it is first asked for."""

    def __init__(self, original: ScriptRun, lab: LabDescent, run_script: Callable[[Script], ScriptRun]) -> None:
        self.original = original
        self.lab = lab
        self.run_script = run_script
        self.script = original.script
        self.source = original.script.source
        self.outline = original.script.outline
        self.edited_runs: dict[FileContents, ScriptRun] = {}

    @cached_property
    def chosen(self) -> ChosenRun | None:
        """The original run, with the descent most like the lab's: a script may try several rates."""
        descents = self.descents_of(self.original)
        if not descents:
            return None
        if len(descents) == 1:
            return ChosenRun(self.original, descents[0])
        best = max(reversed(descents), key=self.likeness_to_lab)  # of equals, the last
        # If that very descent ran more than once, its results may be printed after any of them.
        for descent in descents:
            if np.array_equal(descent.thetas, best.thetas, equal_nan=True):
                best = descent
                break
        return ChosenRun(self.original, best)

    def descents_of(self, run: ScriptRun) -> list[TracedDescent]:
        """A run's descents and chains of descents, with their data in the lab's order."""
        lab = self.lab
        ordered = [descent.ordered_as(lab.X, lab.y) for descent in run.descents]
        return with_continuations(ordered)

    def likeness_to_lab(self, descent: TracedDescent) -> tuple[bool, bool, int]:
        """The data counts most, then the steps, and then their number."""
        lab = self.lab
        has_right_data = lab.has_data(descent.X, descent.y)
        has_right_steps = lab.first_wrong_step(descent) is None
        steps_apart = abs(descent.steps - lab.steps)
        return has_right_data, has_right_steps, -steps_apart

    def reruns(self) -> Iterator[ChosenRun]:
        """The reruns in which the descent really changed."""
        if self.slower:
            yield self.slower
        if self.shorter:
            yield self.shorter

    def reruns_ending_elsewhere(self) -> Iterator[ChosenRun]:
        """The reruns with another last theta. A loop that runs until it settles has the same one at any rate."""
        assert self.chosen
        last_theta = self.chosen.descent.last_theta
        for rerun in self.reruns():
            if not self.lab.is_close(rerun.descent.last_theta, last_theta):
                yield rerun

    @cached_property
    def slower(self) -> ChosenRun | None:
        """The rerun at a lower rate.

        The numbers in the file draw the factor. So a file gets the same one from `check` and from `grade`,
        and pasting in an answer that was prepared for one factor brings another.
        """
        numbers = re.findall(r"\d+", self.text)
        rng = random.Random(" ".join(numbers))
        return self.rerun_slower(rng.uniform(*JITTER_RANGE))

    @cached_property
    def standard_slower(self) -> ChosenRun | None:
        """The rerun at the one lower rate that all scripts share. It only names mistakes: no mark depends on it."""
        return self.rerun_slower(STANDARD_JITTER)

    @cached_property
    def shorter(self) -> ChosenRun | None:
        """The rerun whose loop is cut short."""
        assert self.chosen
        script = shorter_script(self.original, self.chosen.descent)
        return self.rerun(script) if script else None

    def rerun_slower(self, jitter: float) -> ChosenRun | None:
        """Try each way of lowering the rate, until one changes the descent."""
        assert self.chosen
        lab = self.lab
        chosen = self.chosen.descent
        descents = [chosen]
        for descent in self.descents_of(self.original):
            if lab.is_close(descent.thetas, chosen.thetas):
                descents.append(descent)

        factor = lab.slowing_factor * jitter
        for script in slower_scripts(self.original, descents, lab.rule.alpha, factor):
            rerun = self.rerun(script)
            if rerun:
                return replace(rerun, rate_factor=factor)
        return None

    def rerun(self, script: Script) -> ChosenRun | None:
        """Run an edited script, and find the chosen descent in it. None if that is gone, overflows or is unchanged."""
        assert self.chosen
        chosen = self.chosen.descent
        run = self.run_edited(script)
        for descent in self.descents_of(run):
            if descent.number != chosen.number or descent.loops != chosen.loops:
                continue
            if not np.isfinite(descent.costs[-1]):
                continue
            if self.lab.is_close(descent.thetas, chosen.thetas):
                return None
            return ChosenRun(run, descent)
        return None

    def run_edited(self, script: Script) -> ScriptRun:
        """Run an edited script. Edits that come to the same code share one run."""
        files = tuple(script.files.items())
        if files not in self.edited_runs:
            self.edited_runs[files] = self.run_script(script)
        return self.edited_runs[files]

    def feature_matrices(self) -> list[tuple[str, Array]]:
        """The variables that could be the scaled features of a script that has no descent, the newest first."""
        matrices = []
        with_nan = []
        variables = self.original.report.variables
        for name, value in reversed(variables.items()):
            features = self.as_features(value.data)
            if features is None:
                continue
            matrices.append((name, features))
            if np.isnan(features).any():
                with_nan.append((name, features))

        reasons = [miss["why"] for miss in self.original.misses]
        if with_nan and "not-finite" in reasons:  # then the loop used one of those
            return with_nan
        return matrices

    def as_features(self, matrix: Array) -> Array | None:
        """A matrix laid out as the lab's X. None if it has another shape, or is only the raw data."""
        lab = self.lab
        rows, columns = lab.X.shape
        must_be_computed = not lab.has_typed_features
        if must_be_computed and matrix.shape == (rows, columns - 1):
            matrix = np.column_stack([np.ones(rows), matrix])  # the bias may be kept apart
        if matrix.shape != lab.X.shape:
            return None
        if must_be_computed and self.script.has_typed(matrix):
            return None
        return matrix[:, column_order(matrix, lab.X)]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.source.lines)

    @property
    def loop_line(self) -> int | None:
        """The line of the chosen loop, if there is one in the script's own file."""
        if not self.chosen:
            return None
        return self.chosen.descent.line_of("loop", self.source.name)

    def first_match(self, pattern: re.Pattern[str]) -> tuple[int, str] | None:
        """The first line of code that matches, and the text that does. No point is earned by the text."""
        for node in self.source.tree.body:
            last_line = node.end_lineno or 0
            for line in range(node.lineno, last_line + 1):
                text = self.source.lines[line - 1]
                code, _, _ = text.partition("#")
                match = pattern.search(code)
                if match and not code.lstrip().startswith(NOT_WORTH_POINTING_AT):
                    return line, match[0]
        return None
