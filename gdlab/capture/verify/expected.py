"""What the objective and the rule expect of each captured step, and how far rounding may take a script from that."""

from dataclasses import dataclass

import numpy as np

from gdlab.capture.search.rates import MOST_RATE_ERROR, Mask, common_rate, move_tolerance, rounding_of_sums, times
from gdlab.capture.sink import Block, FoundFit
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import PlainDescent
from gdlab.core.scales import factor
from gdlab.trace.departure import Comparison

SPOT_ROWS = 4  # of each prediction and error: enough to notice a variable that the loop has stopped updating


@dataclass
class Moves:
    """A block of steps, one per row, beside the true gradient at each. search/rates.py explains noise and tolerance."""

    theta: Array
    move: Array
    gradient: Array
    noise: Array
    tolerance: Array
    has_overflowed: Mask  # such steps cannot be judged

    def against(self, rule: PlainDescent | None) -> Comparison:
        """How far each move is from the rule's, which should be zero. With no rule that is NaN, and so never right."""
        rule = rule or PlainDescent(np.nan)
        expected_move, _ = rule.move(self.gradient, memory=(), count=1)
        gap = self.move - expected_move
        noise = self.noise + 1e-9 * np.abs(self.gradient)  # alpha may itself have been read off a step
        allowed = abs(rule.alpha) * noise + self.tolerance
        allowed[self.has_overflowed] = np.inf
        return Comparison("next_theta", gap, np.zeros_like(gap), allowed)

    def own_rates(self) -> Array:
        """Each step's own rate, or NaN if it is not along the gradient."""
        rates, agrees = common_rate(self.move, self.gradient, self.noise, self.tolerance, axis=1)
        is_along_gradient = agrees.all(axis=1)
        return np.where(is_along_gradient, rates[:, 0], np.nan)

    def are_faint(self, rule: PlainDescent | None) -> Mask:
        """The moves that are too near to mere rounding to show a direction."""
        alpha = rule.alpha if rule else 0
        rounding = alpha * self.noise + self.tolerance
        is_faint = np.abs(self.move) <= rounding * 10 / MOST_RATE_ERROR
        return is_faint.all(axis=1)


