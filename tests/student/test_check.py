import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from helpers import gdlab

from gdlab.cli.student import check
from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault
from grader.exercise.load import built_in_names, find_exercise
from grader.marking.grader import Grader
from grader.student.lesson_source import read_lesson_source

NO_FACTOR = "2 / len(y)", "1 / len(y)"
UPHILL = "theta - alpha", "theta + alpha"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def record(*arguments, cwd=None):
    return json.loads(gdlab("check", *arguments, "--json", cwd=cwd).stdout)


def failed_tasks(record):
    return [task["name"] for task in record["tasks"] if task["status"] == "failed"]


def checked_file(done):
    """The file that the first line of a report names."""
    return re.search(r"\w+\.(py|ipynb)", done.stdout.splitlines()[0])[0]


def test_start_lays_out_every_exercise_and_no_solution(fresh_course):
    for name in built_in_names():
        expected = {"README.md", "exercise.yaml", f"{name}.py", f"{name}.ipynb", *find_exercise(name).spec.files}
        expected |= {picture.file for picture in read_lesson_source(fresh_course / name).live_pictures}
        assert {path.name for path in (fresh_course / name).iterdir()} == expected
        # Of two untouched files, `check` takes the newer.
        script = fresh_course / name / f"{name}.py"
        assert script.stat().st_mtime >= script.with_suffix(".ipynb").stat().st_mtime
    assert not any(b"SOLUTION" in data for data in contents(fresh_course).values())


def test_start_again_adds_only_what_is_missing(course, write):
    write()
    (course / "README.md").write_text("my notes")
    before = contents(course)
    (course / "line" / "line.py").unlink()
    assert "line.py" in gdlab("start", course).stdout
    assert contents(course) == before


def test_check_leads_through_the_course(course, write):
    first = gdlab("check", cwd=course)
    assert (first.returncode, checked_file(first)) == (1, "first_steps.py")
    write("first_steps")
    done = gdlab("check", cwd=course)
    assert (done.returncode, checked_file(done)) == (0, "first_steps.py")
    assert "real_estate.py" in done.stdout
    (course / "notes").mkdir()
    assert checked_file(gdlab("check", cwd=course / "notes")) == "real_estate.py"


def test_finished_work_is_graded_again_when_it_changes(course, write):
    path = write("first_steps")
    assert gdlab("check", cwd=course).returncode == 0
    path.write_text("")
    done = gdlab("check", cwd=course)
    assert (done.returncode, checked_file(done)) == (1, "first_steps.py")


def test_a_finished_course_names_every_file(course, write):
    for name in built_in_names():
        assert gdlab("check", write(name)).returncode == 0
    done = gdlab("check", cwd=course)
    assert done.returncode == 0
    assert all(f"{name}.py" in done.stdout for name in built_in_names())
    assert record(cwd=course)["status"] == "graded"


def test_a_course_explains_one_failure_and_a_named_file_all(course, answer):
    path = course / "multivariate" / "multivariate.py"
    path.write_text(answer("multivariate", *NO_FACTOR).replace("1 - ss_res", "ss_res"), "utf-8")
    assert failed_tasks(record(path)) == ["gradient", "r2_score"]
    short, full = gdlab("check", cwd=path.parent).stdout, gdlab("check", path).stdout
    assert "expected" in short.partition("r2_score  ")[0]
    assert "expected" in full.partition("r2_score  ")[2] and "expected" not in short.partition("r2_score  ")[2]


def test_a_students_command_loads_none_of_the_instructors_tools(write):
    command = [sys.executable, "-X", "importtime", "-m", "gdlab", "check", write("multivariate", *UPHILL)]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stderr
    packages = set(re.findall(r"\| +grader\.(\w+)", imports))
    assert "student" in packages and not packages & {"authoring", "classroom"}


