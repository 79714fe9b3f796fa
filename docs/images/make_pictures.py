"""Regenerate the manual's pictures: python docs/images/make_pictures.py

Needs npm, Playwright, and Chromium on PATH or installed by Playwright.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import gdlab
from gdlab.replay.page import page_html
from grader.exercise.load import find_exercise
from grader.site.serve import server_for

IMAGES = Path(__file__).parent


def cakes():
    """Invented cakes, which come out well near the right heat and time."""
    rng = np.random.default_rng(1)
    offsets = rng.normal(size=(120, 2))
    is_good = (offsets**2).sum(axis=1) + offsets.prod(axis=1) + 0.2 * rng.logistic(size=120) < 1.3
    X = (offsets * [15, 8] + [180, 40]).round()
    settings = {"model": "logistic", "degree": 2, "l2": 0.0001, "rule": "momentum", "test": 0.2, "iterations": 400}
    return gdlab.fit(X, np.where(is_good, "good", "bad"), features=["heat", "minutes"], name="cakes", **settings)


def picture_replay(page, folder, name, trace, link):
    replay = folder / f"{name}.html"
    replay.write_text(page_html(trace), encoding="utf-8")
    page.goto(replay.as_uri() + link)
    page.wait_for_selector(".gdlab-player[ready]")
    page.screenshot(path=IMAGES / f"{name}.png")


def work_with_a_slip():
    """The housing lab, done but for the gradient's factor of 2."""
    lines = find_exercise("multivariate").solution.text.splitlines()
    code = "\n".join(line for line in lines if " SOLUTION" not in line)
    return code.replace("2 / len(y)", "1 / len(y)")


def picture_site(page, folder):
    subprocess.run([sys.executable, "-m", "gdlab", "site", "--out", folder], check=True)
    with server_for(folder, port=0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(server.address + "exercise-multivariate.html")
        page.click(".cm-content")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(work_with_a_slip())
        page.click("#check")
        page.wait_for_selector("#report .outcome", timeout=120_000)
        page.wait_for_timeout(2000)  # for the editor to scroll to the mistake
        page.screenshot(path=IMAGES / "site.png")
        server.shutdown()


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
    picture_replay(page, Path(scratch), "replay", gdlab.run_lab("housing"), "#step=2&phase=gradient")
    picture_replay(page, Path(scratch), "logistic", cakes(), "#step=60&phase=update")
    picture_site(page, Path(scratch) / "site")
