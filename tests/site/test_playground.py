"""The playground's element in Chromium, with real Python. One page holds a whole playground and some of a lesson's."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from gdlab.playground import element_html

RIDGE = Path(__file__).parents[2] / "exercises" / "ridge"
PATIENCE = 120_000  # ms, for Python to load

# `calls` notes each request. Python is connected only when the test says so.
HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<script type="module">
import { connect } from "./playground/element.js";
window.calls = { made: [], inFlight: 0, mostInFlight: 0, failWith: null };
window.startPython = async () => {
  const python = await import("./app/python.js");
  connect(async (request, values) => {
    const name = calls.failWith;
    calls.failWith = null;
    if (name) throw Object.assign(new Error("no Python"), { name });
    calls.made.push(values);
    calls.mostInFlight = Math.max(calls.mostInFlight, ++calls.inFlight);
    return python.ask(request, values).finally(() => calls.inFlight--);
  });
};
</script>"""
LESSON = {
    "by-hand": "data=three-houses&controls=line&show=fit,path",
    "early": "data=housing&controls=alpha&show=cost",
    "ridge": "data=road.csv&test=held_out.csv&degree=7&controls=l2&show=fit",
}


@pytest.fixture(scope="module")
def loading(browser, site):
    """The page, and what it showed when a control was touched before Python had loaded."""
    body = f'<div id="whole">{element_html("", None, whole_page=True)}</div>'
    for name, settings in LESSON.items():
        body += f'<div id="{name}" style="max-width: 600px">{element_html(settings, RIDGE)}</div>'
    page = browser.new_page(viewport={"width": 1200, "height": 800}, has_touch=True)
    page.set_default_timeout(PATIENCE)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.route(f"{site}trial.html", lambda route: route.fulfill(body=HEAD + body, content_type="text/html"))
    page.goto(f"{site}trial.html")

    early = page.locator("#early")
    type_in(early, "alpha", "0.2")
    type_in(early, "alpha", "0.6")
    before = early.locator("#wait:not(:empty)").inner_text(), words(early)
    page.evaluate("startPython()")
    settle(early)
    yield page, before
    page.close()
    assert errors == []


@pytest.fixture
def page(loading):
    return loading[0]


@pytest.fixture
def whole(page):
    return go_to(page, "data=line")


def settle(holder):
    """Wait until the playground has drawn its last change, with the full verdict."""
    holder.page.wait_for_function(
        """(id) => {
            const element = document.querySelector(`#${id} gdlab-playground`);
            const { session } = element;
            return session.hasCaughtUp && !session.isDragging && !session.restTimer;
        }""",
        arg=holder.get_attribute("id"),
    )


def go_to(page, settings):
    page.evaluate(
        """(hash) => new Promise((done) => {
            history.replaceState(null, "", "#");
            addEventListener("hashchange", done, { once: true });
            location.hash = hash;
        })""",
        settings,
    )
    whole = page.locator("#whole")
    settle(whole)
    return whole


def press(holder, name):
    holder.get_by_role("button", name=name).click()
    settle(holder)


def type_in(holder, name, text):
    box = holder.locator(f"#{name}-box")
    box.fill(text)
    box.press("Enter")


def words(holder):
    return holder.locator("#words").inner_text()


def address(page):
    return {name: value for name, [value] in parse_qs(urlsplit(page.url).fragment).items()}


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()


def swipe(page, start, end):
    touches = page.context.new_cdp_session(page)
    for k, (x, y) in enumerate(np.linspace(start, end, 8)):
        kind = "touchMove" if k else "touchStart"
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touches.detach()


def pictures(holder):
    return [svg.inner_html() for svg in holder.locator(".plot > svg").all()]


def load(holder, name, text):
    holder.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    holder.page.wait_for_function("(name) => name in calls.made.at(-1).files", arg=name)
    settle(holder)


def test_a_control_that_is_touched_before_python_has_loaded_catches_up(loading):
    page, (notice, first_words) = loading
    assert notice.startswith("Python is on its way")
    assert first_words.startswith("Converged.")
    assert words(page.locator("#early")).startswith("Diverged. α = 0.6 is past")
    assert page.locator("#early #wait").is_hidden()


