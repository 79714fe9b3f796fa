"""The page in a real browser."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import gdlab
from gdlab.replay.page import page_html, player_html


@pytest.fixture(scope="module")
def lab(runs):
    trace = runs["lab"]()
    return trace, page_html(trace)


@pytest.fixture(scope="module")
def notebook_outputs():
    cells = ["import gdlab\nt = gdlab.run_lab('three-houses')\nt", "gdlab.run_lab('line', iterations=5)", "t[0]"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120).execute()
    return [cell.outputs[0].data["text/html"] for cell in notebook.cells]


def step_of(page):
    return int(page.locator("#step").input_value())


def phase_of(page):
    return page.locator("#phases [aria-pressed=true]").get_attribute("data-phase")


def working(page):
    return " ".join(page.locator("#working").inner_text().split())


def numbers(page, quantity):
    return [float(text.replace("−", "-")) for text in page.locator(f"[data-quantity={quantity}]").all_inner_texts()]


def assert_shows(page, step):
    assert step_of(page) == step.index
    for quantity in ("theta", "prediction", "error", "gradient", "next_theta"):
        slack = 0.005 if quantity == "error" else 0
        np.testing.assert_allclose(numbers(page, quantity), getattr(step, quantity), rtol=1e-3, atol=slack)


def test_the_keys_move_one_cursor(visit, lab):
    trace, html = lab
    page = visit(html)
    assert page.evaluate("document.documentElement.scrollHeight") == 768
    for key, k in [("ArrowLeft", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 11), ("n", 138), ("End", 319)]:
        page.keyboard.press(key)
        assert_shows(page, trace[k])
    for key in ["Home", *["ArrowDown"] * 6, "."]:
        page.keyboard.press(key)
    assert (step_of(page), phase_of(page)) == (1, "gradient")
    assert "−246.89 × (−0.631) ≈ 155.76" in working(page)
    assert "Step 1, gradient. 0.4 × −323.87 ≈ −129.55" in page.locator("#spoken").text_content()
    page.keyboard.type("g77\n")
    assert_shows(page, trace[77])
    page.keyboard.press("ArrowRight")
    assert_shows(page, trace[78])


def test_scrubbing_is_logarithmic_and_the_cost_curve_scrubs_too(visit, lab):
    trace, html = lab
    page = visit(html)
    page.click("#scrubber")
    assert abs(step_of(page) - 320**0.5) < 2
    assert_shows(page, trace[step_of(page)])
    page.click("#events .near")
    assert step_of(page) == 138
    page.click("#cost", position={"x": 2, "y": 50})
    assert step_of(page) == 0


def test_play_runs_only_when_asked_and_stops_at_the_end(visit, learner):
    page = visit(page_html(learner(2)))
    assert (step_of(page), page.inner_text("#play")) == (0, "Play")
    page.keyboard.press(" ")
    page.wait_for_selector("#scrubber[aria-valuetext='step 1']")
    assert page.inner_text("#play") == "Play"


def test_a_number_opens_its_sum_and_the_address_leads_back_to_it(visit, lab):
    page = visit(lab[1], "#step=1&phase=nonsense&parameter=99")
    page.locator("[data-quantity=next_theta]").nth(2).click()
    assert "20.85 + 12.70 ≈ 33.54" in working(page)
    assert "step=1&phase=update" in page.url
    page.reload()
    assert "20.85 + 12.70 ≈ 33.54" in working(page)


def test_the_pictures_are_to_scale(visit, runs):
    """Read the dots back through the tick labels, as a reader would."""
    trace = runs["lab"]()
    page = visit(page_html(gdlab.run_lab("housing", iterations=4), step=3))
    ticks = page.locator("#fit text[text-anchor=end]:not(.label)").evaluate_all(
        "all => all.map(t => [t.getAttribute('y') - 4, +t.textContent])"
    )
    heights = page.locator("#fit .dot.predict").evaluate_all("all => all.map(dot => +dot.getAttribute('cy'))")
    read = np.polyval(np.polyfit(*np.transpose(ticks), 1), heights)
    np.testing.assert_allclose(read, trace[3].prediction, atol=0.5)


def test_a_comparison_opens_at_the_first_difference(visit, learner):
    right = learner(origin="submission", name="the solution")
    thetas = right.thetas.copy()
    thetas[3:, 2] += 5
    mine = gdlab.trace.trace_of(learner(origin="submission").run, right.X, right.y, thetas)
    page = visit(page_html(mine, right))
    assert (step_of(page), phase_of(page)) == (2, "update")
    assert "the solution" in page.inner_text("#verdict") and "Step 2, update" in page.inner_text("#verdict")
    assert page.locator("#parameters tr.chosen > *").all_inner_texts() == ["beds", "33.54", "46.26", "41.26", "5.00"]
    assert "≠" in working(page)
    assert "derived" in page.inner_text("#footnote")
    assert not page.locator("code").count()  # our line of code is the answer to the exercise


def test_runs_of_different_shapes_can_be_compared(visit, runs):
    page = visit(page_html(runs["batches"](), runs["one step"]()))
    page.keyboard.press("End")
    assert "shape" in page.inner_text("#verdict") and "ended" in page.inner_text("#footnote")


def test_every_run_draws_on_a_phone(visit, any_run):
    page = visit(page_html(any_run), width=360)
    for key in ["ArrowDown"] * 5 + ["End", "ArrowDown", "ArrowDown", "?"]:
        page.keyboard.press(key)
    assert step_of(page) == max(len(any_run) - 1, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#parameters tbody th").all_text_contents() == (
        any_run.run.parameter_names or any_run.run.parameters
    )
    assert not page.locator("img").count()


def test_a_sampled_page_says_so_and_keeps_the_step_asked_for(visit):
    trace = gdlab.run_lab("housing", alpha=1e-4, iterations=50_000)
    page = visit(page_html(trace, step=40_001))
    assert_shows(page, trace[40_001])
    assert "50,000" in page.inner_text("#footnote")
    page.keyboard.type("g40003\n")
    assert step_of(page) == 40_001 and "--step 40003" in page.inner_text("#notice")


def test_light_and_dark(visit, lab):
    page = visit(lab[1])

    def is_dark():
        return page.locator("#frame").evaluate("frame => parseInt(getComputedStyle(frame).color.slice(4))") > 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.emulate_media(color_scheme="light")


def test_embedded_players_keep_to_themselves(visit, learner):
    host = "<style>body, body * { color: red; --hue: red } td { display: none }</style><h2>Host</h2>"
    page = visit(host + player_html(learner()) + player_html(learner(move=0.5), learner()))
    first, second = page.locator(".gdlab-player").all()
    page.keyboard.press("ArrowRight")
    second.locator("h1").click()
    page.keyboard.press("ArrowRight")
    assert (step_of(first), step_of(second)) == (0, 1)
    assert "#" not in page.url
    style = "element => [getComputedStyle(element).color, getComputedStyle(element).textTransform]"
    assert first.locator("#rows td").first.is_visible()
    assert "rgb(255, 0, 0)" not in [first.locator(part).first.evaluate(style)[0] for part in ("h1", "th")]
    assert page.locator("body > h2").evaluate(style)[1] == "none"


def test_with_no_scripts_the_step_shows_as_text(browser, learner):
    page = browser.new_page(java_script_enabled=False)
    page.set_content(player_html(learner(slope=0.5), learner()))
    assert "0.4 × -1800.00 ≠ -360.00" in page.inner_text("pre")
    page.close()


def test_a_notebook_in_a_real_kernel(notebook_outputs, visit):
    page = visit("".join(notebook_outputs))
    assert page.locator("h1").all_inner_texts() == ["three-houses", "line"]
    assert page.locator("body > div tbody tr").first.inner_text().split() == ["1", "1.000", "-299.00"]
