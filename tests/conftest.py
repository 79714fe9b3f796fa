"""Fixtures that several areas share."""

import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Run the whole suite on every core, unless -n says otherwise.

    This is not in pyproject.toml, whose options would also reach a course that a student keeps inside the clone.
    """
    is_whole_suite = config.args_source == pytest.Config.ArgsSource.TESTPATHS
    is_worker = hasattr(config, "workerinput")
    if is_whole_suite and not is_worker and config.pluginmanager.hasplugin("xdist"):
        if config.option.numprocesses is None:
            config.option.numprocesses = "auto"
        if config.option.dist == "no":
            config.option.dist = "worksteal"  # neighbours stay together, so a module's fixtures are seldom made twice


@pytest.fixture(scope="module")
def browser():
    """A real Chromium under Playwright. One per module, since Playwright holds the thread's event loop."""
    give_up = pytest.fail if os.environ.get("GDLAB_REQUIRE_BROWSER") == "1" else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("Playwright is not installed")
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, [*BROWSERS, playwright.chromium.executable_path])), None)
        if path is None:
            give_up("there is no Chromium on PATH")
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()
