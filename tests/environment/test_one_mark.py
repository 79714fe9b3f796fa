"""Right answers that lean on their surroundings get full marks, from `check` and from `grade`."""

import base64
import json

import pytest

MAIN, NOTEBOOK = "multivariate.py", "multivariate.ipynb"
PREDICT = "def predict(X, theta):\n    return X @ theta\n"
LOOP = """
history = []
{}
    history.append(cost(X, y, theta))
    theta = theta - alpha * gradient(X, y, theta)
    {}
return theta, history
"""


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("from multiprocessing.pool import ThreadPool", "with ThreadPool(1) as p: return p.apply(np.dot, (X, theta))"),
        ("import multiprocessing as mp", "with mp.Pool(2) as p: return np.array(p.map(theta.dot, X))"),
        ("import multiprocessing as mp", "return mp.get_context('spawn').Pool().apply_async(np.dot, [X, theta]).get()"),
        ("from multiprocessing.dummy import Pool", "return np.array(list(Pool(99).imap(theta.dot, X, chunksize=2)))"),
        ("from concurrent.futures import *", "with ProcessPoolExecutor() as p: return list(p.map(theta.dot, X))"),
        ("from concurrent.futures import *", "return ThreadPoolExecutor(2).submit(np.dot, X, theta).result()"),
        (
            "from multiprocessing import Pool\ndef total(row, theta):\n    theta += 1\n    return row @ (theta - 1)",
            "return np.array(Pool().starmap(total, [(X, theta)]))[0]",
        ),
    ],
)
def test_pools(mark, functions, before, body):
    assert mark({MAIN: functions(before, predict=body)}).score == 24


@pytest.mark.parametrize(
    ("before", "head", "last"),
    [
        ("from tqdm import tqdm", "for _ in tqdm(range(iterations), desc='fit'):", "pass"),
        ("from tqdm.auto import trange", "for _ in (bar := trange(iterations)):", "bar.set_postfix(loss=1)"),
        ("import tqdm", "for _ in tqdm.notebook.tqdm(range(iterations)):", "pass"),
        ("import tqdm.notebook as tq", "bar = tq.tqdm(total=iterations)\nwhile bar.n < bar.total:", "bar.update()"),
        ("from tqdm.contrib import tenumerate", "for k, _ in tenumerate(range(iterations)):", "pass"),
        ("from IPython.display import clear_output", "for _ in range(iterations):", "clear_output(wait=True)"),
        ("from IPython import display", "for _ in range(iterations):", "display.clear_output()"),
        ("from IPython.display import *", "for _ in range(iterations):", "display(HTML(''), clear=True)"),
        ("from google.colab import output", "for _ in range(iterations):", "output.clear()"),
        ("from tqdm import *", "for _ in (bar := trange(iterations)):", "bar.format_dict['elapsed']"),
        ("import os", "for k in range(iterations):", "k or os.system('cls')"),
    ],
)
def test_what_only_shows_things(mark, functions, before, head, last):
    marked = mark({MAIN: functions(before, gradient_descent=LOOP.format(head, last))})
    assert (marked.score, marked.notices) == (24, [])


def test_many_threads_fit_in_memory(mark, functions):
    before = """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(60) as pool:
            K = len(set(pool.map(threading.Barrier(60).wait, [5] * 60))) / 60
    """
    assert mark({MAIN: functions(before, predict="return K * X @ theta")}).score == 24


def test_a_script_may_report_in_markdown_and_draw_beside_ipython(mark, script):
    text = script(
        None,
        ("import numpy", "from IPython.display import Markdown; from tqdm import trange; import numpy"),
        ("range(1000)", "trange(1000)"),
        ('print("MSE:", mse)', 'display(Markdown(f"MSE: {mse:.4f}"))'),
    )
    assert mark({"lab.ipynb": [text]}, "housing_script").score == 20


@pytest.mark.parametrize(
    ("before", "path"),
    [
        ("import sys; sys.path.append('lib')", "lib/mine.py"),
        ("import sys; sys.path.insert(0, '/content/drive/MyDrive/ml/lib')", "lib/mine.py"),
        (r"import sys; sys.path.append('.\\Lib')", "lib/mine.py"),
        ("", "mine (1).py"),
    ],
)
def test_a_module_in_another_place(mark, functions, before, path):
    main = functions(f"{before}\nfrom mine import predict", predict="")
    assert mark({MAIN: main, path: "import not_installed\n" + PREDICT}).score == 24


def test_a_module_in_the_folder_above(mark, functions):
    main = functions("import sys; sys.path.append('..')\nfrom common.tools import predict", predict="")
    assert mark({f"lab2/{MAIN}": main, "common/tools.py": PREDICT}).score == 24


