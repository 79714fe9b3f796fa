"""What the half that runs beside a script tells the other half. All of it is plain data."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypedDict

import numpy as np
from numpy.typing import NDArray

MOST_FITS = 32  # of one script. Later ones are not traced

Array = NDArray[Any]
FileLine = tuple[str, int]  # a file's name, as it was compiled, and a line of it

# Why the variables are believed to be theta, X and y, the best reason first. See evidence.py.
Evidence = Literal[
    "descent", "changing-rate", "own-rates", "one-by-one", "broadcast", "added-y", "bias-twice",
    "subtracted-x", "nearly", "error", "cost", "gradient", "partly", "stale", "told"
]  # fmt: skip

# "interrupted": an exception left the loop. "lost": theta could no longer be read.
Ending = Literal["finished", "interrupted", "data-changed", "lost"]


class FoundFit(TypedDict):
    """A fit, in gdlab's terms: the bias comes first."""

    loop: FileLine
    X: Array
    y: Array
    start: Array
    bias: bool
    features: list[str]
    batch_size: int | None
    evidence: Evidence
    alpha: float | None  # of the first step
    convention: str
    precision: float  # of the script's numbers: float32 rounds more than float64
    names: dict[str, str]  # the script's name for theta, X, y, alpha, prediction, error, gradient and cost
    lines: dict[str, FileLine]  # the first line that works each quantity out, ...
    further_lines: dict[str, list[FileLine]]  # ... and the others, as when dw and db have one each
    recorded: list[str]  # what each block holds besides next_theta
    flipped: list[str]  # the quantities that the script keeps with the other sign
    cost_history: Literal["before", "after", "none"]


class Miss(TypedDict):
    """A loop that changed some numbers, but in which no fit was found."""

    loop: FileLine
    why: Literal["no-data", "steady", "one-row", "shape", "not-finite", "ambiguous", "fault"]
    names: list[str]
    shapes: list[list[int]]  # for "shape": before and after


class Sink(Protocol):
    """Fits arrive one after another: begin, any number of blocks of steps, end."""

    def begin(self, found: FoundFit) -> None: ...

    def blank_block(self, widths: dict[str, int], steps: int) -> dict[str, Array]:
        """Arrays in which to gather steps. The sink lends them, so that it need not copy what it is sent."""

    def steps(self, block: dict[str, Array], doubt: Literal["", "last", "data"]) -> None:
        """One row per step; the arrays are reused afterwards.

        `doubt` is "last" if an exception cut the last step short, and "data" if X or y changed
        at some time during the block.
        """

    def end(self, ending: Ending) -> None: ...

    def miss(self, miss: Miss) -> None: ...


class Tape:
    """A sink that keeps its calls in a list, to be played to another sink in another process."""

    def __init__(self) -> None:
        self.calls: list[list[Any]] = []

    def begin(self, found: FoundFit) -> None:
        self.calls.append(["begin", found])

    def blank_block(self, widths: dict[str, int], steps: int) -> dict[str, Array]:
        return {name: np.zeros((steps, width)) for name, width in widths.items()}

    def steps(self, block: dict[str, Array], doubt: str) -> None:
        self.calls.append(["steps", {name: values.copy() for name, values in block.items()}, doubt])

    def end(self, ending: Ending) -> None:
        self.calls.append(["end", ending])

    def miss(self, miss: Miss) -> None:
        self.calls.append(["miss", miss])


def play(calls: Iterable[list[Any]], sink: Sink) -> None:
    methods: dict[str, Any] = {"begin": sink.begin, "steps": sink.steps, "end": sink.end, "miss": sink.miss}
    for name, *arguments in calls:
        methods[name](*arguments)
