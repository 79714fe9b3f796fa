"""Typed gradients of ridge and logistic regression, and their derivations."""

import ast
import re

import numpy as np
import pytest
from helpers import gdlab

from gdlab import InputError, check_formula, derive
from gdlab.core.objective import Logistic, Objective
from gdlab.core.rule import Adam, Momentum
from gdlab.symbolic import UnreadableFormula

RIDGE = {"l2": 0.1}
LOGISTIC = {"model": "logistic"}
BOTH = RIDGE | LOGISTIC
MSE = "2/n * X.T @ (X @ theta - y)"


@pytest.mark.parametrize(
    "formula",
    [
        "X.T @ (sigmoid(X @ theta) - y) / n",
        "X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / len(y)",
        "X.T.dot(np.exp(X @ w) / (1 + np.exp(X @ w)) - y) / m",
        "X.T @ (scipy.special.expit(z) - y) / n",
        "X.T @ (1 / (1 + np.e ** (-z)) - y) / n",
        "np.dot(X.T, h - y) / m",
        "X.T @ (p - y) / n",
        "(y_hat - y) @ X / n",
        "-X.T @ ((y / h - (1 - y) / (1 - h)) * h * (1 - h)) / n",
        "X.T @ ((1 - y) * sigmoid(z) - y * sigmoid(-z)) / n",
        "(1/n)·Xᵀ(σ(Xθ) − y)",
        "(1/n) Xᵀ(h(Xθ) − y)",
        "(1/n) Xᵀ(1/(1 + e^(-Xθ)) − y)",
        "(1/m) * X' * (g(X*theta) - y)",
        "(1/m) * X' * (1 ./ (1 + exp(-X*theta)) - y)",
        "(1/m) Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾",
        "(1/n) Σᵢ (σ(θᵀxᵢ) − yᵢ) xᵢ",
        r"\frac{1}{n} X^\top \left(\sigma(X\theta) - y\right)",
        r"\frac{1}{n} \sum_{i=1}^{n} \left(\frac{1}{1 + e^{-\theta^T x_i}} - y_i\right) x_i",
        r"\frac{1}{n} \sum_i (\frac{1}{1 + \exp(-z_i)} - y_i) x_{ij}",
        r"\frac{1}{n} \sum_i (p_i - y_i) x_{ij}",
        r"\frac{1}{n} X^T (\text{sigmoid}(X w) - y)",
    ],
)
def test_right_logistic_gradients(formula):
    assert check_formula(formula, **LOGISTIC).kind == "equal"


@pytest.mark.parametrize(
    "formula",
    [
        f"{MSE} + 2 * lam * np.r_[0, theta[1:]]",
        f"{MSE} + 2 * lambda * np.concatenate([[0], theta[1:]])",
        f"{MSE} + 2 * lambda_ * np.concatenate(([0], theta[1:]))",
        f"{MSE} + 2 * l2 * np.hstack([0, theta[1:]])",
        f"{MSE} + 2 * l2 * np.append(0, theta[1:])",
        f"{MSE} + 2 * l2 * np.insert(theta[1:], 0, 0)",
        f"{MSE} + 2 * l2 * np.array([0, *theta[1:]])",
        f"{MSE} + 2 * l2 * theta * mask",
        f"{MSE} + 2 * l2 * theta * (np.arange(d) > 0)",
        f"{MSE} + np.where(np.arange(len(theta)) == 0, 0, 2 * lam * theta)",
        f"{MSE} + 2 * lam * np.diag(np.r_[0, np.ones(d - 1)]) @ theta",
        f"{MSE} + 0.2 * np.r_[0, theta[1:]]",
        "np.r_[2 * np.mean(e), 2/n * X[:, 1:].T @ e + 2 * lam * theta[1:]]",
        "(2/m) * X' * (X*theta - y) + 2 * lambda * [0; theta(2:end)]",
        "(2/n)·Xᵀ(Xθ − y) + 2λθ̃",
        "(2/n)·Xᵀ(Xθ − y) + 2λ·mask·θ",
        "(2/n)·Xᵀ(Xθ − y) + 2·λ·[0, θ₁, θ₂, …]",
        "(2/n) Σ (ŷᵢ − yᵢ) xᵢⱼ + 2λθⱼ[j ≥ 1]",
        "(2/n) Σ (ŷᵢ − yᵢ) xᵢⱼ + 2λθⱼ for j ≥ 1",
        r"\frac{2}{n} X^\top (X\theta - y) + 2\lambda \tilde{\theta}",
        r"\frac{2}{n} X^\top (X\theta - y) + 2\lambda [0, \theta_1, \dots, \theta_d]^\top",
        r"\frac{2}{n} \sum_i (\hat y_i - y_i) x_{ij} + 2\lambda \theta_j \mathbb{1}_{j \geq 1}",
        r"\frac{2}{n} \sum_i (\hat y_i - y_i) x_{ij} + 2\lambda \theta_j \quad \text{for } j \geq 1",
    ],
)
def test_right_ridge_gradients(formula):
    assert check_formula(formula, **RIDGE).kind == "equal"


