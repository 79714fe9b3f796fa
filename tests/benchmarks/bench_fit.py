"""gdlab.fit, writing a full log to a file, against a plain NumPy loop that keeps only its costs."""

import tempfile
from pathlib import Path

import numpy as np
from timing import row, side_by_side

import gdlab


def plain_loop(X, y, alpha, iterations):
    X = np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]
    theta, n, costs = np.zeros(X.shape[1]), len(y), []
    for _ in range(iterations):
        error = np.dot(X, theta) - y
        theta = theta - alpha * ((2 / n) * np.dot(X.T, error))
        costs.append(np.sum(error**2) / n)
    return theta


def compare(folder, rows, columns, iterations, target):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns - 1))
    y = X @ rng.normal(size=columns - 1) + rng.normal(size=rows)
    paths = (folder / f"{rows}-{k}.gdtrace" for k in range(1000))
    written = []

    def traced():
        written.append(next(paths))
        return gdlab.fit(X, y, 0.01, iterations, trace=written[-1])

    def tidy():
        for path in written[:-1]:
            path.unlink(missing_ok=True)

    np.testing.assert_allclose(traced().theta, plain_loop(X, y, 0.01, iterations))
    ours, plain, _ = side_by_side(traced, lambda: plain_loop(X, y, 0.01, iterations), tidy, rounds=15)
    row(f"`fit`, {rows:,}×{columns}, {iterations:,} steps", ours, "plain loop", plain, target)
    [seconds] = side_by_side(lambda: gdlab.load(written[-1])[iterations * 2 // 3])
    row("`load` and read one step of that log", seconds)


def main():
    with tempfile.TemporaryDirectory() as folder:
        for size in [(5, 3, 1000, 0.75), (1000, 10, 1000, 1.25), (20_000, 9, 500, 1.5), (317, 6, 4000, None)]:
            compare(Path(folder), *size)


if __name__ == "__main__":
    main()
