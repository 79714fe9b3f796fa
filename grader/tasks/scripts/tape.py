"""Read the descents from a tape of captured steps. A learner's code can forge a tape, so it is checked first."""

from dataclasses import dataclass, field
from typing import Any, get_args

import msgspec
import numpy as np

from gdlab.capture.sink import Ending, FoundFit, Miss, play
from gdlab.capture.verify.build import TraceBuilder
from gdlab.core.scales import SCALES
from gdlab.trace import CodeLine
from grader.execute.attempt import Garbled
from grader.tasks.scripts.descents import TracedDescent

MAX_CALLS = 5_000
MAX_DESCENTS = 64
MAX_PARAMETERS = 256
MAX_PRODUCTS = 200_000_000  # steps × rows × columns, of all the descents together
MAX_NAME = 200
# Every descent is judged as this, whatever its tape claims.
PLAIN_LEAST_SQUARES: dict[str, Any] = {"settings": {}, "held": [], "entry_lines": [], "unfamiliar": "", "notes": []}

TapeCall = list[Any]  # the name of a sink's method, and then its arguments


class TapeTooLong(Garbled):
    """It would take too much time or memory to verify."""

    reason = "memory"


@dataclass
class TapeSection:
    """The checked calls of one descent."""

    header: FoundFit
    calls: list[TapeCall] = field(default_factory=list)  # those after "begin"
    ending: Ending | None = None

    def add_steps(self, thetas: Any, doubt: str) -> None:
        require(self.ending is None)
        require(is_floats(thetas, dimensions=2))
        require(thetas.shape[1] == len(self.header["start"]))
        self.calls.append(["steps", {"next_theta": thetas}, doubt])

    def end(self, ending: Any) -> None:
        require(self.ending is None)
        require(ending in get_args(Ending))
        self.calls.append(["end", ending])
        self.ending = ending

    def descent(self, number: int) -> TracedDescent | None:
        """Verify the steps here, where the learner's code cannot interfere. None if they make no trace."""
        header = self.header
        only_thetas = {**header, **PLAIN_LEAST_SQUARES, "recorded": [], "batch_size": None}
        builder = TraceBuilder("script", lambda _: CodeLine("", ""))
        play([["begin", only_thetas], *self.calls], builder)
        if not builder.captures:
            return None
        [capture] = builder.captures
        return TracedDescent(
            X=header["X"],
            y=header["y"],
            thetas=np.array(capture.trace.thetas),
            header=header,
            number=number,
            ending=self.ending or "lost",
            departure=capture.departure,
        )


def read_tape(calls: list[TapeCall]) -> tuple[list[TracedDescent], list[Miss]]:
    """The descents, and the loops that held none. Raises Garbled unless capture could have made this tape."""
    descents = []
    try:
        sections, misses = split_tape(calls)
        for number, section in enumerate(sections):
            descent = section.descent(number)
            if descent:
                descents.append(descent)
    except Garbled:
        raise
    except Exception:  # whatever a forged value breaks, it is no fault of the grader's
        raise Garbled from None
    return descents, misses


def split_tape(calls: list[TapeCall]) -> tuple[list[TapeSection], list[Miss]]:
    """Check each call, and group the calls by descent."""
    require(len(calls) <= MAX_CALLS)
    sections: list[TapeSection] = []
    misses = []
    products = 0
    for call in calls:
        match call:
            case ["begin", header]:
                sections.append(TapeSection(checked_header(header)))
                X = header["X"]
                products += X.size * X.shape[1]
            case ["steps", {"next_theta": thetas}, "" | "last" | "data" as doubt]:
                section = sections[-1]
                section.add_steps(thetas, doubt)
                products += len(thetas) * section.header["X"].size
            case ["end", ending]:
                sections[-1].end(ending)
            case ["miss", miss]:
                misses.append(msgspec.convert(miss, Miss))
            case _:
                raise Garbled
        if products > MAX_PRODUCTS or len(sections) > MAX_DESCENTS:
            raise TapeTooLong
    return sections, misses


def checked_header(untrusted: Any) -> FoundFit:
    """The argument of a "begin" call, with its types checked and its names cut to length."""
    start = untrusted["start"]
    check_arrays(untrusted["X"], untrusted["y"], start)
    header = msgspec.convert(untrusted, FoundFit, dec_hook=lambda _, array: array)
    require(header["convention"] in SCALES)

    features = header["features"]
    bias_count = 1 if header["bias"] else 0
    require(len(features) + bias_count == len(start))
    header["features"] = [name[:MAX_NAME] for name in features]
    names = header["names"].items()
    header["names"] = {role: name[:MAX_NAME] for role, name in names}
    return header


def check_arrays(X: Any, y: Any, start: Any) -> None:
    require(is_floats(X, dimensions=2))
    require(is_floats(y, dimensions=1))
    require(is_floats(start, dimensions=1))
    require(X.shape == (len(y), len(start)))
    require(X.size > 0)
    require(np.isfinite(X).all())
    require(np.isfinite(y).all())
    if len(start) > MAX_PARAMETERS:
        raise TapeTooLong


def is_floats(value: Any, dimensions: int) -> bool:
    if not isinstance(value, np.ndarray):
        return False
    return value.dtype == float and value.ndim == dimensions


def require(condition: object) -> None:
    if not condition:
        raise Garbled
