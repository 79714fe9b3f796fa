"""The plain records that a trace is made of."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from gdlab.core.objective import MODELS, Array, Model, Objective
from gdlab.core.rule import RULES, Adam, Memory, Momentum, PlainDescent, Rule, RuleName
from gdlab.core.scales import Scale
from gdlab.data.encoding import Encoding
from gdlab.display import HTML_VIEWS

# In the order that one iteration computes them.
QUANTITIES = ("theta", "prediction", "error", "cost", "gradient", "next_theta")

# Why a run ended. A log that does not say was cut off: killed, or out of disk.
Stop = Literal[
    "limit", "digits", "rounding", "cap", "too-slow", "target", "flat", "diverged", "finished", "crashed", "cut-off",
    "no-best",
]  # fmt: skip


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

    model: Model = "linear"
    classes: list[str] = []  # of a logistic model: the labels that became 0 and 1
    l2: float = 0.0  # the cost has l2 · Σθⱼ² added
    l2_on_bias: bool = False
    l2_as_written: tuple[float, Scale] | None = None  # a learner's λ, and the scale that turns it into l2
    update: RuleName = "plain"
    beta: float = 0.9
    averages: bool = False  # see Momentum
    beta2: float = 0.999
    epsilon: float = 1e-8
    # A learner's own ways. The log keeps gdlab's signs whatever these say, and the views show the learner's.
    error_sign: Literal[1, -1] = 1  # −1: their error is y − ŷ
    gradient_sign: Literal[1, -1] = 1  # −1: what they compute points downhill
    parameter_names: list[str] = []  # their name for each entry of theta, such as b and m
    alpha_is_written: bool = True  # False: α was read off a script's steps, and is no number that its author typed
    update_is_right: bool | None = None  # whether every step of a script follows its rule. None: not checked
    encoding: Encoding | None = None  # how raw rows become the features, if they are not the same
    # Of the optimizer's runs, so that one can be made again at another rate.
    seed: int | None = None
    random_start: bool = False
    planned_steps: int | None = None

    @property
    def objective(self) -> Objective:
        free = 1 if self.bias and not self.l2_on_bias else 0
        return MODELS[self.model](self.cost_scale, self.convention, self.l2, free)

    @property
    def rule(self) -> Rule | None:
        """How theta moves. None where a script's updates follow no one rate."""
        if self.alpha is None:
            return None
        if self.update == "momentum":
            return Momentum(self.alpha, self.beta, self.averages)
        if self.update == "adam":
            return Adam(self.alpha, self.beta, self.beta2, self.epsilon)
        return PlainDescent(self.alpha)

    @property
    def remembers(self) -> tuple[str, ...]:
        """The names of what the rule keeps from step to step. Each record of the log has them."""
        return RULES[self.update].remembers

    def sign_of(self, quantity: str) -> int:
        """−1 if the run's author has this quantity, or this part of the memory, the other way round."""
        if quantity == "error":
            return self.error_sign
        if quantity in ("gradient", "velocity", "average"):
            return self.gradient_sign
        return 1

    @property
    def is_least_squares(self) -> bool:
        return self.model == "linear" and not self.l2

    @property
    def best_name(self) -> str:
        """What to call the theta with the lowest cost."""
        return "least squares" if self.is_least_squares else "the optimum"

    @property
    def cost_is_mse(self) -> bool:
        return self.is_least_squares and self.cost_scale == "1/n"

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
    memory: Memory = ()  # what the rule brings to this step, in the order of `Run.remembers`, ...
    next_memory: Memory = ()  # ... and what it makes of that
    run: Run | None = field(default=None, repr=False, compare=False)  # so that a notebook can label the numbers

    def _repr_html_(self) -> str:
        return HTML_VIEWS["step"](self)
