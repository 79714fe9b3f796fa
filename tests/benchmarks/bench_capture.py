"""A script under capture, writing its log to a file, against the same script left alone."""

import ast
import sys
import tempfile
import tracemalloc
from itertools import count
from pathlib import Path

import numpy as np
from timing import GDLAB, command, row, side_by_side

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.notebook import code_at
from gdlab.capture.verify.build import TraceBuilder, append
from gdlab.trace import LogWriter

HOUSING = Path(__file__).parents[1] / "capture" / "samples" / "lab_housing.py"
LARGER = """\
import numpy as np
rng = np.random.default_rng(0)
X = np.c_[np.ones(1000), rng.normal(size=(1000, 9))]
y = X @ rng.normal(size=10) + rng.normal(size=1000)
theta, learning_rate, n, cost_history = np.zeros(10), 0.001, len(y), []
for _ in range({steps}):
    y_pred = X @ theta
    error = y_pred - y
    gradient = (2 / n) * X.T @ error
    theta = theta - learning_rate * gradient
    cost = np.mean(error**2)
    cost_history.append(cost)
"""
NUMBERS = count()


def silent():
    return {"print": lambda *words: None}


def capture(text, folder):
    builder = TraceBuilder("lab", code_at, folder / f"{next(NUMBERS)}.gdtrace")
    run_tree(ast.parse(text), "lab.py", silent(), builder)
    [fit] = builder.captures
    assert fit.departure is None and {"prediction", "error", "gradient", "cost"} <= fit.trace.recorded
    return fit.trace


def compare(name, text, folder, target, with_writing):
    trace = capture(text, folder)
    fields = list(trace.log.header.fields)
    steps = np.concatenate(list(trace.log.blocks(0, len(trace))))

    def write_log():
        writer = LogWriter(folder / f"{next(NUMBERS)}.gdtrace", trace.run, trace.X, trace.y, trace.theta_at(0), fields)
        append(writer, {field: steps[field] for field in fields}, writer.blank_block())
        writer.finish("finished")

    def tidy():
        """Or the logs pile up, and the system's search for fresh memory is what gets timed."""
        for path in folder.glob("*.gdtrace"):
            path.unlink()

    traced, plain, writing, _ = side_by_side(
        lambda: capture(text, folder),
        lambda: exec(text, silent()),
        write_log,
        tidy,
        rounds=15,
    )
    if with_writing:
        row(f"{name}, less writing the log", traced - writing, "untraced", plain, target)
    row(name, traced, "untraced", plain, None if with_writing else target)


def peak_memory(steps, folder):
    text = HOUSING.read_text("utf-8").replace("= 1000", f"= {steps}").replace("cost_history.append(cost)", "")
    tracemalloc.start()
    assert len(capture(text, folder)) == steps
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare("Capture, housing script", HOUSING.read_text("utf-8"), folder, 3, with_writing=False)
        for steps in (1000, 10_000):  # finding the fit costs the same however long the loop runs
            compare(f"Capture, 1,000 × 10, {steps:,} steps", LARGER.format(steps=steps), folder, 1.5, with_writing=True)
        traced, plain = side_by_side(
            command(GDLAB, "trace", HOUSING, "-o", folder / "run.gdtrace"), command(sys.executable, HOUSING), rounds=5
        )
        row("`gdlab trace` on the housing script", traced, "python", plain)
        few, many = (peak_memory(steps, folder) / 2**20 for steps in (5_000, 200_000))
        print(f"| Capture, peak memory over 200,000 steps | {many:.2f} MiB | 5,000 steps: {few:.2f} MiB | | |")


if __name__ == "__main__":
    main()
