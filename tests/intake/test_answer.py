"""Which of a student's files is graded, and what an archive may not do."""

import json
import os
import zipfile

import pytest
from downloads import ANSWER, STARTER, WANTED, folder, zipped

from grader.classroom.intake.answer import find_answer
from grader.classroom.intake.student import HandIn, Student
from grader.classroom.intake.wanted import WantedAnswer
from grader.submission.beside import LEFT_OUT
from grader.submission.items import on_disk

OTHER = ANSWER.replace("return 0", "return 1")
MAIN = "multivariate.py"
MB = 2**20


def notebook(code, kind="code"):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": kind, "source": code}]})


def answer_in(path, files, chosen=None, wanted=WANTED):
    return find_answer(HandIn(Student("ada"), [("", on_disk(folder(path, files)))]), wanted, chosen)


@pytest.mark.parametrize(
    "expected, code, others",
    [
        ("multivariate (1).py", ANSWER, {"plot.py": "print(1)"}),
        ("Multivariate-2.ipynb", notebook(ANSWER), {"scratch.py": OTHER}),
        ("multivariate.py.txt", ANSWER, {}),
        ("MULTIVARIATE.PY", ANSWER, {}),
        ("lab two.py", ANSWER, {"plot.py": "print(1)"}),
        ("lab.ipynb", notebook(ANSWER, "markdown"), {}),
        ("lab.py", "def cost(:\n    pass", {}),
        ("lab.py", "cost = lambda X, y, theta: 0", {}),
        ("a/b [2]/multivariate.py", ANSWER, {}),
        (MAIN, ANSWER, {"__MACOSX/multivariate.py": OTHER, "._multivariate.py": OTHER}),
        (MAIN, ANSWER, {".ipynb_checkpoints/multivariate-checkpoint.ipynb": notebook(OTHER)}),
        (MAIN, ANSWER, {"env/pyvenv.cfg": "", "env/lib/multivariate.py": OTHER}),
        (MAIN, ANSWER, {"test_multivariate.py": "from multivariate import *\ncost = cost(1, 2, 3)"}),
        (MAIN, ANSWER, {"multivariate (1).py": "\ufeff" + ANSWER.replace("\n", "\r\n")}),  # the same file
        (MAIN, "import multivariate_parts\n" + ANSWER, {"multivariate_parts.py": OTHER}),
        (MAIN, "from parts import *", {"parts.py": ANSWER, "old.py": OTHER}),
        (MAIN, STARTER, {"univariate.py": "def cost(): pass"}),
        (MAIN, "print('not started')", {"plot.py": "print(1)"}),
        ("multivariate (1).py", ANSWER, {MAIN: STARTER}),
        ("mine.py", ANSWER, {MAIN: STARTER}),
        ("lab2.ipynb", notebook(ANSWER), {MAIN: "# Ada\n" + STARTER}),
        ("multivariate (1).py", ANSWER, {MAIN: " \n"}),
        ("notes.py", "x = = 1", {"report.pdf": "%PDF"}),
        (MAIN, ANSWER, {f"old/{MAIN}": OTHER, "old/multivariate_v1.py": OTHER + "#"}),
        (f"repo/{MAIN}", ANSWER, {f"repo/backup/{MAIN}": OTHER, f"repo/a/b/{MAIN}": STARTER}),
        (f"work/{MAIN}", ANSWER, {MAIN: STARTER}),
        (f"work/{MAIN}", ANSWER, {MAIN: "# Ada\n" + STARTER}),
        ("work/multivariate.ipynb", notebook(ANSWER), {MAIN: STARTER}),
        ("lab2.py", STARTER.replace("...", "return 1", 1), {MAIN: "# Ada\n" + STARTER}),
        ("lab2.ipynb", notebook("%run parts.py\ndef cost(X, y, theta): return 1"), {"parts.py": ANSWER}),
    ],
)
def test_the_answer_is_found(tmp_path, expected, code, others):
    found = answer_in(tmp_path, {expected: code, **others})
    assert (found.status, found.path) == ("graded", expected)
    assert found.submission.files[found.submission.name] == code.encode()


