"""A script that an obstacle spoils has no mark. One with a mistake of its own has."""

import socket
import sys

import pytest

from grader.submission import beside

HOUSES = "1000,2,200\n1500,3,300\n1800,3,350\n2400,4,450\n3000,4,500\n"
READ = "data = np.loadtxt('/content/houses.csv', delimiter=',')"


@pytest.mark.parametrize(
    ("first_cell", "load", "others", "why"),
    [
        ("import not_installed", "data = not_installed.houses()", {}, "missing-package"),
        ("import subprocess, sys", "data = eval(subprocess.check_output([sys.executable, '-V']))", {}, "refused"),
        ("import os\nos.system('unzip data.zip')", READ, {}, "refused"),
        ("!unzip data.zip", READ, {}, "skipped-magic"),
        ("%store -r data", "pass", {}, "skipped-magic"),
        ("%run part1.ipynb", "pass", {}, "skipped-magic"),
        ("", READ, {"a/houses.csv": HOUSES, "b/houses.csv": "1"}, "which-file"),
        ("", READ, {"houses.csv": HOUSES + "\n" * 200}, "too-large"),
        ("", f"try:\n    {READ}\nexcept OSError:\n    print('!')", {"houses.csv": HOUSES + "\n" * 200}, "too-large"),
    ],
)
def test_data_behind_an_obstacle(mark, script, monkeypatch, first_cell, load, others, why):
    monkeypatch.setattr(beside, "MAX_BESIDE_BYTES", 200)
    marked = mark({"housing_script.ipynb": [first_cell, script(load)], **others}, "housing_script")
    assert (marked.score, marked.failed, marked.unjudged["descent"]) == (None, {}, why)


def test_data_from_the_network(mark, script):
    with socket.create_server(("127.0.0.1", 0)) as server:
        load = f"import pandas as pd\ndata = pd.read_csv('http://127.0.0.1:{server.getsockname()[1]}/a').values"
        assert mark({"lab.py": script(load)}, "housing_script").unjudged["descent"] == "refused"


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="this Python reads it")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    e = A", "    t'{i}'\n    e = A"),
        ("mse = np", "t'{w}'; mse = np"),
        ('print("R2:",', "print(t'{w}', 'R2:',"),
    ],
)
def test_newer_syntax(mark, script, old, new):
    marked = mark({"lab.py": script(None, (old, new))}, "housing_script")
    assert (marked.score, marked.failed) == (None, {})
    assert "newer-python" in marked.unjudged.values()


@pytest.mark.parametrize(
    ("change", "score"),
    [
        (("numpy as np,", "nunpy as np,"), 0),
        (("0.1 * 2 / 5", "0.1 / 5"), 14),
        (("range(1000):", "range(1000)"), 4),
    ],
)
def test_a_mistake_beside_an_obstacle_that_does_not_matter(mark, script, change, score):
    cells = ["!pip install seaborn\nimport not_installed as sns\nsns.set_theme()", script(None, change)]
    assert mark({"lab.ipynb": cells}, "housing_script").score == score


def test_a_descent_that_is_written_to_a_file_and_then_run(mark, script):
    assert mark({"lab.ipynb": ["%%writefile fit.py\n" + script(), "%run fit.py"]}, "housing_script").score == 20


def test_a_script_that_is_all_in_a_file_that_cannot_be_run(mark):
    assert mark({"lab.ipynb": ["%run fit.py"]}, "housing_script").unjudged["descent"] == "skipped-magic"


def test_code_past_a_limit_is_for_a_person(mark):
    assert mark({"lab.py": "x = 1\n" * 200_000}).result.status == "unjudged"
