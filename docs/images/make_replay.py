"""Regenerate replay.png, the README's picture: python docs/images/make_replay.py

Needs Playwright, and Chromium on PATH or installed by Playwright.
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import gdlab
from gdlab.replay.page import page_html

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    replay = Path(folder) / "replay.html"
    replay.write_text(page_html(gdlab.run_lab("housing")), encoding="utf-8")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
    page.goto(replay.as_uri() + "#step=2&phase=gradient")
    page.wait_for_selector(".gdlab-player[ready]")
    page.screenshot(path=Path(__file__).with_name("replay.png"))