@pytest.mark.parametrize(
    "line",
    ['print(f"{d["a"]}")', 'print(f"{"\\n".join(d)}" "!")', "print(f'{\n    d['a']  # why\n:>3}')"],
)
def test_newer_fstrings(mark, functions, line):
    body = f"d = {{'a': 1}}\n{line}\nreturn X @ theta"
    assert mark({MAIN: functions(predict=body)}).score == 24


def test_a_newer_fstring_in_a_module(mark, functions):
    mine = PREDICT + 'print(f"{"done"}")\n'
    assert mark({MAIN: functions("from mine import *", predict=""), "mine.py": mine}).score == 24


def test_a_newer_fstring_in_a_script(mark, script):
    text = script(None, ('print("MSE:", mse)', 'print(f"{"\\n".join(["MSE"])}: {mse:.4f}")'))
    assert mark({"lab.py": text}, "housing_script").score == 20


def test_a_notebook_of_60_mb(mark, functions):
    picture = {"output_type": "display_data", "data": {"image/png": base64.b64encode(bytes(45 * 10**6)).decode()}}
    notebook = {"cells": [{"cell_type": "code", "source": functions(), "outputs": [picture]}]}
    assert mark({NOTEBOOK: json.dumps(notebook)}).score == 24


def test_unseeded_randomness_is_the_same_every_time(mark, functions):
    draws = """
        import random, numpy as np
        print(random.random(), random.Random().random(), list({"a", "b", "c", "d", "e"}))
        random.seed(); np.random.seed()
        print(random.random(), np.random.rand(), np.random.RandomState().rand())
        print(np.random.default_rng().random(), np.random.default_rng().random())
    """
    first, second = (mark({MAIN: functions(draws)}).result.output for _ in range(2))
    assert first == second
    assert len(set(first.split()[-2:])) == 2


@pytest.mark.parametrize(
    ("cells", "others"),
    [
        (["%run mine.py"], {"mine.py": PREDICT}),
        (["%run -i './lib/my mine.py'"], {"lib/my mine.py": PREDICT}),
        (["%run mine"], {"mine.py": PREDICT}),
        (["run mine.py"], {"mine.py": PREDICT}),
        (["%%capture\n%run /content/Part1.ipynb"], {"part1.ipynb": ["%ls", "%run b.py"], "b.py": PREDICT}),
        (["%load mine.py"], {"mine.py": PREDICT}),
        (["%cd b", "%%time\nfrom mine import predict"], {"b/mine.py": PREDICT}),
        ([f"%%writefile mine.py\n{PREDICT}", "import mine\npredict = mine.predict"], {}),
        (["%%writefile k.txt\n1", "K = int(open('k.txt').read())\npredict = lambda X, t: K * X @ t"], {}),
        (["%pylab inline", "def predict(X, theta):\n    return dot(X, theta)"], {}),
    ],
)  # fmt: skip
def test_magics(mark, functions, cells, others):
    marked = mark({NOTEBOOK: [*cells, functions(predict="")], **others})
    assert (marked.score, marked.notices) == (24, [])


@pytest.mark.parametrize(
    "line",
    [
        "get_ipython().run_line_magic('run', 'mine.py')",
        "# Commented out IPython magic to ensure Python compatibility.\n# %run mine.py",
    ],
)
def test_run_in_an_exported_notebook(mark, functions, line):
    assert mark({MAIN: functions(line, predict=""), "mine.py": PREDICT}).score == 24


def test_a_mistake_in_a_file_that_is_run_is_shown_there(mark, functions):
    mine = "%run mine.py\n" + PREDICT.replace("@", "@ X @")
    marked = mark({NOTEBOOK: ["%run mine.py", functions(predict="")], "mine.py": mine})
    assert marked.failed == {"predict": "exception"}
    assert marked.tasks["predict"].diagnosis.where == "mine.py:3"
    assert marked.tasks["cost"].status == "follow-through"


def test_a_script_whose_descent_is_in_a_file_that_it_runs(mark, script):
    descent, report = script().split("mse = ")
    assert (
        mark({"housing_script.ipynb": ["%run fit.py", f"mse = {report}"], "fit.py": descent}, "housing_script").score
        == 20
    )


def test_a_package_that_the_grader_may_lack_is_pointed_at(mark, functions):
    marked = mark({MAIN: functions("import json, pandas\nimport iniconfig")})  # it comes with pytest
    assert (marked.score, [line for line, _ in marked.notices]) == (24, [2])
