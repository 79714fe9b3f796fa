"""The built-in course as a site, built once for a whole test run, and served under a sub-path."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial

import pytest
from filelock import FileLock

from gdlab.errors import InputError
from grader.site.parts import fetched_parts
from grader.site.serve import HOST, SiteFiles, SiteServer

SUB_PATH = "teaching/gdlab"
FIREFOX_SETTINGS = {
    "network.proxy.type": 1,  # use the proxy, except for loopback
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    # No traffic of its own.
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}


def give_up(reason):
    (pytest.fail if os.environ.get("GDLAB_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def build_site():
    """build_site(folder, *exercises) runs `gdlab site`. GDLAB_SITE_PYTHON names the Python whose gdlab is to do so."""
    try:
        fetched_parts(lambda line: None)
    except InputError as error:
        give_up(f"a site's parts cannot be had: {error}")

    def build(folder, *exercises):
        python = os.environ.get("GDLAB_SITE_PYTHON", sys.executable)
        folder.parent.mkdir(parents=True, exist_ok=True)
        command = [python, "-m", "gdlab", "site", *exercises, "--out", folder]
        done = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return folder

    return build


@pytest.fixture(scope="session")
def site_folder(build_site, tmp_path_factory):
    """The built-in site's files. All the workers of a run share them, so a test that changes one takes a copy."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder = shared / "host" / SUB_PATH
    with FileLock(shared / "site.lock"):
        if not (shared / "site.built").exists():
            build_site(folder)
            (shared / "site.built").touch()
    return folder


@pytest.fixture(scope="session")
def serve():
    """`with serve(folder) as address:` serves a site two folders down, as a host with other things on it would."""

    @contextmanager
    def serving(folder):
        root = folder.parents[1]
        with SiteServer((HOST, 0), partial(SiteFiles, directory=str(root))) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"{server.address}{folder.relative_to(root).as_posix()}/"
            finally:
                server.shutdown()

    return serving


@pytest.fixture(scope="session")
def site(site_folder, serve):
    """The built-in site's address. It ends in a slash."""
    with serve(site_folder) as address:
        yield address


@pytest.fixture(scope="session")
def dead_proxy():
    """The port of a proxy that refuses every connection. A browser that must use it can reach no other host."""
    with socket.socket() as unanswered:
        unanswered.bind((HOST, 0))
        yield unanswered.getsockname()[1]


@pytest.fixture(scope="module")
def closed_context(browser, dead_proxy):
    """A Chromium context that can reach only this machine."""
    context = browser.new_context(proxy={"server": f"http://{HOST}:{dead_proxy}", "bypass": HOST})
    yield context
    context.close()


@pytest.fixture(scope="module")
def firefox(dead_proxy):
    """A real Firefox that can reach only this machine. Selenium drives it, since Playwright needs its own build."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (program and driver):
        give_up("Firefox and geckodriver are not both on PATH")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.timeouts = {"script": 300_000}
    for name, value in FIREFOX_SETTINGS.items():
        options.set_preference(name, value)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", HOST)
        options.set_preference(f"network.proxy.{scheme}_port", dead_proxy)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
            yield session
