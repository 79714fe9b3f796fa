"""What is particular to ridge, logistic regression, a rule with a memory, test rows and a learner's own ways."""

import io
import json
import re

import numpy as np
import pytest
from helpers import gdlab as command
from matplotlib.figure import Figure
from msgspec.structs import replace
from PIL import Image

import gdlab
from gdlab.replay import figures, pictures
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.timeline import events_of
from gdlab.replay.explanation.worked_step import Explainer
from gdlab.replay.fit_view import fit_view
from gdlab.replay.page import page_html
from gdlab.replay.terminal import step_text
from gdlab.replay.terminal.screen import Screen
from gdlab.trace import CodeLine, trace_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def words_of(text):
    return " ".join(text.split())


def drawn(plot, trace, **options):
    ax = plot(trace, Figure().add_subplot(), **options)
    return ax, {line.get_label(): line.get_xydata() for line in ax.lines}


def thetas_only(trace, **changes):
    return trace_of(replace(trace.run, origin="script", **changes), trace.X, trace.y, trace.thetas)


# The arithmetic


def test_only_a_penalised_bias_has_a_pull():
    ridge = gdlab.run_lab("housing", l2=0.1, iterations=3)
    step = Explainer(ridge).explain(ridge[1])
    assert step.parameters[0].gradient.left == "0.4 × -1440.00"
    assert step.parameters[1].gradient.left == "0.4 × -323.87 + 2 × 0.1 × 21.11"
    assert step.theta_squares.left == "(21.11)² + (20.85)²"

    on_bias = thetas_only(ridge, l2_on_bias=True)
    step = Explainer(on_bias).explain(on_bias[1])
    assert str(step.parameters[0].gradient) == "0.4 × -1440.00 + 2 × 0.1 × 72.00 = -561.60"
    assert step.theta_squares.left.startswith("(72.00)² + ")


@pytest.mark.parametrize(
    "written, batch_size, in_cost, in_gradient",
    [
        ((0.5, "1/n"), None, "(λ/n)", "(2λ/n)"),
        ((0.2, "1/2"), None, "(λ/2)", "λ"),
        ((1.0, "1/(2n)"), 2, "(λ/10)", "(λ/5)"),  # on batches, n means a batch's size
        ((7.0, "1/n"), None, "λ", "2λ"),  # it does not give l2, so it is not believed
    ],
)
def test_a_learners_penalty_is_written_as_theirs(written, batch_size, in_cost, in_gradient):
    trace = gdlab.run_lab("housing", l2=0.1, iterations=3, batch_size=batch_size)
    trace.run = replace(trace.run, l2_as_written=written)
    formulas = Formulas(trace)
    assert formulas.cost_expression().endswith(f"+ {in_cost} Σ θ²")
    assert formulas.gradient_expression().endswith(f"+ {in_gradient}θ")
    line = Explainer(trace).explain(trace[2]).parameters[1].gradient
    by_hand = eval(line.left.replace("×", "*").replace("−", "-"))
    assert by_hand == pytest.approx(trace[2].gradient[1], rel=1e-3)


def test_a_loss_stays_finite_where_the_sigmoid_has_rounded(classifier):
    trace = classifier(start=[0, -400, -400], alpha=1, iterations=2)
    step = Explainer(trace).explain(trace[0])
    assert not step.slips
    assert set(step.prediction.cells) <= {"0.000", "1.000"}
    assert all("σ(" in arithmetic for arithmetic in step.loss.arithmetic)
    np.testing.assert_allclose(np.array(step.loss.cells, float), np.abs(np.array(step.z.cells, float)), atol=0.01)


def test_averaged_momentum_and_a_wrong_velocity():
    summed = gdlab.run_lab("housing", rule="momentum", alpha=0.01, iterations=4)
    run = replace(summed.run, origin="script", averages=True, alpha=0.1)
    velocities = np.array([step.next_memory[0] for step in summed])
    averaged = trace_of(run, summed.X, summed.y, summed.thetas, velocity=velocities / 10)
    text = words_of(step_text(averaged, 1))
    assert "v ← β·v + (1 − β)·g" in text and "0.9 × (-72.00) + 0.1 × (-705.60) = -135.36" in text
    assert "≠" not in text

    wrong = trace_of(replace(run, alpha=0.01), summed.X, summed.y, summed.thetas, velocity=velocities)
    assert list(Explainer(wrong).explain(wrong[1]).slips) == ["velocity"]


