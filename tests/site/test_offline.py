"""The service worker: a site works offline, and a new version of it arrives whole."""

import shutil
import threading
from collections import Counter
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from screens import LONGEST_WAIT_MS, Screen, own_exercise, profile

from grader.exercise.load import find_exercise
from grader.site import pages
from grader.site.build import write_site
from grader.site.serve import HOST, SiteFiles, SiteServer
from grader.student.course import built_in_course

FOR_A_YEAR = "max-age=31536000"
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    await registration.update();
    const worker = registration.installing;
    while (["installing", "installed", "activating"].includes(worker.state)) {
        await new Promise((resolve) => (worker.onstatechange = resolve));
    }
    return worker.state;
}"""


@contextmanager
def host(root, cache_control):
    """Serve a folder. Yields its address, and how often each file has been asked for."""
    asked = Counter()

    class Files(SiteFiles):
        def send_head(self):
            del self.headers["If-Modified-Since"]  # a test may publish twice within the second that a date tells
            return super().send_head()

        def end_headers(self):
            asked[urlsplit(self.path).path] += 1
            self.send_header("Cache-Control", cache_control)
            SimpleHTTPRequestHandler.end_headers(self)

    with SiteServer((HOST, 0), partial(Files, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.address, asked
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def releases(build_site, tmp_path_factory):
    """Two versions of a site, which differ in their JavaScript and in what their Python says."""
    root = tmp_path_factory.mktemp("releases")
    app_files = pages.app_files()
    for name in ("old", "new"):
        exercise = find_exercise(own_exercise(root / "double", hint=f"The {name} hint."))
        script = app_files["app/site.js"] + f"globalThis.release = '{name}';".encode()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pages, "app_files", partial(dict, app_files | {"app/site.js": script}))
            write_site([exercise], root / name, print)
    return root


def publish(release, folder):
    shutil.copytree(release, folder, dirs_exist_ok=True)


def visit(context, address):
    page = context.new_page()
    page.goto(address)
    page.locator("#offline", has_text="works offline").wait_for()
    return page


def test_one_visit_downloads_each_big_file_once_and_then_every_page_works_offline(browser, site_folder):
    with profile(browser) as context:
        with host(site_folder.parent, "no-store") as (address, asked):
            site = f"{address}{site_folder.name}/"
            visit(context, f"{site}exercise-first_steps.html").close()
        big = [path for path in site_folder.rglob("*") if path.stat().st_size > 400_000]
        assert {asked[f"/{path.relative_to(site_folder.parent).as_posix()}"] for path in big} == {1}

        page = context.new_page()
        page.goto(site)
        for name in ["playground", *(f"exercise-{entry.name}" for entry in built_in_course())]:
            assert page.evaluate("(address) => fetch(address).then((file) => file.ok)", f"{name}.html")
        assert "Score: 0 of" in Screen(context, site, "derivation").ask("Check")


def test_an_open_tab_keeps_its_version_and_the_next_page_has_the_new_one(browser, releases, tmp_path):
    publish(releases / "old", tmp_path / "site")
    with profile(browser) as context, host(tmp_path, FOR_A_YEAR) as (address, asked):
        site = f"{address}site/"
        old = Screen(context, site, "double")
        old.wait_for("#offline", "works offline")
        old.append("# mine")

        asked.clear()
        publish(releases / "new", tmp_path / "site")
        assert old.page.evaluate(UPDATE) == "activated"
        old.wait_for("#site-notices", "new version")
        assert [path for path in asked if "/python/" in path] == ["/site/python/exercises.zip"]

        old.page.evaluate("import('./app/python.js').then((python) => python.stop())")  # so it loads again
        assert "The old hint" in old.ask("Hint")
        assert old.page.evaluate("release") == "old"

        old.click("Reload")
        old.wait_for("#site-notices:empty ~ main .cm-content")
        assert "The new hint" in old.ask("Hint")
        assert old.page.evaluate("release") == "new"
        assert old.code.endswith("# mine")


def test_a_version_that_is_half_published_is_not_taken_and_other_sites_keep_their_caches(browser, releases, tmp_path):
    publish(releases / "old", tmp_path / "site")
    publish(releases / "old", tmp_path / "site" / "inner")
    with profile(browser) as context, host(tmp_path, FOR_A_YEAR) as (address, _):
        page = visit(context, f"{address}site/")
        visit(context, f"{address}site/inner/").close()
        page.evaluate("caches.open('not ours')")
        before = page.evaluate("caches.keys()")

        publish(releases / "new", tmp_path / "site")
        shutil.copyfile(releases / "old/python/exercises.zip", tmp_path / "site/python/exercises.zip")
        assert page.evaluate(UPDATE) == "redundant"
        assert page.evaluate("fetch('app/site.js').then((file) => file.text())").endswith("'old';")

        publish(releases / "new", tmp_path / "site")  # the HTTP cache now has the old zip at the new address
        assert page.evaluate(UPDATE) == "activated"
        assert visit(context, f"{address}site/").evaluate("release") == "new"
        assert len(before) == 3 and set(before) < set(page.evaluate("caches.keys()"))


def test_a_host_that_adds_to_its_pages_still_serves_each_version(browser, releases, tmp_path):
    for name in ("old", "new"):  # beforehand, or the worker might fetch the page before it is added to
        publish(releases / name, tmp_path / name)
        with (tmp_path / name / "index.html").open("a") as file:
            file.write("<!-- added by the host -->")
    with profile(browser) as context, host(tmp_path, "no-store") as (address, _):
        page = context.new_page()
        for name in ("old", "old", "new"):
            publish(tmp_path / name, tmp_path / "site")
            page.goto(f"{address}site/")
            assert page.evaluate("release") == name
            page.evaluate("import('./app/site.js').then((site) => site.downloadsAreKept)")
            assert page.inner_text("#offline") == ""


def test_without_a_service_worker_a_stale_http_cache_gives_no_old_script(browser, releases, tmp_path):
    with profile(browser) as context, host(tmp_path, FOR_A_YEAR) as (address, _):
        context.add_init_script("delete Navigator.prototype.serviceWorker")  # as on a plain http:// host
        publish(releases / "old", tmp_path / "site")
        page = context.new_page()
        page.goto(f"{address}site/")
        publish(releases / "new", tmp_path / "site")
        page.reload()
        assert page.evaluate("release") == "new"


def test_firefox_starts_python_through_the_service_worker_and_then_offline(firefox, releases):
    from selenium.webdriver.support.ui import WebDriverWait

    def wait_for(selector):
        wait = WebDriverWait(firefox, LONGEST_WAIT_MS / 1000, poll_frequency=0.1)
        return wait.until(lambda _: firefox.find_element("css selector", selector))

    with host(releases, "no-store") as (address, _):
        firefox.get(f"{address}old/exercise-double.html")
        wait_for("#offline:not(:empty)")
    firefox.get(firefox.current_url)  # Selenium's refresh is a forced one, which passes the worker by
    wait_for("#hint").click()
    assert "The old hint" in wait_for("#report .hint").text
