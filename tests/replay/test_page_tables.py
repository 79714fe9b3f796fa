"""What the page's tables and labels say, and whether they can be read, in a real browser."""

import numpy as np
import pytest

import gdlab
from gdlab.replay.page import page_html

PHASES = ["predict", "error", "gradient", "update"]

# Each table's headings with their places, and by how much the table is wider than its box.
LAYOUT = """tables => tables.map((table) => ({
  columns: [...table.tHead.rows[0].cells].map((cell) => [cell.textContent, Math.round(cell.getBoundingClientRect().x)]),
  cut: table.offsetWidth - table.parentElement.clientWidth,
}))"""

# Each letter of an element's text, with the top of its line.
LETTERS = """title => [...title.childNodes].flatMap((node) => [...node.textContent].map((letter, i) => {
  const range = new Range();
  range.setStart(node, i);
  range.setEnd(node, i + 1);
  return [letter, range.getBoundingClientRect().top];
}))"""


def number(text):
    return float(text.replace("−", "-"))


def table(page, name):
    """A table's body, as {heading: cells}."""
    headings = page.locator(f"#{name} thead tr > *").all_text_contents()
    rows = page.locator(f"#{name} tbody tr:not(.rest)").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )
    return dict(zip(headings, map(list, zip(*rows))))


def test_the_model_is_in_the_datas_units_with_the_weightiest_first(visit, insurance):
    trace, X, y = insurance
    with_ones = np.column_stack([np.ones(len(y)), X])
    best = np.linalg.lstsq(with_ones, y, rcond=None)[0]
    r2 = 1 - np.var(y - with_ones @ best) / np.var(y)
    weights = np.abs(best[1:]) * X.std(axis=0)
    order = [*(np.argsort(-weights) + 1), 0]

    page = visit(page_html(trace))
    assert f"R² {r2:.4f}" in page.inner_text("#verdict")
    assert "smoker=yes, age, bmi" in page.inner_text("#verdict")
    assert {page.input_value("#across"), page.input_value("#up")} == {"1", "5"}
    assert page.input_value("#parameter") == "5"
    page.click("#model-button")
    assert page.is_visible("#coefficients")
    shown = table(page, "coefficients")
    assert shown["parameter"] == [trace.run.parameters[j] for j in order]
    assert page.locator("#up option").all_text_contents() == shown["parameter"]
    np.testing.assert_allclose(list(map(number, shown["coefficient"])), best[order], rtol=1e-3)
    np.testing.assert_allclose(list(map(number, shown["weight"][:-1])), np.sort(weights)[::-1], rtol=1e-3)


def test_weight_does_not_depend_on_units_or_on_how_far_the_run_got(visit):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40, 3)) * [0.001, 1000, 1]
    y = X @ [500, 0.02, -3] + rng.normal(size=40)
    trace = gdlab.fit(X, y, features=["grams", "metres", "days"], scale=False, iterations=2)
    page = visit(page_html(trace), "#model=1")
    shown = table(page, "coefficients")
    assert shown["parameter"] == ["metres", "days", "grams", "bias"]
    np.testing.assert_allclose(list(map(number, shown["coefficient"])), trace.theta[[2, 3, 1, 0]], rtol=1e-3)
    assert "raw" not in page.inner_text("#worked")


def test_no_feature_is_called_weightiest_when_one_copies_another(visit, learner):
    trace = learner(columns=[0, 1, 1, 2], features=["size", "size again", "beds"])
    assert "Weightiest" not in visit(page_html(trace)).inner_text("#verdict")


@pytest.mark.parametrize("width", [1280, 360])
def test_raw_values_stand_beside_scaled_ones(visit, insurance, width):
    trace, X, _ = insurance
    page = visit(page_html(trace), "#step=3", width=width)
    for j, name in enumerate(trace.run.features):
        page.select_option("#parameter", label=name)
        shown = table(page, "rows")
        raw = X[[int(row) - 1 for row in shown["row"]], j]
        assert list(map(number, shown[f"{name}raw"])) == raw.tolist()
        scaled = (raw - X[:, j].mean()) / X[:, j].std()
        np.testing.assert_allclose(list(map(number, shown[f"{name}scaled"])), scaled, atol=1e-3)


