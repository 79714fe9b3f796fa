"""Where gdlab could not judge there is no mark. A mistake of the learner's own still costs what it did."""

import socket
import sys

import pytest

from grader.submission import beside

MAIN, NOTEBOOK = "multivariate.py", "multivariate.ipynb"
R2 = "1 - ((y - y_pred) ** 2).mean() / y.var()"
NEEDS_ONE = f"return ONE * ({R2})"


@pytest.mark.parametrize(
    ("before", "body", "why"),
    [
        ("", "from not_installed import score\nreturn score(y, y_pred)", "missing-package"),
        ("import not_installed as ni", "return ni.stats.r2(y, y_pred)", "missing-package"),
        ("import not_installed as ni", f"return ni.one * ({R2})", "missing-package"),
        ("from not_installed import *", "return score(y, y_pred)", "missing-package"),
        ("import not_installed as ni\nTWO = ni.two()\nONE = TWO / 2", NEEDS_ONE, "missing-package"),
        ("import not_installed as ni\nONE = 0\nONE = ni.one()", NEEDS_ONE, "missing-package"),
        ("import not_installed as ni\nclass Net(ni.Module):\n    one = 1\nONE = Net.one", NEEDS_ONE, "missing-package"),
        ("from not_installed import jit\n@jit\ndef one():\n    return 1", f"return one() * ({R2})", "missing-package"),
        ("try:\n    import absent\nexcept ImportError:\n    absent = None", "return absent.r2(y)", "missing-package"),
        ("try:\n    from absent import r2\nexcept ImportError:\n    print('!')", "return r2(y)", "missing-package"),
        ("import subprocess, sys", f"subprocess.run([sys.executable, '-V'])\nreturn {R2}", "refused"),
        ("from multiprocessing import Process", f"Process(target=print).start()\nreturn {R2}", "refused"),
        ("from multiprocessing import Value\nONE = Value('d', 1).value", NEEDS_ONE, "refused"),
    ],
)
def test_only_the_task_that_needs_it_is_unjudged(mark, functions, before, body, why):
    marked = mark({MAIN: functions(before, r2_score=body)})
    assert (marked.unjudged, marked.failed) == ({"r2_score": why}, {})
    assert (marked.result.status, marked.score) == ("unjudged", None)


def test_the_network(mark, functions):
    with socket.create_server(("127.0.0.1", 0)) as server:
        fetch = f"import numpy as np, pandas as pd\nONE = pd.read_csv('http://127.0.0.1:{server.getsockname()[1]}/a')"
        marked = mark({MAIN: functions(fetch, r2_score=NEEDS_ONE)})
    assert marked.unjudged == {"r2_score": "refused"}
    assert marked.tasks["r2_score"].diagnosis.line == 2


def test_a_function_whose_decorator_is_missing(mark, functions):
    text = functions("from not_installed import jit").replace("def r2_score", "@jit(fast=True)\ndef r2_score")
    assert mark({MAIN: text}).unjudged == {"r2_score": "missing-package"}


def test_a_module_that_was_not_handed_in_cannot_be_told_from_a_package(mark, functions):
    marked = mark({MAIN: functions("from mine import r2_score", r2_score="")})
    assert marked.unjudged == {"r2_score": "missing-package"}


def test_a_line_of_a_module_that_needs_a_package(mark, functions):
    mine = f"import not_installed\nONE = not_installed.one()\ndef r2_score(y, y_pred):\n    {NEEDS_ONE}\n"
    marked = mark({MAIN: functions("from mine import *", r2_score=""), "mine.py": mine})
    assert marked.unjudged == {"r2_score": "missing-package"}


