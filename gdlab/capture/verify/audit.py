"""Check every step of a captured fit against the mathematics, and say where it first stops being descent."""

from dataclasses import dataclass

import numpy as np

from gdlab import model
from gdlab.capture.search.evidence import SURE, Mask, agrees, common_rate, rounding, times
from gdlab.capture.sink import Array, FoundFit
from gdlab.capture.verify.causes import explain
from gdlab.trace.compare import Departure

SPOT_ROWS = 4  # of each prediction and error: enough to notice a variable that the loop has stopped updating


@dataclass
class Moves:
    """A block of steps, one per row, beside the true gradient at each."""

    theta: Array
    move: Array
    gradient: Array
    noise: Array  # how far rounding may take the script's gradient from this one, ...
    grain: Array  # ... and its move from rate × gradient
    overflowed: Array  # such steps cannot be judged

    def at_rate(self, alpha: float | None) -> Mask:
        blur = self.noise + 1e-9 * np.abs(self.gradient)  # alpha may itself have been read off a step
        return agrees(self.move, alpha or np.nan, self.gradient, blur, self.grain).all(axis=1) | self.overflowed

    def rates(self) -> Array:
        """Each step's own rate, or NaN if it is not along the gradient."""
        rates, agree = common_rate(self.move, self.gradient, self.noise, self.grain, 1)
        return np.where(agree.all(axis=1), rates[:, 0], np.nan)

    def faint(self, alpha: float | None) -> Mask:
        """Too near to mere rounding to show a direction."""
        return (np.abs(self.move) <= ((alpha or 0) * self.noise + self.grain) * 10 / SURE).all(axis=1)


class Audit:
    def __init__(self, found: FoundFit) -> None:
        self.found = found
        self.X, self.y, self.theta = found["X"], found["y"], found["start"]
        self.XtX, self.Xty, self.yty = self.X.T @ self.X, self.X.T @ self.y, self.y @ self.y
        self.rounding = rounding(found["precision"])
        self.alpha = found["alpha"]
        self.steps = 0
        self.departure: Departure | None = None
        self.rate_change: tuple[int, float] | None = None  # the first step at another rate, and that rate
        self.stale: set[str] = set()  # variables that did not keep to their role
        self.idle = False  # whether some passes of the loop made no update

    def accept(self, block: dict[str, Array], doubt: str) -> dict[str, Array]:
        """The steps of this block that belong in the trace."""
        moves = self.moves_of(block)
        if self.alpha is None and self.steps == 0 and np.isfinite(rate := moves.rates()[0]):
            self.alpha = float(f"{abs(rate):.12g}")
        steady = moves.at_rate(self.alpha)
        keep = steady if steady.all() else self.sift(moves, steady, doubt)
        self.stale |= self.strayed(block, moves, keep & ~moves.overflowed, steady)
        if not keep.all():
            block = {name: values[keep] for name, values in block.items()}
        if keep.any():
            self.theta, self.steps = block["next_theta"][-1].copy(), self.steps + int(keep.sum())
        return block

    def sift(self, moves: Moves, steady: Array, doubt: str) -> Array:
        """Some steps are not descent at the first rate. Note what they are instead, and return which to keep."""
        rates = moves.rates()
        other_rate = ~steady & (rates > 0)
        wrong = ~(steady | other_rate | moves.faint(self.alpha))
        trusted = (steady | other_rate) if self.rate_change else steady
        keep: Array = np.ones(len(steady), bool)
        if doubt == "data":  # the steps that still fit were taken before the data changed
            keep = np.logical_and.accumulate(trusted)
        elif doubt == "last":
            keep[-1] = trusted[-1]
        if self.found["evidence"] == "descent" and not (self.departure or self.rate_change):
            # Theta stood still where a working update would have moved it, so the update was skipped.
            idle = keep & ~steady & ~moves.move.any(axis=1) & ~np.logical_or.accumulate(wrong | other_rate)
            self.idle |= bool(idle.any())
            keep &= ~idle

        numbers = self.steps + np.cumsum(keep) - 1
        for k in np.flatnonzero(wrong & keep)[: not self.departure]:
            self.departure = explain(
                self.found, self.alpha, int(numbers[k]), moves.theta[k], moves.move[k:], moves.gradient[k]
            )
        for k in np.flatnonzero(other_rate & keep)[: not self.rate_change]:
            if not self.departure or numbers[k] < self.departure.step:
                self.rate_change = int(numbers[k]), float(rates[k])
        return keep

    def moves_of(self, block: dict[str, Array]) -> Moves:
        after, precision = block["next_theta"], self.found["precision"]
        before = np.vstack([self.theta, after[:-1]])
        gradient, noise = self.gradients(before, block.get("batch"))
        sizes = np.maximum(np.abs(before), np.abs(after))
        overflowed = ~(np.abs(before) < precision**-4).all(axis=1)
        return Moves(before, after - before, gradient, noise, 4 * precision * sizes, overflowed)

    def gradients(self, thetas: Array, batches: Array | None) -> tuple[Array, Array]:
        """The true gradient at each theta, and how far rounding may take the script's from it."""
        if batches is None:
            rows = np.array([len(self.y)])
            sums = thetas @ self.XtX - self.Xty
            lengths, y_length = np.sqrt(np.diag(self.XtX)), np.sqrt(self.yty)
        else:
            used = batches >= 0
            rows, X, y = used.sum(axis=1), self.X[batches] * used[..., None], self.y[batches] * used
            sums = np.einsum("ki,kij->kj", np.einsum("kij,kj->ki", X, thetas) - y, X)
            lengths, y_length = np.linalg.norm(X, axis=1), np.linalg.norm(y, axis=1)
        scale = np.reshape(model.gradient_scale(self.found["convention"], rows), (-1, 1))  # type: ignore[arg-type]
        reach = (lengths * np.abs(thetas)).sum(axis=1) + y_length
        return scale * sums, scale * self.rounding * lengths * reach[:, None]

    def strayed(self, block: dict[str, Array], moves: Moves, kept: Array, steady: Array) -> set[str]:
        """The recorded variables that no longer hold what they held in the first steps."""
        thetas = moves.theta
        rows = block["batch"][:, :SPOT_ROWS] if "batch" in block else np.arange(len(self.y))[None, :SPOT_ROWS]
        X, y = self.X[rows], self.y[rows]
        prediction = times(X, thetas)
        allowed = np.where(rows < 0, np.inf, self.rounding * (times(np.abs(X), np.abs(thetas)) + np.abs(y)))
        due = {"prediction": (prediction, allowed), "error": (prediction - y, allowed)}
        if "cost" in block:
            total = ((thetas @ self.XtX - 2 * self.Xty) * thetas).sum(axis=1) + self.yty
            reach = np.abs(thetas) @ np.sqrt(np.diag(self.XtX)) + np.sqrt(self.yty)
            due["cost"] = total[:, None] / len(self.y), self.rounding * reach[:, None] ** 2 / len(self.y)
        due["gradient"] = moves.gradient, moves.noise
        stale = set()
        for name in due.keys() & block.keys():
            values, tolerance = due[name]
            seen = block[name].reshape(len(thetas), -1)[:, : values.shape[1]]
            right = ((np.abs(seen - values) <= tolerance) | np.isinf(tolerance)).all(axis=1)
            # A wrong value is worth keeping if the step is wrong too. The cost has no part in the step.
            telling = ~steady & ~np.isnan(seen).any(axis=1) & (name != "cost") & (self.departure is not None)
            if (kept & ~right & ~telling).any():
                stale.add(name)
        return stale
