"""gdlab.fit, writing a full log to a file, against a plain NumPy loop that keeps only its costs."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from timing import row, side_by_side

import gdlab

SIZES = [(5, 3, 1000, 0.75), (1000, 10, 1000, 1.25), (20_000, 9, 500, 1.5), (317, 6, 4000, None)]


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


def loop_of(model, l2, rule):
    """The loop that someone would write for just this objective and rule. It keeps its costs, and no more."""

    def loop(X, y, alpha, iterations):
        X = np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]
        theta, n, costs = np.zeros(X.shape[1]), len(y), []
        average = squares = np.zeros(X.shape[1])
        for count in range(1, iterations + 1):
            if model == "logistic":
                chance = 1 / (1 + np.exp(-np.dot(X, theta)))
                gradient = np.dot(X.T, chance - y) / n
                cost = -np.sum(y * np.log(chance) + (1 - y) * np.log(1 - chance)) / n
            else:
                error = np.dot(X, theta) - y
                gradient = (2 / n) * np.dot(X.T, error)
                cost = np.sum(error**2) / n
            if l2:
                gradient[1:] += 2 * l2 * theta[1:]
                cost += l2 * np.sum(theta[1:] ** 2)
            if rule == "momentum":
                gradient = average = 0.9 * average + gradient
            elif rule == "adam":
                average = 0.9 * average + 0.1 * gradient
                squares = 0.999 * squares + 0.001 * gradient**2
                gradient = average / (1 - 0.9**count) / (np.sqrt(squares / (1 - 0.999**count)) + 1e-8)
            theta = theta - alpha * gradient
            costs.append(cost)
        return theta

    return loop


def ratio(folder, rows, columns, iterations, **options):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns - 1))
    y = X @ rng.normal(size=columns - 1) + rng.normal(size=rows)
    if options["model"] == "logistic":
        y = (y > np.median(y)) * 1.0
    loop = loop_of(**options)
    path = folder / "run.gdtrace"

    def traced():
        return gdlab.fit(X, y, 0.001, iterations, trace=path, **options)

    np.testing.assert_allclose(traced().theta, loop(X, y, 0.001, iterations), atol=1e-9)
    ours, plain, _ = side_by_side(traced, lambda: loop(X, y, 0.001, iterations), path.unlink)
    return ours / plain


def every_objective_and_rule(folder):
    for model, l2, rule in product(["linear", "logistic"], [0, 0.1], ["plain", "momentum", "adam"]):
        ratios = [ratio(folder, *size[:3], model=model, l2=l2, rule=rule) for size in SIZES[:3]]
        print(f"| {model} | {l2} | {rule} | {' | '.join(f'{each:.2f}×' for each in ratios)} |", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            compare(Path(folder), *size)
        every_objective_and_rule(Path(folder))


if __name__ == "__main__":
    main()
