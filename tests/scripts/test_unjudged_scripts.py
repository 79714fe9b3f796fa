"""A right script never pays for a limit of gdlab's: it works, or a person is asked. A wrong one troubles nobody."""

import json
import sys
from pathlib import Path
from textwrap import indent

import pytest
from lab_edits import CURVE, LAB, LOOP, NO_2, PLOT, RATE, RESULTS, SCALED, changed, in_main

STEP = "step = lambda t, _=None: t - learning_rate * 2 / n * X.T @ (X @ t - y)\n"
COSTS = "theta = path[-1]\ncost_history = [np.mean((X @ t - y) ** 2) for t in path[:-1]]\n"
ACCUMULATE = f"import itertools\n{STEP}path = list(itertools.accumulate(range(1000), step, initial=theta))\n{COSTS}"
REDUCE = f"import functools\n{STEP}theta = functools.reduce(step, range(1000), theta)\n"
ALL = ["scaling", "descent", "theta", "mse", "r2", "cost_plot"]
DESCENT = ALL[1:]

UNJUDGED = {
    "accumulate": (changed((LOOP, ACCUMULATE)), DESCENT),
    "reduce, with no plot": (changed((LOOP, REDUCE), (PLOT, "")), DESCENT),
    "reduce in main": (in_main((LOOP, REDUCE), (PLOT, "")), ALL),
    "reduce at a rate that is not typed": (changed((LOOP, REDUCE), (RATE, "learning_rate = 10**-1")), DESCENT),
    "reduce, and lstsq to compare": (changed((LOOP, REDUCE + "print(np.linalg.lstsq(X, y)[0])\n")), DESCENT),
    "reduce with a mistake": (changed((LOOP, REDUCE.replace("2 / n", "1 / n"))), DESCENT),
    "reduce with too few steps": (changed((LOOP, REDUCE.replace("1000", "10"))), DESCENT),
    "a walrus": (
        changed((LOOP, f"{STEP}path = [theta] + [theta := step(theta) for _ in range(1000)]\n{COSTS}")),
        DESCENT,
    ),
    "a thread": (
        changed(
            (
                LOOP,
                f"def run():\n    global theta\n{indent(LOOP, '    ')}"
                "import threading\nworker = threading.Thread(target=run)\nworker.start(); worker.join()\n",
            )
        ),
        DESCENT,
    ),
    "an animation": (
        changed(
            (
                LOOP,
                f"{STEP}def frame(k):\n    theta[:] = step(theta)\nfrom matplotlib.animation import FuncAnimation\n"
                "film = FuncAnimation(plt.figure(), frame, frames=1000)\n",
            )
        ),
        DESCENT,
    ),
    "a library's optimizer": (
        changed((LOOP, "import no_such_optimizers\ntheta, cost_history = no_such_optimizers.sgd(X, y, 0.1, 1000)\n")),
        DESCENT,
    ),
    "a library's scaling": (changed((SCALED, "__import__('no_such_stats').zscore(X)")), ["scaling"]),
    "an older NumPy": (in_main(("np.zeros(3)", "np.zeros(3, np.float)")), ALL),
    "input": (changed((RATE, "learning_rate = float(input('rate? '))")), DESCENT),
    "input in main": (in_main((RATE, "learning_rate = float(input('rate? '))")), ALL),
    "input over a default": (changed((RATE, "learning_rate = 0.01\nlearning_rate = float(input())")), ["descent"]),
    "input until it is a number": (
        changed(
            (RATE, "while True:\n  try:\n    learning_rate = float(input())\n    break\n  except Exception:\n    pass")
        ),
        DESCENT,
    ),
    "input before the results": (in_main((RESULTS, "input('Press Enter')\n" + RESULTS)), ALL[2:]),
    "argv": (changed((RATE, "import sys\nlearning_rate = float(sys.argv[1])")), DESCENT),
    "a required option": (
        changed(
            (
                RATE,
                "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('rate', type=float)\n"
                "learning_rate = parser.parse_args().rate",
            )
        ),
        DESCENT,
    ),
    "only a line of usage": (
        in_main().replace("\nmain()", "\nimport sys\nif sys.argv[1:]:\n    main()\nelse:\n    print('usage')"),
        ALL,
    ),
    "too many descents": (
        changed(
            (
                LOOP,
                "for learning_rate in [*np.linspace(0.001, 0.09, 40), 0.1]:\n"
                f"    theta, cost_history = np.zeros(3), []\n{indent(LOOP, '    ')}",
            )
        ),
        DESCENT,
    ),
    "a slow loop": (changed(("    cost = ", "    sum(range(10**6))\n    cost = ")), DESCENT),
    "the first step apart": (
        changed(
            ("for i in range(iterations)", f"{STEP}theta = step(theta)\nfor i in range(999)"),
            ("range(iterations), ", ""),
        ),
        ["descent"],
    ),
    "the last step apart": (
        changed(
            ("i in range(iterations)", "i in range(999)"),
            ("final = ", f"{STEP}theta = step(theta)\nfinal = "),
            ("range(iterations), ", ""),
        ),
        ["descent", "theta", "mse", "r2"],
    ),
    "plotly": (changed((PLOT, "import plotly.express as px\npx.line(y=cost_history).show()\n")), ["cost_plot"]),
    "a filled area": (changed((CURVE, "plt.fill_between(range(1000), cost_history)")), ["cost_plot"]),
    "results under long output": (in_main((PLOT, "for k in range(9000):\n    print('row', k)\n" + PLOT)), ALL[2:5]),
    "results in a file": (in_main((RESULTS, "open('out.txt', 'w').write(f'{theta} {mse} {r2}')\n")), ALL[2:5]),
    "results only once converged": (
        in_main((RESULTS, f"if cost < 100:\n{indent(RESULTS, '    ')}")),
        ALL[2:5],
    ),
}


