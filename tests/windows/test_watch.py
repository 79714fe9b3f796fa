"""`gdlab check --watch` on Windows."""

UP, PAGE_DOWN, BACKSPACE, ENTER, CTRL_C = "\x1b[A", "\x1b[6~", "\x7f", "\r", "\x03"
# Holds a file as an editor or OneDrive may: no other program can open it, until a line is typed.
SAVE_AND_HOLD = """
import _winapi, sys
handle = _winapi.CreateFile(sys.argv[1], _winapi.GENERIC_WRITE, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
_winapi.WriteFile(handle, open(sys.argv[2], "rb").read())
input()
"""


def test_in_a_console(windows, course, save):
    console = windows.console("gdlab", "check", "--watch", cwd=course)
    console.expect("0 of 10", "Watching")
    console.type(f"{PAGE_DOWN}{UP}q{BACKSPACE}h{ENTER}")
    console.expect("Hint 1 of")
    console.type("qu")  # half a line neither quits nor holds up the next check
    save("first_steps")
    console.expect("10 of 10", "✓", "Watching")
    console.type(f"it{ENTER}")
    assert console.exit_status() == 0


def test_ctrl_c_in_a_console(windows, course):
    console = windows.console("gdlab", "check", "--watch", cwd=course)
    console.expect("0 of 10", "Watching")
    console.type(CTRL_C)
    assert console.exit_status() == 1
    assert "Traceback" not in console.text


def test_through_pipes(windows, course, save):
    program = windows.piped("gdlab", "check", "--watch", cwd=course)
    program.expect("0 of 10.*Watching")
    program.type("h\r\n")
    program.expect("Hint 1 of")
    save("first_steps")
    program.expect("10 of 10.*Watching")
    save("real_estate", "theta - alpha", "theta + alpha")
    program.expect("Exercise 2.*fix gradient_descent.*Watching")
    program.type("q\r\n")
    assert program.exit_status() == 1


def test_a_file_is_checked_once_its_editor_lets_go(windows, course, save):
    folder = course / "first_steps"
    save("first_steps").rename(folder / "right.txt")
    (folder / "first_steps.py").write_text("")
    program = windows.piped("gdlab", "check", "first_steps.py", "--watch", cwd=folder)
    program.expect("Watching")
    editor = windows.piped("python", "-c", SAVE_AND_HOLD, "first_steps.py", "right.txt", cwd=folder)
    program.expect("Error.*Watching")
    editor.type("\n")
    program.expect("10 of 10.*Watching")
    program.type("q\n")
    assert program.exit_status() == 0
    assert program.text.count("Error") == 1
