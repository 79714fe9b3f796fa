"""Nobody is marked with a solution that no right answer could match."""

import pytest
from helpers import gdlab

from gdlab.errors import InputError
from grader.authoring.soundness import require_sound

SOLUTION = "solution/lab.py"
MEAN = "return np.mean(np.abs(residuals(X, y, theta)))"
VALUE = "np.mean(np.abs(residuals(X, y, theta)))"

# What is put in place of the last line of the solution's mean_absolute_error, and what the refusal names.
FAULTS = {
    "keeps a list": (f"SEEN.append({VALUE}); return np.mean(SEEN)", "two results"),
    "keeps its first answer": (f"SEEN.append({VALUE}); return SEEN[0]", "two results"),
    "keeps state on hidden cases": (f"SEEN.append(len(y)); return {VALUE} * max(1, SEEN.count(20))", "two results"),
    "draws numbers": (f"return {VALUE} + np.random.default_rng().normal()", "two results"),
    "draws seeded numbers": (f"return {VALUE} + np.random.normal()", "two results"),
    "loops on hidden cases": (f"while len(y) > 10: pass\n    {MEAN}", "does not finish mean_absolute_error"),
    "recurses": ("return mean_absolute_error(X, y, theta)", "RecursionError"),
    "changes an argument": (f"value = {VALUE}; theta *= 2; return value", "changes its argument theta"),
    "gives NaN": (f"return {VALUE} if len(y) < 10 else np.nan", "NaN"),
}


def spoil(draft, line):
    draft.edit("exercise.yaml", "tasks:", "seconds: 0.3\nchanged_argument: 0.25\ntasks:")
    draft.edit(SOLUTION, "import numpy as np", "import numpy as np\nSEEN = []")
    draft.edit(SOLUTION, MEAN, line)
    (draft.folder / "solution/mistakes.yaml").unlink()
    return draft.load()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_solution_is_refused(draft, fault):
    line, named = FAULTS[fault]
    with pytest.raises(InputError, match=named):
        require_sound(spoil(draft, line))


def test_top_level_code_that_never_ends_is_refused(draft):
    draft.edit(SOLUTION, "import numpy as np", "import numpy as np\nsum(iter(int, 1))")
    with pytest.raises(InputError, match="does not finish line"):
        require_sound(spoil(draft, MEAN))


def test_a_solution_that_contradicts_expect_is_refused(draft):
    draft.edit("exercise.yaml", "-3.5", "-3.25")
    with pytest.raises(InputError, match="three-rows"):
        require_sound(draft.load())


def test_state_that_changes_no_result_is_allowed(draft):
    assert require_sound(spoil(draft, f"SEEN.append(1); {MEAN}")) is None


@pytest.mark.parametrize("fault", ["keeps a list", "loops on hidden cases", "gives NaN"])
@pytest.mark.parametrize("options", [[], ["--gradescope"]])
def test_release_writes_nothing(draft, tmp_path, fault, options):
    spoil(draft, FAULTS[fault][0])
    done = gdlab("release", draft.folder, "--out", tmp_path / "out", *options)
    assert done.returncode == 2 and FAULTS[fault][1] in done.stderr
    assert not (tmp_path / "out").exists()
