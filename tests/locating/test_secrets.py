"""A student gets the place of a mistake: never its mend, the solution's text, or anything of a hidden case."""

import json

import msgspec
from helpers import gdlab

from grader.exercise.load import find_exercise
from grader.local import local_grader

NO_PENALTY = ("    g[1:] += 2 * lam * theta[1:]\n", "")
BORROWED = "2 * lam * theta[1:]"


def test_only_staff_get_the_mend(ridge):
    assert BORROWED in ridge(*NO_PENALTY, fixes=True).only.fix
    assert BORROWED.encode() not in msgspec.json.encode(ridge(*NO_PENALTY).result)


def test_a_class_run_keeps_the_mend_off_the_students_page(ridge_exercise, ridge_text, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.py").write_text(ridge_text(*NO_PENALTY, "(X.T @", "(len('<b>') // 3 * X.T @"))
    gdlab("grade", ridge_exercise.folder, "class", "--out", "marks", cwd=tmp_path)
    [record] = json.loads((tmp_path / "marks/results.json").read_text("utf-8"))["submissions"]
    diagnosis = record["tasks"][3]["diagnosis"]
    assert (diagnosis["located"], diagnosis["line"], BORROWED in diagnosis["fix"]) == (True, 16, True)
    report, page = [(tmp_path / "marks" / name).read_text("utf-8") for name in ("report.html", "feedback/ada.html")]
    assert (BORROWED in report, BORROWED in page, "<mark>" in page) == (True, False, True)
    assert "'<b>'" not in report + page and "&lt;b&gt;" in page


def test_a_fault_that_only_hidden_cases_show_is_located_for_staff_alone(ridge):
    diagnosis = ridge("(2 / n)", "(2 / 4)", fixes=True).only  # n is 4 in the visible cases of ridge_gradient
    assert (diagnosis.located, diagnosis.line, diagnosis.place) == (False, 14, None)
    assert "-    g = (2 / 4)" in diagnosis.fix


def test_code_cannot_keep_a_hidden_input_for_the_values_that_are_shown(ridge):
    spy = "np.__dict__.setdefault('most', [0]).append(len(y))\n    n = len(y) + 1000 * max(np.most)"
    graded = ridge("n = len(y)", spy)
    sizes = {size for size in range(5, 60) if str(4 + 1000 * size) in graded.text}
    assert (graded.only.located or graded.only.id == "state", sizes) == (True, set())


def test_a_bundle_locates_with_no_solution(ridge_exercise, ridge_text, grade_with, tmp_path):
    assert gdlab("release", ridge_exercise.folder, "--out", tmp_path / "bundle").returncode == 0
    assert "theta[1:]" not in (tmp_path / "bundle/key.json").read_text("utf-8")
    with local_grader(find_exercise(str(tmp_path / "bundle"))) as grader:
        graded = grade_with(grader, ridge_text("(theta[1:] ** 2).sum()", "theta[1:].sum() ** 2"))
    assert graded.underlined == "theta[1:].sum() ** 2" and "every case that you have" in graded.text
