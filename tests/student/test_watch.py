import os
import subprocess
import sys

import pytest
from helpers import Transcript

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

WATCH = [sys.executable, "-m", "gdlab", "check", "--watch"]


def terminal(folder, *arguments, **env):
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8", **env}
    command = ["-m", "gdlab", "check", *arguments]
    return pexpect.spawn(sys.executable, command, cwd=str(folder), env=env, encoding="utf-8", timeout=60)


def test_watch_follows_saves_through_the_course(course, write):
    with terminal(course, "--watch") as screen:
        screen.expect("Score:.* 0 of.*Watching")
        screen.sendline("h")
        screen.expect("Hint 1 of")
        write("first_steps")
        screen.expect("Hand in:.*Watching")
        write("real_estate", "theta - alpha", "theta + alpha")
        screen.expect("Exercise 2.*fix gradient_descent.*Watching")
        screen.sendline("q")
        screen.expect(pexpect.EOF)
    assert screen.exitstatus == 1


def test_watch_outlives_a_missing_file_and_follows_a_helper(course, write, answer):
    path = write()
    with terminal(path.parent, path.name, "--watch") as screen:
        screen.expect("24 of 24.*Watching")
        path.unlink()
        screen.expect("no file called.*Watching")
        path.with_name("helpers.py").write_text("FACTOR = 1")
        path.write_text("from helpers import FACTOR\n" + answer("multivariate", "2 / len", "FACTOR / len"), "utf-8")
        screen.expect("21 of 24.*Watching")
        path.with_name("helpers.py").write_text("FACTOR = 2")
        screen.expect("24 of 24.*with helpers.py.*Watching")
        screen.sendintr()
        screen.expect(pexpect.EOF)
    assert screen.exitstatus == 0 and "Traceback" not in screen.before


def test_watch_takes_commands_from_a_pipe(course, write):
    with Transcript(WATCH, cwd=course) as program:
        program.expect("0 of 10.*Watching")
        program.type("h\nHint\nqu")
        program.expect("Hint 2 of")
        write("first_steps")
        program.expect("10 of 10.*Watching")
        program.type("it\n")
        assert program.exit_status() == 0


def test_watch_goes_on_with_no_input(course, write):
    with Transcript(WATCH, cwd=course, stdin=subprocess.DEVNULL) as program:
        program.expect("0 of 10.*gdlab hint.*Ctrl-C quits")
        write("first_steps")
        program.expect("10 of 10.*Watching")


def test_colour_unless_refused(write):
    folder = write().parent
    with terminal(folder) as colour, terminal(folder, NO_COLOR="1") as plain:
        assert "\x1b[32m✓" in colour.read()
        assert "\x1b" not in (text := plain.read()) and "✓" in text


def test_the_diagnosis_fits_a_small_terminal_above_what_the_code_printed(course, write):
    path = write("real_estate", "theta = theta - alpha", "new_theta = theta - alpha")
    with terminal(path.parent, path.name, "--watch", NO_COLOR="1", COLUMNS="80", LINES="24") as screen:
        screen.setwinsize(24, 80)
        screen.expect("Watching")
        rows = screen.before.rpartition("\x1b[2J")[2].splitlines()
    assert len(rows) < 24 and max(len(row) for row in rows[1:]) <= 80
    assert any("~~~" in row for row in rows) and any(row.startswith("Score:") for row in rows)