@pytest.mark.parametrize("rule, alpha", [("momentum", 0.1), ("adam", 100)])
def test_a_move_carried_uphill_by_the_memory_is_no_slip(rule, alpha):
    trace = gdlab.run_lab("housing", rule=rule, alpha=alpha, iterations=20)
    carried = 0
    for step in trace:
        worked = Explainer(trace).explain(step)
        assert not worked.slips and "so the bias" not in worked.remark and "α·g" not in step_text(trace, step.index)
        for parameter, climb in zip(worked.parameters, step.gradient * (step.next_theta - step.theta)):
            assert ("Earlier steps outweigh" in parameter.direction) == (climb > 0)
            assert "yet" not in parameter.direction
            carried += climb > 0
    assert carried
    assert "rise" not in [event.kind for event in events_of(trace)]


@pytest.mark.parametrize("phase, words", [("predict", "exp("), ("error", "−ln("), ("update", "(1 − 0.999^3)")])
def test_a_small_terminal_has_the_details_of_its_phase(runs, phase, words):
    screen = Screen(runs["adam on batches"](), None, ascii_only=False)
    screen.go(2)
    screen.phase = phase
    text = "\n".join(line.text for line in screen.lines(80, 24))
    assert words in text and "UPDATE" in text and " test " in text


# The pictures


def test_a_polynomial_is_drawn_as_its_curve_among_both_sets_of_rows(runs):
    trace = runs["polynomial"]()
    _, lines = drawn(figures.plot_fit, trace)
    x, curve = lines["fit"].T
    np.testing.assert_allclose(curve, np.polyval(trace.coefficients[::-1], x), atol=1e-9)
    assert (len(lines["data"]), len(lines["test rows"])) == (18, 6)
    x, y = lines["test rows"].T
    _, lines = drawn(figures.plot_cost, trace)
    by_hand = np.mean((np.polyval(trace.coefficients[::-1], x) - y) ** 2)
    assert lines["test rows"][-1, 1] == pytest.approx(by_hand)


def test_one_feature_has_its_s_curve_and_classes_by_name(runs):
    trace = runs["s-curve"]()
    ax, lines = drawn(figures.plot_fit, trace)
    x, curve = lines["fit"].T
    bias, slope = trace.coefficients
    np.testing.assert_allclose(curve, 1 / (1 + np.exp(-bias - slope * x)))
    assert (lines["pass"][:, 1] == 1).all() and len(lines["pass"]) + len(lines["fail"]) == 60
    assert ax.get_ylabel() == "probability of pass"


@pytest.mark.parametrize("settings", [{}, {"ring": True, "noise": 0.2, "degree": 2, "iterations": 300}])
def test_the_boundary_lies_where_the_probability_is_a_half(classifier, settings):
    trace = classifier(**settings)
    ax, _ = drawn(figures.plot_fit, trace)
    [region] = [patch.get_path() for patch in ax.patches]
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
    points = np.random.default_rng(0).uniform(low, high, (500, 2))
    probability = trace.predict(points)
    is_clear = np.abs(probability - 0.5) > 0.01
    assert (region.contains_points(points) == (probability > 0.5))[is_clear].all()
    assert 20 < (probability > 0.5).sum() < 480
    assert fit_view(trace).region(np.full(len(trace.theta), np.nan)) == []


def test_the_pages_boundary_moves_and_holds_the_rows_that_it_should(visit, runs):
    trace = runs["curved boundary"]()
    html = page_html(trace)
    view = fit_view(trace)
    inside = """(region, shares) => {
      const [width, height] = ["width", "height"].map((side) => region.parentNode.getAttribute(side));
      return shares.map(([u, v]) => region.isPointInFill(new DOMPoint(u * width, (1 - v) * height)));
    }"""
    across = np.interp(view.training.across, view.x_range, [0, 1])
    up = np.interp(view.training.up, view.y_range, [0, 1])
    outlines = set()
    for k in (3, 24):
        page = visit(html, f"#step={k}")
        is_inside = page.locator("#fit .region").evaluate(inside, np.column_stack([across, up]).tolist())
        scores = trace.X @ trace[k].theta
        assert (is_inside == (scores > 0))[np.abs(scores) > 0.02].all()
        outlines.add(page.get_attribute("#fit .region", "d"))
    assert len(outlines) == 2
    assert sum(marks.get_attribute("d").count("M") for marks in page.locator("#fit .hollow").all()) == 12
    assert "fail" in page.inner_text("#fit-note") and "test" in page.inner_text("#cost-note")


