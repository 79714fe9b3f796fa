"""Record a loop by hand, where capture cannot read it."""

import os
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from gdlab.capture.recognise import MethodReader
from gdlab.capture.search.models import targets_of
from gdlab.capture.search.settings import AS_A_MEAN, method_settings
from gdlab.capture.search.values import precision_of
from gdlab.capture.sink import Ending, FileLine, FoundFit
from gdlab.capture.verify.build import TraceBuilder
from gdlab.core.objective import Array, objective_for
from gdlab.core.scales import Scale
from gdlab.data.arrays import numbers
from gdlab.data.scaling import add_bias
from gdlab.errors import InputError
from gdlab.trace import CodeLine, Trace

BLOCK_STEPS = 256
UNKNOWN_UPDATE = "The steps are not those of plain descent, momentum or Adam, with or without an L2 penalty."


class Recorder:
    """Makes a trace from the thetas that a loop hands it.

    X is the data as the loop sees it. If theta is one longer than X is wide, theta[0] is the bias.
    The model, the penalty and the rule are read off the first steps.

    >>> with Recorder([1, 2], [3, 5], start=[0, 0]) as recorder:
    ...     recorder.step([0.8, 1.3])
    >>> recorder.trace.run.alpha, recorder.trace[0].error
    (0.1, array([-3., -5.]))
    """

    trace: Trace  # once it has finished

    def __init__(
        self,
        X: Any,
        y: Any,
        start: Any,
        *,
        alpha: float | None = None,
        convention: Scale | None = None,
        batch_size: int | None = None,
        trace: str | os.PathLike[str] | None = None,
    ) -> None:
        self.convention = convention
        self.objective = objective_for(convention)
        x_precision = precision_of(np.asarray(X))
        start_precision = precision_of(np.asarray(start))
        y = numbers(y, "y").flatten()
        start = numbers(start, "start").flatten()
        X = np.array(numbers(X, "X"))
        X = design_matrix(X, len(y), len(start))

        is_ones = (X == 1).all(axis=0)
        has_bias = bool(is_ones.any())
        feature_count = len(start) - 1 if has_bias else len(start)
        self.order = np.argsort(~is_ones, kind="stable")  # puts the bias first
        self.rows = len(y)
        self.batch_size = batch_size
        self.thetas: list[Array] = []  # not yet sent to the builder
        self.batches: list[Array] = []

        path = None if trace is None else Path(trace)
        self.builder = TraceBuilder("recording", no_code, path)
        self.has_begun = False
        self.found = FoundFit(
            loop=("", 0),
            X=X[:, self.order],
            y=y,
            start=start[self.order],
            bias=has_bias,
            features=[f"x{j + 1}" for j in range(feature_count)],
            batch_size=batch_size,
            evidence="told",
            alpha=None if alpha is None else float(alpha),
            convention=self.objective.gradient_scale,
            precision=max(x_precision, start_precision),
            names={"y": "y"},
            lines={},
            further_lines={},
            recorded=["batch"] if batch_size else [],
            flipped=[],
            cost_history="none",
            settings={},
            held=[],
            clipping=0.0,
            divides_penalty=False,
            entry_lines=[],
            unfamiliar=UNKNOWN_UPDATE,
            notes=[],
        )

    @np.errstate(all="ignore")
    def begin(self) -> None:
        """Read the method off the steps so far, and start the trace."""
        found = self.found
        path = np.array([found["start"], *self.thetas])
        reader = MethodReader(found["X"], found["y"], path, self.batches, found["precision"])
        method = reader.method()
        given_scale = self.objective.gradient_scale if self.convention else None
        scale = given_scale or objective_for(model=method.model).gradient_scale
        averages = False
        if method.rule == "adam":
            scale = method.scale
        elif found["alpha"]:
            scale, averages = reader.scale_at(found["alpha"], method, given_scale) or (scale, False)

        cost_scale = self.objective.cost_scale
        if method.pull and self.batch_size:
            cost_scale = AS_A_MEAN.get(cost_scale, cost_scale)
        settings = method_settings(method, cost_scale, self.batch_size or self.rows, found["y"])
        settings["averages"] = averages
        settings["alpha_is_written"] = bool(found["alpha"] or self.convention) or method.rule == "adam"
        if method.held:
            settings["parameter_names"] = [f"theta[{entry}]" for entry in self.order]
        found["settings"] = settings
        found["convention"] = scale
        found["y"] = targets_of(method.model, found["y"])
        found["held"] = list(method.held)
        has_short_batch = any(rows.min() < 0 for rows in self.batches)
        found["divides_penalty"] = has_short_batch and not method.pull_follows_rows
        self.builder.begin(found)
        self.has_begun = True

    def step(self, theta: Any, rows: Any = None) -> None:
        """Record theta after an update. With a batch_size, `rows` are the row numbers that the update used."""
        if hasattr(self, "trace"):
            raise InputError("This recording has finished.", "Start a new Recorder.")
        theta = np.asarray(theta, float).ravel()
        if len(theta) != len(self.order):
            raise InputError(f"theta has {len(theta)} entries, and started with {len(self.order)}.", "Check its shape.")
        if self.batch_size or rows is not None:
            self.batches.append(self.padded(rows))
        self.thetas.append(theta[self.order])
        if len(self.thetas) == BLOCK_STEPS:
            self.flush()

    def padded(self, rows: Any) -> Array:
        """The row numbers, filled up to the batch size with −1."""
        rows = np.ravel(rows)
        size = self.batch_size or 0
        fits_a_batch = 0 < len(rows) <= size
        if not fits_a_batch or not are_row_numbers(rows, self.rows):
            raise InputError(
                f"rows is {rows}, and batch_size is {self.batch_size}.",
                f"Give Recorder a batch_size, and each step up to so many row numbers from 0 to {self.rows - 1}.",
            )
        padding = np.full(size - len(rows), -1)
        return np.concatenate([rows.astype(int), padding])

    def flush(self) -> None:
        """Send the steps so far to the builder."""
        if not self.thetas:
            return
        if not self.has_begun:
            self.begin()
        block = {"next_theta": np.array(self.thetas)}
        if self.batch_size:
            block["batch"] = np.array(self.batches)
        self.builder.steps(block, doubt="")
        self.thetas = []
        self.batches = []

    def finish(self, ending: Ending = "finished") -> Trace:
        self.flush()
        self.builder.end(ending)
        if self.builder.error:
            raise self.builder.error
        if not self.builder.captures:
            raise InputError("No step was recorded.", "Call step(theta) after each update.")
        self.trace = self.builder.captures[0].trace
        return self.trace

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        if not error:
            self.finish("finished")
        elif self.thetas or self.builder.writer:  # with no steps to keep, do not hide the loop's own error
            self.finish("interrupted")


def no_code(line: FileLine) -> CodeLine:
    return CodeLine("", "")


def are_row_numbers(values: Array, rows: int) -> bool:
    if values.dtype.kind not in "iu":
        return False
    return bool(values.min() >= 0 and values.max() < rows)


def design_matrix(X: Array, rows: int, parameters: int) -> Array:
    """X with one column for each parameter: a column of ones is added if it lacks one."""
    if X.ndim < 2:
        X = X.reshape(-1, 1)
    has_right_rows = X.ndim == 2 and rows > 0 and len(X) == rows
    missing_columns = parameters - X.shape[1]
    if not has_right_rows or missing_columns not in (0, 1):
        raise InputError(
            f"X has shape {X.shape}, y has {rows} values and start has {parameters}.",
            "Give one row of X for each y, and one parameter for each column, after the bias if there is one.",
        )
    return add_bias(X) if missing_columns else X