@pytest.mark.parametrize(
    ("before", "body", "kind"),
    [
        ("import nunpy", "return nunpy.mean(y)", "exception"),
        ("import mines", "return mines.score(y, y_pred)", "exception"),
        ("", "from sklearn.metrics import r2_score\nreturn r2_score(y, y_pred)", "forbidden"),
        ("import not_installed", "return y.maen()", "exception"),
        ("import not_installed\n!pip install numpy==2", "return undefined", "exception"),
        ("", "import numpy.linalgebra\nreturn 1", "exception"),
        ("", "return open('absent.csv')", "exception"),
        ("", 'return f"{y["a"}"', "syntax-error"),
        ("", "type Row = (\nreturn 1", "syntax-error"),
    ],
)
def test_the_learners_own_mistake_costs_its_task(mark, functions, before, body, kind):
    marked = mark({MAIN: functions(before, r2_score=body), "mine.py": "def score(y, y_pred): return 1"})
    assert (marked.failed, marked.score) == ({"r2_score": kind}, 21)


def test_a_wrong_answer_beside_a_missing_package_is_wrong(mark, functions):
    text = functions("import not_installed as sns\nsns.set_theme()", r2_score=f"return 2 * ({R2})")
    assert mark({MAIN: text}).score == 21


@pytest.mark.parametrize(
    ("version", "old", "new"),
    [
        ((3, 12), "def r2_score(", "def r2_score[T: (int, float)]("),
        ((3, 12), "    return 1 - ((y", "    type Rows = list[float]\n    return 1 - ((y"),
        ((3, 14), "    return 1 - ((y", "    try: pass\n    except KeyError, TypeError: pass\n    return 1 - ((y"),
        ((3, 11), "    return 1 - ((y", "    y = y[*[slice(None)], ...]\n    return 1 - ((y"),
    ],
)
def test_syntax_of_a_newer_python(mark, functions, version, old, new):
    marked = mark({MAIN: functions().replace(old, new)})
    if sys.version_info >= version:
        assert marked.score == 24
    else:
        assert marked.unjudged == {"r2_score": "newer-python"}


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        ("%store -r ONE", "%store -r ONE"),
        ("%run part1.ipynb", "%run part1.ipynb"),
        ("lines = !echo 1\nONE = int(lines[0])", "!echo 1"),
        ("%%cython\nONE = 1", "%%cython"),
        ("!unzip -q data.zip\nONE = int(open('one.txt').read())", "!unzip -q data.zip"),
    ],
)
def test_a_skipped_magic_that_a_task_needs_is_named(mark, functions, cell, named):
    marked = mark({NOTEBOOK: [cell, functions(r2_score=NEEDS_ONE)]})
    assert marked.unjudged == {"r2_score": "skipped-magic"}
    assert named in marked.tasks["r2_score"].diagnosis.message


def test_a_variable_that_jupyter_would_keep_apart(mark, functions):
    part = f"ONE = 1\ndef r2_score(y, y_pred):\n    {NEEDS_ONE}\n"
    marked = mark({NOTEBOOK: ["%run part.py", "ONE = 5", functions(r2_score="")], "part.py": part})
    assert marked.unjudged == {"r2_score": "skipped-magic"}


def test_no_guess_between_two_files(mark, functions):
    text = functions("ONE = int(open('/content/one.txt').read())", r2_score=NEEDS_ONE)
    assert mark({MAIN: text, "a/one.txt": "1", "b/one.txt": "2"}).unjudged == {"r2_score": "which-file"}


def test_a_file_past_the_size_limit(mark, functions, monkeypatch):
    monkeypatch.setattr(beside, "MAX_BESIDE_BYTES", 100)
    load = "import numpy as np\nONE = np.loadtxt('big.txt')[0]"
    assert mark({MAIN: functions(load, r2_score=NEEDS_ONE), "big.txt": "1\n" * 99}).unjudged == {
        "r2_score": "too-large"
    }
    assert mark({MAIN: functions(load)}).score == 24


def test_an_input_cannot_be_spelt_out_as_a_package(mark, functions):
    body = f"SEEN.append(1)\nif len(SEEN) > 1:\n    __import__(f'rows_{{len(y)}}')\nreturn {R2}"
    marked = mark({MAIN: functions("SEEN = []", r2_score=body)})
    assert marked.unjudged and "rows_" not in marked.tasks["r2_score"].diagnosis.message
