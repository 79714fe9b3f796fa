"""A learner's work is kept, whatever happens to the page. None of this needs Python."""

from contextlib import suppress

import pytest
from screens import Screen, own_exercise, profile

DEAF_TAB = "for (const type of ['storage', 'focus']) addEventListener(type, (e) => e.stopImmediatePropagation())"
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""
FILL_STORAGE = """() => {
    let key = 0;
    for (let size = 2 ** 20; size >= 1; size /= 2) {
        try { for (;;) localStorage.setItem(key++, "x".repeat(size)); } catch {}
    }
}"""


@pytest.fixture(scope="module")
def host(build_site, serve, tmp_path_factory):
    """The address of a host that has one small site twice, as `a` and `b`, and the site's folder."""
    root = tmp_path_factory.mktemp("host")
    exercise = own_exercise(root / "double")
    folder = build_site(root / "www" / "sites" / "a", exercise)
    (folder.parent / "b").symlink_to(folder)
    with serve(folder) as address:
        yield address.removesuffix("a/")


@pytest.fixture
def context(browser):
    with profile(browser, with_python=False) as context:
        yield context


@pytest.fixture
def new_tab(context, host):
    return lambda site="a": Screen(context, f"{host}{site}/", "double")


def test_work_survives_a_reload_the_history_and_a_killed_tab(new_tab, host):
    screen = new_tab()
    screen.write("a = 1")
    screen.reload()
    screen.append("2")
    screen.page.goto(f"{host}a/index.html")
    assert screen.text_of(".state") == "Begun"
    screen.page.goto(f"{host}a/")
    assert screen.text_of(".state") == "Begun"
    screen.page.go_back()
    screen.page.go_back()
    screen.wait_for(".cm-content")
    screen.append("3")
    assert screen.text_of("#saved") == "Saved"

    with screen.page.expect_event("crash"), suppress(Exception):
        screen.page.goto("chrome://kill")
    assert new_tab().code == "a = 123"


def test_two_sites_on_one_host_keep_their_work_apart(new_tab):
    first = new_tab("a")
    starter = first.code
    first.write("a = 1")
    assert new_tab("b").code == starter


def test_two_tabs_follow_each_other(new_tab):
    first, second = new_tab(), new_tab()
    first.write("a = 1")
    second.wait_for(".cm-content", "a = 1")
    second.append("2")
    first.wait_for(".cm-content", "a = 12")
    first.append("3")
    second.wait_for(".cm-content", "a = 123")
    assert first.text_of("#work-notices") == second.text_of("#work-notices") == ""


def test_a_stale_tab_does_not_overwrite_newer_work_and_loses_none_of_its_own(context, new_tab):
    first = new_tab()
    first.write("a = 1")
    context.add_init_script(DEAF_TAB)
    stale = new_tab()
    first.append("2")
    stale.append("9")
    assert "another tab" in stale.text_of("#work-notices")
    assert stale.code == first.code == new_tab().code == "a = 12"
    assert stale.earlier_versions() == ["a = 19"]


def test_start_again_can_be_undone_at_once_or_after_a_reload(new_tab):
    screen = new_tab()
    starter = screen.code
    screen.write("a = 1")
    screen.click("Start again")
    assert screen.code == starter
    screen.click("Undo")
    assert screen.code == "a = 1"

    screen.click("Start again")
    screen.reload()
    assert screen.code == starter
    assert screen.earlier_versions() == ["a = 1"]
    screen.click("Earlier versions")
    screen.click("Restore")
    assert screen.code == "a = 1"


def with_new_starter(route):
    response = route.fetch()
    route.fulfill(response=response, body=response.text().replace("double it", "twice x"))


def test_a_starter_with_no_work_in_it_is_simply_renewed(context, new_tab):
    screen = new_tab()
    screen.append("#")
    screen.page.keyboard.press("Backspace")
    context.route("**/exercise-double.html", with_new_starter)
    screen.reload()
    assert "twice x" in screen.code
    assert screen.text_of("#work-notices") == ""


def test_a_changed_starter_is_offered_and_not_imposed(context, new_tab):
    screen = new_tab()
    screen.append("# mine")
    mine = screen.code
    context.route("**/exercise-double.html", with_new_starter)
    screen.reload()
    assert screen.code == mine
    assert "starter has changed" in screen.text_of("#work-notices")

    screen.click("Take the new starter")
    screen.reload()
    assert "twice x" in screen.code
    assert screen.text_of("#work-notices") == ""
    assert screen.earlier_versions() == [mine]


def test_refused_storage_is_said_at_once_and_the_download_offered(context, new_tab, tmp_path):
    context.add_init_script(NO_STORAGE)
    screen = new_tab()
    assert "not being saved" in screen.text_of("#work-notices")
    screen.write("a = 1")
    assert screen.text_of("#saved") == "Not saved"
    with screen.page.expect_download() as download:
        screen.page.click("#work-notices button")
    assert download.value.path().read_text() == "a = 1"


def test_full_storage_is_said_and_nothing_is_replaced_unasked(new_tab):
    screen = new_tab()
    screen.write("a = 1")
    screen.page.evaluate(FILL_STORAGE)
    longer = "a = 1  # " + "and more " * 20
    screen.write(longer)
    assert "storage is full" in screen.text_of("#work-notices")

    screen.page.once("dialog", lambda dialog: dialog.dismiss())
    screen.click("Start again")
    assert screen.code == longer

    screen.page.evaluate("localStorage.removeItem(0)")
    screen.append(".")
    assert screen.text_of("#work-notices") == ""
    assert new_tab().code == f"{longer}."


def test_work_in_a_newer_format_is_left_alone(new_tab):
    screen = new_tab()
    key, newer = "gdlab /sites/a/ double work", '{"format":2,"text":"a = 1"}'
    screen.page.evaluate("([key, newer]) => localStorage.setItem(key, newer)", [key, newer])
    screen.reload()
    screen.write("b = 2")
    assert "newer version" in screen.text_of("#work-notices")
    assert screen.page.evaluate("(key) => localStorage.getItem(key)", key) == newer


def test_too_long_a_paste_is_refused(new_tab):
    screen = new_tab()
    screen.write("a = 1")
    screen.page.evaluate(
        """() => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "x".repeat(200001));
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    assert "200,000 characters" in screen.text_of("#work-notices")
    assert screen.code == "a = 1"
