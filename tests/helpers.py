"""What several test modules share."""

import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def gdlab(*arguments, cwd=None, env=None, input="", encoding="utf-8"):
    """Run the real command. Whatever it is given, it must not end in a traceback of its own."""
    done = subprocess.run(
        [sys.executable, "-m", "gdlab", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": encoding, **(env or {})},
        input=input,
        capture_output=True,
        encoding=encoding,
        errors="replace",
    )
    assert f"cli{os.sep}__init__.py" not in done.stderr, done.stderr
    return done


class Transcript:
    """A running program with pipes for its input and output, and what it has printed so far."""

    def __init__(self, command, encoding="utf-8", stdin=subprocess.PIPE, **options):
        self.process = subprocess.Popen(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding=encoding, **options
        )
        self.text = ""
        self._matched_up_to = 0
        self._grown = threading.Condition()
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _listen(self):
        for line in self.process.stdout:
            with self._grown:
                self.text += line
                self._grown.notify()

    def expect(self, pattern):
        """Wait for the pattern, in what was printed after the last one."""
        search = re.compile(pattern, re.DOTALL).search
        with self._grown:
            found = self._grown.wait_for(lambda: search(self.text, self._matched_up_to), timeout=120)
        assert found, f"Waited for {pattern!r}, and it printed:\n{self.text}"
        self._matched_up_to = found.end()

    def type(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def exit_status(self):
        return self.process.wait(timeout=120)


def public_data(name):
    """A public data file, kept outside the project because it belongs to its authors."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the public data files are not beside this checkout")
    return path