@pytest.mark.parametrize("style", UNJUDGED)
def test_a_script_that_gdlab_cannot_judge_has_no_mark(mark, style):
    text, tasks = UNJUDGED[style]
    marked = mark(text=text)
    assert (marked.result.status, marked.score) == ("unjudged", None), marked.statuses
    assert {name: status for name, status in marked.statuses.items() if status != "passed"} == dict.fromkeys(
        tasks, "unjudged"
    )


SAMPLES = sorted((Path(__file__).parent / "samples" / "unjudged").glob("*.py"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_no_task_of_a_right_script_fails(mark, path):
    marked = mark(text=path.read_text(encoding="utf-8"))
    assert marked.score is None
    assert set(marked.statuses.values()) <= {"passed", "unjudged"}


HALF = LOOP.replace("range(iterations)", "range(500)")
RECURSION = """\
import sys
sys.setrecursionlimit(1010)
def descend(theta, left):
    error = X @ theta - y
    cost_history.append(np.mean(error**2))
    better = theta - learning_rate * 2 / n * X.T @ error
    return better if left == 1 else descend(better, left - 1)
theta = descend(theta, 1000)
"""
WORKING = {
    "results in the title": in_main(
        (RESULTS, "plt.title(f'θ = {theta.round(2)}, MSE = {mse:.2f}, $R^2$ = {r2:.4f}')\n")
    ),
    "results in a legend and a note": in_main(
        (RESULTS, ""),
        (
            CURVE,
            "plt.plot(cost_history, label=f'MSE {mse:.1f}')\nplt.legend()\nplt.annotate(f'{theta} {r2:.3f}', (9, 9))",
        ),
    ),
    "no spaces": in_main((RESULTS, "print(f'theta is{theta}')\nprint(f'MSE is{mse:.2f}')\nprint(f'R2 is{r2:.2f}')\n")),
    "no spaces or labels": in_main((RESULTS, "print(theta, f'error{mse:.2f} score{r2:.3f}')\n")),
    "a stream of its own": in_main(
        (RESULTS, "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n" + RESULTS)
    ),
    "the expected values too": in_main((RESULTS, "print('Expected MSE: 60.686')\n" + RESULTS)),
    "the expected value on the same line": in_main(('"MSE:", mse', '"MSE:", mse, "(the sheet has 60.686)"')),
    "the expected value, and a variable": changed(('"MSE:", mse', '"Expected MSE: 60.686"')),
    "pauses": changed(("    cost = ", "    __import__('time').sleep(0.1)\n    cost = ")),
    "a rate that is worked out": in_main((RATE, "learning_rate = 10**-1")),
    "a fifth for 1/n": changed(("(2 / n)", "2 * (1 / 5)"), ("np.mean(error**2)", "0.2 * np.sum(error**2)")),
    "two loops": changed((LOOP, f"{HALF}print('half way')\n{HALF}")),
    "recursion": changed((LOOP, RECURSION)),
    "a figure without pyplot": in_main(
        (
            PLOT,
            "from matplotlib.figure import Figure\naxes = Figure().subplots()\naxes.plot(cost_history)\n"
            "axes.set(xlabel='step', ylabel='cost')\n",
        )
    ),
    "axes that are used again": changed(("plt.show()", "plt.gca().clear()")),
    "theta rounded at every step": changed(("    cost = ", "    theta = theta.round(6)\n    cost = ")),
    "an early stop in single precision": changed(
        ("theta = np.zeros(3)", "X, y, theta = np.float32(X), np.float32(y), np.zeros(3, np.float32)"),
        ("append(cost)", "append(cost)\n    if np.abs(gradient).max() < 1e-3:\n        break"),
        ("range(iterations), ", ""),
    ),
    "costs at chosen steps": changed((CURVE, "plt.plot([cost_history[k] for k in (0, 1, 2, 5, 10, 50, 200, 999)])")),
    "a window and a style that are not here": in_main(
        (RATE, f"import matplotlib\nmatplotlib.use('TkAgg')\nplt.style.use('seaborn')\n{RATE}")
    ),
    "rounded costs": changed(("append(cost)", "append(round(cost, 1))")),
    "input at the end": in_main(("plt.show()", "plt.show()\ninput('Press Enter')")),
    "options with defaults": changed(
        (
            RATE,
            "import argparse\nparser = argparse.ArgumentParser()\n"
            "parser.add_argument('--rate', type=float, default='0.1')\n"
            "learning_rate = parser.parse_args().rate",
        )
    ),
    "rows in a new order at each step": changed(
        (
            "    y_pred = ",
            "    order = np.random.default_rng().permutation(5)\n    X, y = X[order], y[order]\n    y_pred = ",
        )
    ),
    "theta rounded on the last pass": changed(
        ("    cost = ", "    if i == 999:\n        theta = theta.round(3)\n    cost = ")
    ),
}


@pytest.mark.parametrize("style", WORKING)
def test_a_script_that_gdlab_can_follow_has_full_marks(mark, style):
    marked = mark(text=WORKING[style])
    assert marked.score == 20, marked.result.unfinished


def test_a_newer_python_s_syntax_is_no_mistake(mark):
    marked = mark(text=in_main().replace("def main():", "def main[T]():"))
    assert marked.score == (20 if sys.version_info >= (3, 12) else None)


def test_a_notebook_may_import_a_module_of_its_own_name(mark):
    module = LAB[: LAB.index("final = ")]
    cells = [{"cell_type": "code", "source": "from lab import *\n" + LAB.removeprefix(module)}]
    assert mark(text=json.dumps({"cells": cells}), name="lab.ipynb", files={"lab.py": module.encode()}).score == 20


ANSWERS = "print('Theta: [360. 65.32586696 42.64908267]\\nMSE: 60.686\\nR²: 0.9947')\n"
SEABORN = "import no_such_styles\nno_such_styles.set()\n"
LOW = {
    "nothing": ("", 0),
    "only the data": (LAB[: LAB.index("X = (X")], 0),
    "typed answers": (ANSWERS, 0),
    "a typed theta": (changed((LOOP, "theta = np.array([360, 65.33, 42.65])\n"), (PLOT, "")), 4),
    "lstsq": (changed((LOOP, "theta = np.linalg.lstsq(X, y)[0]\n"), (PLOT, "")), 4),
    "the normal equation": (changed((LOOP, "theta = np.linalg.inv(X.T @ X) @ X.T @ y\n"), (PLOT, "")), 4),
    "lstsq and an idle loop": (
        changed((LOOP, "theta = np.linalg.pinv(X) @ y\nfor i in range(1000):\n    cost_history.append(9 / (i + 1))\n")),
        4,
    ),
    "lstsq and a missing package": (SEABORN + changed((LOOP, "theta = np.linalg.lstsq(X, y)[0]\n"), (PLOT, "")), 4),
    "scikit-learn": (
        changed(
            (LOOP, "from sklearn.linear_model import LinearRegression\ntheta = LinearRegression().fit(X, y).coef_\n")
        ),
        4,
    ),
    "one step": (changed((LOOP, f"{STEP}theta = step(theta)\n")), 4),
    "a loop that is not least squares": (changed(("y_pred - y", "np.sign(y_pred * y)+ y_pred ** 2 - 1")), 4),
    "a misspelt import": (changed(("import numpy", "import nunpy")), 0),
    "a data file that was not handed in": (changed(("X = np.array(", "X = np.loadtxt('houses.csv', comments=")), 0),
    "a slip in a main that needs a package": (
        "import no_such_styles\n"
        + in_main(("X.dot(theta)\n    e", "X.dot(teta)\n    e"), (PLOT, "no_such_styles.plot()\n")),
        0,
    ),
    "a wrong loop and a missing package": (SEABORN + changed(NO_2), 14),
    "a wrong loop and input at the end": (changed(NO_2) + "size = float(input())\nprint(size * theta[1])\n", 14),
    "a slip in the loop, after input": ("name = input()\n" + changed(("X.dot(theta)\n    e", "X.dot(teta)\n    e")), 4),
    "no R², and input at the end": (changed(("r2 = 1", "# 1"), ('print("R²:", r2)', "")) + "input()\n", 17),
    "a count that never goes up": (changed(("for i in range(iterations):", "i = 0\nwhile i < 1000:")), 4),
    "far too many steps": (changed(("iterations = 1000", "iterations = 10**9")), 4),
}


@pytest.mark.parametrize("style", LOW)
def test_work_that_is_absent_or_shown_wrong_keeps_its_low_mark(mark, style):
    text, score = LOW[style]
    marked = mark(text=text)
    assert (marked.result.status, marked.score) == ("graded", score), marked.result.unfinished
