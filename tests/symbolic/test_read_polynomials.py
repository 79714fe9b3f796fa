from fractions import Fraction

import numpy as np
import pytest
import sympy

from gdlab.core.objective import objective_for
from gdlab.errors import InputError
from gdlab.symbolic import SHAPES, read_polynomials


def runs_of(code):
    """Run NumPy code on ordinary SymPy symbols, and keep floats exactly as they came out."""
    runs = []
    for n, d in SHAPES:
        names = sympy.symbols(f"a:{n * d + n + d}")
        X, y, theta = np.split(np.array(names), [n * d, n * d + n])
        X = X.reshape(n, d)
        result = eval(code, {"np": np, "X": X, "y": y, "theta": theta, "n": n, "d": d, "e": X @ theta - y})
        polynomials = [sympy.Poly(entry, *names) for entry in np.ravel(result)]
        unused = [0] * (1 + 4 * n)  # λ, and each row's symbols for its sigmoid
        entries = [
            [[*Fraction(float(c)).as_integer_ratio(), [*powers, *unused]] for powers, c in p.terms()]
            for p in polynomials
        ]
        runs.append((n, d, entries))
    return runs


@pytest.mark.parametrize(
    "role, code, computes",
    [
        ("gradient", "X.T @ e / n", "(1/n)·Xᵀ(Xθ − y)"),
        ("gradient", "-2 / n * X.T @ e", "−(2/n)·Xᵀ(Xθ − y)"),
        ("gradient", "2 / (n - 1) * X.T @ e", "(2/(n−1))·Xᵀ(Xθ − y)"),
        ("gradient", "2 / d * X.T @ e", "(2/d)·Xᵀ(Xθ − y)"),
        ("gradient", "2 * X.T @ e", "2·Xᵀ(Xθ − y)"),
        ("gradient", "2 / n * X.T @ e + 0.1 * theta", "(2/n)·Xᵀ(Xθ − y) + (1/10)·θ"),
        ("gradient", "2 / n * X.T @ X @ theta - X.T @ y", "(2/n)·XᵀXθ − Xᵀy"),
        ("gradient", "2 / n * X.T @ e**2", "(2/n)·Xᵀ(Xθ − y)²"),
        ("gradient", "2 / n * np.sum(X.T @ e)", "(2/n)·Σ(Xᵀ(Xθ − y))"),
        ("gradient", "2 / n * e.sum() * np.ones(d)", "(2/n)·Σ(Xθ − y) in every entry"),
        ("gradient", "2 / n * X.T * e", "(2/n)·(X.T * (Xθ − y))"),
        ("gradient", "0 * theta", "0"),
        ("cost", "e @ e / (2 * n)", "(1/(2n))·Σ(Xθ − y)²"),
        ("cost", "np.sum(e) ** 2 / n", "(1/n)·(Σ(Xθ − y))²"),
        ("cost", "np.sum(e) / n", "(1/n)·Σ(Xθ − y)"),
        ("cost", "e**2 / n", "(1/n)·(Xθ − y)²"),
        ("cost", "np.sum(((X @ theta)[:, None] - y) ** 2) / n**2", "(1/n²)·Σ((Xθ)[:, None] − y)²"),
        ("cost", "np.sum((X @ theta) ** 2 - y**2) / n", "(1/n)·Σ(Xθ)² − (1/n)·Σy²"),
        ("cost", "e[0] - 2", "x₁₀θ₀ + x₁₁θ₁ − y₁ − 2 (for X of 3×2)"),
    ],
)
def test_mistakes_are_written_as_formulas(role, code, computes):
    formula = read_polynomials(role, runs_of(code))
    assert (formula.equal, formula.computes) == (False, computes)


@pytest.mark.parametrize(
    "role, code, expected",
    [("cost", "(1 / n) * e @ e", "(1/n)·Σ(Xθ − y)²"), ("gradient", "2 / n * e @ X", "(2/n)·Xᵀ(Xθ − y)")],
)
def test_right_code_is_equal_despite_its_floats(role, code, expected):
    formula = read_polynomials(role, runs_of(code))
    assert (formula.equal, formula.computes, formula.expected) == (True, expected, expected)
    assert all(f"{n}×{d}" in formula.shapes for n, d in SHAPES)


@pytest.mark.parametrize(
    "role, code, expected",
    [("cost", "e @ e / (2 * n)", "(1/(2n))·Σ(Xθ − y)²"), ("gradient", "e @ X / n", "(1/n)·Xᵀ(Xθ − y)")],
)
def test_the_objective_decides_what_is_right(role, code, expected):
    halved = objective_for("1/(2n)")
    assert read_polynomials(role, runs_of(code), halved).equal
    doubled = read_polynomials(role, runs_of(f"2 * {code}"), halved)
    assert (doubled.equal, doubled.expected) == (False, expected)


@pytest.mark.parametrize("code", ["2 / n * X[1:].T @ e[1:]", "2 / max(n, 4) * X.T @ e", "2.000001 / n * X.T @ e"])
def test_anything_else_is_too_long_to_be_written_out(code):
    with pytest.raises(InputError, match="no short form"):
        read_polynomials("gradient", runs_of(code))


POWERS = [0] * 24


@pytest.mark.parametrize(
    "runs",
    [
        None,
        [],
        [(10**6, 2, [])],
        [(3, 2, [[[1, 0, POWERS]]])],
        [(3, 2, [[["1", 1, POWERS]]])],
        [(3, 2, [[[1, 1, [0]]]])],
        [(3, 2, [[[1, 1, [-1] * 24]]])],
        [(3, 2, [[[10**5000, 1, POWERS]]])],
        [(3, 2, [[[1, 1, POWERS]] * 2])],
        [(3, 2, [[[1, 1, [a, b, *POWERS[2:]]] for a in range(50) for b in range(50)]])],
    ],
    ids=range(10),
)
def test_malformed_or_huge_results_are_refused(runs):
    with pytest.raises(InputError):
        read_polynomials("cost", runs)
