"""Model-written, model-labelled submissions to multivariate."""

from pathlib import Path

import pytest
import yaml

from grader.records.result import Submission

SAMPLES = Path(__file__).parent / "samples"
LABELLED = [
    pytest.param(path.parent / student, label, id=student)
    for path in sorted(SAMPLES.glob("*/labels.yaml"))
    for student, label in yaml.safe_load(path.read_text("utf-8")).items()
]


@pytest.mark.parametrize(("folder", "label"), LABELLED)
def test_exactly_the_faulty_functions_fail_and_are_named(housing_grader, folder, label):
    files = {path.name: path.read_bytes() for path in folder.glob("*.py")}
    result = housing_grader.grade(Submission(folder.name, "multivariate.py", files))
    named = {t.name: t.diagnosis.id if t.diagnosis.known else "unlisted" for t in result.tasks if t.status == "failed"}
    assert named == {mistake["function"]: mistake["kind"] for mistake in label["mistakes"]}
    assert (result.score == result.max_score) == result.passed == label["correct"]
    assert not result.for_staff and not result.unjudged