@pytest.mark.parametrize(
    "options, formula, faults",
    [
        (LOGISTIC, "X.T @ (X @ theta - y) / n", ["sigmoid is missing"]),
        (LOGISTIC, MSE, ["sigmoid is missing", "data is 2 times"]),
        (LOGISTIC, "X.T @ (1 / (1 + np.exp(X @ theta)) - y) / n", ["mirrored"]),
        (LOGISTIC, "X.T @ ((h - y) * h * (1 - h)) / n", ["keeps the sigmoid's slope"]),
        (LOGISTIC, "X.T @ (h - y)", ["this is n times"]),
        (LOGISTIC, "X.T @ (h - y) / n + lam * theta", ["this cost has none"]),
        ({}, "2/n * X.T @ (sigmoid(X @ theta) - y)", ["through the sigmoid"]),
        (RIDGE, MSE, ["no term for the penalty"]),
        (RIDGE, f"{MSE} + 2 * lam * theta", ["penalises the bias"]),
        (RIDGE, f"{MSE} + lam * mask * theta", ["penalty is 1/2 times"]),
        (RIDGE, f"{MSE} + 2 * lam * theta[1:]", ["A counterexample", "With np.r_[0, theta[1:]] in place"]),
        (BOTH, "X.T @ e + 2 * lam * mask * theta", ["data is n times"]),
        (BOTH, "(X.T @ e + lam * theta) / n", ["penalty is 1/(2n) times", "penalises the bias"]),
    ],
)
def test_a_wrong_gradient_is_told_just_what_is_wrong(options, formula, faults):
    verdict = check_formula(formula, **options)
    assert verdict.kind != "equal" and all(fault in verdict.message for fault in faults)
    assert len(re.findall(r" (?:Its?|The) ", verdict.message)) <= len(faults)


@pytest.mark.parametrize("formula", ["X.T @ sigmoid(X @ theta - y) / n", "X.T @ (h - y) / n + lam * np.sign(theta)"])
def test_numpy_confirms_a_counterexample(formula):
    message = check_formula(formula, **BOTH).message
    pattern = r"X = (.+), y = (.+), λ = (.+) and θ = (.+) it gives (.+), where (.+) is right"
    X, y, lam, theta, gives, right = (np.array(ast.literal_eval(part)) for part in re.search(pattern, message).groups())

    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    h = sigmoid(X @ theta)
    names = {"np": np, "X": X, "y": y, "theta": theta, "lam": lam, "n": len(y), "h": h, "sigmoid": sigmoid}
    assert np.allclose(gives, eval(formula, names), rtol=1e-5)
    assert np.allclose(right, X.T @ (h - y) / len(y) + 2 * lam * np.r_[0, theta[1:]], rtol=1e-5)


@pytest.mark.parametrize(
    "formula",
    [
        "-X.T @ ((2 * y - 1) * sigmoid(-(2 * y - 1) * z)) / n",
        "X.T @ (h - y**2) / n",
        "X.T @ (h - y) / n + 0 * np.array([0] + [1] * (d - 1))",
    ],
)
def test_a_right_formula_that_cannot_be_proved_is_not_called_wrong(formula):
    with pytest.raises(UnreadableFormula):
        check_formula(formula, **LOGISTIC)


def test_the_steps_of_a_penalised_logistic_regression():
    done = gdlab("derive", "--model", "logistic", "--l2", "0.1", "--rule", "momentum", "--beta", "0.5")
    assert done.returncode == 0 and done.stdout.count("✓") == 5
    for equation in [
        "∂σ/∂z = σ(1 − σ)",
        "∂ℓᵢ/∂ŷᵢ = (ŷᵢ − yᵢ)/(ŷᵢ(1 − ŷᵢ))",
        "∂ℓᵢ/∂zᵢ = ŷᵢ − yᵢ",
        "∂P/∂θⱼ = 2λθⱼ",
        "∂P/∂θ₀ = 0",
        "∇J = (1/n)·Xᵀ(σ(Xθ) − y) + 2λθ̃",
        "v′ = βv + g",
        "v = g/(1 − β)",
    ]:
        assert equation in done.stdout


@pytest.mark.parametrize("options", [RIDGE | {"rule": "adam"}, LOGISTIC, BOTH | {"l2": 1e9, "rule": "momentum"}])
def test_every_check_holds_and_the_latex_is_plain(options):
    derivation = derive(**options)
    latex = derivation.latex()
    assert derivation.holds and latex.isascii() and latex.count("{") == latex.count("}")


def test_a_wrong_penalty_in_the_optimizer_is_caught(monkeypatch):
    monkeypatch.setattr(Objective, "decay", lambda self, n: self.l2)
    assert [check.holds for check in derive(Logistic(l2=0.5)).checks] == [True, False, False, False]


def test_a_wrong_rule_in_the_optimizer_is_caught(monkeypatch):
    monkeypatch.setattr(Adam, "corrected", lambda self, memory, count: memory)
    monkeypatch.setattr(Momentum, "move", lambda self, gradient, memory, count: (-self.alpha * gradient, memory))
    for rule in ("adam", "momentum"):
        assert [check.holds for check in derive(rule=rule).checks] == [True, True, True, True, False]


@pytest.mark.parametrize(
    "options",
    [{"l2": -1}, {"l2": np.nan}, {"l2": "1"}, {"model": "tree"}, {"beta": 0.5}, LOGISTIC | {"convention": "1/(2n)"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        derive(**options)
