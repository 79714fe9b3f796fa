"""The public Python calls, and the readers, at ten times the usual size."""

import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from matplotlib import pyplot
from timing import GDLAB, command, duration, row, side_by_side

import gdlab
from gdlab.replay.page import page_html
from gdlab.replay.terminal import step_text

PASSING = Path(__file__).resolve().parents[1] / "grading/samples/corpus/s003/multivariate.py"
RUNS = {"the lab's size": (5, 2, 1000), "1,000,000 rows": (10**6, 5, 50), "500 features": (5000, 500, 500)}
RUNS["200,000 steps"] = (50, 3, 200_000)
TEXT_COLUMNS = {
    "categories": lambda rows: np.random.default_rng(0).choice(["Ely", "Hull", "St Ives"], rows),
    "names that all differ": lambda rows: [f"user_{number:x}" for number in range(rows)],
}
PANDAS_PREDICTS = """import pandas, sys
rows = pandas.read_csv(sys.argv[1])
rows["predicted y"] = rows[list("abcde")] @ ([0.1] * 5) + (rows.town == "Ely")
rows.to_csv(sys.argv[2], index=False)"""


def random_data(rows, features):
    rng = np.random.default_rng(rows + features)
    X = rng.normal(size=(rows, features)) + rng.normal(size=(rows, 1))
    return X, X @ rng.normal(size=features) + rng.normal(size=rows)


def calls(folder, rows, features, iterations):
    """Seconds for each call. Each opens the trace afresh, so that nothing is remembered."""
    X, y = random_data(rows, features)
    path = folder / "run.gdtrace"
    figures = [gdlab.plot_cost, gdlab.plot_fit, gdlab.plot_residuals, gdlab.plot_path, gdlab.plot_theta]
    labels = y > np.median(y) + np.sin(np.arange(rows))
    logistic = partial(
        gdlab.fit, X, labels, 1e-4, iterations, model="logistic", l2=0.1, rule="adam", trace=folder / "l"
    )
    timed = {
        "`fit`": lambda: gdlab.fit(X, y, 1e-4, iterations, trace=path),
        "`predict`, on all its rows": lambda: gdlab.load(path).predict(X),
        "`load`, one step": lambda: gdlab.load(path)[-1],
        "`verdict`": lambda: gdlab.load(path).verdict,
        "`diff`, equal runs": lambda: gdlab.diff(gdlab.load(path), gdlab.load(path)),
        "`step_text`": lambda: step_text(gdlab.load(path), iterations // 2),
        "`page_html`": lambda: page_html(gdlab.load(path)),
        "all five figures": lambda: [[plot(gdlab.load(path)) for plot in figures], pyplot.close("all")],
        "`fit`, logistic with Adam": logistic,
        "`page_html` of that": lambda: page_html(gdlab.load(folder / "l")),
    }
    return dict(zip(timed, side_by_side(*timed.values(), rounds=2)))


def call_table(folder):
    columns = [calls(folder, *size) for size in RUNS.values()]
    print(f"| Call | {' | '.join(RUNS)} |\n{'|---' * (len(RUNS) + 1)}|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(duration(column[name]) for column in columns)} |")


def predicting(folder, path):
    gdlab.fit(gdlab.read_table(path), alpha=0.1, iterations=5, trace=folder / "model.gdtrace")
    out = folder / "predicted.csv"
    ours, theirs, _ = side_by_side(
        command(GDLAB, "predict", folder / "model.gdtrace", path, "-o", out),
        command(sys.executable, "-c", PANDAS_PREDICTS, path, out),
        out.unlink,
        rounds=2,
    )
    row("`gdlab predict -o`, on the file with categories", ours, "a pandas script", theirs)


def readers(folder):
    path = folder / "big.csv"
    np.savetxt(path, np.column_stack(random_data(10**6, 5)), "%.6g", ",", header="a,b,c,d,e,y", comments="")
    ours, loadtxt = side_by_side(
        lambda: gdlab.read_table(path), lambda: np.loadtxt(path, delimiter=",", skiprows=1), rounds=7
    )
    row("`read_table`, a clean CSV of 1,000,000 rows", ours, "`loadtxt`", loadtxt, 1.5)
    for kind, texts in TEXT_COLUMNS.items():
        frame = pandas.read_csv(path)
        frame.insert(2, "town", texts(len(frame)))
        frame.loc[654_321, "b"] = np.nan
        frame.to_csv(folder / f"{kind}.csv", index=False)
        ours, theirs = side_by_side(
            partial(gdlab.read_table, folder / f"{kind}.csv"),
            partial(pandas.read_csv, folder / f"{kind}.csv"),
            rounds=7,
        )
        row(f"The same with a gap, and a column of {kind}", ours, "`pandas.read_csv`", theirs, 3)
    predicting(folder, folder / "categories.csv")

    output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 200_000}}
    cells = [{"cell_type": "code", "source": PASSING.read_text(), "outputs": [output] * 100, "metadata": {}}]
    notebook = folder / "multivariate.ipynb"
    notebook.write_text(json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 0, "metadata": {}}))
    script = shutil.copy(PASSING, folder)
    big, small = side_by_side(command(GDLAB, "check", notebook), command(GDLAB, "check", script), rounds=3)
    row("`gdlab check`, a 20 MB notebook", big, "its code as a script", small)


def main():
    pyplot.switch_backend("agg")
    with tempfile.TemporaryDirectory() as name:
        readers(Path(name))
        print()
        call_table(Path(name))


if __name__ == "__main__":
    main()
