import ast
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab import InputError, check_formula

RIGHT = "2/n * X.T @ (X @ theta - y)"


@pytest.mark.parametrize(
    "formula",
    [
        RIGHT,
        "gradient = (2 / m) * np.dot(X.T, np.dot(X, theta) - y)  # mine",
        "return 2 * X.T.dot(X.dot(theta) - y) / len(y)",
        "-2/X.shape[0] * np.matmul(np.transpose(X), y - y_pred)",
        "2 * np.mean(X * error[:, None], axis=0)",
        "2 * (X * error).mean(axis=0)",
        "2. / y.size * (error.reshape(-1, 1) * X).sum(0)",
        "2/float(n) * error @ X",
        "1/(0.5*n) * X.transpose() @ e",
        "∇J = (2/n)·Xᵀ(Xθ − y)",
        "2/n (XᵀXθ − Xᵀy)",
        "2/n X^T (Xtheta - y)",
        "(2/m) * X' * (X*theta - y);",
        "2n^-1 X^{T}(ŷ - y)",
        "2/n * X.T(X w - y)",
        "(2/n * X.T @\n error).flatten()",
    ],
)
def test_ways_to_type_the_gradient(formula):
    verdict = check_formula(formula)
    assert (verdict.kind, verdict.factor) == ("equal", None)
    assert re.findall(r"\d×\d", verdict.message) == ["3×2", "4×2", "5×3"]


@pytest.mark.parametrize(
    "formula, factor",
    [
        ("2(XᵀXθ − Xᵀy)", "n"),
        ("(1/n) Xᵀe", "1/2"),
        ("2/n * X.T @ (y - X @ theta)", "-1"),
        ("X.T @ error", "n/2"),
        ("2/(n-1) * X.T @ error", "n/(n-1)"),
        ("2/len(theta) * X.T @ error", "n/d"),
        ("2/X.size * X.T @ error", "1/d"),
        ("2/5 * X.T @ error", "n/5"),
        ("1/n^2 * X.T @ error", "1/(2n)"),
        ("0.1 * 2/n * X.T @ error", "1/10"),
    ],
)
def test_factors_are_named(formula, factor):
    verdict = check_formula(formula)
    assert (verdict.kind, verdict.factor) == ("factor", factor)


@pytest.mark.parametrize(
    "formula",
    [
        "2/n * X.T @ (X @ theta + y)",
        "2/n * X.T @ (X @ theta - y)**2",
        "2/n * X.T @ np.abs(X @ theta - y)",
        "2/n * X.T @ np.sign(X @ theta - y)",
        "2/(n+1) * X.T @ (X @ theta - y)",
        "2/(n-d) * X.T @ (X @ theta - y)",
        "X.T @ (X @ theta - y) / np.linalg.norm(X @ theta - y)",
        "np.linalg.inv(X.T @ X) @ X.T @ y",
        "0 * theta",
        f"{RIGHT} + (n - 3) * theta",
    ],
)
def test_numpy_confirms_the_counterexample(formula):
    verdict = check_formula(formula)
    assert verdict.kind == "different" and "ᵀ" not in verdict.message and "Proved" not in verdict.message
    X, y, theta, given, right = (
        np.array(ast.literal_eval(found)) for found in re.findall(r"\[\[.*?\]\]|\[.*?\]", verdict.message)
    )
    names = {"np": np, "X": X, "y": y, "theta": theta, "n": len(y), "d": len(theta)}
    assert given == pytest.approx(eval(formula, names), rel=1e-5)
    assert right == pytest.approx(eval(RIGHT, names), rel=1e-5)
    assert given != pytest.approx(right, rel=1e-5)


def test_a_tiny_difference_is_still_one():
    assert check_formula(f"{RIGHT} + 1e-30 * theta").kind == "different"


def test_a_wrong_shape_is_said():
    verdict = check_formula("2/n * X * error[:, None]")
    assert verdict.kind == "different"
    assert re.findall(r"\d×\d|\d", verdict.message) == ["3×2", "3×2", "2"]  # X, the result, and the right length


@pytest.mark.parametrize(
    "formula, kind, factor",
    [
        ("1/n * error.T @ error", "equal", None),
        ("(1/n) Σ(Xθ − y)²", "equal", None),
        ("‖Xθ − y‖² / n", "equal", None),
        ("np.linalg.norm(y - y_pred)**2 / n", "equal", None),
        ("1/(2m) * sum(np.square(h - y))", "factor", "1/2"),
        ("np.mean(error)**2", "different", None),
        ("np.sqrt(np.mean(error**2))", "different", None),
    ],
)
def test_against_a_cost(formula, kind, factor):
    verdict = check_formula(formula, against="np.mean((X @ theta - y)^2)")
    assert (verdict.kind, verdict.factor) == (kind, factor)


@pytest.mark.parametrize(
    "formula, says",
    [
        ("", "empty"),
        ("2/n * (X.T", "brackets"),
        ("1/2m * X.T @ e", "/2m"),
        ("alpha * X.T @ e", "alpha"),
        ("np.tanh(theta)", "np.tanh"),
        ("X @ error", r"\(3, 2\).*\(3,\)"),
        ("np.dot(X)", "arguments"),
        ("theta[7]", "index"),
        ("np.sum(X, axis=2)", "axis 2"),
        ("theta / 0", "zero"),
        ("theta ** theta", "whole number"),
        ("X.__class__", "__class__"),
        ("[t for t in theta]", "loop"),
        (f"np.sqrt(1) * {RIGHT}", "square root"),
        ("y+" * 600 + "y", "1,000"),
        ("-" * 900 + "y", "60"),
        ("9**9**9", "power.* 8"),
        ("(((9**8)**8)**8)**8", "300"),
        ("((e @ e)**8)**8", "50,000"),
        ("X.reshape(-1, 1) * (X.reshape(-1, 1) * X.ravel()).ravel()", r"\(6, 36\)"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(formula, says):
    with pytest.raises(InputError, match=says):
        check_formula(formula)


def test_a_formula_is_never_run(tmp_path):
    path = tmp_path / "touched"
    with pytest.raises(InputError):
        check_formula(f'open("{path}", "w")')
    assert not path.exists()


def test_the_shapes_need_no_sympy():
    code = "import sys; from gdlab.symbolic import SHAPES; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


SHAPED = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} @ {})",
    "({} / {})",
    "({} ** {})",
    "np.sum({}, {})",
    "{}[{}]",
]
SHAPED += [
    "({}).T",
    "np.mean({})",
    "abs({})",
    "np.sqrt({})",
    "len({})",
    "inv({})",
    "({}).shape",
    "({}).reshape({})",
]
FORMULAS = st.recursive(
    st.sampled_from(["X", "X.T", "y", "theta", "n", "e", "0", "(-1)", "2", "0.5", "1e300"]),
    lambda parts: st.builds(str.format, st.sampled_from(SHAPED), parts, parts),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(FORMULAS)
def test_any_formula_equals_itself_or_is_refused(formula):
    try:
        assert check_formula(formula).kind in ("equal", "factor", "different")
        assert check_formula(formula, against=formula).kind == "equal"
    except InputError as error:
        assert "formula" in error.cause or "array" in error.cause or "argument" in error.cause
