import re
from collections import Counter

import pytest
from labelled_sets import SETS, judged, submissions_of

from gdlab.source import read_source
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission


def patched(lines, diff):
    """The lines, with a unified diff applied."""
    new_lines = []
    position = 0
    for row in diff.split("\n")[2:]:
        hunk = re.match(r"@@ -(\d+)", row)
        if hunk:
            start = int(hunk[1]) - 1
            new_lines += lines[position:start]
            position = start
            continue
        if row[0] != "+":
            assert lines[position] == row[1:]
            position += 1
        if row[0] != "-":
            new_lines.append(row[1:])
    return new_lines + lines[position:]


@pytest.mark.parametrize("folder", sorted(SETS.iterdir()), ids=lambda folder: folder.name)
def test_most_mistakes_are_located_and_every_mend_works(folder):
    exercise = find_exercise(str(folder / "exercise"))
    places = Counter()
    with local_grader(exercise) as grader:
        for submission, mistakes in submissions_of(folder):
            result = grader.grade(submission, fixes=True)
            assert result.passed == (not mistakes)
            places.update(judged(result, mistake, mistakes) for mistake in mistakes)

            lines = read_source(folder / "subs" / submission.student / submission.name).lines
            for position, task in enumerate(result.tasks):
                if task.diagnosis and task.diagnosis.located:
                    text = "\n".join(patched(lines, task.diagnosis.fix))
                    mended = Submission("mended", exercise.file, {exercise.file: text.encode()})
                    status = grader.grade(mended, places=False).tasks[position].status
                    assert status in ("passed", "follow-through"), (submission.student, task.name)
    assert places["right"] >= 0.75 * places.total() and places["wrong"] <= 0.08 * places.total()
