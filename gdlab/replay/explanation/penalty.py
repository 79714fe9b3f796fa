"""The penalty as it is written: its term in the cost, and its pull on each parameter in the gradient.

gdlab writes λ Σ θ². A learner may write (λ/(2n)) Σ θ², and then that is shown, with their λ.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from gdlab.core.scales import SCALES, Scale, factor
from gdlab.replay.explanation.digits import Arithmetic, bracketed
from gdlab.trace import Trace

POWERS_OF_N = ["", "n", "n²"]


@dataclass(frozen=True)
class Multiple:
    """What λ is multiplied by: a constant, and a power of the number of rows."""

    constant: Fraction
    power_of_n: int = 0

    @classmethod
    def of(cls, scale: Scale) -> "Multiple":
        constant, is_per_row = SCALES[scale]
        return cls(Fraction(constant), -1 if is_per_row else 0)

    def __mul__(self, other: "Multiple") -> "Multiple":
        return Multiple(self.constant * other.constant, self.power_of_n + other.power_of_n)

    def __truediv__(self, other: "Multiple") -> "Multiple":
        return Multiple(self.constant / other.constant, self.power_of_n - other.power_of_n)

    def formula(self) -> str:
        """This multiple of λ.

        >>> [Multiple.of(scale).formula() for scale in ("1", "2", "1/n", "1/(2n)")]
        ['λ', '2λ', '(λ/n)', '(λ/(2n))']
        """
        above = unless_one(self.constant.numerator) + POWERS_OF_N[max(self.power_of_n, 0)]
        number_below = unless_one(self.constant.denominator)
        n_below = POWERS_OF_N[max(-self.power_of_n, 0)]
        if number_below and n_below:
            return f"({above}λ/({number_below}{n_below}))"
        if number_below or n_below:
            return f"({above}λ/{number_below}{n_below})"
        return f"{above}λ"

    def code(self) -> str:
        """The same in Python, for gdlab's own runs. Their multiples are all whole."""
        factors = [unless_one(self.constant.numerator), *["n"] * self.power_of_n, "l2"]
        return " * ".join(filter(None, factors))

    def applied(self, strength: str, value: str, n: int) -> Arithmetic:
        """This multiple of λ, times a value, as one would do it on paper.

        >>> Multiple.of("1/(2n)").applied("3", "-4.5", n=5)
        Arithmetic(text='3 × (-4.5) / 10', value=Decimal('-1.35'))
        """
        above = self.constant.numerator * n ** max(self.power_of_n, 0)
        below = self.constant.denominator * n ** max(-self.power_of_n, 0)
        factors = [unless_one(above), strength, bracketed(value)]
        text = " × ".join(filter(None, factors))
        if below != 1:
            text += f" / {below}"
        return Arithmetic(text, above * Decimal(strength) * Decimal(value) / below)


def unless_one(whole_number: int) -> str:
    return "" if whole_number == 1 else str(whole_number)


@dataclass(frozen=True)
class WrittenPenalty:
    strength: str  # λ
    in_cost: Multiple  # of λ, before Σ θ²
    in_derivative: Multiple  # ... before θ, in the cost's derivative
    in_gradient: Multiple  # ... and in the run's gradient, which may have another scale


def penalty_of(trace: Trace) -> WrittenPenalty | None:
    """None if the run has no penalty."""
    objective = trace.run.objective
    if not objective.l2:
        return None
    strength, in_cost = as_written(trace)
    in_derivative = Multiple(Fraction(2)) * in_cost
    derivative_scale = Multiple(Fraction(objective.loss_slope)) * Multiple.of(objective.cost_scale)
    in_gradient = in_derivative * Multiple.of(objective.gradient_scale) / derivative_scale
    return WrittenPenalty(f"{strength:g}", in_cost, in_derivative, in_gradient)


def as_written(trace: Trace) -> tuple[float, Multiple]:
    """λ, and the multiple of it that is l2."""
    run = trace.run
    if run.l2_as_written:
        strength, scale = run.l2_as_written
        multiple = Multiple.of(scale)
        for rows in (len(trace.y), run.batch_size):
            if not rows or not math.isclose(strength * factor(scale, rows), run.l2, rel_tol=1e-5):
                continue
            if run.batch_size:  # n is then each batch's own size, while l2 is the same for all
                multiple = Multiple(multiple.constant * Fraction(rows) ** multiple.power_of_n)
            return strength, multiple
    return run.l2, Multiple.of("1")
