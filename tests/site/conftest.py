"""The built-in course as a site, built once for a whole test run, and served under a sub-path."""

import os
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
