import csv
import io
import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from base64 import urlsafe_b64decode
from hashlib import sha256

import pytest
from helpers import ROOT, gdlab

from gdlab.errors import InputError
from grader.authoring.autograder import write_autograder
from grader.authoring.bundle import write_bundle
from grader.exercise.key import Key
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission


def contents(name, data):
    """A file's name and bytes, and those of everything inside it if it is a zip."""
    yield name, data
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        for inner in archive.namelist():
            yield from contents(f"{name}/{inner}", archive.read(inner))


def everything_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return dict(pair for path in paths for pair in contents(path.relative_to(folder).as_posix(), path.read_bytes()))


def holders(secret, files):
    return [name for name, data in files.items() if secret.encode() in data or secret in name]


def test_no_byte_of_a_bundle_gives_a_secret_away(draft, tmp_path):
    draft.edit("solution/lab.py", "return np.mean(", "quince = 0\n    return quince + np.mean(")
    draft.edit("solution/mistakes.yaml", "replace: np.mean, with: np.sum", "replace: quince + np.mean, with: medlar")
    draft.edit("solution/hidden.yaml", "many-rows", "damson")
    draft.edit("solution/hidden.yaml", "high: 9", "high: 864213579")
    draft.edit("README.md", "Fill in", "![](fit.png) ![](solution/sloe.png) ![](../sloe.png) Fill in")
    (draft.folder / "solution" / "seed.yaml").write_text("seed: 975318642")
    for name in ("fit.png", "solution/sloe.png", "../sloe.png", "draft.py"):
        (draft.folder / name).write_text("picture" if name == "fit.png" else "bullace")
    write_autograder(draft.load(), tmp_path / "staff")
    write_bundle(draft.load(), tmp_path / "out")

    staff, students = everything_in(tmp_path / "staff"), everything_in(tmp_path / "out")
    for secret in ("quince", "medlar", "damson", "864213579", "975318642"):
        assert holders(secret, staff) and not holders(secret, students), secret
    assert not holders("bullace", students) and students["fit.png"] == b"picture"
    assert not [name for name in students if "solutions/" in name]


def test_a_built_in_bundle_names_mistakes_without_holding_them(tmp_path):
    original = find_exercise("multivariate")
    write_bundle(original, tmp_path)
    files, key = everything_in(tmp_path), Key(original)
    for secret in ("ss_tot = np.sum((y - np.mean(y))", "lab-other-prices", "X.std(axis=0, ddof=1)"):
        assert holders(secret, everything_in(ROOT / "solutions")) and not holders(secret, files), secret

    bundle = find_exercise(tmp_path)
    assert bundle.solution is None and not bundle.hidden
    with local_grader(bundle, confined=False) as grader:

        def tasks(*labels):
            result = grader.grade(Submission("me", bundle.file, {bundle.file: key.source(*labels).encode()}))
            return {task.name: task for task in result.tasks}

        assert {task.status for task in tasks().values()} == {"passed"}
        halved = tasks("cost-halved/0")
        assert (halved["cost"].diagnosis.id, halved["gradient_descent"].status) == ("cost-halved", "blocked")
        assert tasks("integer-truncation/0")["standardize"].diagnosis.id == "integer-truncation"
        loops = [variant for variant in key.variants.values() if variant.task == "gradient_descent"][:4]
        found = [tasks(variant.label)["gradient_descent"].diagnosis for variant in loops]
        assert [each.id for each in found] == [variant.id for variant in loops]
        assert any(each.wrong_step for each in found)


def test_releasing_again_replaces_a_release_but_no_work(draft, tmp_path):
    out = tmp_path / "out"
    (draft.folder / "requirements.txt").write_text("pandas\n")
    write_bundle(draft.load(), out)
    assert "-r requirements.txt" in (out / "INSTALL.md").read_text()
    (draft.folder / "requirements.txt").unlink()
    write_bundle(draft.load(), out)
    assert not (out / "requirements.txt").exists()

    assert gdlab("check", cwd=out).stdout.splitlines()[0].endswith("(lab.py)")

    (out / "lab.py").write_text("my work")
    for folder in (out, draft.folder, tmp_path):
        with pytest.raises(InputError, match="someone's work"):
            write_bundle(draft.load(), folder)
    with pytest.raises(InputError, match="is for students"):
        write_autograder(draft.load(), out / "staff")
    assert (out / "lab.py").read_text() == "my work"


