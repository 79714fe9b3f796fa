import os
import sys

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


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


def test_colour_unless_refused(write):
    folder = write().parent
    with terminal(folder) as colour, terminal(folder, NO_COLOR="1") as plain:
        assert "\x1b[32m✓" in colour.read()
        assert "\x1b" not in (text := plain.read()) and "✓" in text
