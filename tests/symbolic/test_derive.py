from dataclasses import dataclass

import numpy as np
import pytest
from helpers import gdlab

from gdlab import InputError, check_formula, derive, model
from gdlab.core.objective import LeastSquares
from gdlab.optimizer import fit as optimizer

HALVED = LeastSquares(cost_scale="1/(2n)", gradient_scale="1/n")


@pytest.mark.parametrize(
    "options, cost_scale, gradient_scale, variants",
    [
        ([], "1/n", "2/n", ["2(XᵀXθ − Xᵀy) is n times", "(1/n)·Xᵀ(Xθ − y) is 1/2 times"]),
        (["--convention", "1/(2n)"], "1/(2n)", "1/n", ["2(XᵀXθ − Xᵀy) is 2n times", "(2/n)·Xᵀ(Xθ − y) is 2 times"]),
    ],
)
def test_the_steps_and_the_course_variants(options, cost_scale, gradient_scale, variants):
    done = gdlab("derive", *options)
    assert done.returncode == 0 and done.stdout.count("✓") == 4
    for formula in [
        "eᵢ = Σₖ xᵢₖθₖ − yᵢ",
        f"J = ({cost_scale})·Σᵢ eᵢ²",
        "∂eᵢ/∂θⱼ = xᵢⱼ",
        f"∂J/∂θⱼ = ({gradient_scale})·Σᵢ eᵢxᵢⱼ",
        f"∇J = ({cost_scale})·(2XᵀXθ − 2Xᵀy)",
        f"∇J = ({gradient_scale})·Xᵀ(Xθ − y)",
        *variants,
    ]:
        assert formula in done.stdout


@pytest.mark.parametrize(
    "convention, cost_scale, gradient_scale",
    [("2/n", r"\frac{1}{n}", r"\frac{2}{n}"), ("1/(2n)", r"\frac{1}{2n}", r"\frac{1}{n}")],
)
def test_latex_for_documents_and_notebooks(convention, cost_scale, gradient_scale):
    derivation = derive(convention=convention)
    for latex in (derivation.latex(), derivation._repr_latex_()):
        assert rf"J &= {cost_scale} \sum" in latex
        assert rf"\nabla J &= {gradient_scale} X^\top \left(X \theta - y\right)" in latex
        assert latex.isascii() and latex.count("{") == latex.count("}")


@pytest.mark.parametrize("options", [{"convention": "1/(2n)"}, {"objective": HALVED}])
def test_a_formula_is_judged_against_the_chosen_cost(options):
    assert check_formula("(1/m) Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾", **options).kind == "equal"
    assert check_formula("2/n * X.T @ error", **options).factor == "2"


@pytest.mark.parametrize("options", [{"convention": "1/n"}, {"convention": "1/(2n)", "objective": LeastSquares()}])
def test_a_choice_that_names_no_one_derivative_is_refused(options):
    with pytest.raises(InputError):
        check_formula("X.T @ error / n", **options)
    with pytest.raises(InputError):
        derive(**options)


@dataclass(frozen=True)
class FourthPowers(LeastSquares):
    def losses(self, prediction, y):
        return (prediction - y) ** 4


def test_the_gradient_comes_from_the_objectives_own_losses():
    assert check_formula("4/n * X.T @ error**3", objective=FourthPowers()).kind == "equal"
    assert check_formula("2/n * X.T @ error", objective=FourthPowers()).kind == "different"


def checks_hold(objective=None):
    return [check.holds for check in derive(objective).checks]


@pytest.mark.parametrize("cost_scale, gradient_scale", [("1/2", "1"), ("1", "2")])
def test_a_cost_that_is_a_plain_sum(cost_scale, gradient_scale):
    assert checks_hold(LeastSquares(cost_scale, gradient_scale)) == [True] * 4


def test_a_gradient_that_is_not_the_derivative_is_caught():
    assert checks_hold(LeastSquares(cost_scale="1/n", gradient_scale="1/n")) == [True, False, False, False]


def test_a_wrong_gradient_function_is_caught(monkeypatch):
    monkeypatch.setattr(model, "gradient", lambda X, y, theta: X.T @ (X @ theta - y) / len(y))
    assert checks_hold() == [True, False, False, True]


def test_a_wrong_cost_is_caught(monkeypatch):
    monkeypatch.setattr(model, "cost", lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2)
    assert checks_hold() == [True, True, False, False]


def test_a_wrong_loop_is_caught(monkeypatch):
    full_batches = optimizer.full_batches
    monkeypatch.setattr(optimizer, "full_batches", lambda X, y: full_batches(X, y + 1))
    assert checks_hold() == [True, True, True, False]
    assert derive().text().count("✗") == 1


@pytest.mark.parametrize(
    "arguments, status",
    [
        (["2/n * X.T @ (X @ theta - y)"], 0),
        (["-2/n * X.T @ e"], 1),
        (["X.T @ e / n", "--convention", "1/(2n)"], 0),
        (["X.T @"], 2),
    ],
)
def test_check_on_a_windows_console(arguments, status):
    done = gdlab("derive", "--check", *arguments, env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == status and "Traceback" not in done.stderr
    assert bool(done.stdout) == (status != 2)
