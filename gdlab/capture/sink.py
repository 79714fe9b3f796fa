"""What the code that runs beside a script tells the code that verifies it. All of it is plain data."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypedDict

import numpy as np
from numpy.typing import NDArray

from gdlab.core.scales import Scale

MOST_FITS = 32  # of one script. Later ones are not traced

Array = NDArray[Any]  # not the objective's alias: importing that module would put answers into the sandbox
FileLine = tuple[str, int]  # a file's name, as it was compiled, and a line of it
Block = dict[str, Array]  # some steps: for each quantity, an array with one row per step

# Why the variables are believed to be theta, X and y, the best reason first. search/evidence.py tests for each.
EvidenceKind = Literal[
    "descent",  # every move is the gradient times one rate
    "changing-rate",  # every move is along the gradient
    "penalty-sign",  # every move is descent, but that the penalty pushes theta away from 0
    "look-ahead",  # momentum with the gradient taken where theta is heading, as Nesterov has it
    "like-momentum",  # each move is β times the one before, and a step down the gradient
    "own-rates",  # each entry of theta follows the gradient at a rate of its own
    "one-by-one",  # each entry's gradient is worked out after the entries before it have moved
    "broadcast",  # every prediction is compared with every y
    "added-y",  # the error is prediction + y
    "bias-twice",  # the prediction adds the bias twice
    "subtracted-x",  # the error is prediction − x
    "nearly",  # the moves are close to those of descent
    "error",  # a variable holds the error that these would give
    "cost",  # a variable holds their cost
    "gradient",  # a variable holds their gradient
    "partly",  # some entry of theta follows the gradient
    "stale",  # every move repeats the first, which is descent
    "told",  # the user named them
]

# "interrupted": an exception left the loop. "lost": theta could no longer be read.
Ending = Literal["finished", "interrupted", "data-changed", "lost"]

# "last": a block's last step may be no whole update. "data": X or y changed at some time during the block.
# "reset": in its last step, the loop may have set theta back.
Doubt = Literal["", "last", "data", "reset"]

CostHistory = Literal["before", "after", "none"]  # whether the script notes the cost before or after its update
MissReason = Literal[
    "no-data",  # no data in sight explains the moves by least squares, which is all that was looked for
    "no-match",  # nor by any other method
    "no-table",  # the loop reads no data at all
    "matrix",  # its parameters are a matrix
    "unfamiliar",  # it fits some data, by a method that gdlab does not know
    "second-model",  # it has a fit, and updates another model too
    "still",
    "steady",
    "one-row",
    "one-class",
    "shape",
    "not-finite",
    "ambiguous",
    "fault",
]


class RunSettings(TypedDict, total=False):
    """Fields of the trace's `Run`, which explains them. Those that are left out are as in plain least squares."""

    model: Literal["linear", "logistic"]
    classes: list[str]
    cost_scale: Scale
    l2: float
    l2_on_bias: bool
    l2_as_written: tuple[float, Scale] | None
    update: Literal["plain", "momentum", "adam"]
    beta: float
    averages: bool
    beta2: float
    epsilon: float
    error_sign: Literal[1, -1]
    gradient_sign: Literal[1, -1]
    parameter_names: list[str]
    alpha_is_written: bool


class FoundFit(TypedDict):
    """A fit, in gdlab's terms: the bias comes first."""

    loop: FileLine
    X: Array
    y: Array
    start: Array
    bias: bool
    features: list[str]
    batch_size: int | None
    evidence: EvidenceKind
    alpha: float | None  # of the first step
    convention: str  # the scale of the gradient
    precision: float  # of the script's numbers: float32 rounds more than float64
    names: dict[str, str]  # the script's name for theta, X, y, alpha, prediction, error, gradient and cost
    lines: dict[str, FileLine]  # the first line that works each quantity out
    further_lines: dict[str, list[FileLine]]  # its other lines, as when dw and db have one each
    recorded: list[str]  # what each block holds besides next_theta
    flipped: list[str]  # the quantities that the script keeps with the other sign
    cost_history: CostHistory
    settings: RunSettings
    held: list[int]  # the entries of theta that the script never moves
    clipping: float  # how near to 0 and 1 the script may stop its probabilities
    divides_penalty: bool  # whether a short batch has a larger penalty, since λ is divided by its rows
    entry_lines: list[FileLine]  # the line that works out each entry's new value, if they have one each
    unfamiliar: str  # a sentence on signs of a method that gdlab does not know. Then a departure is not blamed
    notes: list[str]


class MissOptions(TypedDict, total=False):
    has_a_rate: bool  # whether its update uses something named like one, and so is meant as descent


class Miss(MissOptions):
    """A loop that changed some numbers, but in which no fit was found."""

    loop: FileLine
    why: MissReason
    names: list[str]
    shapes: list[list[int]]  # for "shape": before and after
    seen: str  # a sentence on what else stood out, or ""


class Sink(Protocol):
    """Receives a script's fits, one after another: begin, any number of blocks of steps, end."""

    wants_only_least_squares: bool  # by plain descent. A loop of any other method is then a slip, or a miss

    def begin(self, found: FoundFit) -> None: ...

    def blank_block(self, widths: dict[str, int], steps: int) -> Block:
        """Arrays in which to gather steps. The sink lends them, so that it need not copy what it is sent."""

    def steps(self, block: Block, doubt: Doubt) -> None:
        """Take some steps. The sender reuses the arrays afterwards."""

    def end(self, ending: Ending) -> None: ...

    def miss(self, miss: Miss) -> None: ...


class Tape:
    """A sink that keeps its calls in a list, to be played to another sink in another process."""

    wants_only_least_squares = False

    def __init__(self) -> None:
        self.calls: list[list[Any]] = []

    def begin(self, found: FoundFit) -> None:
        self.calls.append(["begin", found])

    def blank_block(self, widths: dict[str, int], steps: int) -> Block:
        block = {}
        for name, width in widths.items():
            block[name] = np.zeros((steps, width))
        return block

    def steps(self, block: Block, doubt: str) -> None:
        copies = {name: values.copy() for name, values in block.items()}
        self.calls.append(["steps", copies, doubt])

    def end(self, ending: Ending) -> None:
        self.calls.append(["end", ending])

    def miss(self, miss: Miss) -> None:
        self.calls.append(["miss", miss])


def play(calls: Iterable[list[Any]], sink: Sink) -> None:
    """Make a tape's calls again, on another sink."""
    methods: dict[str, Any] = {
        "begin": sink.begin,
        "steps": sink.steps,
        "end": sink.end,
        "miss": sink.miss,
    }
    for name, *arguments in calls:
        methods[name](*arguments)


def keep_steps(block: Block, keep: Array) -> Block:
    """The block with only the steps for which `keep` is true."""
    return {name: values[keep] for name, values in block.items()}