def test_raw_values_keep_their_digits_in_any_unit(visit):
    X = np.array([[2019, 0.0004, 0], [2020, 0.0007, 1250000.5], [2021, 0.0001, 300], [2023, 0, -7], [2024, 0.0009, 9]])
    page = visit(page_html(gdlab.fit(X, [1, 4, 2, 8, 5], iterations=2)))
    for j, name in enumerate(["x1", "x2", "x3"]):
        page.select_option("#parameter", label=name)
        assert list(map(number, table(page, "rows")[f"{name}raw"])) == X[:, j].tolist()


@pytest.mark.parametrize("width", [1280, 900, 360])
@pytest.mark.parametrize("names", ["lab", "premiums", "diverged", "batches", "lab+diverged", "adam on batches"])
def test_numbers_are_whole_and_columns_steady(visit, runs, names, width):
    page = visit(page_html(*(runs[name]() for name in names.split("+"))), width=width)
    for phase in PHASES:
        page.click(f"#phases .{phase}")
        layouts = []
        for key in ["Home", "ArrowRight", "Shift+ArrowRight", "End"]:
            page.keyboard.press(key)
            layouts.append(page.locator("#worked table").evaluate_all(LAYOUT))
        assert all(layout == layouts[0] for layout in layouts)
        assert all(one["cut"] <= 1 for one in layouts[0])


@pytest.mark.parametrize("width", [1280, 900, 360])
def test_the_menus_of_the_path_show_whole_names_that_differ(visit, learner, insurance, width):
    long_names = learner(features=["temperature_sensor_inside_celsius", "temperature_sensor_outside_celsius"])
    for trace in (insurance[0], long_names):
        page = visit(page_html(trace), width=width)
        labels = page.locator("#up option").all_text_contents()
        assert len(set(labels)) == len(trace.theta)
        shown_and_needed = page.locator("#up").evaluate(
            """menu => {
              const shown = menu.offsetWidth;
              menu.style.cssText = "max-width: none; flex: none";
              return [shown, menu.offsetWidth];
            }"""
        )
        assert shown_and_needed[0] >= shown_and_needed[1] - 1


def test_a_comparison_names_and_rounds_both_runs_alike(visit, runs):
    lab, half = runs["lab"](), gdlab.run_lab("housing", convention="1/n", iterations=40)
    html = page_html(lab, half)
    for k, phase, name, symbol, quantity in [
        (8, "update", "parameters", "next θ", "next_theta"),
        (39, "update", "parameters", "next θ", "next_theta"),
        (20, "gradient", "parameters", "g", "gradient"),
        (39, "error", "rows", "e", "error"),
    ]:
        shown = table(visit(html, f"#step={k}&phase={phase}"), name)
        for mine, theirs, value in zip(shown[symbol], shown[f"other {symbol}"], getattr(half[k], quantity)):
            decimals = len(mine.partition(".")[2])
            assert theirs == f"{value:.{decimals}f}".replace("-", "−")


def test_a_comparison_says_which_run_diverged(visit, runs):
    lab, diverged = runs["lab"](), runs["diverged"]()
    verdict = visit(page_html(diverged, lab)).inner_text("#verdict")
    assert "This run diverged." in verdict and "0.514747" in verdict
    assert "The other run diverged." in visit(page_html(lab, diverged)).inner_text("#verdict")
    assert "Both runs diverged." in visit(page_html(diverged, diverged)).inner_text("#verdict")
    assert "diverged" not in visit(page_html(lab, runs["sum"]())).inner_text("#verdict")


@pytest.mark.parametrize("name", ["lab", "premiums", "diverged", "one step", "batches"])
def test_on_a_phone_the_best_cost_is_labelled_clear_of_its_line(visit, runs, name):
    page = visit(page_html(runs[name]()), width=360)
    label = page.locator("#cost .aside").evaluate("text => text.getBBox().y")
    line = page.locator("#cost .guide").first.evaluate("line => line.getBBox().y")
    assert label - line >= 3


@pytest.mark.parametrize("name", ["gradient_descent", "multivariate_linear_regression_by_hand.py", "my lab solution"])
def test_on_a_phone_a_title_breaks_only_between_words(visit, learner, name):
    page = visit(page_html(learner(name=name)), width=360)
    letters = page.locator("h1").evaluate(LETTERS)
    assert "".join(letter for letter, _ in letters) == name
    for (letter, top), (following, next_top) in zip(letters, letters[1:]):
        assert top == next_top or not (letter + following).isalpha()
