import numpy as np
import pytest
from helpers import gdlab

from gdlab import model
from gdlab.optimizer import fit as optimizer
from gdlab.symbolic import derive


def test_the_steps_and_the_course_variants():
    done = gdlab("derive")
    assert done.returncode == 0 and done.stdout.count("✓") == 4
    for line in [
        "∂eᵢ/∂θⱼ = xᵢⱼ",
        "∂J/∂θⱼ = (2/n)·Σᵢ eᵢxᵢⱼ",
        "∇J = (2/n)·Xᵀ(Xθ − y)",
        "2(XᵀXθ − Xᵀy) is n times the gradient",
        "(1/n)·Xᵀ(Xθ − y) is 1/2 times the gradient",
    ]:
        assert line in done.stdout


def test_latex_for_documents_and_notebooks():
    derivation = derive()
    for latex in (derivation.latex(), derivation._repr_latex_()):
        assert r"\nabla J &= \frac{2}{n} X^\top \left(X \theta - y\right)" in latex
        assert latex.isascii() and latex.count("{") == latex.count("}")


def failures():
    return [not check.holds for check in derive().checks]


def test_a_wrong_gradient_function_is_caught(monkeypatch):
    monkeypatch.setattr(model, "gradient", lambda X, y, theta: X.T @ (X @ theta - y) / len(y))
    assert failures() == [False, True, True, False]


def test_a_wrong_cost_is_caught(monkeypatch):
    monkeypatch.setattr(model, "cost", lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2)
    assert failures() == [False, False, True, True]


def test_a_wrong_loop_is_caught(monkeypatch):
    descend = optimizer.descend
    monkeypatch.setattr(optimizer, "descend", lambda X, y, *rest: descend(X, y + 1, *rest))
    assert failures() == [False, False, False, True]
    assert "✗ So do the gradients" in derive().text()


@pytest.mark.parametrize(
    "formula, status, says",
    [
        ("2/n * X.T @ (X @ theta - y)", 0, "Equal"),
        ("-2/n * X.T @ e", 1, "-1 times"),
        ("X.T @", 2, "cannot be read"),
    ],
)
def test_check_on_a_windows_console(formula, status, says):
    done = gdlab("derive", "--check", formula, env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == status and says in done.stdout + done.stderr
