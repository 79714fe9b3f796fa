"""The replay's size and speed: python tests/benchmarks/bench_page.py

Exits with 1 if a limit is missed. Needs Playwright and Chromium.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import gdlab
from gdlab.replay.page import page_html, player_html
from gdlab.trace import Run, trace_of

FRAME_MS = 1000 / 60

# From the key to the new layout, jumping from end to end. Painting is the browser's, and not counted.
REDRAWS = 100
REDRAW = """count => {
  while (count--) {
    const key = { key: count % 2 ? "End" : "Home", bubbles: true };
    document.body.dispatchEvent(new KeyboardEvent("keydown", key));
    document.body.offsetHeight;
  }
}"""


def redraw_ms(tab):
    """In the page's own CPU time, which other work on the machine disturbs least."""
    tools = tab.context.new_cdp_session(tab)
    tools.send("Performance.enable")

    def clock():
        return next(m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "ThreadTime")

    start = clock()
    tab.evaluate(REDRAW, REDRAWS)
    return 1000 * (clock() - start) / REDRAWS


def random_run(rows, features, iterations):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    return gdlab.fit(X, X.sum(axis=1) + rng.normal(size=rows), alpha=0.01, iterations=iterations)


def pages():
    lab = gdlab.run_lab("housing")
    yield "the lab", [lab], 1
    yield "the lab, compared", [gdlab.run_lab("housing", convention="1/n"), lab], 1
    yield "200,000 steps", [gdlab.run_lab("housing", alpha=1e-4, iterations=200_000)], 5
    yield "50 features", [random_run(2000, 50, 1000)], 5
    yield "a million rows", [random_run(1_000_000, 3, 40)], 5


def feedback_ms():
    """Eight steps of a wrong loop beside the right one, as a student's feedback page embeds them."""
    runs = [gdlab.run_lab("housing", convention=convention, iterations=8) for convention in ("1/n", "2/n")]
    run = Run(name="loop", features=["size", "bedrooms"], alpha=0.1, origin="submission")

    def embed():
        player_html(*(trace_of(run, done.X, done.y, done.thetas) for done in runs))

    return 1000 * min(timeit.repeat(embed, timer=time.process_time, number=1, repeat=30))


def step_against_numpy(folder):
    gdlab.run_lab("housing", trace=folder / "lab.gdtrace")
    commands = [["-m", "gdlab", "replay", "lab.gdtrace", "--step", "500"], ["-c", "import numpy"]]
    calls = [partial(subprocess.check_output, [sys.executable, *command], cwd=folder) for command in commands]
    step, numpy = np.min([[timeit.timeit(call, number=1) for call in calls] for _ in range(7)], axis=0)
    return step / numpy


def main():
    held = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        path = Path(folder) / "replay.html"
        for name, traces, most_megabytes in pages():
            start = time.process_time()
            megabytes = path.write_bytes(page_html(*traces).encode()) / 1e6
            seconds = time.process_time() - start
            tab.goto(path.as_uri())
            tab.wait_for_selector(".gdlab-player[ready]")
            redraw = redraw_ms(tab)
            print(f"{name:<18} {megabytes:5.2f} MB, written in {seconds:.2f} s of CPU, redrawn in {redraw:.1f} ms")
            held += [megabytes < most_megabytes, redraw < FRAME_MS]
        ratio = step_against_numpy(Path(folder))
    print(f"A player for a feedback page: {feedback_ms():.1f} ms")
    print(f"gdlab replay --step: {ratio:.2f} times the time of importing NumPy")
    return int(not all([*held, ratio <= 3]))


if __name__ == "__main__":
    sys.exit(main())
