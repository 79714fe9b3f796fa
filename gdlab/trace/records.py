"""The plain records that a trace is made of."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent, Rule
from gdlab.core.scales import Scale
from gdlab.display import HTML_VIEWS

# In the order that one iteration computes them.
QUANTITIES = ("theta", "prediction", "error", "cost", "gradient", "next_theta")

# Why a run ended. A log that does not say was cut off: killed, or out of disk.
Stop = Literal[
    "limit", "digits", "rounding", "cap", "too-slow", "target", "flat", "diverged", "finished", "crashed", "cut-off"
]


# When a run's author notes the cost, if they do: before each update, or after it.
CostHistory = Literal["before", "after", "none"]


class CodeLine(Struct, frozen=True, forbid_unknown_fields=True):
    """A line of a learner's script."""

    where: str  # "lab.py:14"
    text: str


class Run(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The settings of a run."""

    name: str
    features: list[str]  # the columns of X after the bias
    column_names: list[str] = []  # what the table itself called them, where `features` renames them
    target: str = "y"
    bias: bool = True  # whether X's first column is the ones
    alpha: float | None  # None where a script's updates follow no one rate
    convention: Scale = "2/n"  # what multiplies the gradient's sum
    cost_scale: Scale = "1/n"  # ... and the cost's
    mean: list[float] | None = None  # what scaling took from each feature, ...
    std: list[float] | None = None  # ... and divided it by
    batch_size: int | None = None  # None: every step sees all the rows
    origin: Literal["optimizer", "script", "submission"] = "optimizer"
    cost_history: CostHistory = "before"
    names: dict[str, str] = {}  # quantity -> the learner's name for it
    code: dict[str, CodeLine] = {}  # quantity -> the learner's line that computes it
    notes: list[str] = []

    @property
    def objective(self) -> Objective:
        return LeastSquares(self.cost_scale, self.convention)

    @property
    def rule(self) -> Rule | None:
        """How theta moves. None where a script's updates follow no one rate."""
        if self.alpha is None:
            return None
        return PlainDescent(self.alpha)

    @property
    def cost_is_mse(self) -> bool:
        return self.cost_scale == "1/n"

    @property
    def is_scaled(self) -> bool:
        return self.mean is not None

    @property
    def parameters(self) -> list[str]:
        """A name for each entry of theta."""
        if self.bias:
            return ["bias", *self.features]
        return self.features


@dataclass(frozen=True)
class Step:
    """Theta before update `index`, all that is computed from it, and where it goes next."""

    index: int
    theta: Array
    prediction: Array
    error: Array
    gradient: Array
    cost: float  # on all the rows, even when the step sees only a batch
    next_theta: Array
    batch: Array | None  # the rows that prediction, error and gradient are for; None means all
    derived: frozenset[str]  # worked out from the data and theta, because the log does not hold them

    def _repr_html_(self) -> str:
        return HTML_VIEWS["step"](self)
