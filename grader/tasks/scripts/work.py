"""A script's run, with the one fit in it that is graded."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.objective import Array
from grader.tasks.scripts import reruns
from grader.tasks.scripts.fits import Fit, column_order, with_continuations
from grader.tasks.scripts.lab import Lab
from grader.tasks.scripts.run import Run, Script

# The same for every script, so that a slowed run can be held against those of the known mistakes in key.json.
STANDARD_JITTER = random.Random("0/slower").uniform(0.9, 1.1)


@dataclass(frozen=True)
class Seen:
    run: Run
    fit: Fit
    slowing: float = 1.0  # the factor on its rate


class Work:
    def __init__(self, run: Run, lab: Lab, runner: Callable[[Script], Run]) -> None:
        self.run, self.lab, self.runner = run, lab, runner
        self.source = run.script.source
        self.edited_runs: dict[tuple[tuple[str, bytes], ...], Run] = {}

    @cached_property
    def seen(self) -> Seen | None:
        """A script may try several rates. The fit most like the lab's counts, and of equals the last."""
        fits = self.fits_of(self.run)
        if not fits[1:]:
            return Seen(self.run, fits[0]) if fits else None
        best = max(reversed(fits), key=self.likeness)
        # If that very descent ran more than once, its results may be printed after any of them.
        return Seen(self.run, next(fit for fit in fits if np.array_equal(fit.thetas, best.thetas, equal_nan=True)))

    @property
    def loop_line(self) -> int | None:
        return self.seen.fit.line("loop", self.source.name) if self.seen else None

    def fits_of(self, run: Run) -> list[Fit]:
        return with_continuations([fit.ordered_as(self.lab.X, self.lab.y) for fit in run.fits])

    def likeness(self, fit: Fit) -> tuple[bool, bool, int]:
        lab = self.lab
        return lab.has_data(fit.X, fit.y), lab.first_wrong_step(fit) is None, -abs(fit.steps - lab.steps)

    def reruns(self) -> Iterator[Seen]:
        """Those in which the descent really changed. Each is run only when it is asked for."""
        if self.slower:
            yield self.slower
        if self.shorter:
            yield self.shorter

    def reruns_ending_elsewhere(self) -> Iterator[Seen]:
        """A loop that runs until it settles ends at the same theta at any rate, and then tests no result."""
        assert self.seen
        end = self.seen.fit.thetas[-1]
        return (again for again in self.reruns() if not self.lab.same(again.fit.thetas[-1], end))

    @cached_property
    def slower(self) -> Seen | None:
        """The run at a lower rate.

        The numbers in the file draw the factor. So a file gets the same one from `check` and from `grade`,
        and pasting in an answer that was prepared for one factor brings another.
        """
        numbers = re.findall(r"\d+", "\n".join(self.source.lines))
        return self.slowed(random.Random(" ".join(numbers)).uniform(0.9, 1.1))

    @cached_property
    def standard_slower(self) -> Seen | None:
        """Only to name a mistake: no mark depends on it."""
        return self.slowed(STANDARD_JITTER)

    def slowed(self, jitter: float) -> Seen | None:
        assert self.seen
        factor = self.lab.slowing * jitter
        graded = self.seen.fit
        repeats = [fit for fit in self.fits_of(self.run) if self.lab.same(fit.thetas, graded.thetas)]
        for script in reruns.slower(self.run, [graded, *repeats], self.lab.alpha, factor):
            if again := self.rerun(script):
                return Seen(again.run, again.fit, factor)
        return None

    @cached_property
    def shorter(self) -> Seen | None:
        assert self.seen
        return self.rerun(reruns.shorter(self.run, self.seen.fit))

    def run_edited(self, script: Script) -> Run:
        """Edits that come to the same code share one run."""
        files = tuple(script.files.items())
        if files not in self.edited_runs:
            self.edited_runs[files] = self.runner(script)
        return self.edited_runs[files]

    def rerun(self, script: Script | None) -> Seen | None:
        if not script or not self.seen:
            return None
        run, first = self.run_edited(script), self.seen.fit
        for fit in self.fits_of(run):
            if (fit.number, fit.loops) == (first.number, first.loops) and np.isfinite(fit.costs[-1]):
                return None if self.lab.same(fit.thetas, first.thetas) else Seen(run, fit)
        return None

    def matrices(self) -> list[tuple[str, Array]]:
        """What could be the scaled features of a script that has no descent, the newest first."""
        found = []
        for name, value in reversed(self.run.report.variables.items()):
            matrix, (n, d) = value.data, self.lab.X.shape
            if matrix.shape == (n, d - 1) and not self.lab.typed:
                matrix = np.column_stack([np.ones(n), matrix])  # the bias may be kept apart
            if matrix.shape == (n, d) and (self.lab.typed or not self.run.script.has_typed(matrix)):
                found.append((name, matrix[:, column_order(matrix, self.lab.X)]))
        if any(miss["why"] == "not-finite" for miss in self.run.misses):  # then the loop used one with a NaN
            return [pair for pair in found if np.isnan(pair[1]).any()] or found
        return found
