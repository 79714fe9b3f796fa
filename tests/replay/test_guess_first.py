"""Guess first, in a real browser: what counts as right, and where the keyboard is."""

import numpy as np
import pytest

import gdlab
from gdlab.replay.page import page_html, player_html


@pytest.fixture(scope="module")
def housing():
    trace = gdlab.run_lab("housing")
    return trace, page_html(trace)


def guess(page, typed):
    """Ask the question afresh, and answer it. Gives "right", "wrong", or "again" if it is still open."""
    page.locator("#phases [aria-pressed=true]").dispatch_event("click")
    page.keyboard.insert_text(str(typed))
    page.keyboard.press("Enter")
    reply = page.inner_text("#guess-result")
    assert reply
    if page.is_visible("#guess"):
        return "again"
    return "right" if reply.startswith("Yes.") else "wrong"


def assert_judged(page, right=(), wrong=(), again=()):
    expected = dict.fromkeys(right, "right") | dict.fromkeys(wrong, "wrong") | dict.fromkeys(again, "again")
    assert {typed: guess(page, typed) for typed in expected} == expected


def at(step, phase, parameter=1, row=1):
    return f"#step={step}&phase={phase}&parameter={parameter}&row={row}&guess=1"


def box_is_ready(page):
    """Focused, empty, on the screen and not covered."""
    return page.locator("#guess-value").evaluate(
        """box => {
          const { left, top, bottom } = box.getBoundingClientRect();
          const root = box.getRootNode();
          const seen = [top + 2, bottom - 2].every((y) => root.elementFromPoint(left + 20, y) === box);
          return root.activeElement === box && box.value === "" && seen;
        }"""
    )


def test_the_answer_is_hidden_everywhere(visit, housing):
    page = visit(housing[1], at(1, "gradient"))
    text = page.locator("#frame").text_content()
    assert "323.87" in text and "129.55" not in text and "34.06" not in text
    page.keyboard.press("ArrowDown")
    text = page.locator("#frame").text_content()
    assert "12.95" not in text and "34.06" not in text
    assert guess(page, "") == "wrong" and "34.06" in page.inner_text("#guess-result")


def test_an_update_is_judged_on_its_move(visit, housing):
    """Size goes from 53.931 to 54.460. Every guess here is within 2% of that."""
    assert_judged(
        visit(housing[1], at(8, "update")),
        right=["54.46", "54.460", "54.5", "54,46", "54.455"],
        wrong=["53.40", "53.93", "53.931", "53.9", "54.2", "54.99", "55"],
        again=["54"],
    )


@pytest.mark.parametrize(
    "name", ["lab", "premiums", "batches", "unscaled", "diverged", "no bias", "no alpha", "own ways"]
)
def test_no_uphill_or_idle_update_is_right(visit, runs, name):
    trace = runs[name]()
    html = page_html(trace)
    for k in (0, 2, 5):
        before, after = trace[k].theta[-1], trace[k].next_theta[-1]
        page = visit(html, at(k, "update", len(trace.theta) - 1))
        assert guess(page, after) == "right"
        for typed in (before, 2 * before - after, (before + after) / 2, 2 * after - before):
            assert guess(page, typed) != "right"


def test_a_move_too_small_for_the_digits_of_theta_is_itself_the_question(visit, housing):
    trace, html = housing
    move = -0.1 * trace[990].gradient[1]
    page = visit(html, at(990, "update"))
    assert "move" in page.get_attribute("#guess-value", "placeholder")
    assert_judged(page, right=[f"{move:.2g}"], wrong=[f"{-move:.3g}"], again=["0", trace[990].theta[1]])


def test_zero_is_right_only_for_rounding_noise(visit, housing):
    trace, html = housing
    noise = trace[500].gradient[0]
    assert 0 < abs(noise) < 1e-11
    assert_judged(visit(html, at(500, "gradient", 0)), right=["0", "0.00", "-0", noise], wrong=["1", "0.001"])
    assert_judged(
        visit(html, at(500, "update", 0)), right=["360", "360.00", "359.99999999999994"], wrong=["361", "359.9", "0"]
    )
    assert_judged(visit(html, at(500, "gradient", 1)), again=["0"])
    assert_judged(visit(html, at(1, "gradient", 1)), wrong=["0"])


@pytest.mark.parametrize("unit", [1e-15, 1e9])
def test_noise_is_measured_against_the_data(visit, unit):
    x = np.array([1.0, 2.0, 3.0, 5.0])
    html = page_html(gdlab.fit(x, unit * np.array([3.1, 4.9, 7.3, 10.7]), alpha=0.3, iterations=90))
    assert guess(visit(html, at(0, "gradient")), 0) != "right"
    assert guess(visit(html, at(89, "gradient")), 0) == "right"


