"""Python's own errors, in a beginner's words and at the line that causes them."""

import pytest


@pytest.mark.parametrize(
    ("old", "new", "line", "facts"),
    [
        ("np.zeros(A.shape[1])", "np.zeros(seen.shape[1])", 22, ["`A` has shape (5, 4)", "`w` has shape (3,)"]),
        ("X.T @ misses", "X @ misses", 16, ["`X` has shape (4, 3)", "has shape (4,)"]),
        ("(2 / n) * (X.T", "(2 / n)(X.T", 16, ["`2 / n` is not a function", "`*`"]),
        (
            "e = misses(X, y, theta)",
            "misses = misses(X, y, theta)\n    e = misses",
            12,
            ["hides the function"],
        ),
        ("(test - centre)", "(test - center)", 6, ["`center`", "`centre`"]),
        ("    n = len(y)\n", "    lambda = lam\n    n = len(y)\n", 15, ["`lambda` is a reserved word"]),
        ("    n = len(y)\n", "    raise NotImplementedError\n    n = len(y)\n", 15, ["still there"]),
        ("    return g\n", "return g\n", 18, ["not indented"]),
        ("return w, costs, w[0] + unseen @ w[1:]", "return w, costs", None, ["only theta, cost_history", "3 values"]),
        ("return w, costs,", "return costs, w,", 27, ["returns cost_history, theta, predictions"]),
        ("range(iterations)", "range(iterations + 1)", 24, ["5 updates", "needs 4"]),
    ],
)
def test_an_error_is_explained(ridge, old, new, line, facts):
    graded = ridge(old, new)
    assert [fact for fact in facts if fact not in graded.text] == []
    assert line is None or (graded.only.located, graded.only.line) == (True, line)


def test_an_error_is_blamed_on_the_earlier_line_that_causes_it(ridge):
    graded = ridge("w = np.zeros(A.shape[1])", "w = np.zeros(A.shape[0])")
    assert graded.only.line == 22 and "shows at ridge_path.py:25" in graded.text


def test_a_tuple_that_is_not_unpacked(ridge):
    changes = ["seen, unseen = scale(", "seen = scale(", "+ unseen @", "+ scale(*both)[1] @"]
    changes += ["    A = np", "    both = poly_features(x, degree), poly_features(x_test, degree)\n    A = np"]
    graded = ridge(*changes)
    assert (graded.only.line, graded.only.place.change) == (20, "unpacking")


def test_a_missing_import_is_one_mistake(ridge):
    graded = ridge("import numpy as np\n", "")
    assert "import numpy as np" in graded.only.message and graded.tasks["fit"].same_as == "poly_features"


def test_an_import_that_cannot_be_read_is_the_one_cause(ridge):
    diagnosis = ridge("import numpy as np", "import\xa0numpy as np").only
    assert (diagnosis.id, diagnosis.located, diagnosis.line) == ("syntax-error", True, 1)


def test_a_misspelt_result(lab):
    graded = lab("r2 = 1", "R2 = 1")
    assert (graded.only.id, graded.underlined) == ("misspelt-name", "R2")


def test_a_task_that_is_not_started_is_no_mistake(ridge):
    graded = ridge("    return np.column_stack([x**k for k in range(1, degree + 1)])", "    raise NotImplementedError")
    assert (graded.tasks["poly_features"].status, graded.reports) == ("todo", [])
