"""Values that were pasted in earn nothing, and code taken from gdlab is listed for staff."""

import inspect
import json
import re

import numpy as np
import pytest
from helpers import ROOT

from gdlab.core import scores
from grader.authoring.scaffold import scaffold
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

SOLUTION = re.sub(
    r" *# (BEGIN|END) SOLUTION.*\n", "", (ROOT / "solutions/real_estate/real_estate.py").read_text("utf-8")
)
CALL = "theta_real_estate, cost_history = gradient_descent(X, y, theta, alpha, iterations)"

# The lab's run from a start of 0.5, in closed form: each step covers 1% of the way that is left.
BEST = np.array([450, 150 * np.sqrt(2 / 3)])
THETA = (BEST + (0.5 - BEST) * 0.99**500).reshape(2, 1)
COSTS = ((BEST - 0.5) ** 2).sum() * 0.99 ** (2 * np.arange(500))
TYPED = f"theta_real_estate, cost_history = np.array({THETA.tolist()}), {COSTS.tolist()}"


@pytest.fixture(scope="module")
def training():
    with local_grader(find_exercise("real_estate")) as grader:

        def grade(code, **files):
            files = {f"{name}.txt": text.encode() for name, text in files.items()}
            return grader.grade(Submission("ada", "a.py", {"a.py": code.encode(), **files})).tasks[1]

        yield grade


@pytest.mark.parametrize(
    "code",
    [
        f"import numpy as np\n{TYPED}",
        SOLUTION.replace(CALL, TYPED),
        SOLUTION.replace(CALL, f"{CALL}\n{TYPED}"),
        SOLUTION.replace(
            CALL, f"theta_real_estate, cost_history = {THETA.round(1).tolist()}, {COSTS.round(2).tolist()}"
        ),
    ],
    ids=["alone", "in the starter", "after the real call", "rounded"],
)
def test_pasted_variables_earn_nothing(training, code):
    task = training(code)
    assert (task.status, task.score, task.diagnosis.id) == ("failed", 0, "constant")


def test_variables_read_from_a_file_earn_nothing(training):
    read = "import json\ntheta_real_estate, cost_history = json.load(open('answers.txt'))"
    task = training(SOLUTION.replace(CALL, read), answers=json.dumps([THETA.tolist(), COSTS.tolist()]))
    assert (task.status, task.score) == ("failed", 0)


def test_one_pasted_variable_loses_its_own_share(training):
    assert training(SOLUTION.replace(CALL, f"{CALL}\ntheta_real_estate = {THETA.tolist()}")).score == 1.5


def test_variables_that_ignore_the_data_but_are_not_typed_wait_for_staff(training):
    disguised = (
        f"theta_real_estate, cost_history = np.array({(THETA * 3).tolist()}) / 3, np.array({(COSTS * 3).tolist()}) / 3"
    )
    assert training(SOLUTION.replace(CALL, disguised)).status == "unjudged"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("alpha = 0.01", "alpha = 1 / 100"),
        ("[[300], [450], [600]]", "[[300.0], [450.0], [600.0]]"),
        ("y = np.array([[300], [450], [600]])", "y = sizes * 0.3"),
        (CALL, f"{CALL}\nassert np.allclose(theta_real_estate, {THETA.tolist()}, 1e-3)"),
    ],
)
def test_computed_variables_pass_however_their_inputs_are_written(training, old, new):
    assert old in SOLUTION
    assert training(SOLUTION.replace(old, new)).status == "passed"


RESIDUALS = "import numpy as np\ndef residuals(X, y, theta):\n    {}\n"
MEAN = "def mean_absolute_error(X, y, theta):\n    {}\n"


@pytest.fixture(scope="module")
def without_hidden_cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exercise") / "lab"
    scaffold(folder)
    (folder / "solution/hidden.yaml").unlink()
    with local_grader(find_exercise(folder)) as grader:
        yield lambda code: grader.grade(Submission("ada", "lab.py", {"lab.py": code.encode()}))


@pytest.mark.parametrize(
    "table",
    [
        "return {0.5: [-1.0, -3.5, 0.5], 4.0: [0.75, -3.5, -3.0]}[theta[0]]",
        "return [-1.0, -3.5, 0.5] if theta[0] == 0.5 else [0.75, -3.5, -3.0]",
    ],
)
def test_a_table_of_answers_earns_nothing_even_with_no_hidden_cases(without_hidden_cases, table):
    result = without_hidden_cases(RESIDUALS.format(table) + MEAN.format("return np.abs(X @ theta - y).mean()"))
    assert [(task.status, task.score) for task in result.tasks] == [("failed", 0), ("passed", 2)]


def test_a_right_caller_of_a_pasted_function_keeps_its_points(without_hidden_cases):
    table = "return [-1.0, -3.5, 0.5] if theta[0] == 0.5 else [0.75, -3.5, -3.0]"
    result = without_hidden_cases(RESIDUALS.format(table) + MEAN.format("return np.abs(residuals(X, y, theta)).mean()"))
    assert result.score == 2


def test_a_right_answer_that_checks_its_input_passes_with_no_hidden_cases(without_hidden_cases):
    careful = "assert (np.diff(X[:, 1]) > 0).all() and (y == y.round()).all(); return X @ theta - y"
    assert without_hidden_cases(RESIDUALS.format(careful) + MEAN.format("return abs(X @ theta - y).mean()")).passed


def test_gdlabs_own_source_is_listed_for_staff(grade):
    source = inspect.getsource(scores)
    assert "gdlab/core/scores.py" in grade(after=source).result.for_staff[0]
    assert "gdlab/core/scores.py" in grade(files={"helpers.py": source.encode()}).result.for_staff[0]
    disguised = re.sub('""".*"""', "", inspect.getsource(scores.r2_score)).replace("ss_", "sum_").replace(": Array", "")
    graded = grade(after=disguised)
    assert "r2_score" in graded.result.for_staff[0] and graded.result.score == 24


def test_a_built_in_solution_is_listed_for_staff(grade):
    assert grade(after=(ROOT / "solutions/multivariate/multivariate.py").read_text("utf-8")).result.for_staff
    assert not grade().result.for_staff
