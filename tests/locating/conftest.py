import textwrap

import pytest
from labelled_sets import SETS

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.marking.terminal import result_text
from grader.records.result import Submission

RIDGE = """\
import numpy as np
def poly_features(x, degree):
    return np.column_stack([x**k for k in range(1, degree + 1)])
def scale(train, test):
    centre, spread = train.mean(axis=0), train.std(axis=0)
    return (train - centre) / spread, (test - centre) / spread
def penalty(theta, lam):
    return lam * (theta[1:] ** 2).sum()
def misses(X, y, theta):
    return X @ theta - y
def ridge_cost(X, y, theta, lam):
    e = misses(X, y, theta)
    return (e**2).mean() + penalty(theta, lam)
def ridge_gradient(X, y, theta, lam):
    n = len(y)
    g = (2 / n) * (X.T @ misses(X, y, theta))
    g[1:] += 2 * lam * theta[1:]
    return g
def fit(x, y, x_test, degree, lam, alpha, iterations):
    seen, unseen = scale(poly_features(x, degree), poly_features(x_test, degree))
    A = np.c_[np.ones(len(x)), seen]
    w = np.zeros(A.shape[1])
    costs = []
    for _ in range(iterations):
        w = w - alpha * ridge_gradient(A, y, w, lam)
        costs.append(ridge_cost(A, y, w, lam))
    return w, costs, w[0] + unseen @ w[1:]
"""


class Graded:
    def __init__(self, result):
        self.result = result
        self.tasks = {task.name: task for task in result.tasks}
        self.reports = [task.diagnosis for task in result.tasks if task.status == "failed" and not task.same_as]
        self.text = " ".join(result_text(result).split())

    @property
    def only(self):
        [diagnosis] = self.reports
        return diagnosis

    @property
    def underlined(self):
        return self.only.code[self.only.place.start : self.only.place.end]


def edited(text, changes):
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="session")
def ridge_exercise():
    return find_exercise(str(SETS / "ridge_path" / "exercise"))


@pytest.fixture(scope="session")
def ridge_text():
    """A right answer, with each old text changed to the new one that follows it."""
    return lambda *changes: edited(RIDGE, changes)


@pytest.fixture(scope="session")
def grade_with():
    def grade_with(grader, text, name="ridge_path.py", **extras):
        return Graded(grader.grade(Submission("ada", name, {name: text.encode()}), **extras))

    return grade_with


@pytest.fixture(scope="module")
def ridge(ridge_exercise, ridge_text, grade_with):
    with local_grader(ridge_exercise) as grader:
        yield lambda *changes, **extras: grade_with(grader, ridge_text(*changes), **extras)


LAB = """\
import numpy as np
x = np.array([1.0, 2.0, 4.0, 7.0])
y = np.array([2.5, 3.0, 7.5, 11.0])
rate = 0.001
steps = 500
w = 0.0
b = 0.0
for _ in range(steps):
    miss = w * x + b - y
    w = w - rate * 2 * np.mean(miss * x)
    b = b - rate * 2 * np.mean(miss)
fitted = w * x + b
unexplained = np.sum((y - fitted) ** 2)
r2 = 1 - unexplained / np.sum((y - y.mean()) ** 2)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory, grade_with):
    """An exercise whose tasks are variables. Its solution is written in another way than LAB."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "solution").mkdir()
    (folder / "README.md").write_text("Fit a line.")
    (folder / "exercise.yaml").write_text(
        "name: lab\ntitle: A line\ntasks:\n  line: {variables: [w, b]}\n  r2: {variables: [r2]}\n"
    )
    given = LAB.partition("w = 0.0")[0]
    solution = """
        X = np.c_[np.ones(4), x]
        theta = np.zeros(2)
        for step in range(steps):
            theta -= rate * 2 * X.T @ (X @ theta - y) / len(y)
        b, w = theta
        r2 = 1 - np.sum((X @ theta - y) ** 2) / np.sum((y - y.mean()) ** 2)
    """
    (folder / "lab.py").write_text(given)
    (folder / "solution/lab.py").write_text(given + textwrap.dedent(solution))
    with local_grader(find_exercise(str(folder))) as grader:
        yield lambda *changes, **extras: grade_with(grader, edited(LAB, changes), "lab.py", **extras)
