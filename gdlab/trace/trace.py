"""A Trace: a log that reads like a list of steps."""

import operator
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from gdlab.core.landscape import Landscape, landscape_of
from gdlab.core.objective import Array
from gdlab.core.rule import Memory
from gdlab.core.scores import mean_squared_error, r2_score, scores_of
from gdlab.data.arrays import placeholder_names
from gdlab.data.new_rows import plain_rows
from gdlab.data.scaling import add_bias, unscale
from gdlab.display import HTML_VIEWS
from gdlab.errors import InputError
from gdlab.text import counted
from gdlab.trace.files import open_log
from gdlab.trace.held_out import HeldOut
from gdlab.trace.log import Log
from gdlab.trace.records import Run, Step, Stop
from gdlab.trace.verdict import Verdict, verdict_of
from gdlab.trace.writer import LogWriter

# A decorator that turns NumPy's warnings off: a run that overflowed is still worth reading.
quietly = np.errstate(all="ignore")

DERIVABLE = frozenset({"prediction", "error", "gradient", "cost"})  # from the data and theta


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
        count = len(self)
        if isinstance(index, slice):
            return [self[k] for k in range(count)[index]]
        k = operator.index(index)
        if k < 0:
            k += count
        if not 0 <= k < count:
            raise IndexError(f"there is no step {index}: this trace has {counted(count, 'step')}, from 0")
        return next(self.steps(k, k + 1))

    def __repr__(self) -> str:
        steps = counted(len(self), "step")
        score = f"MSE {self.mse:.6g}" if self.run.model == "linear" else f"cost {self.cost:.6g}"
        return f"<Trace of {self.run.name}: {steps}, {score}>"

    def _repr_html_(self) -> str:
        return HTML_VIEWS["trace"](self)

    @property
    def X(self) -> Array:
        """The matrix that descent saw: scaled if the run was, and with its column of ones."""
        X, _, _ = self.log.data
        return X

    @property
    def y(self) -> Array:
        _, y, _ = self.log.data
        return y

    @cached_property
    def theta(self) -> Array:
        """The final theta, as descended."""
        return self.theta_at(len(self))

    @property
    def coefficients(self) -> Array:
        """The final theta in the data's own units, intercept first."""
        return self.in_data_units(self.theta)

    @property
    def least_squares(self) -> Array:
        """The coefficients that descent is heading for, whatever the objective. Mere rounding is given as 0."""
        best = self.in_data_units(self.landscape.best_theta)
        noise = self.landscape.noise(self.in_data_units)
        is_rounding = np.abs(best) < noise / 100
        return np.where(is_rounding, 0.0, best)

    @cached_property
    @quietly
    def cost(self) -> float:
        """The objective's cost at the final theta. For least squares at the usual scale, this is the MSE."""
        return float(self.run.objective.cost_at(self.X, self.y, self.theta))

    @cached_property
    @quietly
    def scores(self) -> dict[str, float]:
        """`mse` and `r2`; or for a logistic model, `log_loss` and `accuracy`."""
        return scores_of(self.run.model, self.X, self.y, self.theta)

    @cached_property
    @quietly
    def mse(self) -> float:
        return mean_squared_error(self.y, self._prediction)

    @cached_property
    @quietly
    def r2(self) -> float:
        return r2_score(self.y, self._prediction)

    @cached_property
    @quietly
    def landscape(self) -> Landscape:
        for numbers in (self.X, self.y):
            if not np.isfinite(numbers).all():
                cause = "This run's data holds NaN or infinity, so it has no best fit."
                raise InputError(cause, "Clean the data first.")
        return landscape_of(self.run.objective, self.X, self.y)

    @cached_property
    @quietly
    def verdict(self) -> Verdict:
        return verdict_of(self)

    @cached_property
    def test(self) -> HeldOut | None:
        """The rows that were kept out of the fit, if any were."""
        if not self.log.header.test_rows:
            return None
        X, y = self.log.test_data
        return HeldOut(X, y, self)

    @property
    def recorded(self) -> frozenset[str]:
        """The quantities that the log holds. The others are derived from the data and theta."""
        return frozenset({"theta", *self.log.header.fields})

    @cached_property
    def thetas(self) -> Array:
        """Theta before every step and after the last: len(trace) + 1 rows."""
        next_thetas = self._history("next_theta")
        return np.vstack([self.theta_at(0), next_thetas])

    @cached_property
    @quietly
    def costs(self) -> Array:
        """The cost before every step."""
        if "cost" in self.recorded:
            return self._history("cost")
        return self.landscape.cost(self.thetas[:-1])

    @quietly
    def in_data_units(self, theta: Array) -> Array:
        """The same model for the features as they were before scaling. Takes one theta, or one per row."""
        if not self.run.is_scaled:
            return theta
        mean = np.array(self.run.mean)
        std = np.array(self.run.std)
        return unscale(theta, mean, std)

    @quietly
    def predict(self, X: Any) -> Array:
        """Predictions for new rows or a file of them, in the data's own units. Named columns may come in any order."""
        run = self.run
        may_rename = not knows_column_names(run)
        return self.predict_from_plain(
            plain_rows(X, run.features, run.column_names, run.encoding, may_rename=may_rename)
        )

    @quietly
    def predict_from_plain(self, rows: Array) -> Array:
        """The same from numbers in the model's order: with categories encoded, but with no powers yet."""
        return self.run.objective.predict(self.rows_of_X(rows), self.theta)

    @quietly
    def rows_of_X(self, rows: Array) -> Array:
        """Such numbers as descent would see them: with their powers, scaled, and after the bias's 1."""
        run = self.run
        if run.encoding:
            rows = run.encoding.with_powers(rows)
        if run.is_scaled:  # in the data's units, high powers would cancel each other and lose their digits
            rows = (rows - np.array(run.mean)) / np.array(run.std)
        if run.bias:
            rows = add_bias(rows)
        return rows

    def theta_at(self, k: int) -> Array:
        """Theta after k updates."""
        if not 0 <= k <= len(self):
            raise IndexError(f"this trace has {counted(len(self), 'update')}, not {k}")
        if k == 0:
            _, _, start = self.log.data
            return start.copy()
        [record] = next(self.log.blocks(k - 1, k))
        return record["next_theta"].copy()

    def steps(self, first: int, end: int) -> Iterator[Step]:
        """Steps first to end − 1."""
        theta = self.theta_at(first)
        memory = self._memory_at(first)
        k = first
        for block in self.log.blocks(first, end):
            for record in block:
                step = self._step(k, theta, memory, record)
                theta = step.next_theta.copy()
                memory = tuple(part.copy() for part in step.next_memory)
                k += 1
                yield step

    def batches(self) -> Iterator[Array]:
        """The rows of each step, in a run on batches."""
        for block in self.log.blocks(0, len(self)):
            yield from map(self._batch_rows, block["batch"])

    def save(self, path: str | os.PathLike[str]) -> None:
        self.log.copy_to(Path(path))

    @property
    def _prediction(self) -> Array:
        return self.run.objective.predict(self.X, self.theta)

    def _memory_at(self, k: int) -> Memory:
        """What the rule remembers after k updates."""
        names = self.run.remembers
        if k == 0 or not names:
            return tuple(np.zeros(self.log.header.columns) for _ in names)
        [record] = next(self.log.blocks(k - 1, k))
        return tuple(record[name].copy() for name in names)

    @quietly
    def _step(self, k: int, theta: Array, memory: Memory, record: Any) -> Step:
        """A step from its record, with whatever the record lacks worked out."""
        values = {name: record[name].copy() for name in record.dtype.names}
        derived = DERIVABLE.difference(values)
        batch = None
        if "batch" in values:
            batch = self._batch_rows(values["batch"])
            for name in values.keys() & {"prediction", "error"}:
                values[name] = values[name][: len(batch)]  # without the padding
        if derived:
            self._derive(values, theta, batch)
        return Step(
            index=k,
            theta=theta,
            prediction=values["prediction"],
            error=values["error"],
            gradient=values["gradient"],
            cost=float(values["cost"]),
            next_theta=values["next_theta"],
            batch=batch,
            derived=derived,
            memory=memory,
            next_memory=tuple(values[name] for name in self.run.remembers),
            run=self.run,
        )

    def _derive(self, values: dict[str, Any], theta: Array, batch: Array | None) -> None:
        """Add the missing values, each from the one before, so that a learner's wrong number shows its consequences."""
        objective = self.run.objective
        rows = slice(None) if batch is None else batch
        X = self.X[rows]
        y = self.y[rows]
        if "prediction" not in values:
            values["prediction"] = objective.predict(X, theta)
        if "error" not in values:
            values["error"] = values["prediction"] - y
        if "gradient" not in values:
            values["gradient"] = objective.gradient(X, values["error"], theta)
        if "cost" not in values:
            values["cost"] = objective.cost_at(self.X, self.y, theta)

    def _batch_rows(self, padded: Array) -> Array:
        rows = padded[padded >= 0]
        if len(rows) == 0 or rows.max() >= self.log.header.rows:
            raise InputError(f"{self.path} is damaged: a batch names rows that it lacks.", "Repeat the run.")
        return rows.astype(int)

    def _history(self, name: str) -> Array:
        """One field of every record."""
        no_records = np.zeros(0, self.log.slim)
        parts = [no_records[name]]  # gives the shape, even to a run of no steps
        for block in self.log.blocks(0, len(self)):
            parts.append(block[name].copy())  # a copy lets the rest of the block go
        return np.concatenate(parts)


def knows_column_names(run: Run) -> bool:
    """Whether the run's names are those of a table's columns. A script's features are named after its variables."""
    if run.column_names:
        return True
    names = run.encoding.plain_names if run.encoding else run.features
    return run.origin == "optimizer" and names != placeholder_names(len(names))


def load(path: str | os.PathLike[str]) -> Trace:
    """Open a trace file. Only the header is read, so this is quick however long the run was."""
    try:
        file = open_log(Path(path), "rb")  # the Log closes it
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.", "Give the path of a .gdtrace file.") from None
    return Trace(Log(file, Path(path)))


def trace_of(
    run: Run,
    X: Array,
    y: Array,
    thetas: Array,
    path: str | os.PathLike[str] | None = None,
    **recorded: Array,
) -> Trace:
    """A trace of steps that are already at hand: T + 1 thetas, and T of whatever else is known."""
    writer = LogWriter(path, run, X, y, thetas[0], list(recorded))
    block = np.zeros(len(thetas) - 1, writer.full)
    block["next_theta"] = thetas[1:]
    for name, values in recorded.items():
        block[name] = values
    writer.append(block)
    return Trace(writer.finish("finished"))
