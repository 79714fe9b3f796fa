"""One file gets one mark, whichever hidden inputs are drawn."""

import re

import pytest
from helpers import ROOT

from grader.authoring.seeds import oversized_inputs
from grader.exercise.load import built_in_names, find_exercise
from grader.local import sandbox_for
from grader.marking.grader import Grader
from grader.records.result import Submission

SOLUTION = (ROOT / "solutions/multivariate/multivariate.py").read_text("utf-8")
GRADIENT = "2 / len(y) * X.T @ error"
SLOPES = "[(cost(X, y, theta + {0} * e) - cost(X, y, theta - {0} * e)) / (2 * {0}) for e in np.eye(len(theta))]"

# Answers on the edge of right: what is changed in the solution, and the mark.
EDGES = [
    ("alpha * gradient(X, y, theta)", "alpha * np.clip(gradient(X, y, theta), -5000, 5000)", 21),
    (GRADIENT, f"np.array({SLOPES.format(1e-7)})", 24),
    ("1 - ss_res / ss_tot", "round(1 - ss_res / ss_tot, 6)", 24),
    ("1 - ss_res / ss_tot", "round(1 - ss_res / ss_tot, 4)", 21),
    ("(X - mean) / std", "(X - mean) / (std + 1e-5)", 24),
    ("(X - mean) / std, mean, std", "(X - mean) / std, mean.astype(X.dtype), std", 23),
    ("np.mean(error**2)", "np.mean(error.astype(np.float32) ** 2)", 24),
]


@pytest.mark.parametrize(("old", "new", "mark"), EDGES)
def test_an_answer_on_the_edge_gets_one_mark_over_20_seeds(old, new, mark):
    assert old in SOLUTION
    code = re.sub("if __name__.*", "", SOLUTION.replace(old, new), flags=re.DOTALL).partition("def plot_cost")[0]
    exercise, marks = find_exercise("multivariate"), set()
    with sandbox_for(exercise) as sandbox:
        for seed in range(20):
            grader = Grader(exercise, sandbox, seed)
            marks.add(grader.grade(Submission("ada", "a.py", {"a.py": code.encode()})).score)
    assert marks == {mark}


@pytest.mark.parametrize("name", [name for name in built_in_names() if name != "housing_script"])
def test_no_built_in_hidden_input_is_wilder_than_the_visible_ones(name):
    assert list(oversized_inputs(find_exercise(name))) == []
