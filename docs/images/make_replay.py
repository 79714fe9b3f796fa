"""Regenerate replay.png and logistic.png, the manual's pictures: python docs/images/make_replay.py

Needs Playwright, and Chromium on PATH or installed by Playwright.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import gdlab
from gdlab.replay.page import page_html


def cakes():
    """Invented cakes, which come out well near the right heat and time."""
    rng = np.random.default_rng(1)
    offsets = rng.normal(size=(120, 2))
    is_good = (offsets**2).sum(axis=1) + offsets.prod(axis=1) + 0.2 * rng.logistic(size=120) < 1.3
    X = (offsets * [15, 8] + [180, 40]).round()
    settings = {"model": "logistic", "degree": 2, "l2": 0.0001, "rule": "momentum", "test": 0.2, "iterations": 400}
    return gdlab.fit(X, np.where(is_good, "good", "bad"), features=["heat", "minutes"], name="cakes", **settings)


PICTURES = {
    "replay": (gdlab.run_lab("housing"), "#step=2&phase=gradient"),
    "logistic": (cakes(), "#step=60&phase=update"),
}

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
    for name, (trace, link) in PICTURES.items():
        replay = Path(folder) / f"{name}.html"
        replay.write_text(page_html(trace), encoding="utf-8")
        page.goto(replay.as_uri() + link)
        page.wait_for_selector(".gdlab-player[ready]")
        page.screenshot(path=Path(__file__).with_name(f"{name}.png"))
