"""A data file that was handed in is found, however the code names it and opens it."""

import json

import pytest
from downloads import zipped

from grader.exercise.load import find_exercise
from grader.records.result import Submission
from grader.student.files import read_submission
from grader.student.notebooks import notebook_for

HOUSES = "size,bedrooms,price\n1000,2,200\n1500,3,300\n1800,3,350\n2400,4,450\n3000,4,500\n"
IMPORTS = "import csv, glob, io, json, os, pandas as pd; from pathlib import Path\n"
READ = "data = np.loadtxt({}, delimiter=',', skiprows=1)"


@pytest.mark.parametrize(
    ("load", "path"),
    [
        (READ.format("'Houses.CSV'"), "houses.csv"),
        (READ.format("'/content/houses.csv'"), "houses.csv"),
        (READ.format(r"'data\\houses.csv'"), "data/houses.csv"),
        (READ.format("open(file='~/ml/houses.csv')"), "houses.csv"),
        (r"data = np.genfromtxt(r'C:\Users\Ann\houses.csv', delimiter=',')[1:]", "data/houses.csv"),
        ("data = pd.read_csv('/content/drive/My Drive/houses.csv').values", "houses.csv"),
        ("data = pd.read_csv(io.StringIO((Path.home() / 'Desktop' / 'houses.csv').read_text())).values", "houses.csv"),
        ("p = 'D:/houses.csv'\nassert os.path.exists(p) & os.path.isfile(p) & Path(p).is_file()\n" + READ.format("p"),
         "houses.csv"),
        ("name = 'Houses'\n" + READ.format("f'/content/{name}.csv'"), "houses.csv"),
        (READ.format("glob.glob('/content/drive/*.csv')[0]"), "houses.csv"),
        (READ.format("Path('/content/drive/houses.csv').resolve(strict=True)"), "houses.csv"),
        ("p = os.getcwd() + '\\\\houses.csv'\nassert os.access(p, os.R_OK)\n" + READ.format("p"), "houses.csv"),
        ("os.chdir('/content/drive/MyDrive')\n" + READ.format("'houses.csv'"), "data/houses.csv"),
    ],
)  # fmt: skip
def test_it_is_found_by_name_with_a_notice(mark, script, load, path):
    marked = mark({"lab.py": script(IMPORTS + load), path: HOUSES}, "housing_script")
    assert marked.score == 20
    assert marked.notices and all(f"your file {path} was used" in text for _, text in marked.notices)


@pytest.mark.parametrize(
    ("load", "others"),
    [
        ("os.chdir(r'C:\\lab\\data')\n" + READ.format("'houses.csv'"), {"data/houses.csv": HOUSES, "houses.csv": "1"}),
        (READ.format("'/content/new/houses.csv'"), {"new/houses.csv": HOUSES, "old/houses.csv": "1"}),
        (READ.format("'/content/houses.csv'"), {"a/houses.csv": HOUSES, "b/houses.csv": HOUSES}),
        (READ.format("next(Path('/content/drive/MyDrive').glob('*.csv'))"), {"houses.csv": HOUSES}),
        (READ.format("'houses.csv'"), {"houses (1).csv": HOUSES}),
        (READ.format("json.load(open('set.json'))['data']"), {"set.json": '{"data": "h.csv"}', "h.csv": HOUSES}),
        (READ.format("'data/' + os.listdir('data')[0]"), {"data/h.csv": HOUSES}),
        ("data = pd.read_csv('houses.zip').values", {"houses.zip": zipped({"houses.csv": HOUSES})}),
        ("from google.colab import files\nup = files.upload()\n" + READ.format("io.BytesIO(up['Houses.csv'])"),
         {"houses.csv": HOUSES}),
        ("from google.colab import drive, files\ndrive.mount('x')\n" + READ.format("next(iter(files.upload()))"),
         {"houses.csv": HOUSES}),
        ("def load():\n    d = pd.read_csv('h.csv')\n    d.to_csv('out/copy.csv')\n    return d.values\ndata = load()",
         {"h.csv": HOUSES}),
    ],
)  # fmt: skip
def test_other_ways_to_reach_it(mark, script, load, others):
    assert mark({"lab.py": script(IMPORTS + load), **others}, "housing_script").score == 20


@pytest.mark.parametrize("path", ["'../data/houses.csv'", "Path(__file__).parent.parent / 'data' / 'houses.csv'"])
def test_data_above_the_script(mark, script, path):
    files = {"src/lab.py": script(IMPORTS + READ.format(path)), "data/houses.csv": HOUSES}
    assert mark(files, "housing_script").score == 20


def test_a_function_finds_it_too(mark, functions):
    marked = mark({"lab.py": functions(predict="return np.loadtxt('/content/One.txt') * X @ theta"), "one.txt": "1"})
    assert marked.score == 24
    assert [line for line, _ in marked.notices] == [8]


def test_only_what_the_code_mentions_goes_with_it(tmp_path):
    texts = {
        "lab.py": "import os, helpers\nfrom tools import scale\nopen(os.path.join('data', 'a.csv'))",
        "helpers.py": "from pathlib import Path\n(Path('data') / 'b.csv').read_text()",
        "tools/scale.py": "from . import inner",
        "tools/inner.py": "",
        "data/a.csv": "1,2",
        "data/b.csv": "3,4",
    }
    for name, text in {**texts, "diary.txt": "", "old/helpers.py": "", "old/os.py": "", "../other/a.csv": ""}.items():
        (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "work" / name).write_text(text)
    assert set(read_submission(tmp_path / "work" / "lab.py").files) == set(texts)


def test_check_says_that_the_grader_will_not_have_a_file(graders, script, tmp_path):
    (tmp_path / "houses.csv").write_text(HOUSES)
    code = script(READ.format(repr(str(tmp_path / "houses.csv"))))
    result = graders["housing_script"][0].grade(Submission("ada", "lab.py", {"lab.py": code.encode()}))
    [notice] = result.notices
    assert (result.score, notice.line) == (20, 2) and "hand it in" in notice.message


def test_the_first_cell_of_our_own_notebook_brings_nothing_along(tmp_path):
    (tmp_path / "lab.ipynb").write_text(json.dumps(notebook_for(find_exercise("multivariate"))))
    for name in ("key.json", "notes.txt", "gdlab-1-py3-none-any.whl"):
        (tmp_path / name).write_text("")
    assert list(read_submission(tmp_path / "lab.ipynb").files) == ["lab.ipynb"]
