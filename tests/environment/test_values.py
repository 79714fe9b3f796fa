"""What counts as a number, among the things that code returns."""

import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

LIMIT = "import numpy as np\ndef stability_limit(X):\n    return len(X) / np.linalg.eigvalsh(X.T @ X).max() + {}\n"


@pytest.mark.parametrize(("added", "status"), [("0j", "passed"), ("1j", "failed")])
def test_a_complex_number_is_right_only_if_it_is_real(added, status):
    answer = Submission("ada", "a.py", {"a.py": LIMIT.format(added).encode()})
    with local_grader(find_exercise("learning_rate")) as grader:
        assert grader.grade(answer).tasks[0].status == status
