"""Say how a wrong gradient differs from the right one, term by term: the data's, the penalty's and the bias's."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from gdlab.core.objective import Model
from gdlab.symbolic.expectation import Expectation, FormulaFunction
from gdlab.symbolic.factors import name_factor
from gdlab.symbolic.forms import (
    GRADIENT_FORM,
    LOGISTIC_GRADIENT_FORM,
    MIRRORED_SIGMOID_FORM,
    UNCANCELLED_FORM,
    form_entries,
    multiples_of,
)
from gdlab.symbolic.shapes import SHAPES

# For each model, the forms of the data's term and what is wrong with each. The right one is first.
DATA_FORMS: dict[Model, dict[str, str]] = {
    "linear": {
        GRADIENT_FORM: "",
        LOGISTIC_GRADIENT_FORM: "It puts Xθ through the sigmoid, which linear regression does not.",
    },
    "logistic": {
        LOGISTIC_GRADIENT_FORM: "",
        GRADIENT_FORM: "The sigmoid is missing: it takes Xθ itself for the prediction.",
        MIRRORED_SIGMOID_FORM: "Its sigmoid is mirrored: it has σ(−Xθ), which is 1 − σ(Xθ), for the prediction.",
        UNCANCELLED_FORM: "It keeps the sigmoid's slope σ(1 − σ), which the slope of the log loss cancels.",
    },
}


class TermFactors(NamedTuple):
    """What stands in front of each term of a gradient, at each shape."""

    data: Sequence[Fraction]
    weights: Sequence[Fraction]  # in front of λθⱼ, for j ≥ 1
    bias: Sequence[Fraction]  # in front of λθ₀


def difference_in_terms(typed: FormulaFunction, expectation: Expectation) -> str | None:
    """Sentences that say all of the difference. None unless the formula is a sum of known terms at every shape."""
    forms = DATA_FORMS[expectation.model]
    right = _factors_in(expectation.function, next(iter(forms)), expectation)
    for form, fault in forms.items() if right else []:
        actual = _factors_in(typed, form, expectation)
        if actual and right and any(actual.data):
            sentences = [fault, *_sentences(actual, right)]
            return None if None in sentences else " ".join(filter(None, sentences))
    return None


def _factors_in(function: FormulaFunction, data_form: str, expectation: Expectation) -> TermFactors | None:
    by_shape = []
    for shape in SHAPES:
        inputs = expectation.symbols(shape)
        bias, *weights = (inputs.l2 * parameter for parameter in inputs.theta)
        zero = inputs.ring.zero
        parts = [form_entries(data_form, shape, expectation.has_ones), [zero, *weights], [bias] + [zero] * len(weights)]
        value = function(inputs)
        multiples = multiples_of(parts, list(value)) if value.ndim == 1 else None
        if multiples is None:
            return None
        by_shape.append(multiples)
    return TermFactors(*zip(*by_shape))


def _sentences(actual: TermFactors, right: TermFactors) -> list[str | None]:
    """One for each term, which is empty if the term is right, and None if its fault has no name."""
    has_penalty = any(actual.weights) or any(actual.bias)
    data = _factor_sentence("term for the data", actual.data, right.data)
    if not any(right.weights):
        return [data, "It has a term for a penalty, and this cost has none." if has_penalty else ""]
    if any(actual.bias) and actual.bias != actual.weights:
        return [None]

    bias = ""
    if any(actual.bias) and not any(right.bias):
        bias = "It penalises the bias θ₀ too, which this cost does not."
    elif has_penalty and any(right.bias) and not any(actual.bias):
        bias = "It spares the bias θ₀, which this cost penalises too."
    return [data, _factor_sentence("term for the penalty", actual.weights, right.weights), bias]


def _factor_sentence(term: str, actual: Sequence[Fraction], right: Sequence[Fraction]) -> str | None:
    if not any(actual):
        return f"It has no {term}."
    factor = name_factor([value / right_value for value, right_value in zip(actual, right)], SHAPES)
    if factor is None:
        return None
    return "" if factor == "1" else f"Its {term} is {factor} times what it should be."
