"""What a typed formula is held to, and the inputs on which the two are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from gdlab.core.objective import Array, Model
from gdlab.symbolic.polynomials import FormulaInputs, symbolic_inputs, to_coefficient

FormulaFunction = Callable[[FormulaInputs], Array]


@dataclass(frozen=True)
class Expectation:
    """The right formula, and what its symbols mean."""

    function: FormulaFunction
    subject: str  # what a message calls it
    model: Model = "linear"
    has_l2: bool = False  # whether either formula has a λ
    l2: Fraction | None = None  # its value, for a formula that writes the number. None: it is a symbol
    has_ones: bool = False  # a penalty that spares the bias takes X's first column to be ones

    def symbols(self, shape: tuple[int, int]) -> FormulaInputs:
        return self.applied_to(symbolic_inputs(*shape, self.has_ones))

    def applied_to(self, inputs: FormulaInputs) -> FormulaInputs:
        l2 = inputs.l2 if self.l2 is None else inputs.ring(to_coefficient(self.l2))
        return inputs._replace(model=self.model, l2=l2)