@pytest.mark.parametrize(
    "expected, files",
    [
        ("lab2.py", {"lab2.py": "for k in range(9)\n    w -= 1"}),
        ("lab2.py", {"lab2.py": "w = fit(X, y)"}),
        ("lab2.py", {"lab2.py": "while True\n    w -= 1", "fit.py": "X = 1\ny = 2\n# TODO"}),
        ("fit.py", {"fit.py": "X = 1\nw = reduce(step, range(9))", "plots.py": "for k in ks: plot(k)"}),
    ],
)
def test_a_script_is_found_without_a_working_loop(tmp_path, expected, files):
    wanted = WantedAnswer("fit.py", frozenset(), starter=b"X = 1\ny = 2\n# TODO", script=True)
    assert answer_in(tmp_path, files, wanted=wanted).path == expected


def test_a_script_exercise_is_known_by_its_variables(tmp_path):
    wanted = WantedAnswer("line.py", frozenset(), frozenset({"slope", "mse"}))
    assert answer_in(tmp_path, {"a.py": "slope, mse = 1, 2", "b.py": "x = 1"}, wanted=wanted).path == "a.py"


@pytest.mark.parametrize(
    "one, other, code",
    [
        (MAIN, "multivariate (1).py", OTHER),
        (MAIN, "multivariate_final.py", OTHER),
        (MAIN, "multivariate.ipynb", notebook(OTHER)),
        (MAIN, "multivariate.ipynb", '{"cells": [cut short'),
        ("old/multivariate.py", "new/multivariate.py", OTHER),
        ("a.py", "b.py", OTHER),
        (f"final/{MAIN}", MAIN, STARTER.replace("...", "return 1", 1)),
        (f"src/{MAIN}", "multivariate.ipynb", notebook(OTHER)),
        ("lab2.py", MAIN, STARTER.replace("...", "return 1", 1)),
    ],
)
def test_two_plausible_files_are_reported_until_staff_choose(tmp_path, one, other, code):
    found = answer_in(tmp_path, {one: ANSWER, other: code})
    assert (found.status, found.submission) == ("ambiguous", None)
    assert one in found.notes[-1] and other in found.notes[-1]
    assert answer_in(tmp_path, {}, chosen=other).path == other
    assert answer_in(tmp_path, {}, chosen="gone.py").status == "ambiguous"


def test_one_name_in_a_folder_and_in_a_zip_is_two_files(tmp_path):
    folder(tmp_path, {f"ada/{MAIN}": ANSWER, "ada.zip": zipped({MAIN: OTHER})})
    hand_in = HandIn(Student("ada"), [("", on_disk(path)) for path in tmp_path.iterdir()])
    assert find_answer(hand_in, WANTED).status == "ambiguous"


@pytest.mark.parametrize(
    "files, note",
    [
        ({}, "holds no files"),
        ({MAIN: ""}, "multivariate.py is empty"),
        ({"report.pdf": "%PDF"}, "holds report.pdf"),
        ({"lab.zip": zipped({MAIN: ANSWER})[:60]}, "lab.zip cannot be opened"),
    ],
)
def test_no_usable_file_is_missing_with_the_reason(tmp_path, files, note):
    found = answer_in(tmp_path, files)
    assert found.status == "missing" and note in " ".join(found.notes)


