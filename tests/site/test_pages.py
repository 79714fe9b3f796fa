"""What the pages show before Python has loaded, and where it cannot."""

import io
import zipfile

import pytest
from screens import Screen, own_exercise, profile

from grader.site.parts import EDITOR_VERSIONS, NPM_VERSIONS
from grader.student.course import built_in_course

OVERFLOW = "document.documentElement.scrollWidth - innerWidth"
NOT_DRAWN_YET = ".math:not(:has(.katex)), gdlab-playground:not([ready]), #editor > pre"
ODD_TITLE = '</title><b>"Q&A"</b> {{ θ }} ' + "x" * 60


@pytest.fixture
def context(browser):
    with profile(browser, with_python=False) as context:
        yield context


def test_every_lesson_is_typeset_and_drawn_without_python_and_fits_each_width(context, site):
    requested, complaints = [], []
    context.on("request", lambda request: requested.append(request.url))
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page = context.new_page()
    for name in ["index", "playground", *(f"exercise-{entry.name}" for entry in built_in_course())]:
        page.goto(f"{site}{name}.html")
        page.locator(NOT_DRAWN_YET).first.wait_for(state="detached")
        assert page.locator(".katex-error").count() == 0, name
        for width in (375, 820, 1366):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(OVERFLOW) <= 0, (name, width)
    assert complaints == []
    assert [address for address in requested if not address.startswith((site, "blob:"))] == []


def test_a_page_may_not_reach_another_origin(context, site, site_folder, serve):
    page = context.new_page()
    page.goto(site)
    reaches = "(address) => fetch(address, {mode: 'no-cors'}).then(() => true, () => false)"
    with serve(site_folder) as other_origin:
        assert page.evaluate(reaches, site)
        assert not page.evaluate(reaches, other_origin)


def test_check_waits_for_python_and_says_so(context, site):
    screen = Screen(context, site)
    assert screen.page.is_hidden("#stop")  # nothing is run unasked
    screen.click("Check")
    assert screen.text_of("#activity") == "Waiting for Python to load…"
    screen.page.keyboard.press("Control+.")
    assert "Stopped" in screen.report()


def test_without_javascript_the_lesson_shows_and_the_page_says_what_to_do(browser, site):
    with profile(browser, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}exercise-first_steps.html")
        assert "allow JavaScript" in page.inner_text("body")
        assert "houses" in page.inner_text("#lesson")


def test_without_webassembly_or_as_a_file_the_page_says_what_to_do(context, site, site_folder):
    page = context.new_page()
    page.goto((site_folder / "index.html").as_uri())
    assert "gdlab serve" in page.inner_text("#obstacle")
    page.add_init_script("delete window.WebAssembly")
    page.goto(site)
    assert "WebAssembly" in page.inner_text("#obstacle")


def test_every_part_is_credited_and_only_the_fonts_that_are_used_are_shipped(site_folder):
    licences = (site_folder / "licences.txt").read_text("utf-8")
    for name, version in (NPM_VERSIONS | EDITOR_VERSIONS).items():
        assert f"\n{name} {version}" in licences
    assert "NumPy Developers" in licences and "Marijn Haverbeke" in licences
    assert {font.suffix for font in (site_folder / "parts/fonts").iterdir()} == {".woff2"}
    assert ".ttf" not in (site_folder / "parts/katex.css").read_text("utf-8")
    assert (site_folder / ".nojekyll").exists()


def test_an_instructors_exercise_shows_its_title_its_files_and_its_manual_task(context, build_site, serve, tmp_path):
    files = {"data #1.csv": ("x\r\n" + "<i>1</i>\r\n" * 5000).encode("utf-16"), "weights.npy": b"\x93NUMPY\0"}
    exercise = own_exercise(tmp_path / "double", title=f"'{ODD_TITLE}'", files=files)
    with serve(build_site(tmp_path / "www" / "sites" / "own", exercise)) as site:
        screen = Screen(context, site, "double")
        page = screen.page
        page.set_viewport_size({"width": 375, "height": 700})
        assert (screen.text_of("h1"), page.title()) == (ODD_TITLE, f"{ODD_TITLE} · gdlab")
        assert "essay" in screen.text_of("#lesson .notice")
        assert page.locator("#question").count() == 0
        assert "2 * x" not in page.content()

        page.click("text=data #1.csv")
        assert screen.text_of("#supplied pre").startswith("x\n<i>1</i>\n")
        assert page.evaluate(OVERFLOW) <= 0
        with page.expect_download() as download:
            page.click("#supplied a")
        archive = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
        assert {name: archive.read(name) for name in archive.namelist()} == files

        page.goto(site)
        assert screen.text_of("#exercises .title") == ODD_TITLE
        assert page.evaluate(OVERFLOW) <= 0
