"""The site's speed, beside bare Pyodide with NumPy: python tests/benchmarks/bench_site.py

Exits with 1 if a limit is missed. Needs npm, Playwright and Chromium. Every visit is a first one, with empty caches.
"""

import shutil
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import GDLAB, command, duration, row

from grader.exercise.load import find_exercise
from grader.site.parts import PYODIDE, fetched_parts
from grader.site.serve import server_for
from grader.student.wheel import files_under, zipped

ROUNDS = 3
THINKING_MS = 8000  # between a learner's first check and their next
DRAG_SECONDS = 3

BARE_PAGE = """<!doctype html><script>
new Worker("worker.js", { type: "module" }).onmessage = () => (window.finished = performance.now());
</script>"""
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const numpy = fetch("numpy.zip").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await numpy, "zip");
postMessage(python.runPython("import numpy; float(numpy.ones(3).sum())"));
"""
# Each gives the page's own clock, in milliseconds since the visit began.
BARE_IS_DONE = "window.finished"
PICTURE_IS_SHOWN = "document.querySelector('#lesson gdlab-playground[ready]') && performance.now()"
REPORT_IS_SHOWN = "document.querySelector('#report .outcome') && performance.now()"
COUNT_REDRAWS = """() => {
  const playground = document.querySelector("gdlab-playground");
  const draw = playground.draw.bind(playground);
  window.redraws = 0;
  playground.draw = (scene) => (window.redraws++, draw(scene));
}"""


def add_bare_pyodide(folder):
    """Pyodide and NumPy as npm and pip give them, less NumPy's tests."""
    parts = fetched_parts(print)
    shutil.copytree(parts.npm / PYODIDE, folder)
    numpy = {name: content for name, content in files_under(parts.libraries, "numpy").items() if "/tests/" not in name}
    (folder / "numpy.zip").write_bytes(zipped(numpy))
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "worker.js").write_text(BARE_WORKER)


@contextmanager
def first_visit(browser, site, page):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        tab = context.new_page()
        tab.set_default_timeout(120_000)
        tab.goto(site + page, wait_until="commit")
        yield tab


def seconds_until(tab, clock):
    """Playwright's own polling would need `eval`, which the pages forbid."""
    poll = f"async () => {{ while (!({clock})) await new Promise((go) => setTimeout(go, 5)); return {clock}; }}"
    return tab.evaluate(poll) / 1000


def bare_start(visit):
    with visit("bare/index.html") as tab:
        return seconds_until(tab, BARE_IS_DONE)


def picture_and_first_check(visit):
    """Check is pressed as soon as it can be, so it waits for Python to load."""
    with visit("exercise-first_steps.html") as tab:
        picture = seconds_until(tab, PICTURE_IS_SHOWN)
        assert tab.inner_text("#activity") == "Python is loading…"
        tab.click("#check")
        return picture, seconds_until(tab, REPORT_IS_SHOWN)


def check_seconds(tab, code):
    tab.click(".cm-content")
    tab.keyboard.press("ControlOrMeta+a")
    tab.keyboard.insert_text(code)
    start = tab.evaluate("""() => {
      document.querySelector("#report").replaceChildren();
      document.querySelector("#check").click();
      return performance.now();
    }""")
    return seconds_until(tab, REPORT_IS_SHOWN) - start / 1000


def later_checks(visit, name, right, wrong):
    """The second check of a visit, which fails, and the third, which passes."""
    solution = find_exercise(name).solution.text
    assert right in solution
    with visit(f"exercise-{name}.html") as tab:
        check_seconds(tab, "")
        tab.wait_for_timeout(THINKING_MS)
        failing = check_seconds(tab, solution.replace(right, wrong))
        assert "Next: fix" in tab.inner_text("#report")
        return failing, check_seconds(tab, solution)


def redraws_a_second(visit):
    with visit("playground.html#data=housing") as tab:
        seconds_until(tab, "document.querySelector('gdlab-playground[ready]')?.session.hasCaughtUp")
        tab.wait_for_timeout(THINKING_MS)
        slider = tab.locator("input#alpha")
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        tab.evaluate(COUNT_REDRAWS)
        tab.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.mouse.down()
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < DRAG_SECONDS:
            share = abs(elapsed % 2 - 1)  # from end to end in a second, and back
            tab.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        return tab.evaluate("redraws") / elapsed


def row_with_limit(name, seconds, limit):
    print(
        f"| {name} | {duration(seconds)} | | | {duration(limit)}{', missed' if seconds > limit else ''} |", flush=True
    )
    return seconds <= limit


def measure(visit):
    """Print a row for each timing, the shortest of its rounds. Returns whether each limit held."""
    rounds = [(bare_start(visit), *picture_and_first_check(visit)) for _ in range(ROUNDS)]
    bare, picture, first_check = map(min, zip(*rounds))
    held = [row_with_limit("The lesson and its first picture", picture, 1), first_check <= 2 * bare]
    row("The first check, from the start of the visit", first_check, "Pyodide with NumPy", bare, 2)
    for name, right, wrong in [("multivariate", "2 / len(y)", "1 / len(y)"), ("housing_script", "2 / n", "1 / n")]:
        failing, passing = map(min, zip(*[later_checks(visit, name, right, wrong) for _ in range(ROUNDS)]))
        held.append(row_with_limit(f"A later check of {name}, with a wrong gradient", failing, 1))
        held.append(row_with_limit(f"A later check of {name}, which passes", passing, 1))
    rate = redraws_a_second(visit)
    held.append(row_with_limit(f"A redraw while α is dragged on the housing lab ({rate:.0f} a second)", 1 / rate, 0.1))
    return held


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command(GDLAB, "site", "--out", folder)()
        add_bare_pyodide(Path(folder, "bare"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with server_for(Path(folder), 0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            held = measure(partial(first_visit, browser, server.address))
            server.shutdown()
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
