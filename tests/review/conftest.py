import re
import sys
from contextlib import ExitStack

import pytest
from helpers import Transcript


@pytest.fixture
def start_review():
    """For a results folder: the running command, and its address."""
    with ExitStack() as stack:

        def start(folder, port=0):
            command = [sys.executable, "-u", "-m", "gdlab", "review", folder, "--no-browser", "--name", "Ann"]
            server = stack.enter_context(Transcript([*command, "--port", str(port)]))
            server.expect("Ctrl-C")
            return server, re.search(r"http://\S+", server.text)[0]

        yield start
