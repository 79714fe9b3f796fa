"""A script's run, with the one fit in it that is graded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.model import Array
from grader.scripts import reruns
from grader.scripts.fits import Fit, column_order
from grader.scripts.lab import Lab
from grader.scripts.run import Run, Script


@dataclass(frozen=True)
class Seen:
    run: Run
    fit: Fit


class Work:
    def __init__(self, run: Run, lab: Lab, runner: Callable[[Script], Run]) -> None:
        self.run, self.lab, self.runner = run, lab, runner
        self.source = run.script.source
        self.attempts = [run.attempt]

    @cached_property
    def seen(self) -> Seen | None:
        """A script may try several rates. The fit most like the lab's counts, and of equals the last."""
        fits = [fit.ordered_as(self.lab.X, self.lab.y) for fit in self.run.fits]
        if not fits[1:]:
            return Seen(self.run, fits[0]) if fits else None
        best = max(reversed(fits), key=self.likeness)
        # If that very descent ran more than once, its results may be printed after any of them.
        return Seen(self.run, next(fit for fit in fits if np.array_equal(fit.thetas, best.thetas, equal_nan=True)))

    def likeness(self, fit: Fit) -> tuple[bool, bool, int]:
        lab = self.lab
        return lab.has_data(fit.X, fit.y), lab.first_wrong_step(fit) is None, -abs(fit.steps - lab.steps)

    def reruns(self) -> Iterator[Seen]:
        """Those in which the descent really changed. Each is run only when it is asked for."""
        if self.slower:
            yield self.slower
        if self.shorter:
            yield self.shorter

    @cached_property
    def slower(self) -> Seen | None:
        assert self.seen
        found = self.seen.fit.found
        rate = found["alpha"] if "alpha" in found["names"] else None
        return self.rerun(reruns.slower(self.run, rate or self.lab.alpha, self.lab.slowing))

    @cached_property
    def shorter(self) -> Seen | None:
        assert self.seen
        return self.rerun(reruns.shorter(self.run, self.seen.fit))

    def rerun(self, script: Script | None) -> Seen | None:
        if not script or not self.seen:
            return None
        run, first = self.runner(script), self.seen.fit
        self.attempts.append(run.attempt)
        for fit in run.fits:
            if fit.number == first.number and np.isfinite(fit.costs[-1]):
                again = fit.ordered_as(self.lab.X, self.lab.y)
                return None if self.lab.same(again.thetas[-1], first.thetas[-1]) else Seen(run, again)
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
