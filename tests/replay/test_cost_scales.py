"""A run whose cost has another scale shows its own formulas and numbers, in every view."""

from typing import get_args

import numpy as np
import pytest
from matplotlib.figure import Figure

import gdlab
from gdlab.core.scales import Scale
from gdlab.replay.figures import plot_cost
from gdlab.replay.page import page_html
from gdlab.replay.terminal import step_text
from gdlab.trace import Run, trace_of

# Of the five houses' first step, where the squared errors add up to 705,000.
FIRST_COSTS = {"2/n": 282000, "1/n": 141000, "1/(2n)": 70500, "2": 1410000, "1": 705000, "1/2": 352500}


@pytest.fixture(scope="module")
def halved():
    return gdlab.run_lab("housing", convention="1/(2n)", iterations=20)


def words_of(text):
    return " ".join(text.split())


def half_mean_square(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


@pytest.mark.parametrize("scale", get_args(Scale))
def test_every_scale_has_its_own_arithmetic(halved, scale):
    run = Run(name="mine", features=["size", "beds"], alpha=None, origin="script", cost_scale=scale, convention=scale)
    text = words_of(step_text(trace_of(run, halved.X, halved.y, halved.thetas), 0))
    arithmetic, _, result = text.partition("Σ e²: ")[2].partition(" = ")
    assert eval(arithmetic.replace("×", "*")) == float(result.split()[0]) == FIRST_COSTS[scale]
    assert "≠" not in text


def test_the_terminal_halves_the_cost(halved):
    text = words_of(step_text(halved, 0))
    assert "J = (1/(2n)) Σ e²: 705000.00 / (2 × 5) = 70500.00" in text
    assert "bias 0.2 × -1800.00 = -360.00" in text
    assert "(best 30.34)" in text
    assert f"{half_mean_square(halved.X, halved.y, halved.thetas[1]):.2f}" in text


def test_the_figure_halves_the_cost_to_its_last_point(halved):
    curve, best = plot_cost(halved, Figure().add_subplot()).lines
    X, y = halved.X, halved.y
    np.testing.assert_allclose(curve.get_ydata(), [half_mean_square(X, y, theta) for theta in halved.thetas])
    best_theta = np.linalg.lstsq(X, y, rcond=None)[0]
    assert best.get_ydata()[0] == pytest.approx(half_mean_square(X, y, best_theta))


def test_the_page_halves_the_cost_and_takes_the_halved_gradient(visit, halved):
    page = visit(page_html(halved), "#step=0&phase=error")
    assert "705000.00 / (2 × 5) = 70500.00" in words_of(page.inner_text("#working"))
    assert "70500.00" in page.locator("#cost").text_content()
    for typed, is_right in [("-360", True), ("-720", False)]:
        page = visit(page_html(halved), "#step=0&phase=gradient&parameter=0&guess=1")
        page.keyboard.type(f"{typed}\n")
        assert page.inner_text("#guess-result").startswith("Yes") == is_right


@pytest.mark.parametrize(
    "convention, last_lines",
    [
        ("2/n", ["∂J/∂θ = (2/n) Σ e·x"]),
        ("1/(2n)", ["∂J/∂θ = (1/n) Σ e·x"]),
        ("1/2", ["∂J/∂θ = Σ e·x"]),
        ("1/n", ["∂J/∂θ = (2/n) Σ e·x", "g = (1/n) Σ e·x"]),
    ],
)
def test_only_a_gradient_that_is_not_the_derivative_is_set_apart(visit, convention, last_lines):
    page = visit(page_html(gdlab.run_lab("housing", convention=convention, iterations=2)))
    assert page.locator("#derivation .formula").all_text_contents()[3:] == last_lines
