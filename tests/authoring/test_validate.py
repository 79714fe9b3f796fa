import pytest
from helpers import gdlab

from gdlab.errors import InputError
from grader.authoring.mutants import mutants_of
from grader.authoring.validate import checks_of
from grader.exercise.load import built_in_names, find_exercise

SOLUTION, MISTAKES, HIDDEN = "solution/lab.py", "solution/mistakes.yaml", "solution/hidden.yaml"
MEAN = "np.mean(np.abs(residuals(X, y, theta)))"


def problems(draft, seeds=1):
    return [problem for check in checks_of(draft.load(), seeds, mutate=False) for problem in check.problems]


def survivors(draft):
    *others, mutants = checks_of(draft.load(), 1, mutate=True)
    assert not any(check.problems for check in [*others, mutants])
    return mutants.notes


@pytest.mark.parametrize("name", built_in_names())
def test_built_in_exercise_validates(name):
    """CI runs the whole of `gdlab validate` on each, with its seeds and mutants."""
    checks = list(checks_of(find_exercise(name), 1, mutate=False))
    assert [remark for check in checks for remark in check.problems + check.notes] == []


def test_the_starter_is_replaced_only_when_asked(draft):
    (draft.folder / "lab.py").write_text("work = 1\n")
    done = gdlab("validate", draft.folder, "--no-mutants")
    assert done.returncode == 1 and "--write-starter" in done.stdout
    assert (draft.folder / "lab.py").read_text() == "work = 1\n"
    assert gdlab("validate", draft.folder, "--write-starter").returncode == 0
    assert "# TODO: predict" in (draft.folder / "lab.py").read_text()


def test_a_literal_that_the_solution_misses(draft):
    draft.edit("exercise.yaml", "-3.5", "-3.25")
    [problem] = problems(draft)
    assert problem.startswith("residuals") and "three-rows" in problem and "-3.25" in problem


def test_an_answer_left_unmarked(draft):
    draft.edit(SOLUTION, "    # BEGIN SOLUTION: drop the signs, then average\n", "")
    draft.edit(SOLUTION, f"{MEAN}\n    # END SOLUTION", MEAN)
    [problem] = problems(draft)
    assert problem.startswith("mean_absolute_error") and "starter" in problem


def test_a_mistake_that_no_case_catches(draft):
    draft.edit(MISTAKES, "with: np.sum", "with: [np.sum, np.average]")
    [problem] = problems(draft)
    assert problem.startswith("sum-not-mean/1") and "passes every case" in problem


def test_two_mistakes_that_behave_alike(draft):
    twin = "  twin: {message: M., changes: [{in: mean_absolute_error, replace: np.mean, with: len(y) * np.mean}]}\n"
    draft.edit(MISTAKES, "  sum-not-mean:", twin + "  sum-not-mean:")
    assert [problem.split()[0] for problem in problems(draft) if "not named" in problem] == ["twin/0", "sum-not-mean/0"]


def test_a_mistake_that_only_hidden_cases_catch_is_noted(draft):
    draft.edit(MISTAKES, "with: np.sum", "with: 1 / 3 * np.sum")  # both visible cases have three rows
    checks = list(checks_of(draft.load(), 2, mutate=False))
    [note] = [note for check in checks for note in check.notes]
    assert "sum-not-mean/0" in note and "hidden" in note
    assert not any(check.problems for check in checks)


def test_a_mistake_whose_mark_the_hidden_cases_change_is_noted(draft):
    draft.edit("exercise.yaml", "    points: 2\n", "    points: 2\n    returns: [error, rows]\n")
    draft.edit(SOLUTION, MEAN, f"{MEAN}, len(y)")
    draft.edit(MISTAKES, "replace: np.mean, with: np.sum", f"with: 'return 2 * {MEAN}, 3'")  # as in both visible cases
    [note] = [note for check in checks_of(draft.load(), 1, mutate=False) for note in check.notes]
    assert "sum-not-mean/0" in note and "earns 1 and not 0" in note


def test_a_mistake_that_only_some_seeds_catch(draft):
    draft.edit(MISTAKES, "with: np.sum", "with: '(2 if len(y) == 20 and y[0] > -4 else 1) * np.mean'")
    [problem] = problems(draft, seeds=20)
    assert "of 20 seeds: sum-not-mean/0" in problem and "passes every case" in problem


@pytest.mark.parametrize(
    ("hidden_only", "said"), [("np.log(theta[0])", "NaN or infinity"), ("np.sin(1e15 * theta[0])", "rounding")]
)
def test_a_hidden_case_that_could_fail_right_code(draft, hidden_only, said):
    draft.edit(SOLUTION, MEAN, f"{MEAN} + ({hidden_only} if len(y) == 20 else 0)")
    assert any(said in problem and "`many-rows 1`" in problem for problem in problems(draft, seeds=8))


def test_a_mistake_that_never_ends_is_refused(draft):
    draft.edit("exercise.yaml", "tasks:", "seconds: 0.2\ntasks:")
    draft.edit(MISTAKES, "replace: np.mean, with: np.sum", "with: 'while True: pass'")
    with pytest.raises(InputError, match="sum-not-mean/0.*finish"):
        problems(draft)


def test_mutants_survive_until_a_case_catches_them(draft):
    draft.edit(SOLUTION, MEAN, f"max({MEAN}, 0.5)")
    assert survivors(draft) == ["lab.py:16  0.5  →  1.5", "lab.py:16  0.5  →  -0.5"]
    perfect = "  perfect: {like: three-rows, inputs: {y: [2.0, 3.5, 6.5]}}\n"
    draft.edit("exercise.yaml", "  other-line:", perfect + "  other-line:")
    assert survivors(draft) == []


def test_a_mutant_that_loops_for_ever_is_caught(draft):
    draft.edit("exercise.yaml", "tasks:", "seconds: 0.3\ntasks:")
    draft.edit(SOLUTION, f"return {MEAN}", f"while len(y):\n        break\n    return {MEAN}")
    assert "break" in [mutant.old for mutant in mutants_of(draft.load().solution)]
    assert survivors(draft) == ["lab.py:16  len(y)  →  len(y) - 1"]


def test_mutants_change_one_place_and_only_marked_lines(draft):
    draft.edit(SOLUTION, "return X @ theta - y", "θ = theta; return (X @ θ\n        - y)")
    draft.edit(MISTAKES, "replace: X @ theta - y", "replace: X @ θ")
    draft.edit(SOLUTION, "import numpy as np", "import numpy as np\nGIVEN = 1 + 2")
    sources = [mutant.source for mutant in mutants_of(draft.load().solution)]
    assert any("θ = theta; return ((X @ θ + y))" in source for source in sources)
    assert all("GIVEN = 1 + 2" in source and compile(source, "", "exec") for source in sources)


def test_of_many_variants_just_those_that_pass_are_named(draft):
    """There are enough of them to be shared out among processes, whose answers come back in any order."""
    ways = ["np.average" if number in (3, 31, 58) else "np.sum" for number in range(60)]
    draft.edit(MISTAKES, "with: np.sum", f"with: {ways}")
    assert [problem.split()[0] for problem in problems(draft)] == [f"sum-not-mean/{number}" for number in (3, 31, 58)]
