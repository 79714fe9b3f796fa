"""Where two runs part ways."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.difference import Difference, close, describe
from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.text import counted
from gdlab.trace.records import Step
from gdlab.trace.trace import Trace

TOLERANCE = 1e-9  # two ways of summing the same numbers agree far better than this
COMPARED = ("theta", "batch", "prediction", "error", "cost", "gradient", "next_theta")


@dataclass(frozen=True)
class Departure:
    """The first step and quantity at which one trace differs from another."""

    step: int
    quantity: str  # one of COMPARED; "data" if X or y differ from the start; "length" if one run just ends
    kind: str  # as in gdlab.core.difference
    message: str

    def __str__(self) -> str:
        return f"Step {self.step}, {'update' if self.quantity == 'next_theta' else self.quantity}: {self.message}"


def diff(trace: Trace, other: Trace, tolerance: float = TOLERANCE) -> Departure | None:
    """How `trace` departs from `other`, which is taken to be right. None if they are the same run."""
    if not (isinstance(trace, Trace) and isinstance(other, Trace)):
        raise InputError("diff compares two traces.", "Open a file with gdlab.load first.")
    if message := data_difference(trace, other, tolerance):
        return Departure(0, "data", "data", message)

    shared = min(len(trace), len(other))
    first = first_suspect(trace, other, shared)
    sizes = natural_sizes(other) if first < shared else {}
    for step, right in zip(trace.steps(first, shared), other.steps(first, shared)):
        for quantity in COMPARED:
            if found := compare_quantity(quantity, step, right, tolerance, sizes.get(quantity, 0.0), trace):
                return Departure(step.index, quantity, found.kind, found.message)
    if len(trace) != len(other):
        message = f"The runs agree so far, but this one has {counted(len(trace), 'step')} and the other {len(other):,}."
        return Departure(shared, "length", "length", message)
    if not agree(trace.theta, other.theta, tolerance):
        found = describe(trace.theta, other.theta)
        return Departure(shared, "theta", found.kind, found.message)
    return None


def data_difference(trace: Trace, other: Trace, tolerance: float) -> str | None:
    if trace.X.shape != other.X.shape:
        return f"X has shape {trace.X.shape} here and {other.X.shape} there."
    if not all(agree(mine, theirs, tolerance) for mine, theirs in zip(trace.X.T, other.X.T)):  # each at its own scale
        first = int(trace.run.bias and other.run.bias)  # the ones would hide a factor in the scaling
        return f"The features differ. {describe(trace.X[:, first:], other.X[:, first:], len(trace.y)).message}"
    if not agree(trace.y, other.y, tolerance):
        return f"y differs. {describe(trace.y, other.y, len(trace.y)).message}"
    return None


def agree(mine: Array, theirs: Array, tolerance: float, absolute: float = 0.0) -> bool:
    if mine.shape != theirs.shape:
        return False
    return np.array_equal(mine, theirs) or bool(close(mine, theirs, tolerance, absolute).all())


def first_suspect(trace: Trace, other: Trace, shared: int) -> int:
    """Skip, a block at a time, the steps whose records are the same to the bit."""
    same_layout = trace.log.header.fields == other.log.header.fields and trace.run.convention == other.run.convention
    if not same_layout or not np.array_equal(trace.theta_at(0), other.theta_at(0)):
        return 0
    step = 0
    for mine, theirs in zip(trace.log.blocks(0, shared), other.log.blocks(0, shared)):
        if not all(np.array_equal(mine[name], theirs[name]) for name in mine.dtype.names or () if name != "check"):
            break
        step += len(mine)
    return step


def natural_sizes(trace: Trace) -> dict[str, float]:
    """Errors and gradients fade to nothing, but their rounding stays that of the numbers they came from."""
    y = float(np.abs(trace.y).max())
    return {"prediction": y, "error": y, "cost": y * y * 1e-3, "gradient": y * float(np.abs(trace.X).max())}


def compare_quantity(
    quantity: str, step: Step, right: Step, tolerance: float, size: float, trace: Trace
) -> Difference | None:
    mine, theirs = (np.asarray(value_of(s, quantity), dtype=float) for s in (step, right))
    if agree(mine, theirs, tolerance, absolute=1e-12 * size):
        return None
    if quantity == "batch":
        return Difference("entry", "The two runs take different rows.", "")
    if quantity != "next_theta":
        return describe(mine, theirs, *trace.X.shape)
    return describe_move(np.array([step.theta, mine]), np.array([right.theta, theirs]), tolerance, *trace.X.shape)


def describe_move(mine: Array, right: Array, tolerance: float, n: int | None, d: int | None) -> Difference:
    """Each holds theta before an update and after. The move shows a pattern that where it lands would hide."""
    with np.errstate(all="ignore"):
        move = describe(mine[1] - mine[0], right[1] - right[0], n, d)
    j = int(close(mine[1], right[1], tolerance).argmin())
    lands = f"θ[{j}] becomes {mine[1, j]:.8g}, and should become {right[1, j]:.8g}."
    pattern = " " + move.message.replace("Every entry", "Every move") if move.kind in ("factor", "sign") else ""
    return Difference(move.kind if pattern else "entry", lands + pattern, move.outline, move.factor)


def value_of(step: Step, quantity: str) -> Array:
    value = getattr(step, quantity)
    return np.empty(0) if value is None else value
