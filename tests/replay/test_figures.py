import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from gdlab.replay import figures, pictures

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def lines_of(plot, trace):
    ax = Figure().add_subplot()
    assert plot(trace, ax) is ax
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def test_the_figures_hold_the_runs_numbers(runs):
    trace = runs["lab"]()
    assert lines_of(figures.plot_cost, trace)["housing"][:-1, 1].tolist() == [step.cost for step in trace]
    assert lines_of(figures.plot_theta, trace)["size"][:-1, 1].tolist() == [step.theta[1] for step in trace]
    path = lines_of(figures.plot_path, trace)
    np.testing.assert_array_equal(path["descent"], trace.thetas[:, 1:])
    np.testing.assert_allclose(path["least squares"][0], np.linalg.lstsq(trace.X, trace.y, rcond=None)[0][1:])
    *_, residuals = lines_of(figures.plot_residuals, trace).values()
    assert np.mean(residuals[:, 1] ** 2) == pytest.approx(trace.mse)


def test_one_scaled_feature_is_drawn_in_its_own_units(runs):
    lines = lines_of(figures.plot_fit, runs["perfect fit"]())
    np.testing.assert_allclose(lines["data"], [[1000, 300], [1500, 450], [2000, 600]])
    np.testing.assert_allclose(lines["fit"][:, 1], 0.3 * lines["fit"][:, 0])


@pytest.mark.parametrize(
    "name", ["overflow", "no step", "one parameter", "hostile names", "wide", "perfect fit", "separable"]
)
def test_odd_runs_draw_without_a_warning(runs, name):
    figure = pictures.sheet(runs[name](), list(figures.PLOTS))
    figure.set_layout_engine("none")  # laying out is most of the time, and none of the risk
    assert pictures.still(figure, ".svg").count(b'<g id="axes_') == 5


def test_the_gif_moves(runs):
    with Image.open(io.BytesIO(pictures.animation(runs["overflow"]()))) as gif:
        assert gif.n_frames == 13
        first = np.array(gif.convert("L"))
        gif.seek(1)
        assert (np.array(gif.convert("L")) != first)[40:].any()  # below the title