def test_json_is_the_public_record_alone(write):
    path = write("multivariate", "return 2 / len(y)", "print('noise'); return 1 / len(y)")
    done = gdlab("check", path, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, done.stderr, record["score"]) == (1, "", 21)
    assert list(record) == ["student", "status", "score", "max_score", "tasks"]
    [failed] = [task for task in record["tasks"] if task["status"] == "failed"]
    assert list(failed) == ["name", "status", "score", "max_score", "diagnosis", "same_as"]
    assert list(failed["diagnosis"]) == ["id", "message", "line", "located", "place"]


def test_printed_output_is_shown_and_cannot_drive_the_terminal(write):
    shown = gdlab("check", write("multivariate", "return 1 - ss_res", "print('\\x1b[2Jseen'); return ss_res")).stdout
    assert "\\x1b[2Jseen" in shown and "\x1b" not in shown


def test_the_printed_replay_command_works(course, write):
    write("multivariate", *UPHILL)
    shown = gdlab("check", "--exercise", "multivariate", cwd=course).stdout
    words = shlex.split(shown.partition("Replay it: gdlab")[2].splitlines()[0].replace("\\", "/"))
    assert gdlab(*words, cwd=course).returncode == 0
    assert json.loads(gdlab("diff", words[1], words[3], "--json", cwd=course).stdout)["step"] == 0


def test_prove(write):
    assert gdlab("check", write(), "--prove").stdout.count("Proved equal") == 2


@pytest.mark.parametrize(
    "name",
    ["multivariate (2).py", "Copy of Multivariate.py", "ada_multivariate-1.py", "lab.py", "house_price_prediction.py"],
)
def test_a_renamed_copy_finds_its_exercise(tmp_path, answer, name):
    (tmp_path / name).write_text(answer(), "utf-8")
    assert record(tmp_path / name)["score"] == 24


def test_what_cannot_be_found_is_bad_input(tmp_path):
    (tmp_path / "linear.py").write_text("x = 1")
    for arguments, advice in [([], "gdlab start"), (["linear.py"], "--exercise"), (["gone.py"], "no file")]:
        done = gdlab("check", *arguments, cwd=tmp_path)
        assert (done.returncode, done.stdout, advice in done.stderr) == (2, "", True)


def test_a_sandbox_fault_gets_no_score(write, monkeypatch):
    def fail(*_, **__):
        raise ExecutorFault("no room for a process")

    monkeypatch.setattr(Grader, "grade", fail)
    done = CliRunner().invoke(check, [str(write())])
    assert done.output == ""
    assert isinstance(done.exception, InputError) and "no room for a process" in str(done.exception)


def test_hints_come_one_at_a_time_and_are_kept_per_task(course, write):
    folder = write("multivariate", *NO_FACTOR).parent
    hints = find_exercise("multivariate").spec.tasks["gradient"].hints
    calls = [" ".join(gdlab("hint", cwd=folder).stdout.split()) for _ in range(4)]
    assert "Ask yourself" in calls[0] and "`1 / len(y)`" in calls[1]
    assert [sum(hint in text for hint in hints) for text in calls] == [0, 0, 1, 2]
    write("multivariate", "return X @ theta", "raise NotImplementedError")
    other = gdlab("hint", cwd=folder).stdout
    assert other.startswith("predict") and "Hint 1" in other and "Hint 2" not in other


def test_damaged_memory_costs_nothing(course):
    (course / "first_steps" / ".gdlab").mkdir()
    (course / "first_steps" / ".gdlab" / "progress.json").write_bytes(b"\xff{")
    assert "Hint 1" in gdlab("hint", cwd=course).stdout


def test_a_bundle_checks_itself(bundle, answer, tmp_path):
    folder = shutil.copytree(bundle, tmp_path / "lab 3")
    (folder / "multivariate.py").write_text(answer("multivariate", *NO_FACTOR), "utf-8")
    assert failed_tasks(record(cwd=folder)) == ["gradient"]
    (folder / "multivariate.py").write_text(answer(), "utf-8")
    done = gdlab("check", cwd=folder)
    assert (done.returncode, checked_file(done)) == (0, "multivariate.py")