@pytest.mark.parametrize("name", ["curved boundary", "adam on batches"])
def test_a_logistic_gif_moves(runs, name):
    stage = pictures.AnimationStage(runs[name]())
    with Image.open(io.BytesIO(pictures.gif_of([stage.frame(1), stage.frame(20)]))) as gif:
        first = np.array(gif.convert("L"))
        gif.seek(1)
        assert (np.array(gif.convert("L")) != first)[60:, :330].any()  # the fit, below the title
    assert "accuracy" in stage.title.get_text()


@pytest.mark.parametrize("is_complete", [True, False])
def test_separable_classes_show_no_optimum(visit, runs, is_complete):
    trace = runs["separable"]()
    if not is_complete:
        trace = gdlab.fit([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], model="logistic", iterations=900)
    assert trace.landscape.separation == ("complete" if is_complete else "partial")
    assert not {"near", "converged"} & {event.kind for event in events_of(trace)}
    assert "best" not in step_text(trace, 3)
    figure = pictures.sheet(trace, list(figures.PLOTS))
    lines = [line for ax in figure.axes for line in ax.lines]
    assert not [line for line in lines if "best" in line.get_label() or line.get_marker() in ("*", "<")]
    page = visit(page_html(trace), "#model=1")
    assert not page.locator(".star").count()
    assert not re.search("best possible|optimum|best fit|R²|MSE", page.locator("#sheet").text_content())
    assert "accuracy" in page.inner_text("#model-notes")


def test_ridge_claims_no_best_r2_and_gives_the_test_scores(visit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 2))
    trace = gdlab.fit(X, X @ [2, 1] + rng.normal(size=40), l2=0.5, test=0.25, iterations=9)
    page = visit(page_html(trace), "#step=4&model=1")
    assert "best possible" not in page.inner_text("#model-notes")
    test_mse = np.mean((trace.test.X @ trace[4].theta - trace.test.y) ** 2)
    assert f"On 10 test rows: MSE {test_mse:.3f}" in page.inner_text("#footnote")
    assert page.get_attribute("#fit .test", "d").count("M") == 10


# The page's working, and Guess first


def test_the_page_works_out_adam_in_a_learners_signs_and_names(visit, own_ways):
    trace = own_ways(update="adam", code={"error": CodeLine("mine.py:9", "miss = y - guess")})
    page = visit(page_html(trace), "#step=0&phase=error")
    assert "200 − 0.00 = 200.00" in words_of(page.inner_text("#working"))
    assert page.locator("code").all_inner_texts() == ["miss = y - guess"]
    page = visit(page_html(trace), "#step=0&phase=update&parameter=0")
    working = words_of(page.inner_text("#working"))
    assert "0.9 × 0.00 + 0.1 × 360.00 = 36.00" in working and "36.00 / (1 − 0.9¹) = 360.00" in working
    assert "θ ← θ + α·" in working and not page.locator("code").count()
    assert page.locator("#parameters tbody th").all_inner_texts() == ["b", "w1", "w2"]
    assert page.locator("[data-quantity=average]").first.inner_text() == "36.00"


@pytest.mark.parametrize("name", ["adam on batches", "ridge with momentum", "own ways"])
def test_guess_first_wants_the_runs_own_numbers(visit, runs, name):
    trace = runs[name]()
    html, step, run = page_html(trace), trace[2], trace.run
    for phase in ("predict", "error", "gradient", "update"):
        for is_right in (True, False):
            page = visit(html, f"#step=2&phase={phase}&parameter=1&guess=1")
            row = int(page.input_value("#row")) - 1
            place = row if step.batch is None else step.batch.tolist().index(row)
            right, wrong = {
                "predict": (step.prediction[place], 1.2 * step.prediction[place]),
                "error": (run.error_sign * step.error[place], -run.error_sign * step.error[place]),
                "gradient": (run.gradient_sign * step.gradient[1], -run.gradient_sign * step.gradient[1]),
                "update": (step.next_theta[1], step.theta[1] - run.alpha * step.gradient[1]),  # as plain descent
            }[phase]
            page.keyboard.type(f"{right if is_right else wrong:.6g}\n")
            assert page.inner_text("#guess-result").startswith("Yes") == is_right, phase


def test_a_notebooks_step_has_the_memory_and_the_learners_ways(own_ways):
    cells = re.findall("<t[dh]>(.*?)</t[dh]>", own_ways(update="momentum")[1]._repr_html_())
    assert {"error (y − ŷ)", "of which penalty", "velocity", "next velocity", "θ<sub>1</sub> w1"} <= set(cells)
    assert "360.00" in cells and "-360.00" not in cells


# The commands


