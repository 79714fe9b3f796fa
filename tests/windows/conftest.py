"""Windows Python under Wine, with gdlab installed from a wheel in a virtual environment. `.ci/windows` sets it up."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers import ROOT, Transcript

PATIENCE = 90  # seconds
# Wine hands the environment on, and these would make Python or gdlab behave as it does not for a student.
NOT_INHERITED = ("PYTHON", "PYTEST", "GDLAB", "NO_COLOR", "TERM", "MPL", "VIRTUAL_ENV")
HOST = f"Z:{Path(__file__).with_name('host.py')}"


def environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}


class Console:
    """A program in a console window, and what that window shows."""

    def __init__(self, command, folder):
        import pexpect
        import pyte

        self.screen = pyte.Screen(160, 60)
        self.stream = pyte.Stream(self.screen)
        self.program = pexpect.spawn(
            "wine",
            ["python", HOST, "console", *command],
            cwd=folder,
            env=environment(),
            encoding="utf-8",
            dimensions=(60, 160),
        )
        self.type = self.program.send

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).strip()

    def expect(self, *parts):
        """Wait until the window shows all of these."""
        import pexpect

        deadline = time.monotonic() + PATIENCE
        while not all(part in self.text for part in parts):
            assert time.monotonic() < deadline, f"Waited for {parts}, and the window shows:\n{self.text}"
            try:
                self.stream.feed(self.program.read_nonblocking(1 << 16, timeout=1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                pytest.fail(f"It ended without showing {parts}:\n{self.text}")

    def exit_status(self):
        import pexpect

        self.program.expect(pexpect.EOF, timeout=PATIENCE)
        self.stream.feed(self.program.before)
        self.program.close()
        return self.program.exitstatus


class Windows:
    """Runs Windows programs in `folder`. Their pipes carry code page 1252, as in western Europe and the Americas."""

    def __init__(self, folder, stack):
        self.folder = folder
        self.stack = stack

    def run(self, *command, cwd=None):
        done = subprocess.run(
            ["wine", *map(str, command)],
            cwd=cwd or self.folder,
            env=environment(),
            input="",
            capture_output=True,
            encoding="cp1252",
            timeout=PATIENCE,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def python(self, code, cwd=None):
        (self.folder / "program.py").write_text(code, "utf-8")
        done = self.run("python", f"Z:{self.folder / 'program.py'}", cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def paste(self, line, cwd=None):
        """Run a line as the Command Prompt does."""
        return self.run("python", "-c", "import os, sys; sys.exit(os.system(sys.argv[1]))", line, cwd=cwd)

    def piped(self, *command, cwd=None):
        hosted = ["wine", "python", HOST, "pipe", *command]
        program = Transcript(hosted, cwd=cwd or self.folder, env=environment(), encoding="cp1252")
        return self.stack.enter_context(program)

    def console(self, *command, cwd=None):
        console = Console(command, cwd or self.folder)
        self.stack.callback(console.program.close, force=True)
        return console


@pytest.fixture
def windows():
    """Starts in a new home folder on drive C, with a space and accents in its name."""
    if "GDLAB_WINDOWS" not in os.environ:
        pytest.skip("there is no Windows Python: .ci/windows sets one up, and runs these tests")
    home = Path(tempfile.mkdtemp(prefix="Zoë Müller ", dir=os.environ["GDLAB_WINDOWS"]))
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, home)
        yield Windows(home, stack)


@pytest.fixture
def course(windows):
    done = windows.run("gdlab", "start", "my course")
    assert done.returncode == 0, done.stderr
    return windows.folder / "my course"


@pytest.fixture
def save(course):
    """Save a solution with `old` changed to `new`, as Notepad does: with CRLF, and here with a byte order mark."""

    def write(name, old="", new="", encoding="utf-8-sig"):
        solution = (ROOT / "solutions" / name / f"{name}.py").read_text("utf-8")
        assert old in solution
        path = course / name / f"{name}.py"
        path.write_text(solution.replace(old, new), encoding, errors="replace", newline="\r\n")
        return path

    return write
