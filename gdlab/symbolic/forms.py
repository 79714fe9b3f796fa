"""The matrix forms in which a learner's cost or gradient can be written out, and how to find them in a polynomial.

A list is a sum of forms, each with a factor of its own. No form's leading term is in a form after it.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from gdlab.core.objective import Model
from gdlab.core.symbols.algebra import Polynomial
from gdlab.symbolic.polynomials import multiple_in, symbolic_inputs, to_coefficient
from gdlab.symbolic.reading.formula import read_formula

GRADIENT_FORM = "Xᵀ(Xθ − y)"
LOGISTIC_GRADIENT_FORM = "Xᵀ(σ(Xθ) − y)"
MIRRORED_SIGMOID_FORM = "Xᵀ(σ(−Xθ) − y)"
UNCANCELLED_FORM = "Xᵀ((σ(Xθ) − y)·σ′(Xθ))"

LINEAR_FORMS = [
    [GRADIENT_FORM, "θ"],
    ["Σ(Xθ − y)²", "θᵀθ"],
    ["Σ(Xθ − y)"],
    ["(Σ(Xθ − y))²"],
    ["(Xθ − y)"],
    ["(Xθ − y)²"],
    ["Xᵀ(Xθ − y)²"],
    ["Σ(Xᵀ(Xθ − y))"],
    ["Xᵀ(Xθ + y)"],
    ["Σ(Xθ + y)²"],
    ["Σ((Xθ)[:, None] − y)²"],
    ["(Σ(Xθ − y))·sum(X, axis=0)"],
    ["Σ(Xθ − y)·θ"],
    ["(X.T * (Xθ − y))"],
    ["(X * (Xθ − y)[:, None])"],
    ["XᵀXθ", "Xᵀy", "θ"],
    ["Σ(Xθ)²", "yᵀXθ", "Σy²", "Σ(Xθ)", "Σy"],
    ["Xθ", "y"],
    [GRADIENT_FORM, "[0, θ₁, θ₂, …]"],
    ["Σ(Xθ − y)²", "(θ₁² + θ₂² + …)"],
]
LOGISTIC_FORMS = [
    [LOGISTIC_GRADIENT_FORM, "θ"],
    ["Σ[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]", "θᵀθ"],
    [LOGISTIC_GRADIENT_FORM, "[0, θ₁, θ₂, …]"],
    ["Σ[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]", "(θ₁² + θ₂² + …)"],
    ["Σ[y·ln(1 − σ(Xθ)) + (1 − y)·ln σ(Xθ)]"],
    ["Σ(1 − y)·ln(1 − σ(Xθ))", "Σy·ln σ(Xθ)"],
    ["Σ(1 − y)·ln σ(Xθ)", "Σy·ln σ(Xθ)"],
    ["[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]"],
    ["Σ(σ(Xθ) − y)²"],
    ["Σ(σ(Xθ) − y)"],
    ["(σ(Xθ) − y)"],
    [MIRRORED_SIGMOID_FORM],
    [UNCANCELLED_FORM],
    ["Xᵀσ(Xθ)", "Xᵀy"],
]
PENALTY_FORMS = [
    ["λ·θ"],
    ["λ·[0, θ₁, θ₂, …]"],
    ["λ·θᵀθ"],
    ["λ·(θ₁² + θ₂² + …)"],
    ["λ·Σθ"],
    ["λ·(θ₁ + θ₂ + …)"],
    ["λ·(Σθ)²"],
    ["λ·(θ₁ + θ₂ + …)²"],
    ["λ·[θ₀, 0, 0, …]"],
    ["λ"],
]

# A form is also the formula that is evaluated, unless it is spelled out here. h is σ(Xθ).
IN_NUMPY = {
    "[0, θ₁, θ₂, …]": "mask * theta",
    "(θ₁² + θ₂² + …)": "theta[1:] @ theta[1:]",
    "Σ[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]": "y @ log(h) + (1 - y) @ log(1 - h)",
    "Σ[y·ln(1 − σ(Xθ)) + (1 − y)·ln σ(Xθ)]": "y @ log(1 - h) + (1 - y) @ log(h)",
    "Σ(1 − y)·ln(1 − σ(Xθ))": "(1 - y) @ log(1 - h)",
    "Σ(1 − y)·ln σ(Xθ)": "(1 - y) @ log(h)",
    "Σy·ln σ(Xθ)": "y @ log(h)",
    "[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]": "y * log(h) + (1 - y) * log(1 - h)",
    UNCANCELLED_FORM: "X.T @ ((h - y) * h * (1 - h))",
    "λ·[0, θ₁, θ₂, …]": "l2 * mask * theta",
    "λ·[θ₀, 0, 0, …]": "l2 * (1 - mask) * theta",
    "λ·(θ₁² + θ₂² + …)": "l2 * theta[1:] @ theta[1:]",
    "λ·Σθ": "l2 * np.sum(theta)",
    "λ·(θ₁ + θ₂ + …)": "l2 * np.sum(theta[1:])",
    "λ·(Σθ)²": "l2 * np.sum(theta) ** 2",
    "λ·(θ₁ + θ₂ + …)²": "l2 * np.sum(theta[1:]) ** 2",
}


@cache
def form_entries(form: str, shape: tuple[int, int], has_ones: bool = False) -> list[Polynomial]:
    """A form's value on symbols."""
    formula = read_formula(IN_NUMPY.get(form, form))
    model: Model = "logistic" if "σ" in form else "linear"
    inputs = symbolic_inputs(*shape, has_ones)._replace(model=model)
    return list(formula(inputs).flat)


def multiples_of(parts: Sequence[Sequence[Polynomial]], whole: Sequence[Polynomial]) -> list[Fraction] | None:
    """How many times the whole holds each part. None if something is left over."""
    multiples = []
    remainder = list(whole)
    for part in parts:
        if len(part) != len(whole):
            return None
        multiple = multiple_in(part, remainder)
        for index, entry in enumerate(part):
            remainder[index] = remainder[index] - entry * to_coefficient(multiple)
        multiples.append(multiple)
    return None if any(remainder) else multiples
