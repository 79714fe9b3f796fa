"""A Trace: a log that reads like a list of steps."""

import operator
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from gdlab import model
from gdlab.core.landscape import Landscape, landscape_of
from gdlab.core.objective import Array
from gdlab.core.scores import r2_score
from gdlab.data.arrays import placeholder_names, rows_to_predict
from gdlab.data.scaling import add_bias, unscale
from gdlab.display import HTML_VIEWS
from gdlab.errors import InputError
from gdlab.text import counted
from gdlab.trace.files import open_log
from gdlab.trace.log import Log, LogWriter
from gdlab.trace.records import Run, Step, Stop
from gdlab.trace.verdict import RunProgress, Verdict, verdict_of

quietly = np.errstate(all="ignore")  # a run that overflowed is still worth reading


class Trace:
    """Every step of one run. `trace[k]` is step k, and `trace.theta` is where the last one ended."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.run: Run = log.header.run
        self.stop: Stop = log.stop
        self.path = log.path

    def __len__(self) -> int:
        return self.log.steps

    def __iter__(self) -> Iterator[Step]:
        return self.steps(0, len(self))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no step {index}: this trace has {counted(len(self), 'step')}, from 0")
        k = int(index) % len(self)
        return next(self.steps(k, k + 1))

    def __repr__(self) -> str:
        return f"<Trace of {self.run.name}: {counted(len(self), 'step')}, MSE {self.mse:.6g}>"

    def _repr_html_(self) -> str:
        return HTML_VIEWS["trace"](self)

    @property
    def X(self) -> Array:
        """The matrix that descent saw: scaled if the run was, and with its column of ones."""
        return self.log.data[0]

    @property
    def y(self) -> Array:
        return self.log.data[1]

    @cached_property
    def theta(self) -> Array:
        return self.theta_at(len(self))

    @property
    def coefficients(self) -> Array:
        """The final theta in the data's own units, intercept first."""
        return self.in_data_units(self.theta)

    @property
    def least_squares(self) -> Array:
        """The coefficients that descent is heading for."""
        best = self.in_data_units(self.landscape.best_theta)
        return np.where(np.abs(best) < self.landscape.noise(self.in_data_units) / 100, 0.0, best)

    @cached_property
    @quietly
    def cost(self) -> float:
        """The objective's cost at the final theta. Unless the run scales its cost otherwise, this is the MSE."""
        return float(self.run.objective.cost_at(self.X, self.y, self.theta))

    @cached_property
    @quietly
    def mse(self) -> float:
        return float(model.cost(self.X, self.y, self.theta))

    @cached_property
    @quietly
    def r2(self) -> float:
        return r2_score(self.y, model.predict(self.X, self.theta))

    @cached_property
    @quietly
    def landscape(self) -> Landscape:
        if not (np.isfinite(self.X).all() and np.isfinite(self.y).all()):
            raise InputError("This run's data holds NaN or infinity, so it has no best fit.", "Clean the data first.")
        return landscape_of(self.run.objective, self.X, self.y)

    @cached_property
    @quietly
    def verdict(self) -> Verdict:
        last = len(self)
        previous = self.theta_at(max(last - 1, 0))
        progress = RunProgress(self.theta_at(0), previous, self.theta, last, self.stop)
        return verdict_of(self.run, self.landscape, progress)

    @property
    def recorded(self) -> frozenset[str]:
        """The quantities that the log holds. The others are derived from the data and theta."""
        return frozenset({"theta", *self.log.header.fields})

    @cached_property
    def thetas(self) -> Array:
        """Theta before every step and after the last: len(trace) + 1 rows."""
        return np.vstack([self.theta_at(0), self._column("next_theta")])

    @cached_property
    @quietly
    def costs(self) -> Array:
        """The cost before every step."""
        return self._column("cost") if "cost" in self.recorded else self.landscape.cost(self.thetas[:-1])

    @quietly
    def in_data_units(self, theta: Array) -> Array:
        if self.run.mean is None:
            return theta
        return unscale(theta, np.array(self.run.mean), np.array(self.run.std))

    @quietly
    def predict(self, X: Any) -> Array:
        """Predictions for new rows, given in the data's own units. Named columns may come in any order."""
        run = self.run
        # A script's features are named after its variables, which need not be the names of any columns.
        unnamed = run.origin != "optimizer" or run.features == placeholder_names(len(run.features))
        rows = rows_to_predict(X, run.features, run.column_names, may_rename=unnamed and not run.column_names)
        return model.predict(add_bias(rows) if self.run.bias else rows, self.coefficients)

    def theta_at(self, k: int) -> Array:
        """Theta after k updates."""
        if not 0 <= k <= len(self):
            raise IndexError(f"this trace has {counted(len(self), 'update')}, not {k}")
        return self.log.data[2].copy() if k == 0 else next(self.log.blocks(k - 1, k))["next_theta"][0].copy()

    def steps(self, first: int, end: int) -> Iterator[Step]:
        theta = self.theta_at(first)
        records = (record for block in self.log.blocks(first, end) for record in block)
        for k, record in enumerate(records, first):
            step = self._step(k, theta, {name: record[name].copy() for name in record.dtype.names})
            theta = step.next_theta.copy()
            yield step

    def save(self, path: str | os.PathLike[str]) -> None:
        self.log.copy_to(Path(path))

    @quietly
    def _step(self, k: int, theta: Array, held: dict[str, Array]) -> Step:
        derived = frozenset({"prediction", "error", "gradient", "cost"} - held.keys())
        batch = self._batch(held["batch"]) if "batch" in held else None
        if derived:
            X, y = (self.X, self.y) if batch is None else (self.X[batch], self.y[batch])
            # Each from the one before, so that a learner's wrong number shows its consequences.
            prediction = held.setdefault("prediction", model.predict(X, theta))[: len(y)]
            error = held.setdefault("error", prediction - y)[: len(y)]
            held.setdefault("gradient", model.gradient_scale(self.run.convention, len(y)) * (X.T @ error))
        cost = held["cost"] if "cost" in held else model.cost(self.X, self.y, theta)
        seen = slice(None if batch is None else len(batch))
        prediction, error = held["prediction"][seen], held["error"][seen]
        return Step(k, theta, prediction, error, held["gradient"], float(cost), held["next_theta"], batch, derived)

    def _batch(self, padded: Array) -> Array:
        rows = padded[padded >= 0]
        if not len(rows) or rows.max() >= self.log.header.rows:
            raise InputError(f"{self.path} is damaged: a batch names rows that it lacks.", "Repeat the run.")
        return rows.astype(int)

    def _column(self, name: str) -> Array:
        empty = np.zeros(0, self.log.slim)[name]
        return np.concatenate([empty, *(block[name].copy() for block in self.log.blocks(0, len(self)))])


def load(path: str | os.PathLike[str]) -> Trace:
    """Open a trace file. Only the header is read, so this is quick however long the run was."""
    try:
        file = open_log(Path(path), "rb")  # the Log closes it
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.", "Give the path of a .gdtrace file.") from None
    return Trace(Log(file, Path(path)))


def trace_of(
    run: Run, X: Array, y: Array, thetas: Array, path: str | os.PathLike[str] | None = None, **recorded: Array
) -> Trace:
    """A trace of iterates that are already at hand: T + 1 thetas, and T of whatever else is known."""
    writer = LogWriter(path, run, X, y, thetas[0], list(recorded))
    block = np.zeros(len(thetas) - 1, writer.full)
    for name, values in {"next_theta": thetas[1:], **recorded}.items():
        block[name] = values
    writer.append(block)
    return Trace(writer.finish("finished"))
