"""The cost is the same all along a contour: as the page draws it, as a figure does, and for any convex cost."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import gdlab
from gdlab.replay.contours import contours_of, stops_on_a_ray
from gdlab.replay.figures import plot_path
from gdlab.replay.framing import path_view
from gdlab.replay.page import page_html

# Points along each contour, in the pixels of the Path's ticks.
CONTOUR_PIXELS = """paths => paths.map((path) => Array.from({ length: 50 }, (_, k) => {
  const point = path.getPointAtLength((path.getTotalLength() * k) / 50);
  const { x, y } = point.matrixTransform(path.parentNode.transform.baseVal.consolidate().matrix);
  return [x, y];
}))"""
TICKS = "(all, name) => all.map((tick) => [+tick.getAttribute(name), +tick.textContent.replace('−', '-')])"


def heights(trace, pair, points):
    """From the data itself: the root of how far the cost is above the best, with only this pair moved."""
    best = np.linalg.lstsq(trace.X, trace.y, rcond=None)[0]
    prediction_change = (points - best[pair]) @ trace.X[:, pair].T
    return np.sqrt(np.mean(prediction_change**2, axis=-1))


def assert_level_and_nested(contour_heights, tolerance):
    levels = np.mean(contour_heights, axis=1, keepdims=True)
    assert len(levels) > 5 and np.all(np.diff(levels, axis=0) < 0)
    np.testing.assert_allclose(contour_heights / levels, 1, atol=tolerance)


@pytest.mark.parametrize("name", ["lab", "unscaled", "diverged", "halved cost", "premiums", "wide"])
def test_a_figures_contours_are_level(runs, name):
    trace = runs[name]()
    ax = plot_path(trace, Figure().add_subplot())
    pair = [trace.run.parameters.index(label.removeprefix("θ ")) for label in (ax.get_xlabel(), ax.get_ylabel())]
    points = np.array([patch.get_xy() for patch in ax.patches])
    assert_level_and_nested(heights(trace, pair, points), 1e-6)


def drawn_contours(page):
    """Read the contours back through the tick labels, as a reader would."""
    pixels = np.array(page.locator("#path .contour").evaluate_all(CONTOUR_PIXELS))
    x_ticks = page.locator("#path .grid + text[text-anchor=middle]").evaluate_all(TICKS, "x")
    y_ticks = page.locator("#path .grid + text[text-anchor=end]").evaluate_all(TICKS, "y")
    x = np.polyval(np.polyfit(*np.transpose(x_ticks), 1), pixels[..., 0])
    y = np.polyval(np.polyfit(*np.transpose(y_ticks), 1), pixels[..., 1] + 4)  # a label's baseline is below its tick
    return np.stack([x, y], axis=-1)


@pytest.mark.parametrize("name, across, up", [("lab", 1, 2), ("lab", 2, 1), ("halved cost", 0, 2), ("wide", 40, 7)])
def test_the_pages_contours_are_level(visit, runs, name, across, up):
    trace = runs[name]()
    page = visit(page_html(trace), f"#across={across}&up={up}")
    assert_level_and_nested(heights(trace, [across, up], drawn_contours(page)), 0.05)


def assert_log_loss_is_level(trace, contours, tolerance):
    """On the chart, and from all the rows: the cost above the centre's is the same all along each contour."""
    view = path_view(trace)
    pair = list(view.pair)
    low, high = np.array(view.ranges)[pair].T

    def cost(theta):
        return np.logaddexp(0, (1 - 2 * trace.y) * (trace.X @ theta)).mean() + trace.run.l2 * theta[1:] @ theta[1:]

    def excess(point):
        theta = view.centre.copy()
        theta[pair] = point
        return cost(theta) - cost(view.centre)

    in_sight = [points[((low <= points) & (points <= high)).all(axis=1)] for points in contours]
    heights = [np.sqrt([excess(point) for point in points]) for points in in_sight if len(points) > 2]
    assert len(heights) > 3
    for on_one_contour in heights:
        np.testing.assert_allclose(on_one_contour, on_one_contour.mean(), rtol=tolerance)


LOGISTIC_RUNS = {
    "one feature": {"features": 1},
    "nearly separable": {"noise": 0.3, "iterations": 100},
    "unscaled": {"features": 1, "scale": False},
    "penalised": {"features": 4, "l2": 0.02, "convention": "1"},
    "separable": {"noise": 0},
}


@pytest.mark.parametrize("name", LOGISTIC_RUNS)
def test_the_contours_of_the_log_loss_are_level(visit, classifier, name):
    trace = classifier(**LOGISTIC_RUNS[name])
    ax = plot_path(trace, Figure().add_subplot())
    tolerance = 0.05 if name == "separable" else 0.02  # there, some rays fall before they rise
    assert_log_loss_is_level(trace, [patch.get_xy() for patch in ax.patches], tolerance)
    assert_log_loss_is_level(trace, drawn_contours(visit(page_html(trace))), 0.06)


def test_on_many_rows_contours_are_estimated_and_say_so():
    """The second feature is 1 in so few rows that an even sample would have about three of them."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=30_000), rng.random(30_000) < 0.0008])
    y = X @ [2, 1] + rng.logistic(size=30_000) > 0
    trace = gdlab.fit(X, y * 1.0, model="logistic", iterations=5)
    ax = plot_path(trace, Figure().add_subplot())
    assert "of 30,000 rows" in ax.get_legend().get_title().get_text()
    assert_log_loss_is_level(trace, [patch.get_xy() for patch in ax.patches], 0.05)


class LopsidedValley:
    """A convex cost that is no quadratic: eᵃ − a − 1 + eᵇ − b − 1, where a and b mix the two parameters."""

    MIX = np.array([[1.0, 1.0], [0.2, -0.2]])

    def curvature(self, parameters):
        return self.MIX.T @ self.MIX

    def excess_along(self, parameters, offsets):
        mixed = offsets @ self.MIX.T
        return np.sum(np.expm1(mixed) - mixed, axis=-1)


def test_the_contours_of_a_cost_that_is_no_quadratic_are_level():
    valley = LopsidedValley()
    lines = contours_of(valley, [(-0.5, 0.5), (-0.5, 0.5)], [(0, 1)], 24, stops_on_a_ray(24, 40))[0, 1]
    assert np.ptp(lines.distances[5]) > 0.3 * lines.distances[5].mean()  # no ellipse would do
    in_sight = [points[np.abs(points).max(axis=1) <= 1] for points in lines.offsets()]
    costs = [valley.excess_along([0, 1], points) for points in in_sight if len(points) > 1]
    assert len(costs) > 5
    for on_one_contour in costs:
        np.testing.assert_allclose(on_one_contour, on_one_contour.mean(), rtol=0.02)
