"""`start`, `check`, `hint` and `pytest` on Windows."""

import json
import re

import pytest
from helpers import gdlab

from grader.exercise.load import built_in_names


def record(done):
    """The marks, ids, lines and messages that --json printed."""
    return json.loads(done.stdout)


def printed_command(text, label):
    return re.search(rf"{label} *(.*)", text)[1]


def test_start_lays_out_the_same_files_as_on_linux(course, tmp_path):
    def scripts_and_lessons(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".ipynb"}

    gdlab("start", tmp_path)
    assert scripts_and_lessons(course) == scripts_and_lessons(tmp_path)


@pytest.mark.parametrize("folder", ["plain", "my course", "R&D", "labs(2)", "a^b", r"Z:{tmp}\other drive"])
def test_the_commands_that_start_prints_can_be_pasted(windows, tmp_path, folder):
    printed = windows.run("gdlab", "start", folder.format(tmp=str(tmp_path).replace("/", "\\"))).stdout
    commands = [line.strip() for line in printed.splitlines() if line.startswith("  ")]
    assert "Score: 0 of 10" in windows.paste(" && ".join(commands)).stdout


def test_the_starter_and_its_hints(windows, course):
    done = windows.run("gdlab", "check", cwd=course)
    assert done.returncode == 1 and "Score: 0 of 10" in done.stdout
    assert "Hint 2 of" not in windows.run("gdlab", "hint", cwd=course).stdout
    assert "Hint 2 of" in windows.run("gdlab", "hint", cwd=course).stdout


@pytest.mark.parametrize("name", built_in_names())
def test_a_right_answer_gets_full_marks(windows, save, name):
    done = windows.run("gdlab", "check", "--json", cwd=save(name).parent)
    assert {task["status"] for task in record(done)["tasks"]} == {"passed"}
    assert done.returncode == 0


@pytest.mark.parametrize(
    "name, old, new, encoding",
    [
        ("multivariate", "2 / len(y)", "1 / len(y)", "utf-8-sig"),
        ("multivariate", "2 / len(y)", "2 / len(z)", "utf-16"),
        ("multivariate", "2 / len(y)", "2 / len(y))", "utf-8"),
        ("real_estate", "theta - alpha", "theta + alpha", "cp1252"),
        ("housing_script", "theta - ", "theta + ", "utf-8"),
    ],
)
def test_a_wrong_answer_is_marked_as_on_linux(windows, save, name, old, new, encoding):
    folder = save(name, old, new, encoding).parent
    done = windows.run("gdlab", "check", "--json", cwd=folder)
    assert done.returncode == 1
    assert record(done) == record(gdlab("check", "--json", cwd=folder))


def test_an_endless_loop_is_stopped_and_marked_as_on_linux(windows, save):
    folder = save(
        "first_steps", "def r2_score(", "def r2_score(*_):\n    k = 0\n    while k < 5: z = k\ndef unused("
    ).parent
    result = record(windows.run("gdlab", "check", "--json", cwd=folder))
    assert [task["status"] for task in result["tasks"]] == ["passed", "passed", "failed"]
    assert result == record(gdlab("check", "--json", cwd=folder))


@pytest.mark.parametrize("loop", ["while True: error = np.ones(3) @ np.ones(3)", "input()"])
def test_a_file_that_never_ends_is_marked_as_on_linux(windows, save, loop):
    folder = save("first_steps", "def r2_score(", f"{loop}\ndef r2_score(").parent
    assert record(windows.run("gdlab", "check", "--json", cwd=folder)) == record(gdlab("check", "--json", cwd=folder))


def test_a_bundle_from_linux_after_git_has_changed_its_line_endings(windows, save):
    bundle = windows.folder / "lab 1"
    assert gdlab("release", "first_steps", "--out", bundle).returncode == 0
    for path in (bundle / "exercise.yaml", bundle / "key.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    save("first_steps").replace(bundle / "first_steps.py")
    done = windows.run("gdlab", "check", cwd=bundle)
    assert done.returncode == 0 and "10 of 10" in done.stdout


def test_a_helper_and_data_in_a_subfolder(windows, save):
    folder = save("multivariate", "2 / len(y)", '__import__("helpers").TWO / len(y)').parent
    with (folder / "multivariate.py").open("a") as file:
        file.write("\nimport helpers\n")
    (folder / "helpers.py").write_text('TWO = float(open(r"my data\\zwö.txt").read())', "utf-8")
    (folder / "my data").mkdir()
    (folder / "my data" / "zwö.txt").write_text("2")
    assert windows.run("gdlab", "check", cwd=folder).returncode == 0


def test_brackets_in_a_name_are_no_pattern(windows, save):
    """Browsers name a second download lab[1].py."""
    folder = save("first_steps").parent
    (folder / "first_steps.py").rename(folder / "lab[1].py")
    (folder / "lab1.py").write_text("")
    assert windows.run("gdlab", "check", "lab[1].py", cwd=folder).returncode == 0


def test_a_tilde_is_the_home_folder(windows):
    """PowerShell hands it on as it is."""
    windows.paste(r'set "USERPROFILE=%CD%\home" && gdlab start ~\course')
    assert [path.name for path in windows.folder.iterdir()] == ["home"]


def test_the_replay_that_check_prints_can_be_pasted(windows, course, save):
    path = save("real_estate", "theta - alpha", "theta + alpha")
    printed = windows.run("gdlab", "check", path.relative_to(windows.folder)).stdout
    assert "Step 0" in windows.paste(printed_command(printed, "Replay it:")).stdout
    assert "Ask yourself" in windows.paste(printed_command(printed, "For a hint:")).stdout


def test_a_console_is_told_to_obey_colour_codes(windows):
    """The Command Prompt's old window shows them as text until then."""
    program = (
        "import atexit; from gdlab.cli import main;"
        "from colorama.winterm import get_osfhandle; from colorama.win32 import GetConsoleMode;"
        "atexit.register(lambda: print('obeys', bool(GetConsoleMode(get_osfhandle(1)) & 4)));"
        "main()"
    )
    console = windows.console(r"C:\venv\Scripts\python.exe", "-c", program, "--version")
    console.expect("obeys")
    assert console.exit_status() == 0 and "obeys True" in console.text


def test_pytest(windows, save):
    done = windows.run("pytest", cwd=save("multivariate", "2 / len(y)", "1 / len(y)").parent)
    assert done.returncode == 1 and "1 failed, 8 passed" in done.stdout
    assert "Xtheta - y" in done.stdout and "\\u" not in done.stdout
