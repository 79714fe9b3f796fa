import re
import textwrap
from dataclasses import replace

import msgspec
import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission


@pytest.fixture(scope="session")
def housing_grader():
    """multivariate, with a short time limit so that endless loops end the test soon."""
    exercise = find_exercise("multivariate")
    spec = msgspec.structs.replace(exercise.spec, seconds=0.7)
    with local_grader(replace(exercise, spec=spec), seed=11) as grader:
        yield grader


RIGHT = """\
import numpy as np
def standardize(X):
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)
def add_bias(X):
    return np.c_[np.ones(len(X)), X]
def predict(X, theta):
    return X.dot(theta)
def cost(X, y, theta):
    return ((predict(X, theta) - y) ** 2).mean()
def gradient(X, y, theta):
    return 2 * (predict(X, theta) - y) @ X / len(y)
def gradient_descent(X, y, theta, alpha, iterations):
    history = []
    for _ in range(iterations):
        history.append(cost(X, y, theta))
        theta = theta - alpha * gradient(X, y, theta)
    return theta, history
def r2_score(y, y_pred):
    return 1 - ((y - y_pred) ** 2).mean() / y.var()
def fit_and_evaluate(X, y, alpha, iterations):
    A = add_bias(standardize(X)[0])
    theta = gradient_descent(A, y, np.zeros(A.shape[1]), alpha, iterations)[0]
    return theta, cost(A, y, theta), r2_score(y, predict(A, theta))
"""


class Graded:
    """A result, with the file that it is about."""

    def __init__(self, result, text):
        self.result = result
        self.lines = text.splitlines()
        self.tasks = {task.name: task for task in result.tasks}
        self.failed = {task.name: task.diagnosis.id for task in result.tasks if task.status == "failed"}

    def line(self, number):
        return self.lines[number - 1].strip()


def with_body(text, function, body):
    indented = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    definition = rf"(def {function}\(.*\n)(?:    .*\n)+"
    return re.sub(definition, lambda match: f"{match[1]}{indented}\n", text)


@pytest.fixture
def grade(housing_grader):
    """Grade a right answer with some functions' bodies changed, and some code after them."""

    def grade(after="", files=(), options=(), **bodies):
        text = RIGHT
        for name, body in bodies.items():
            text = with_body(text, name, body)
        text += textwrap.dedent(after)
        all_files = {"multivariate.py": text.encode(), **dict(files)}
        submission = Submission("someone", "multivariate.py", all_files)
        result = housing_grader.grade(submission, **dict(options))
        return Graded(result, text)

    return grade
