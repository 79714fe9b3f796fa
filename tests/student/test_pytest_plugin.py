import shutil
import subprocess
import sys

from helpers import ROOT


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:hypothesispytest", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")


def test_one_test_per_task_with_the_diagnosis(write):
    done = run_pytest(write("multivariate", "2 / len(y)", "1 / len(y)").parent)
    assert done.returncode == 1
    assert "1 failed, 8 passed" in done.stdout and "Your code computes" in done.stdout


def test_an_optional_task_never_fails_a_bundle(bundle, answer, tmp_path):
    folder = shutil.copytree(bundle, tmp_path / "lab")
    (folder / "multivariate.py").write_text(answer().partition("def plot_cost")[0], "utf-8")
    done = run_pytest(folder, "multivariate.py")
    assert done.returncode == 0 and "8 passed, 1 skipped" in done.stdout


def test_the_course_is_collected_in_teaching_order(course):
    lines = run_pytest(course, "--collect-only", "-q").stdout.splitlines()
    folders = list(dict.fromkeys(line.partition("/")[0] for line in lines if "::" in line))
    assert folders[:5] == ["first_steps", "real_estate", "line", "derivation", "multivariate"]


def test_a_course_inside_the_clone_takes_none_of_its_settings(course, write):
    shutil.copy(ROOT / "pyproject.toml", course.parent)
    path = write("line")
    path.write_text(path.read_text("utf-8") + "\nraise SystemExit('pytest imported this')", "utf-8")
    done = run_pytest(path.parent, "-p", "no:xdist", "--collect-only")
    assert done.returncode == 0 and "2 tests collected" in done.stdout


def test_a_damaged_exercise_is_an_error(course):
    with (course / "line" / "exercise.yaml").open("a") as file:
        file.write("\ntolerence: 1\n")
    done = run_pytest(course / "line")
    assert done.returncode == 2 and "tolerence" in done.stdout and "Traceback" not in done.stdout


def test_another_project_keeps_its_files_and_its_own_grader(tmp_path):
    (tmp_path / "exercise.yaml").write_text("name: squats\ntasks: [warm up]\n")
    (tmp_path / "grader.py").write_text("OWN = True")
    (tmp_path / "test_it.py").write_text(
        "import sys, grader\n"
        "def test_it():\n"
        "    assert grader.OWN and not {'numpy', 'yaml', 'msgspec'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest(tmp_path).stdout
    (tmp_path / "squats.py").write_text("")
    assert "1 passed" in run_pytest(tmp_path).stdout


def test_starters_beside_their_solutions_are_left_alone():
    assert "exercise.yaml" not in run_pytest(ROOT, "exercises", "--collect-only", "-q", "-o", "addopts=").stdout
