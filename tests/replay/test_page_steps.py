"""The page's step box and its address, in a real browser."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import gdlab
from gdlab.replay.page import page_html


@pytest.fixture(scope="module")
def housing():
    return page_html(gdlab.run_lab("housing"))


def in_address(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).fragment).get(name, [None])[0]


def play_a_little(page):
    page.click("#play")
    page.wait_for_selector("#scrubber:not([aria-valuetext='step 0'])")


def on_show(page):
    values = [page.input_value(control) for control in ("#step", "#row", "#parameter", "#across", "#up")]
    return values, page.inner_text("#sheet"), page.locator("#path").text_content()


def reload(page):
    page.reload()
    page.wait_for_selector(".gdlab-player[ready]")


@pytest.mark.parametrize("reach", [lambda page: page.click("#step"), lambda page: page.keyboard.press("g")])
def test_reaching_for_the_step_box_pauses_and_selects(visit, housing, reach):
    page = visit(housing)
    play_a_little(page)
    reach(page)
    assert page.inner_text("#play") == "Play"
    page.keyboard.type("700\n", delay=40)
    assert (page.input_value("#step"), in_address(page, "step")) == ("700", "700")


def test_a_step_being_typed_survives_a_resize_and_can_be_given_up(visit, housing):
    """A phone's keyboard resizes the window as it opens."""
    page = visit(housing, "#step=5")
    page.click("#step")
    page.keyboard.type("70")
    page.set_viewport_size({"width": 360, "height": 400})
    page.keyboard.type("0", delay=60)
    page.keyboard.press("Tab")
    assert in_address(page, "step") == "700"
    page.click("#step")
    page.keyboard.type("3")
    page.keyboard.press("Escape")
    assert (page.input_value("#step"), in_address(page, "step")) == ("700", "700")


@pytest.mark.parametrize(
    "typed, step, noticed",
    [
        ("999", 999, False),
        ("0", 0, False),
        ("1000", 999, True),
        ("-1", 999, True),
        ("-1000", 0, True),
        ("-1001", 0, True),
        ("1e30", 999, True),
        ("2.5", 5, True),
        ("-", 5, True),
    ],
)
def test_steps_count_as_on_the_command_line(visit, housing, typed, step, noticed):
    page = visit(housing, "#step=5", width=360)
    page.keyboard.type(f"g{typed}\n")
    assert page.input_value("#step") == str(step)
    assert page.inner_text("#length") == "(0 to 999)"
    assert page.is_visible("#notice") == noticed
    page.keyboard.press("ArrowDown")
    assert not page.is_visible("#notice")


def test_the_address_restores_all_that_is_on_show(visit, insurance):
    page = visit(page_html(insurance[0]))
    page.select_option("#across", label="region=southeast")
    page.select_option("#up", label="bmi")
    page.keyboard.type("g7\n..]")
    page.click("#model-button")
    page.click("#guess-first")
    before = on_show(page)
    reload(page)
    assert on_show(page) == before
    assert before[0][3:] == ["7", "3"]


def test_the_path_never_crosses_a_parameter_with_itself(visit, housing):
    page = visit(housing)
    page.select_option("#across", label="bedrooms")
    assert (page.input_value("#across"), page.input_value("#up")) == ("2", "1")


def test_the_address_follows_play(visit, housing):
    page = visit(housing, "#step=3")
    page.click("#play")
    page.wait_for_url(lambda url: "step=3&" not in url)
    assert page.inner_text("#play") == "Pause"
    page.evaluate("dispatchEvent(new Event('blur'))")  # as a click in the address bar does
    assert page.inner_text("#play") == "Play"
    assert in_address(page, "step") == page.input_value("#step")


def test_the_address_catches_up_with_a_held_key(visit, housing):
    page = visit(housing)
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }))"
    page.evaluate(f"for (let i = 0; i < 300; i++) {press}")
    page.wait_for_url(lambda url: "step=300&" in url)


def test_back_to_the_bare_address_is_back_to_the_opening(visit, housing):
    page = visit(housing)
    opening = on_show(page)
    page.evaluate("location.hash = 'step=40&phase=update&parameter=2&across=0&model=1'")
    expect(page.locator("#step")).to_have_value("40")
    later = on_show(page)
    page.go_back()
    expect(page.locator("#step")).to_have_value("0")
    assert on_show(page) == opening and "#" not in page.url
    page.go_forward()
    expect(page.locator("#step")).to_have_value("40")
    assert on_show(page) == later


def test_an_address_that_makes_no_sense_is_corrected(visit, housing):
    page = visit(housing, "#step=5000&row=77&across=9&up=x")
    assert [in_address(page, name) for name in ("step", "row", "across", "up")] == ["999", "1", "1", "2"]
    assert "5000" in page.inner_text("#notice")
