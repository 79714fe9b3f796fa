"""Find small whole numbers at which two formulas differ, so that a learner can check it by hand."""

import random
from collections.abc import Iterator
from fractions import Fraction

from gdlab.core.objective import Array
from gdlab.symbolic.expectation import Expectation, FormulaFunction
from gdlab.symbolic.polynomials import FormulaInputs, constant_value, inputs_from_entries, symbolic_inputs
from gdlab.symbolic.reading.arithmetic import UndefinedValue
from gdlab.symbolic.shapes import SHAPES, describe_shapes
from gdlab.text import counted

EXAMPLES_PER_SHAPE = 4
SHOWN_DIGITS = 6
EXAMPLE_L2 = 3


def find_counterexample(typed: FormulaFunction, expectation: Expectation, tolerance: Fraction) -> str | None:
    """A sentence about the first example on which the two differ, in shape or by more than the tolerance."""
    for inputs in _examples(expectation):
        try:
            expected_value = expectation.function(inputs)
            typed_value = typed(inputs)
        except UndefinedValue:
            continue
        if expected_value.shape != typed_value.shape:
            shape = describe_shapes([inputs.X.shape])
            return f"For {shape} it gives {_size_text(typed_value)}, where {_size_text(expected_value)} is right."
        if _differ(typed_value, expected_value, tolerance):
            return _example_text(inputs, expectation.has_l2, typed_value, expected_value)
    return None


def _examples(expectation: Expectation) -> Iterator[FormulaInputs]:
    """Ever larger whole numbers. The first example of each shape has the column of ones."""
    generator = random.Random(0)
    for n, d in SHAPES:
        ring = symbolic_inputs(n, d).ring
        for attempt in range(EXAMPLES_PER_SHAPE):
            if expectation.model == "logistic":  # y is a class, and large scores would all give a σ of 0 or 1
                choices = [(-2, -1, 1, 2)] * (n * d) + [(0, 1)] * n + [(-1, 1)] * d
                numbers = [generator.choice(options) for options in choices]
            else:
                numbers = [generator.randint(-3 * attempt, 3 * attempt + 4) for _ in range(n * d + n + d)]
            inputs = inputs_from_entries(n, d, [ring(number) for number in numbers])
            if attempt == 0 or expectation.has_ones:
                inputs.X[:, 0].fill(ring.one)
            yield expectation.applied_to(inputs._replace(l2=ring(EXAMPLE_L2)))


def _differ(typed_value: Array, expected_value: Array, tolerance: Fraction) -> bool:
    for typed_entry, expected_entry in zip(typed_value.flat, expected_value.flat):
        expected = constant_value(expected_entry)
        gap = abs(constant_value(typed_entry) - expected)
        if gap > tolerance * (1 + abs(expected)):
            return True
    return False


def _example_text(inputs: FormulaInputs, has_l2: bool, typed_value: Array, expected_value: Array) -> str:
    X, y, theta = map(_array_text, inputs.arrays)
    l2 = f", λ = {float(constant_value(inputs.l2)):g}" if has_l2 else ""
    typed = _array_text(typed_value)
    expected = _array_text(expected_value)
    if typed == expected:  # rounding hides the difference
        typed = _array_text(typed_value, exact=True)
        expected = _array_text(expected_value, exact=True)
    return f"A counterexample: at X = {X}, y = {y}{l2} and θ = {theta} it gives {typed}, where {expected} is right."


def _size_text(values: Array) -> str:
    if values.ndim == 2:
        rows, columns = values.shape
        return f"a {rows}×{columns} matrix"
    if values.ndim == 1:
        return f"a vector of {counted(values.size, 'number')}"
    return "a single number"


def _array_text(values: Array, exact: bool = False) -> str:
    if values.ndim:
        parts = [values[i, ...] for i in range(len(values))]
        texts = [_array_text(part, exact) for part in parts]
        return f"[{', '.join(texts)}]"
    number = constant_value(values.item())
    is_short = number.denominator == 1 and abs(number) < 10**12
    if exact or is_short:
        return str(number)
    return f"{float(number):.{SHOWN_DIGITS}g}"
