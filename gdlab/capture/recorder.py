"""Record a loop by hand, where capture cannot read it."""

import os
from pathlib import Path
from types import TracebackType
from typing import Any, get_args

import numpy as np

from gdlab import model
from gdlab.capture.report import captures_of
from gdlab.capture.search.parameters import precision_of
from gdlab.capture.sink import Array, Ending, FoundFit
from gdlab.capture.verify.build import TraceBuilder
from gdlab.data.arrays import numbers
from gdlab.data.scaling import add_bias
from gdlab.errors import InputError
from gdlab.trace import CodeLine, Trace

BLOCK_STEPS = 256


class Recorder:
    """X is the data as the loop sees it. If theta is one longer than X is wide, theta[0] is the bias.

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
        convention: model.Convention = "2/n",
        batch_size: int | None = None,
        trace: str | os.PathLike[str] | None = None,
    ) -> None:
        if convention not in get_args(model.Convention):
            raise InputError(f"convention is {convention!r}.", "Use '2/n', '1/n', '2' or '1'.")
        precision = max(precision_of(np.asarray(given)) for given in (X, start))
        y, start = numbers(y, "y").flatten(), numbers(start, "start").flatten()
        X = design_matrix(np.array(numbers(X, "X")), len(y), len(start))
        ones = (X == 1).all(axis=0)
        self.order = np.argsort(~ones, kind="stable")
        self.rows, self.batch_size = len(y), batch_size
        self.thetas: list[Array] = []
        self.batches: list[Array] = []
        self.builder = TraceBuilder("recording", lambda line: CodeLine("", ""), None if trace is None else Path(trace))
        found = FoundFit(
            loop=("", 0),
            X=X[:, self.order],
            y=y,
            start=start[self.order],
            bias=bool(ones.any()),
            features=[f"x{j + 1}" for j in range(len(start) - ones.any())],
            batch_size=batch_size,
            evidence="told",
            alpha=None if alpha is None else float(alpha),
            convention=convention,
            precision=precision,
            names={"y": "y"},
            lines={},
            further_lines={},
            recorded=["batch"] if batch_size else [],
            flipped=[],
            cost_history="none",
        )
        self.builder.begin(found)

    def step(self, theta: Any, rows: Any = None) -> None:
        """Call this after each update. With a batch_size, `rows` are the row numbers that the update used."""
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
        rows = np.ravel(rows)
        if (
            rows.dtype.kind not in "iu"
            or not 0 < len(rows) <= (self.batch_size or 0)
            or not all(rows >= 0)
            or rows.max() >= self.rows
        ):
            raise InputError(
                f"rows is {rows}, and batch_size is {self.batch_size}.",
                f"Give Recorder a batch_size, and each step up to so many row numbers from 0 to {self.rows - 1}.",
            )
        return np.concatenate([rows.astype(int), np.full((self.batch_size or 0) - len(rows), -1)])

    def flush(self) -> None:
        batches = {"batch": np.array(self.batches)} if self.batch_size else {}
        self.builder.steps({"next_theta": np.array(self.thetas), **batches}, "")
        self.thetas, self.batches = [], []

    def finish(self, ending: Ending = "finished") -> Trace:
        self.flush()
        self.builder.end(ending)
        if not (self.builder.captures or self.builder.error):
            raise InputError("No step was recorded.", "Call step(theta) after each update.")
        self.trace = captures_of(self.builder, "")[0].trace
        return self.trace

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        if not error or self.thetas or self.builder.writer:
            self.finish("interrupted" if error else "finished")


def design_matrix(X: Array, rows: int, parameters: int) -> Array:
    X = X.reshape(-1, 1) if X.ndim < 2 else X
    if X.ndim > 2 or len(X) != rows or not rows or parameters - X.shape[1] not in (0, 1):
        raise InputError(
            f"X has shape {X.shape}, y has {rows} values and start has {parameters}.",
            "Give one row of X for each y, and one parameter for each column, after the bias if there is one.",
        )
    return add_bias(X) if parameters > X.shape[1] else X