@pytest.mark.parametrize(
    "files, note",
    [
        ({"lab.rar": "Rar!"}, "only zips"),
        ({MAIN: STARTER, "work.tar.gz": ""}, "only zips"),
        ({"lab.zip": zipped({MAIN: ANSWER}, zipfile.ZIP_STORED).replace(b"theta", b"THETA")}, "damaged"),
        ({"lab.zip": zipped({MAIN: ANSWER}, zipfile.ZIP_BZIP2)}, "unusual way"),
        ({"lab.zip": zipped({MAIN: ANSWER}).replace(b"\x14\0\0\0\x08", b"\x14\0\1\0\x08")}, "password"),
        ({"a/" * 20 + MAIN: ANSWER}, "nested too deeply"),
        ({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({MAIN: ANSWER})})})})}, "deeply"),
        ({"lab.zip": zipped({MAIN: ANSWER, **{f"{n}.png": "" for n in range(5000)}})}, "5,000"),
        ({"lab.zip": zipped({MAIN: ANSWER, **{f"{n}.py": "" for n in range(300)}})}, "300"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_gdlab_cannot_read_is_for_a_person(tmp_path, files, note):
    found = answer_in(tmp_path, files)
    assert found.status == "unjudged" and note in " ".join(found.notes)


def test_a_zip_with_an_index_over_12_mb_is_refused_unread(tmp_path):
    long_names = {f"{n:060000}.png": "" for n in range(220)}
    found = answer_in(tmp_path, {"lab.zip": zipped({MAIN: ANSWER, **long_names})})
    assert found.status == "unjudged" and "too many files" in " ".join(found.notes)


def test_zips_inside_zips_are_read_up_to_100_mb_together(tmp_path):
    inner = zipped({MAIN: ANSWER, "data.bin": bytes(10 * MB)}, zipfile.ZIP_STORED)
    for count, status in [(9, "graded"), (10, "unjudged")]:
        outer = zipped({f"{n}.zip": inner for n in range(count)})
        assert answer_in(tmp_path, {"lab.zip": outer}).status == status


def test_the_helpers_and_data_that_it_mentions_come_with_the_answer(tmp_path):
    code = "import helpers, lib.more\nopen('houses.csv')\n" + ANSWER
    beside = {"helpers-1.py": "N = 1", "data/houses.csv": "1,2", "lib/more.py": "M = 2"}
    files = {f"lab/{name}": text for name, text in {MAIN: code, **beside, "plot.png": "PNG"}.items()}
    found = answer_in(tmp_path, {**files, "elsewhere.py": "K = 3"})
    assert set(found.submission.files) == {MAIN, *beside}


def test_huge_data_is_left_out_and_the_answer_still_graded(tmp_path):
    files = {MAIN: ANSWER + "open('big.csv')", "big.csv": "0" * (20 * MB + 1)}
    found = answer_in(tmp_path, {"lab.zip": zipped(files)})
    assert found.submission.files["big.csv"] == LEFT_OUT and "without big.csv" in found.notes[0]


def test_no_path_in_a_zip_leads_outside(tmp_path):
    names = ["../up.py", "/root.py", "C:\\drive.py", "a\\..\\..\\back.py"]
    code = "import up, root, drive, back\n" + ANSWER
    found = answer_in(tmp_path / "in", {"lab.zip": zipped({MAIN: code, **dict.fromkeys(names, "x = 1")})})
    assert set(found.submission.files) == {MAIN, "up.py", "root.py", "drive.py", "a/back.py"}
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "lab.zip"]


def test_accents_in_a_zip_from_a_mac(tmp_path):
    archive = zipped({f"Zo??/{MAIN}": ANSWER}).replace(b"Zo??", "Zoë".encode())
    assert answer_in(tmp_path, {"lab.zip": archive}).path == f"lab.zip/Zoë/{MAIN}"


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_and_pipes_are_never_opened(tmp_path):
    link = zipfile.ZipInfo(MAIN)
    link.external_attr = 0o120777 << 16
    folder(tmp_path, {f"staff/{MAIN}": ANSWER, "ada/lab.zip": zipped({link: f"../staff/{MAIN}"})})
    (tmp_path / "ada" / MAIN).symlink_to(tmp_path / "staff" / MAIN)
    (tmp_path / "ada" / "work").symlink_to(tmp_path / "staff")
    os.mkfifo(tmp_path / "ada" / "pipe.py")
    found = answer_in(tmp_path / "ada", {})
    assert found.status == "unjudged" and sum("link or a special file" in note for note in found.notes) == 4
