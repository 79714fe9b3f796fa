import shutil
from pathlib import Path

import pytest

from gdlab.errors import InputError
from grader.authoring.starter import starter_in_step, starter_text, write_starter
from grader.exercise.load import COURSE, built_in_names, find_exercise
from grader.exercise.solution import Solution

RAISE = "raise NotImplementedError"


def starter(text):
    return starter_text(Solution(text, Path("lab.py")))


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        ("def f():\n    # BEGIN SOLUTION: add\n    a = 1\n\n    return a\n    # END SOLUTION\n",
         f"def f():\n    # TODO: add\n    {RAISE}\n"),
        ("def f():\r\n### BEGIN SOLUTION\r\n\treturn 1\r\n#end solution\r\n", f"def f():\n\t# TODO\n\t{RAISE}\n"),
        ("a = 1  # SOLUTION: set a\nb = 2", "# TODO: set a\na = ...\nb = 2"),
        ("# BEGIN\xa0SOLUTION\na = 1\n# END SOLUTION", f"# TODO\n{RAISE}"),
        ("a = 1  # solution", "# TODO\na = ..."),
        ("a = 1  # the rate  # SOLUTION", "# TODO\na = ..."),
        ("a, b = (\n    1,  # SOLUTION: both\n    2,\n)", "# TODO: both\na = b = ..."),
        ("θ: float = 0.5  # SOLUTION: θ₀", "# TODO: θ₀\nθ = ..."),
        ("a[0] = 1  # SOLUTION", f"# TODO\n{RAISE}"),
        ("def f():\n    return 1  # SOLUTION: one", f"def f():\n    # TODO: one\n    {RAISE}"),
    ],
)  # fmt: skip
def test_marked_code_becomes_a_todo(solution, expected):
    assert starter(solution) == expected


@pytest.mark.parametrize(
    "text", ['"""\n# BEGIN SOLUTION\n"""', "a = '# SOLUTION'", "# Solution: below\na = 1  # solution of the system"]
)
def test_strings_and_prose_are_not_markers(text):
    assert starter(text) == text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a = 1\n# BEGIN SOLUTION\nb = 2", 2, "never ended"),
        ("a = 1\n# END SOLUTION", 2, "ends nothing"),
        ("# BEGIN SOLUTION\na = 1\n# BEGIN SOLUTION\nb = 2\n# END SOLUTION", 3, "line 1 is still open"),
        ("# BEGIN SOLUTION\na = 1  # END SOLUTION", 2, "follows code"),
        ("# BEGIN SOLUTION\n# END SOLUTION", 1, "no statement"),
        ("# BEGIN SOLUTION\nfor a in b:\n    c = 1\n    # END SOLUTION\n    d = 2", 1, "in two"),
        ("a = (\n# BEGIN SOLUTION\n1)\nb = 2\n# END SOLUTION", 2, "in two"),
        ("def f():\n    # BEGIN SOLUTION\n    return 1\ndef g():\n    return 2\n    # END SOLUTION", 2, "in two"),
        ("# SOLUTION\na = 1", 1, "one simple statement"),
        ("for a in b:  # SOLUTION\n    pass", 1, "one simple statement"),
        ("a = 1; b = 2  # SOLUTION", 1, "one simple statement"),
    ],
)
def test_a_bad_marker_is_located(text, line, cause):
    with pytest.raises(InputError, match=f"lab.py, line {line}: .*{cause}"):
        starter(text)


@pytest.mark.parametrize("name", built_in_names())
def test_committed_starter_is_in_step(name):
    assert starter_in_step(find_exercise(name)), f"Run: gdlab validate {name} --write-starter"


def test_a_students_copy_is_never_rewritten(tmp_path):
    folder = shutil.copytree(COURSE / "exercises" / "multivariate", tmp_path / "mine")
    (folder / "multivariate.py").write_text("my work")
    with pytest.raises(InputError, match="student's copy"):
        write_starter(find_exercise(folder))
    assert (folder / "multivariate.py").read_text() == "my work"
