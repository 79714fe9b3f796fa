"""Sums, indexes and LaTeX, as textbooks and course notes write the gradient."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab.errors import InputError
from gdlab.symbolic import UnreadableFormula, check_formula

RIGHT = [
    "(2/n) Σ(ŷ − y)·x",
    "(2/n) Σ(ŷ − y)·X",
    "2/n ∑ᵢ (ŷᵢ − yᵢ) xᵢ",
    "∂J/∂θⱼ = (2/n) Σᵢ₌₁ⁿ (ŷᵢ − yᵢ)·xᵢⱼ",
    "(2/m) Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾",
    "∂J(θ)/∂θ_j = 2/m * Σ_{i=1}^{m} (h_θ(x^(i)) - y^(i)) * x_j^(i)",
    "2/m * sum((h(x) - y) * x)",
    "(2/m) sum(h(x^(i)) - y^(i)) x^(i)_j",
    "2/n * sum_i (y_hat_i - y_i) * x_ij",
    "2/n * sum(i=1 to n) (y_pred[i] - y[i]) * X[i, j]",
    "-2/n Σ xi(yi - ŷi)",
    "2/n Σ (θᵀxᵢ − yᵢ)xᵢ",
    "2/n Σ (xᵢxᵢᵀθ − yᵢxᵢ)",
    "2/n Σ xᵢᵀ(xᵢθ − yᵢ)",
    "2/n Σ (w·x − y)x",
    "2/n Σ (y^ - y) x",
    "2/n Σ (y' - y) x",
    "2/n * sum(ŷ − y) * x",
    "2/n * SUM((predicted - actual) * x)",
    "2/n Σ_j (ŷ_j − y_j) x_{ji}",
    "(2/n) 𝐗ᵀ(𝐗𝜃 − 𝐲)",
    "2/n Σᵢ (Σₖ θₖxᵢₖ − yᵢ) xᵢⱼ",
    "2/n Σ ŷᵢxᵢ − 2/n Σ yᵢxᵢ",
    "Σ 2[ŷ − y]x / len(y)",
    "2 * mean((y_pred - y) * x)",
    "2/n * sum((X[i] @ theta - y[i]) * X[i] for i in range(n))",
    "np.array([2/n * X[:, j] @ error for j in range(d)])",
    r"\frac{2}{n} X^T (X\theta - y)",
    r"$$\nabla_\theta J(\theta) = \frac{2}{n}\mathbf{X}^\top\left(\mathbf{X}\boldsymbol{\theta}-\mathbf{y}\right)$$",
    r"\frac{\partial J}{\partial \theta_j} = \frac{2}{m} \sum_{i=1}^{m} (h_\theta(x^{(i)}) - y^{(i)}) x_j^{(i)}",
    r"-\dfrac2n \sum\limits_{i=0}^{n-1} x_{ij}\,(y_i - \hat{y}_i)",
    r"\frac{2}{N}\sum_{n=1}^N (\mathbf{w}^{\mathsf{T}}\mathbf{x}_n - y_n)\mathbf{x}_n",
    "\frac{2}{n} X^\top (X\theta - y)",  # with no r in front
]


@pytest.mark.parametrize("formula", RIGHT)
def test_a_textbooks_gradient_is_equal(formula):
    assert check_formula(formula).kind == "equal"


@pytest.mark.parametrize(
    "formula, factor",
    [
        ("(1/m) Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾", "1/2"),
        ("(2/n) Σ(y − ŷ)·x", "-1"),
        (r"2 \sum_i (\hat y_i - y_i) x_i", "n"),
        (r"\frac{1}{2m} \sum_i (\hat y_i - y_i) x_i", "1/4"),
    ],
)
def test_its_factors_are_named(formula, factor):
    assert check_formula(formula).factor == factor


@pytest.mark.parametrize(
    "formula",
    [
        "(2/n) Σ(ŷ − y)",
        "(2/n) Σ(ŷ + y)·x",
        "(2/n) Σ(ŷ − y)²·x",
        "(2/n) Σ(ŷ − y)·θ",
        "(2/n) Σ(ŷ − y)·xⱼ²",
        "(2/n) (Σ(ŷ − y))·x",
        "(2/n) Σ(ŷ − y) Σx",
        "(2/n) Σ x Σ(ŷ − y)",
        "(2/n) Σ ŷ − y·x",
        "(2/n) (ŷᵢ − yᵢ)xᵢ",
        "(2/n) Σⱼ (ŷᵢ − yᵢ)xᵢⱼ",
        "(2/n) Σᵢ (θⱼxᵢⱼ − yᵢ)xᵢⱼ",
        "(2/n) Σᵢ (θᵢxᵢ − yᵢ)xᵢ",
        "(2/n) Σ Xᵀ(Xθ − y)",
        "2/n * np.sum(X * error[:, None])",
        "2/n * sum(error) * X",
        r"\frac{2}{n} \sum_{i=2}^{n} (\hat{y}_i - y_i) x_i",
        r"\frac{2}{n} \sum_{i=1}^{n-1} (\hat{y}_i - y_i) x_i",
        r"\frac{2}{n} \sum_{i=1}^{d} (\hat{y}_i - y_i) x_i",
        r"\frac{2}{n} X^T (X\theta + y)",
    ],
)
def test_a_wrong_one_is_different(formula):
    assert check_formula(formula).kind == "different"


@pytest.mark.parametrize(
    "formula, named",
    [
        (r"\frac{2}{n} \int e\,dx", r"\int"),
        (r"\frac{2}{n X^T e", "{"),
        ("2/n Σ (mx + b − y)x", ""),
        ("2/n Σ_{i∈B} eᵢxᵢ", "i∈B"),
        ("2/n * np.einsum('ij,i->j', X, e)", ""),
        ("2/n * X ⊗ e", "⊗"),
        ("2/n Σ", "Σ"),
        ("2/n Σ (θ₀ + θ₁xᵢ − yᵢ)xᵢ", "θ"),
        ("1/2m Σ e x", "/2m"),
    ],
)
def test_what_cannot_be_read_is_not_called_wrong(formula, named):
    with pytest.raises(UnreadableFormula) as error:
        check_formula(formula)
    assert named in error.value.cause and error.value.remedy
    assert not any(word in error.value.cause for word in ("syntax", "token", "continuation", "U+"))


@pytest.mark.parametrize("formula", ["", "2/n * X @ (X @ theta - y)", "theta / 0"])
def test_what_has_no_value_is_not_unreadable(formula):
    with pytest.raises(InputError) as error:
        check_formula(formula)
    assert not isinstance(error.value, UnreadableFormula)


@settings(derandomize=True, max_examples=300, deadline=None, database=None, phases=["generate"])
@given(st.sampled_from(RIGHT), st.integers(0, 60), st.integers(0, 3), st.text('Σ_^{}()[]\\ijn1x,="\0', max_size=3))
def test_a_slip_of_the_hand_gives_a_verdict_or_a_message(formula, place, lost, typed):
    try:
        assert check_formula(formula[:place] + typed + formula[place + lost :]).message
    except InputError as error:
        assert error.cause
