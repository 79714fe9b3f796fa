"""A tape of captured steps -> fits. A learner's code can forge a tape, so it is checked first."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

import msgspec
import numpy as np

from gdlab.capture.sink import Ending, FoundFit, Miss, play
from gdlab.capture.verify.build import TraceBuilder
from gdlab.core.objective import Array
from gdlab.model import Convention
from gdlab.trace import CodeLine
from gdlab.trace.compare import Departure
from grader.execute.attempt import Garbled

MAX_CALLS = 5_000
MAX_FITS = 64
MAX_PARAMETERS = 256
MAX_WORK = 200_000_000  # steps × rows × columns, of all the fits together
MAX_NAME = 200
BLOCK_NUMBERS = 1_000_000


class TooLong(Garbled):
    reason = "memory"


@dataclass(frozen=True)
class Fit:
    """One descent. The bias comes first."""

    X: Array
    y: Array
    thetas: Array  # the start, then one for each step
    found: FoundFit
    number: int  # among the script's fits
    ending: Ending
    departure: Departure | None  # the first step that is not along the gradient
    loops: int = 1  # more if it was taken up again where an earlier loop left it

    @property
    def finished(self) -> bool:
        return self.ending == "finished"

    @property
    def steps(self) -> int:
        return len(self.thetas) - 1

    @cached_property
    def costs(self) -> Array:
        """At each theta."""
        blocks = np.array_split(self.thetas, 1 + len(self.thetas) * len(self.y) // BLOCK_NUMBERS)
        return np.concatenate([((thetas @ self.X.T - self.y) ** 2).mean(axis=1) for thetas in blocks])

    @property
    def falls(self) -> bool:
        return bool(self.costs[-1] < self.costs[0])

    def line(self, role: str, file: str) -> int | None:
        where, line = self.found["lines"].get(role, self.found["loop"])
        return line if where == file else None

    def ordered_as(self, X: Array, y: Array) -> "Fit":
        """The order of rows and of features is the learner's to choose."""
        if self.X.shape != X.shape:
            return self
        rows = np.arange(len(y))
        if not np.array_equal(self.y, y) and np.allclose(np.sort(self.y), np.sort(y)):
            rows[np.argsort(y, kind="stable")] = np.argsort(self.y, kind="stable")
        columns = column_order(self.X[rows], X)
        return replace(self, X=self.X[rows][:, columns], y=self.y[rows], thetas=self.thetas[:, columns])


def with_continuations(fits: list[Fit]) -> list[Fit]:
    """The fits, and also each chain of them in which one loop goes on from where the last one stopped."""
    chains: list[Fit] = []
    chain = None
    for fit in fits:
        if chain and goes_on(chain, fit):
            thetas = np.vstack([chain.thetas, fit.thetas[1:]])
            chain = replace(fit, thetas=thetas, departure=chain.departure, loops=chain.loops + 1)
            chains.append(chain)
        else:
            chain = fit
    return [*fits, *chains]


def goes_on(earlier: Fit, later: Fit) -> bool:
    same_data = np.array_equal(earlier.X, later.X) and np.array_equal(earlier.y, later.y)
    return same_data and np.array_equal(earlier.thetas[-1], later.thetas[0])


def likeness_of_columns(mine: Array, theirs: Array) -> Array:
    """A row for each of their columns, with 1 under those of mine that differ from it only by scaling."""
    ours, others = ((m - m.mean(axis=0)) / m.std(axis=0) for m in (mine, theirs))
    constant = np.outer(np.ptp(theirs, axis=0) == 0, np.ptp(mine, axis=0) == 0)
    return np.where(constant, 1, np.nan_to_num(others.T @ ours / len(mine), posinf=0, neginf=0))


def column_order(mine: Array, theirs: Array) -> list[int]:
    """For each of their columns, the one of mine that is most like it."""
    likeness = likeness_of_columns(mine, theirs)
    order: list[int] = []
    for row in likeness:
        if row.max() < 0.999:  # it is other data, so leave it as it came
            return list(range(len(likeness)))
        row[order] = -np.inf
        order.append(int(row.argmax()))
    return order


def read_tape(calls: list[list[Any]]) -> tuple[list[Fit], list[Miss]]:
    """Raises Garbled unless the tape is one that capture could have made."""
    try:
        tapes, misses = split(calls)
        return [fit for number, tape in enumerate(tapes) if (fit := fit_of(tape, number))], misses
    except Garbled:
        raise
    except Exception:  # whatever a forged value breaks, it is no fault of the grader's
        raise Garbled from None


def split(calls: list[list[Any]]) -> tuple[list[list[list[Any]]], list[Miss]]:
    """The calls of each fit, checked, and the loops in which there was none."""
    tapes: list[list[list[Any]]] = []
    misses, work = [], 0
    require(len(calls) <= MAX_CALLS)
    for call in calls:
        match call:
            case ["begin", found]:
                tapes.append([["begin", checked(found)]])
                work += found["X"].size * found["X"].shape[1]
            case ["steps", {"next_theta": thetas}, "" | "last" | "data" as doubt]:
                X = tapes[-1][0][1]["X"]
                require(is_floats(thetas, 2) and thetas.shape[1] == X.shape[1] and tapes[-1][-1][0] != "end")
                tapes[-1].append(["steps", {"next_theta": thetas}, doubt])
                work += len(thetas) * X.size
            case ["end", ending]:
                require(ending in get_args(Ending) and tapes[-1][-1][0] != "end")
                tapes[-1].append(call)
            case ["miss", miss]:
                misses.append(msgspec.convert(miss, Miss))
            case _:
                raise Garbled
        if work > MAX_WORK or len(tapes) > MAX_FITS:
            raise TooLong
    return tapes, misses


def checked(found: Any) -> FoundFit:
    X, y, start = found["X"], found["y"], found["start"]
    require(is_floats(X, 2) and is_floats(y, 1) and is_floats(start, 1) and X.shape == (len(y), len(start)))
    require(X.size > 0 and np.isfinite(X).all() and np.isfinite(y).all())
    if len(start) > MAX_PARAMETERS:
        raise TooLong
    typed = msgspec.convert(found, FoundFit, dec_hook=lambda _, array: array)
    require(typed["convention"] in get_args(Convention) and len(typed["features"]) + typed["bias"] == len(start))
    typed["names"] = {role: name[:MAX_NAME] for role, name in typed["names"].items()}
    typed["features"] = [name[:MAX_NAME] for name in typed["features"]]
    return typed


def fit_of(tape: list[list[Any]], number: int) -> Fit | None:
    found = tape[0][1]
    builder = TraceBuilder("script", lambda _: CodeLine("", ""))
    play([["begin", {**found, "recorded": [], "batch_size": None}], *tape[1:]], builder)
    if not builder.captures:
        return None
    [capture] = builder.captures
    thetas = np.array(capture.trace.thetas)
    ending: Ending = tape[-1][1] if tape[-1][0] == "end" else "lost"
    return Fit(found["X"], found["y"], thetas, found, number, ending, capture.departure)


def is_floats(value: Any, dimensions: int) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == float and value.ndim == dimensions


def require(condition: object) -> None:
    if not condition:
        raise Garbled