def test_a_drag_of_alpha_sends_only_the_latest_and_holds_the_axes(page):
    whole = go_to(page, "data=housing")
    axes = whole.locator(".plot text:not(.label)").all_text_contents()
    page.evaluate("calls.made = []; calls.mostInFlight = 0")
    whole.locator("#alpha").evaluate(
        """(range) => {
            for (let place = 0; place <= range.max; place++) {
                range.value = place;
                range.dispatchEvent(new Event("input"));
            }
            range.dispatchEvent(new Event("change"));
        }"""
    )
    settle(whole)
    assert page.evaluate("[calls.mostInFlight, calls.made.map((call) => call.quick)]") == [1, [True, True, False]]
    assert whole.locator(".plot text:not(.label)").all_text_contents() == axes
    assert words(whole).startswith("Diverged.")

    press(whole, "Try α = 0.45")
    assert words(whole).startswith("Converged.")
    assert address(page)["alpha"] == "0.45"


def test_a_link_gives_the_same_scene(page, whole):
    press(whole, "Pin this run")
    point = middle(whole.locator(".handle.point"))
    drag(page, point, point + (-60, -50))
    settle(whole)
    star = middle(whole.locator(".star"))
    page.mouse.click(*(star + (70, 40)))
    settle(whole)
    assert middle(whole.get_by_label("The start, on the contours")) == pytest.approx(star + (70, 40), abs=1.5)
    assert middle(whole.locator(".handle.point")) == pytest.approx(point + (-60, -50), abs=1.5)
    assert address(page).keys() >= {"pin", "moved", "start"}

    whole.locator("#rule-menu").select_option("momentum")
    whole.locator("#beta").focus()
    settle(whole)
    link, drawn = urlsplit(page.url).fragment, pictures(whole)
    press(whole, "Reset")
    assert address(page) == {"data": "line", "v": "1"}
    assert pictures(whole) != drawn
    assert pictures(go_to(page, link)) == drawn


def test_a_line_is_fitted_by_mouse_and_by_keys(page):
    holder = page.locator("#by-hand")
    left = holder.get_by_label("Left end of the line")
    right = holder.get_by_label("Right end of the line")
    on_contours = middle(holder.get_by_label("Your line on the contours"))
    drag(page, middle(left), middle(left) + (30, -75))
    right.focus()
    for _ in range(36):
        page.keyboard.press("ArrowUp")
    settle(holder)

    cost_line, equation = words(holder).splitlines()
    intercept, slope = map(float, equation.split(" = ")[1].removesuffix(" × size").split(" + "))
    errors = intercept + slope * np.array([1, 2, 3]) - [300, 550, 760]
    assert np.abs(errors).max() < 100
    assert float(cost_line.split()[1].replace(",", "").rstrip(".")) == pytest.approx(np.mean(errors**2), rel=0.01)
    assert middle(holder.get_by_label("Your line on the contours"))[1] < on_contours[1] - 20
    assert "θ" not in holder.locator("#frame").inner_text()
    press(holder, "Reset")
    assert words(holder).startswith("Cost 320,918.")


