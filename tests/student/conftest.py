import shutil

import pytest
from helpers import ROOT, gdlab


@pytest.fixture(scope="session")
def fresh_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh") / "course"
    done = gdlab("start", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def course(fresh_course, tmp_path):
    return shutil.copytree(fresh_course, tmp_path / "my course")


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "out"
    done = gdlab("release", "multivariate", "--out", folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(scope="session")
def answer():
    """A built-in solution, with `old` changed to `new`."""

    def text(name="multivariate", old="", new=""):
        solution = (ROOT / "solutions" / name / f"{name}.py").read_text("utf-8")
        assert old in solution
        return solution.replace(old, new)

    return text


@pytest.fixture
def write(course, answer):
    def save(name="multivariate", old="", new=""):
        path = course / name / f"{name}.py"
        path.write_text(answer(name, old, new), "utf-8")
        return path

    return save