def test_json_has_the_penalty_the_memory_and_the_test_rows(runs, own_ways, tmp_path):
    trace = runs["adam on batches"]()
    trace.save(tmp_path / "a.gdtrace")
    shown = json.loads(command("replay", "a.gdtrace", "--step", 0, "--json", cwd=tmp_path).stdout)
    np.testing.assert_allclose(shown["next_memory"]["average"], 0.1 * np.array(shown["gradient"]))
    np.testing.assert_allclose([*shown["loss"], shown["test"]["log_loss"], shown["scores"]["log_loss"]], np.log(2))
    assert (shown["z"], shown["classes"], shown["rule"]) == ([0] * 16, ["fail", "pass"], "adam")

    own_ways().save(tmp_path / "b.gdtrace")
    shown = json.loads(command("replay", "b.gdtrace", "--step", 1, "--json", cwd=tmp_path).stdout)
    weights = np.array(shown["theta"][1:])
    assert shown["error_sign"] == -1 and min(shown["error"]) > 0 and shown["parameters"] == ["b", "w1", "w2"]
    np.testing.assert_allclose(shown["penalty_gradient"], [0, *(-3 / 5 * weights)])
    assert shown["penalty"] == pytest.approx(3 / 10 * weights @ weights)


@pytest.mark.parametrize(
    "changes, step, words",
    [
        ({"model": "logistic"}, 0, "The models differ: logistic here, and linear there."),
        ({"l2": 0.1}, 1, "The penalties differ: l2 = 0.1 here, and none there."),
        ({"rule": "momentum", "beta": 0.5}, 1, "The rules differ: momentum (β = 0.5) here, and plain descent there."),
        ({"rule": "adam"}, 0, "The rules differ: Adam"),
    ],
)
def test_a_difference_in_the_settings_is_named(visit, changes, step, words):
    data = [1, 2, 3, 4, 5], [0, 1, 0, 1, 1], 0.1, 4
    mine, theirs = gdlab.fit(*data, **changes), gdlab.fit(*data)
    departure = gdlab.diff(mine, theirs)
    assert departure.step == step and departure.message.startswith(words)
    assert departure.message.count("differ:") == 1
    assert words in visit(page_html(mine, theirs)).inner_text("#verdict")
    assert "COMPARE" in step_text(theirs, 2, mine)


def test_diff_names_settings_that_have_not_shown_in_the_numbers_yet(tmp_path):
    gdlab.run_lab("housing", iterations=1, trace=tmp_path / "plain.gdtrace")
    gdlab.run_lab("housing", iterations=1, l2=0.1, trace=tmp_path / "ridge.gdtrace")
    done = command("diff", "ridge.gdtrace", "plain.gdtrace", cwd=tmp_path)
    assert done.returncode == 0 and "same numbers" in done.stdout and "l2 = 0.1 here" in done.stdout


def odd_run(name, classifier):
    right = classifier(rule="momentum", iterations=3)
    run = replace(right.run, origin="script")
    velocity = [step.next_memory[0] for step in right]
    if name == "no step":
        return trace_of(run, right.X, right.y, right.thetas[:1])
    if name == "no alpha":
        return trace_of(replace(run, alpha=None), right.X, right.y, right.thetas, velocity=velocity)
    if name == "not finite":
        thetas = right.thetas * np.array([[1], [1e200], [np.inf], [np.nan]])
        return trace_of(replace(run, l2=0.1), right.X, right.y, thetas, velocity=velocity)
    if name == "one parameter":
        run = replace(run, features=["exam1"], bias=False, mean=None, std=None, update="plain")
        return trace_of(run, right.X[:, 1:2], right.y, right.thetas[:, 1:2])
    if name == "hostile classes":
        run = replace(run, classes=["<img src=x>" * 9, "$\\bad{$ \x1b[2J\n面積"])
        return trace_of(run, right.X, right.y, right.thetas, velocity=velocity)
    return classifier(alpha=1e6, l2=0.1, degree=2, test=0.2)


@pytest.mark.parametrize("name", ["no step", "no alpha", "not finite", "one parameter", "hostile classes", "diverged"])
def test_an_odd_logistic_run_can_be_seen_in_every_view(visit, classifier, name):
    trace = odd_run(name, classifier)
    text = step_text(trace, max(len(trace) - 1, 0))
    assert "\x1b" not in text and max(map(len, text.split("\n"))) <= 80
    figure = pictures.sheet(trace, list(figures.PLOTS))
    figure.set_layout_engine("none")
    assert pictures.still(figure, ".svg").count(b'<g id="axes_') == 5
    page = visit(page_html(trace), width=360)
    for key in ["End", *["ArrowDown"] * 3]:
        page.keyboard.press(key)
    assert "next θ" in page.inner_text("#working") and not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