def test_keys_choose_and_move_one_of_many_points(page, whole):
    whole.locator(".handle.point").focus()
    for key in ("PageDown", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    settle(whole)
    row, x, y = map(float, address(page)["moved"].split(":"))
    assert (row, x) == (25, pytest.approx(1.5568, abs=1e-3))  # the next to the right of the first row
    assert 8.8904 + 0.4 < y < 8.8904 + 0.8


def test_a_finger_drags_a_handle_and_scrolls_elsewhere(page, whole):
    page.evaluate("scrollTo(0, 0)")
    handle = whole.get_by_label("The start, on the contours")
    start = middle(handle)
    page.touchscreen.tap(*(start + (200, 0)))  # first, since a browser ignores a tap that follows a flick
    settle(whole)
    assert middle(handle) == pytest.approx(start + (200, 0), abs=1.5)

    swipe(page, middle(handle), start + (50, -90))
    settle(whole)
    assert page.evaluate("scrollY") == 0
    assert middle(handle) == pytest.approx(start + (50, -90), abs=1.5)

    before = address(page)
    swipe(page, start, start + (0, -120))
    page.wait_for_function("scrollY > 50")
    assert address(page) == before


def test_a_bad_address_or_number_gets_a_message_and_leaves_the_page_usable(page):
    whole = go_to(page, "data=line&alpha=<b>fast</b>")
    assert "This address cannot be used. alpha is '<b>fast</b>'." in whole.locator("#message").inner_text()
    type_in(whole, "steps", "7")
    settle(whole)
    assert whole.locator("#message").is_hidden()
    type_in(whole, "steps", "many")
    settle(whole)
    assert "Give a whole number" in whole.locator("#message").inner_text()
    assert whole.locator("#steps-box").input_value() == "7"


def test_a_degree_that_goes_too_far_leaves_the_slider_in_its_place(page):
    whole = go_to(page, "data=three-houses")
    slider = whole.locator("#degree")
    place = middle(slider)
    slider.press("End")
    settle(whole)
    assert whole.locator("#degree-box").input_value() == "2"  # three houses settle no more
    type_in(whole, "degree", "6")
    settle(whole)
    assert "3 rows cannot settle 7 parameters" in whole.locator("#message").inner_text()
    assert middle(slider) == pytest.approx(place)
    type_in(whole, "l2", "1")
    settle(whole)
    assert whole.locator("#message").is_hidden()


def test_a_csv_is_loaded_and_stays_out_of_the_address(page, whole):
    load(
        whole, "shops.csv", "Shops in 2020\n\narea;staff;open\n1,5;2;no\n2,5;1;yes\n4;6;no\n5,5;3;yes\n;4;no\n7;9;no\n"
    )
    assert "'open', cannot be the target" in whole.locator("#message").inner_text()
    whole.locator("#target-menu").select_option("staff")
    settle(whole)
    whole.get_by_role("checkbox", name="open").uncheck()
    settle(whole)
    assert "Dropped 1 row" in whole.locator("#remarks").inner_text()
    _, [residual], *_ = np.polyfit([1.5, 2.5, 4, 5.5, 7], [2, 1, 6, 3, 9], 1, full=True)
    assert f"ends at {residual / 5:.4g}" in whole.locator("#panels").inner_text()
    assert address(page) == {"data": "shops.csv", "target": "staff", "features": "area", "v": "1"}

    load(whole, "empty.csv", "")
    assert "The file is empty" in whole.locator("#message").inner_text()
    assert whole.locator("#data-menu").input_value() == "shops.csv"
    assert "Load it again" in go_to(page, "data=gone.csv").locator("#message").inner_text()


def test_a_lesson_s_link_carries_its_settings_and_files(page):
    ridge = page.locator("#ridge")
    type_in(ridge, "l2", "0.5")
    settle(ridge)
    link = urlsplit(ridge.get_by_role("link").get_attribute("href"))
    assert link.path == "playground.html"
    whole = go_to(page, link.fragment)
    assert words(whole) == words(ridge)
    assert whole.locator("#l2-box").input_value() == "0.5"
    assert whole.locator("figure").count() == 3


def test_the_player_opens_on_the_same_run(page):
    whole = go_to(page, "data=three-houses&alpha=0.07")
    press(whole, "Step through it")
    assert "α 0.07" in whole.locator(".gdlab-player[ready] #settings").inner_text()
    page.keyboard.press("Escape")
    whole.locator(".gdlab-player").wait_for(state="detached")


def test_a_request_that_is_rejected_is_made_again_or_explained(page, whole):
    page.evaluate("calls.failWith = 'Stopped'")
    type_in(whole, "steps", "12")
    settle(whole)
    assert "After 12 steps" in words(whole)
    page.evaluate("calls.failWith = 'Error'")
    type_in(whole, "steps", "13")
    settle(whole)
    assert "Python could not draw this" in whole.locator("#message").inner_text()
    type_in(whole, "steps", "14")
    settle(whole)
    assert "After 14 steps" in words(whole)


def test_it_fits_a_phone(page):
    go_to(page, "data=housing&rule=adam&pin=rule:plain")
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("document.documentElement.scrollWidth <= 375", timeout=5000)
    assert page.locator("#whole #alpha").bounding_box()["width"] > 300
    page.set_viewport_size({"width": 1200, "height": 800})
