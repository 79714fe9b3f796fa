"""What came of one call, as the runner reports it. A learner's code can forge these, so they are checked."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from grader.records.events import EventKind
from grader.records.structures import unpacked

MAX_TEXT = 4_000
HUGE = 1e13  # past here, the digits depend on the order of a sum
Text = Annotated[str, Meta(max_length=MAX_TEXT)]

FailureKind = Literal[
    "exception", "todo", "forbidden", "returns", "undefined", "no-plot", "formula", "unreadable",
    "cpu", "wall", "memory", "output", "crash", "garbled",  # the code had to be stopped
    "untried",  # it calls a function that had to be stopped
]  # fmt: skip
STOPPED = ("cpu", "wall", "memory", "output", "crash", "garbled")


class Value(Struct, frozen=True):
    """One thing that a function returned, or that a variable held."""

    # loose: numbers, but not in a plain NumPy array. structure: any other ordinary value, such as a dict.
    kind: Literal["array", "loose", "text", "structure", "other"]
    data: Any  # an array of floats; a text; or a few words that describe the value
    is_whole: bool = False  # its numbers were integers
    original: list[Any] | None = None  # a list of the packed value, where `data` does not say all that matters

    def __post_init__(self) -> None:
        if self.numeric:
            is_as_claimed = isinstance(self.data, np.ndarray) and self.data.dtype == float
        else:
            is_as_claimed = isinstance(self.data, str) and len(self.data) <= MAX_TEXT
        if not is_as_claimed or (self.kind == "structure" and not self.original):
            raise ValueError("a value is not what it claims to be")
        self.as_python(as_pandas=False)

    def as_python(self, as_pandas: bool = True) -> Any:
        """The value itself, as far as that is known."""
        if self.original:
            return unpacked(self.original[0], as_pandas)
        return self.data

    @property
    def is_none(self) -> bool:
        return self.kind == "structure" and self.as_python(as_pandas=False) is None

    @property
    def numeric(self) -> bool:
        return self.kind in ("array", "loose")


class Failure(Struct, frozen=True):
    """Why some code gave no result."""

    kind: FailureKind
    name: Text = ""  # of the exception
    text: Text = ""
    line: int | None = None
    callers: Annotated[list[int], Meta(max_length=50)] = []  # the learner's lines that led there, outermost first
    unset: list[Text] = []  # all of a task's variables that are missing or None. `text` is the first

    @property
    def stopped(self) -> bool:
        """Whether the code had to be stopped."""
        return self.kind in STOPPED


class Event(Struct, frozen=True):
    """Something that runner/environment did for the code, or refused it."""

    kind: EventKind
    statement: int  # the outermost line of the learner's that led to it
    line: int
    path: Text = ""  # as the code gave it
    own_file: Text = ""  # the file that was found for it


class Outcome(Struct, frozen=True):
    """What came of one call: its values, or else a failure."""

    parts: list[Value] = []  # empty after a failure
    failure: Failure | None = None
    returned: list[Value] = []  # what it gave instead, if that was the wrong number of values
    changed: list[int] = []  # the arguments that the call altered, by position
    option_ignored: bool = False  # a stand-in was given an option that only the learner's function has
    remark: str = ""  # SymPy's verdict on a formula
    caught: Failure | None = None  # the last exception that the code itself caught

    @property
    def stopped(self) -> bool:
        return self.failure is not None and self.failure.stopped

    @property
    def is_none(self) -> bool:
        """Whether the call returned None. That is a failure, unless the solution does so too."""
        return self.failure is not None and len(self.returned) == 1 and self.returned[0].is_none

    @property
    def is_finite(self) -> bool:
        arrays = [value.data for value in self.parts if value.numeric]
        return all(np.isfinite(array).all() for array in arrays)