class ExpectedValues:
    """Works out a fit's true values for a whole block of steps at once.

    Going through all the rows again for every step would take as long as the script itself. But the gradient of least
    squares changes in proportion to theta, so the objective is asked only for that proportion and the value at zero.
    """

    def __init__(self, found: FoundFit, objective: Objective) -> None:
        self.objective = objective
        self.X = found["X"]
        self.y = found["y"]
        self.precision = found["precision"]
        self.rounding = rounding_of_sums(self.precision)

        self.gradient_at_zero = objective.data_gradient(self.X, error=-self.y)
        # Adding 1 to an entry of theta adds that column of X to the error.
        self.gradient_per_unit = objective.data_gradient(self.X, error=self.X.T)
        zeros = np.zeros_like(self.y)
        self.cost_at_zero = objective.data_cost(zeros, self.y)
        self.x_lengths = np.linalg.norm(self.X, axis=0)
        self.y_length = np.linalg.norm(self.y)

    def moves_of(self, block: Block, first_theta: Array) -> Moves:
        next_theta = block["next_theta"]
        theta = np.vstack([first_theta, next_theta[:-1]])
        if "batch" in block:
            gradient, noise = self.gradients_on_batches(theta, block["batch"])
        else:
            gradient = self.gradients(theta)
            scale = factor(self.objective.gradient_scale, len(self.y))
            noise = scale * self.noise_of_sums(theta, self.x_lengths, self.y_length)
        is_in_range = np.abs(theta) < self.precision**-4
        return Moves(
            theta=theta,
            move=next_theta - theta,
            gradient=gradient,
            noise=noise,
            tolerance=move_tolerance(theta, next_theta, self.precision),
            has_overflowed=~is_in_range.all(axis=1),
        )

    def gradients(self, thetas: Array) -> Array:
        """The gradient on all the rows, at each theta."""
        return thetas @ self.gradient_per_unit + self.gradient_at_zero

    def gradients_on_batches(self, thetas: Array, batches: Array) -> tuple[Array, Array]:
        """The gradient at each theta on that step's own rows, and its noise."""
        is_used = batches >= 0  # a short batch is padded with −1, which here becomes a row of zeros
        X = self.X[batches] * is_used[..., None]
        y = self.y[batches] * is_used
        errors = self.predictions(X, thetas) - y
        sizes = is_used.sum(axis=1)
        gradients = self.objective.data_gradients_of_batches(X, errors, sizes)

        scales = factor(self.objective.gradient_scale, sizes[:, None])
        x_lengths = np.linalg.norm(X, axis=1)
        y_lengths = np.linalg.norm(y, axis=1)
        noise = scales * self.noise_of_sums(thetas, x_lengths, y_lengths)
        return gradients, noise

    def predictions(self, X: Array, thetas: Array) -> Array:
        """Each theta's predictions, for a stack of tables with one for each step."""
        columns = thetas[..., None]
        return self.objective.predict(X, columns)[..., 0]

    def noise_of_sums(self, thetas: Array, x_lengths: Array, y_length: Array | np.floating) -> Array:
        """How far rounding may take Xᵀe, at each theta."""
        bounds = error_bounds(thetas, x_lengths, y_length)
        return self.rounding * x_lengths * bounds[:, None]

    def costs(self, thetas: Array) -> tuple[Array, Array]:
        """The cost at each theta, as a column, and how far rounding may take it."""
        cost_factor = factor(self.objective.cost_scale, len(self.y))
        gradient_factor = factor(self.objective.gradient_scale, len(self.y))
        # On the way from zero to theta the slope changes evenly, so the slopes at the two ends give the whole rise.
        both_ends = self.gradient_at_zero + self.gradients(thetas)
        along_the_way = (thetas * both_ends).sum(axis=1)
        rise = along_the_way * cost_factor / gradient_factor
        costs = self.cost_at_zero + rise
        bounds = error_bounds(thetas, self.x_lengths, self.y_length)
        allowed = self.rounding * bounds**2 * cost_factor
        return costs[:, None], allowed[:, None]

    def comparisons(self, block: Block, moves: Moves) -> list[Comparison]:
        """Each quantity that the script's own variables supplied, beside its true value."""
        expected = {"gradient": (moves.gradient, moves.noise)}
        if "prediction" in block or "error" in block:
            expected |= self.spot_checks(block, moves.theta)
        if "cost" in block:
            expected["cost"] = self.costs(moves.theta)

        comparisons = []
        for quantity, (values, allowed) in expected.items():
            if quantity in block:
                steps, width = values.shape
                recorded = block[quantity].reshape(steps, -1)
                actual = recorded[:, :width]
                comparisons.append(Comparison(quantity, actual, values, allowed))
        return comparisons

    def spot_checks(self, block: Block, thetas: Array) -> dict[str, tuple[Array, Array]]:
        """The prediction and the error on each step's first few rows, and how far rounding may take them."""
        all_rows = np.arange(len(self.y))[None]
        rows = block.get("batch", all_rows)[:, :SPOT_ROWS]
        X = self.X[rows]
        y = self.y[rows]
        prediction = self.predictions(X, thetas)
        prediction_size = times(np.abs(X), np.abs(thetas))
        size = prediction_size + np.abs(y)
        is_padding = rows < 0
        allowed = self.rounding * size
        allowed = np.where(is_padding, np.inf, allowed)
        return {
            "prediction": (prediction, allowed),
            "error": (prediction - y, allowed),
        }


def error_bounds(thetas: Array, x_lengths: Array, y_length: Array | np.floating) -> Array:
    """How long Xθ − y would be at each theta, if nothing cancelled. Rounding goes with this."""
    terms = x_lengths * np.abs(thetas)
    prediction_bounds = terms.sum(axis=1)
    return prediction_bounds + y_length
