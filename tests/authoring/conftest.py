import pytest

from grader.authoring.scaffold import scaffold
from grader.authoring.starter import write_starter
from grader.exercise.load import find_exercise


class Draft:
    """A scaffolded exercise called `lab`, to change."""

    def __init__(self, folder):
        self.folder = folder
        scaffold(folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), encoding="utf-8")

    def load(self):
        exercise = find_exercise(self.folder)
        write_starter(exercise)
        return exercise


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path / "lab")
