"""A results folder of version 1 takes a late batch, and keeps its students whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from downloads import folder
from helpers import gdlab

SEED = 1911057843879407


@pytest.fixture
def stored(tmp_path):
    home = shutil.copytree(Path(__file__).with_name("samples") / "version-1", tmp_path / "stored")
    with open(home / "gradebook.csv", "a", encoding="utf-8") as sheet:
        sheet.write('"Late, Lu",4107,A,\n')
    return folder(
        home, {"late/latelu_LATE_4107_990070_logistic.py": (home / "exercise/solution/logistic.py").read_bytes()}
    )


def grade(home, submissions="late"):
    return gdlab("grade", "exercise", submissions, "--out", "results", "--sheet", "gradebook.csv", cwd=home)


def results(home):
    return json.loads((home / "results/results.json").read_text(encoding="utf-8"))


def uploaded(home):
    rows = [line.split(",") for line in (home / "results/canvas-upload.csv").read_text().splitlines()[2:]]
    return {row[-3]: float(row[-1]) for row in rows}


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def holds(new, old):
    """Whether everything in the old value is in the new one, which may have more keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_late_batch_leaves_the_old_students_whole(stored):
    edit(stored / "results/feedback/4103.html", "</main>", "TA note</main>")
    before = results(stored)["submissions"]
    pages = {page: page.read_bytes() for page in (stored / "results/feedback").iterdir()}
    done = grade(stored)
    assert done.returncode == 0, done.stdout + done.stderr
    after = results(stored)
    as_downloaded = [{**each, "name": each["name_in_download"]} for each in after["submissions"][:5]]
    assert holds(as_downloaded, before) and (after["version"], after["seed"]) == (2, SEED)
    assert {page: page.read_bytes() for page in pages} == pages
    assert uploaded(stored) == {"4102": 10, "4103": 8, "4104": 8, "4105": 8, "4106": 6, "4107": 10}

    assert grade(stored, "submissions").returncode == 0
    assert "TA note" in (stored / "results/feedback-before-upgrade/4103.html").read_text(encoding="utf-8")


def test_points_that_version_1_took_for_a_missing_package_are_listed(stored):
    with closing(sqlite3.connect(stored / "results/gdlab-state.db")) as state, state:
        [(encoded,)] = state.execute("SELECT record FROM results WHERE student = '4104'")
        record = json.loads(encoded)
        [failed] = [task for task in record["tasks"] if task["status"] == "failed"]
        failed["diagnosis"]["id"] = "missing-package"
        state.execute("UPDATE results SET record = ? WHERE student = '4104'", [json.dumps(record).encode()])
    assert grade(stored).returncode == 0
    assert [look["student"] for look in results(stored)["needs_a_look"] if look["kind"] == "package"] == ["4104"]


def test_an_edit_to_an_old_override_takes_effect(stored):
    edit(stored / "results/overrides.yaml", "gradient: 1", "gradient: 2")
    edit(stored / "results/overrides.yaml", "  4105:\n    score: 4\n    reason: Marked on paper.\n", "")
    grade(stored)
    marks = {each["student"]: (each["status"], each["score"]) for each in results(stored)["submissions"]}
    assert (marks["4103"], marks["4105"]) == (("graded", 5), ("missing", None))


def test_an_old_override_goes_stale_under_a_resubmission(stored):
    [late] = (stored / "late").iterdir()
    late.rename(late.with_name("oakesbram_LATE_4103_990070_logistic.py"))
    assert grade(stored).returncode == 1
    assert [each["student"] for each in results(stored)["submissions"] if each["stale_override"]] == ["4103"]


def test_old_results_of_a_corrected_exercise_stay_out_of_the_upload(stored):
    with open(stored / "exercise/exercise.yaml", "a", encoding="utf-8") as spec:
        spec.write("seconds: 6\n")
    assert grade(stored).returncode == 1
    assert uploaded(stored) == {"4105": 8, "4107": 10}  # 4105 was marked on paper


def test_another_exercise_is_refused_and_the_folder_stays_as_it_was(stored):
    edit(stored / "exercise/exercise.yaml", "title: ", "title: Lab 2, ")
    state = (stored / "results/gdlab-state.db").read_bytes()
    done = grade(stored)
    assert done.returncode == 2 and "--same-exercise" in done.stderr
    assert (stored / "results/gdlab-state.db").read_bytes() == state
