"""Bad data on a tape is the learner's failure, and never the grader's."""

import ast

import numpy as np
import pytest

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.sink import Tape
from grader.execute.attempt import Garbled
from grader.tasks.scripts.tape import read_tape

LOOP = """
import numpy as np
X, y, theta = np.array([[1, 1.0], [1, 2], [1, 4]]), np.array([2, 7, 8.5]), np.zeros(2)
for _ in range(20):
    theta = theta - 0.01 * 2 / 3 * X.T @ (X @ theta - y)
"""
SPOIL_THE_TAPE = """
for part in vars(__traced__.__self__).values():
    if hasattr(part, "calls"):
        part.calls[0][1]["X"] = "text"
"""


@pytest.fixture
def calls():
    tape = Tape()
    run_tree(ast.parse(LOOP), "lab.py", {"__name__": "lab"}, tape)
    return tape.calls


def test_a_true_tape_gives_its_steps(calls):
    [descent], _ = read_tape(calls)
    assert descent.steps == 20
    assert descent.thetas[1] == pytest.approx([0.02 / 3 * 17.5, 0.02 / 3 * 50])


@pytest.mark.parametrize(
    "changes",
    [
        {"X": "text"},
        {"X": np.ones((4, 2))},
        {"X": np.full((3, 2), np.nan)},
        {"start": np.zeros(5)},
        {"convention": "3/n"},
        {"names": {}},
        {"lines": {"next_theta": 7}},
        {"features": []},
        {"X": np.ones((3, 100_000)), "start": np.zeros(100_000)},
    ],
    ids=str,
)
def test_a_bad_header_is_refused(calls, changes):
    calls[0][1].update(changes)
    with pytest.raises(Garbled):
        read_tape(calls)


@pytest.mark.parametrize(
    "call", [[], ["steps"], ["steps", {"next_theta": np.ones((2, 9))}, ""], ["end", "never"], ["miss", {}], ["open"]]
)
def test_a_bad_call_is_refused(calls, call):
    with pytest.raises(Garbled):
        read_tape([*calls[:-1], call, calls[-1]])


def test_a_huge_tape_is_refused(calls):
    calls[0][1].update(X=np.ones((100_000, 2)), y=np.ones(100_000))
    with pytest.raises(Garbled):
        read_tape([calls[0], ["steps", {"next_theta": np.zeros((100_000, 2))}, ""], calls[-1]])


def test_a_script_that_spoils_its_tape_goes_to_a_person(mark, lab_text):
    marked = mark(text=lab_text + SPOIL_THE_TAPE)
    assert (marked.result.status, marked.score, marked.failed) == ("unjudged", None, {})