def test_numbers_are_read_as_people_write_them(visit):
    trace = gdlab.fit([1, 2], [13270.0, 13270.84], iterations=1)  # the bias's gradient is −2 × mean(y) = −26540.84
    assert_judged(
        visit(page_html(trace), at(0, "gradient", 0)),
        right=[
            *["-26,541", "−26,540.84", "–26541", "-26 541", "-26\u202f540,84", "-26.540,84", "-26'541", "- 26500"],
            *["-27000", "-2.654e4", "-2.65E+04", "−2.65×10^4", "-2.65 × 10⁴", "≈ -26541", "－２６５４１"],
        ],
        wrong=["26,541", "-26.541", "-2,654", "-265,408", "-25000", "inf"],
        again=["abc", "-", "0x10", "1,2,3", "--26541", "1.2.3"],
    )


def test_rounding_is_right_and_a_near_miss_is_not(visit, housing):
    assert_judged(
        visit(housing[1], at(8, "gradient")),  # −5.284
        right=["-5", "-5.3", "-5,3", "-5,284", "-5.28", "-5."],
        wrong=["-6", "-5.0", "-5.5", "5.284", "-5284"],
    )


def test_working_from_the_digits_on_show_is_right(visit):
    """The table shows ŷ as 3000.00 and y as 3000, though the error is not quite 0."""
    trace = gdlab.fit([1, 2, 3], [3000, 5000, 7000], alpha=0.25, iterations=25)
    error = trace[22].error[0]
    assert 1e-5 < abs(error) < 5e-3
    assert_judged(visit(page_html(trace), at(22, "error")), right=["0", f"{error:.3g}"], wrong=["1"])


def test_where_a_run_breaks_its_formula_the_formula_is_right(visit, learner):
    assert_judged(visit(page_html(learner(slope=0.5)), at(0, "gradient", 0)), right=["-720"], wrong=["-360"])
    assert_judged(visit(page_html(learner(move=-1)), at(0, "update", 0)), right=["72"], wrong=["-72", "0"])
    assert_judged(visit(page_html(learner(move=0)), at(0, "update", 0)), right=["72"], wrong=["0"])


def test_every_question_takes_the_answer_that_it_reveals(visit, any_run):
    html = page_html(any_run)
    for k in {0, max(len(any_run) - 1, 0)}:
        page = visit(html, at(k, "predict"))
        for _ in range(4):
            guess(page, "")
            revealed = page.inner_text("#guess-result").removeprefix("It is ").removesuffix(".")
            assert guess(page, revealed) == "right", revealed
            page.keyboard.press("ArrowDown")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_box_is_ready_at_every_question(visit, housing, width):
    page = visit(housing[1], width=width)
    page.click("#guess-first")
    assert box_is_ready(page)
    page.keyboard.type("7\n")
    assert page.inner_text("#guess-result")
    for key in ["ArrowRight", "ArrowRight", "ArrowDown", "End", "Home"]:
        page.keyboard.press(key)
        assert box_is_ready(page) and not page.inner_text("#guess-result")
    for control in ["#forward", "#phases .update", "#scrubber", "#cost"]:
        page.keyboard.type("12.5")
        page.click(control)
        assert box_is_ready(page)
    page.keyboard.type("g8\n")
    assert page.input_value("#step") == "8" and box_is_ready(page)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_box_is_ready_below_adams_long_working(visit, runs, width):
    assert box_is_ready(visit(page_html(runs["adam on batches"]()), at(2, "update"), width=width))


def test_keys_edit_a_guess_once_it_is_begun(visit, housing):
    page = visit(housing[1], at(3, "gradient"))
    page.keyboard.type(".5")
    page.keyboard.press("Home")
    page.keyboard.type("-1")
    assert (page.input_value("#guess-value"), page.input_value("#step")) == ("-1.5", "3")
    page.keyboard.press("Escape")
    page.keyboard.press(".")
    assert page.input_value("#row") == "2" and box_is_ready(page)


def test_play_takes_the_verdict_away_and_hides_the_answers(visit, housing):
    page = visit(housing[1], at(0, "gradient"))
    page.keyboard.type("7\n ")
    page.wait_for_selector("#scrubber:not([aria-valuetext='step 0'])")
    assert not page.inner_text("#guess-result") and page.is_visible("#guess")


def test_an_embedded_player_brings_its_box_into_view(visit, learner):
    page = visit(f"<div style='height: 700px'></div>{player_html(learner())}", width=360)
    page.click("#guess-first")
    assert box_is_ready(page)