def test_a_starter_that_holds_an_answer_is_not_released(draft, tmp_path):
    draft.edit("solution/lab.py", "SOLUTION", "SOLUTON")
    draft.load()
    done = gdlab("release", draft.folder, "--out", tmp_path / "out")
    assert done.returncode == 1 and "already right" in done.stdout and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("key.json", '"version":1', '"version":2', "Upgrade"),
        ("key.json", '"outcomes":{', '"outcomes":[', "damaged"),
        ("key.json", '",[],"', '",[],"x', "damaged"),
        ("exercise.yaml", "7.0", "8.0", "not those"),
    ],
)
def test_a_changed_bundle_is_refused(draft, tmp_path, name, old, new, said):
    write_bundle(draft.load(), tmp_path / "out")
    path = tmp_path / "out" / name
    path.write_text(path.read_text().replace(old, new))
    (tmp_path / "out" / "lab.py").write_text(draft.load().solution.text, "utf-8")
    done = gdlab("check", cwd=tmp_path / "out")
    assert done.returncode == 2 and said in done.stderr


def test_the_autograder_has_the_exercises_own_seed(draft, tmp_path):
    def seed(folder):
        return int(zipfile.ZipFile(write_autograder(draft.load(), tmp_path / folder)).read("seed"))

    assert seed("a") == seed("b") == draft.load().seed == 0
    (draft.folder / "solution" / "seed.yaml").write_text("version: 1\nseed: 41\n")
    assert seed("a") == draft.load().seed == 41


@pytest.mark.parametrize("with_solutions", [False, True])
def test_the_wheel_lists_its_files(draft, tmp_path, with_solutions):
    command = ["start", "out", "--colab"] if with_solutions else ["release", draft.folder, "--out", "out"]
    assert gdlab(*command, cwd=tmp_path).returncode == 0
    [wheel] = tmp_path.glob("out/*.whl")
    archive = zipfile.ZipFile(wheel)
    *rows, own = csv.reader(archive.read(archive.namelist()[-1]).decode().splitlines())
    assert [row[0] for row in [*rows, own]] == archive.namelist()
    for name, digest, size in rows:
        data = archive.read(name)
        assert (urlsafe_b64decode(digest.removeprefix("sha256=") + "="), int(size)) == (
            sha256(data).digest(),
            len(data),
        )
    assert ("grader/built-in/solutions/multivariate/multivariate.py" in archive.namelist()) == with_solutions


# Stands in for `python3` when setup.sh makes its environment: that borrows our libraries and pip, and needs no index.
OFFLINE_PYTHON = """#!/bin/sh
[ "$2" = venv ] || exit 0
"{python}" -m venv --without-pip "$3"
echo "{libraries}" > "$(echo "$3"/lib/python*/site-packages)/borrowed.pth"
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_the_autograder_installs_and_grades(draft, tmp_path):
    pytest.importorskip("pip")
    draft.edit("exercise.yaml", "tasks:", "seconds: 0.5\ntasks:")
    exercise, root = draft.load(), tmp_path / "autograder"
    archive = zipfile.ZipFile(write_autograder(exercise, tmp_path))
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o777 == 0o755
    archive.extractall(root / "source")
    python3 = tmp_path / "python3"
    python3.write_text(OFFLINE_PYTHON.format(python=sys.executable, libraries=sysconfig.get_path("purelib")))
    python3.chmod(0o755)
    offline = dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED", "PIP_NO_COMPILE"], "1")
    env = {**os.environ, **offline, "AUTOGRADER": str(root), "PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def run(script):
        done = subprocess.run(["bash", root / "source" / script], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def results(answer):
        if answer:
            (root / "submission" / "lab.py").write_text(answer)
        run("run_autograder")
        return json.loads((root / "results" / "results.json").read_text())

    run("setup.sh")
    missing = results(None)
    assert missing["score"] == 0 and "Submit again" in missing["output"]
    assert results(exercise.solution.text)["score"] == 3
    hanging = results(exercise.solution.text.replace("    return np.mean", "    while True: pass\n    return np.mean"))
    assert hanging["score"] == 1 and "Timed out" in hanging["tests"][1]["output"]
