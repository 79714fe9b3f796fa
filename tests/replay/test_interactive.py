"""The terminal view, driven through a pseudo-terminal and read off an emulated screen."""

import os
import signal
import sys
import time

import pexpect
import pyte
import pytest

from gdlab.replay.explanation.names import cells_wide
from gdlab.replay.terminal.screen import Screen

LEFT, RIGHT, UP, DOWN, HOME, END = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B", "\x1b[H", "\x1b[F"
LEAVE_FULL_SCREEN = b"\x1b[?1049l"


class Terminal:
    def __init__(self, folder, arguments, env):
        settings = {**os.environ, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", "NO_COLOR": "", **env}
        command = ["-m", "gdlab", "replay", *arguments]
        self.child = pexpect.spawn(sys.executable, command, cwd=folder, env=settings, dimensions=(24, 80))
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(80, 24)
        self.stream, self.output = pyte.ByteStream(self.screen), b""

    def press(self, keys, *texts):
        """Send keys, and wait until the screen shows all the texts."""
        self.child.send(keys)
        deadline = time.monotonic() + 30
        while not all(text in "\n".join(self.screen.display) for text in texts):
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            if self.child.expect([b"(?s).+", pexpect.TIMEOUT], timeout=0.2) == 0:
                self.output += self.child.after
                self.stream.feed(self.child.after)

    def colours(self):
        return {cell.fg for row in self.screen.buffer.values() for cell in row.values()} - {"default"}


@pytest.fixture
def terminal(files):
    if os.name == "nt":
        pytest.skip("Windows has no pseudo-terminal for pexpect")
    opened = []

    def start(*arguments, **env):
        opened.append(Terminal(files, arguments, env))
        opened[-1].press("", "q quit")
        return opened[-1]

    yield start
    for one in opened:
        one.child.close(force=True)


def test_the_keys(terminal):
    replay = terminal("lab.gdtrace")
    replay.press(RIGHT, "step 1 (0 to 999)", "0.4 × -1440.00 = -576.00", "[predict]")
    assert replay.colours()
    replay.press(DOWN * 2, "[gradient]", "gradient = 2 / n * X.T @ error")
    replay.press(UP * 3, "step 0 (", "[update]")
    replay.press("n", "step 138 (", "Within 1% of the best cost.")
    replay.press("g509\x7f0\r", "step 500 (")
    replay.press(LEFT, "step 499 (")
    replay.press(END + RIGHT, "step 999 (", "Converged")
    replay.press("?", "next or previous event", "stable for")
    replay.press("?" + HOME + LEFT, "step 0 (")
    replay.press("g990\r ", "step 999 (")


def test_a_typed_step_counts_as_on_the_command_line(terminal):
    replay = terminal("lab.gdtrace")
    replay.press("g-1\r", "step 999 (0 to 999)")
    replay.press("g-\rg-1000\r", "step 0 (")
    replay.press("g1000\r", "step 999 (", "There is no step 1000.", "0 to 999.")
    replay.press(LEFT, "step 998 (", "q quit")


def test_a_comparison_in_ascii_and_no_colour(terminal):
    replay = terminal("half.gdtrace", "--against", "lab.gdtrace", PYTHONIOENCODING="latin-1", NO_COLOR="1")
    replay.press("", "[gradient]", "exactly half", "COMPARE", "theta <- theta - alpha*g")
    assert replay.output.isascii()
    assert not replay.colours()
    replay.press("c" + RIGHT, "step 1 (", "The cost falls to 89")
    assert "COMPARE" not in "".join(replay.screen.display)


@pytest.mark.parametrize("ending", ["q", "\x03", signal.SIGINT, signal.SIGTERM])
def test_any_exit_restores_the_terminal(terminal, ending):
    child = terminal("diverged.gdtrace").child
    assert not child.getecho()
    (child.send if isinstance(ending, str) else child.kill)(ending)
    child.expect_exact(LEAVE_FULL_SCREEN)
    child.expect(pexpect.EOF)
    assert child.getecho()
    assert child.wait() == 0


def test_every_run_fits_the_screen(any_run):
    screen = Screen(any_run, None, ascii_only=False)
    for k in (0, screen.last):
        screen.go(k)
        lines = [line.text for line in screen.lines(80, 24)]
        assert len(lines) == 24 and max(map(cells_wide, lines)) <= 80
        assert all(word in "".join(lines) for word in ("PREDICT", "ERROR", "GRADIENT", "UPDATE"))


def test_every_parameter_can_be_reached(runs):
    trace = runs["wide"]()
    screen = Screen(trace, None, ascii_only=False)
    screen.go_parameters(99)
    text = "\n".join(line.text for line in screen.lines(80, 24))
    assert f"e·{trace.run.features[-1]}" in text and f"\n {trace.run.features[-1]} " in text
