"""What the objective and the rule expect of each captured step, and how far rounding may take a script from that."""

from dataclasses import dataclass

import numpy as np

from gdlab.capture.search.models import clipping_noise
from gdlab.capture.search.rates import MOST_RATE_ERROR, Mask, common_rate, move_tolerance, rounding_of_sums, times
from gdlab.capture.sink import Block, FoundFit
from gdlab.capture.verify.memory import RuleFollower
from gdlab.core.objective import Array, Logistic, Objective
from gdlab.core.rule import Rule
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
    heading: Array  # what the rule multiplies by −α. For plain descent it is the gradient
    heading_noise: Array
    memory: dict[str, Array]  # the rule's, after each step
    tolerance: Array
    has_overflowed: Mask  # such steps cannot be judged

    def against(self, alpha: float | None) -> Comparison:
        """How far each move is from the rule's, which should be zero. With no rate that is NaN, and so never right."""
        alpha = alpha or np.nan
        gap = self.move + alpha * self.heading
        noise = self.heading_noise + 1e-9 * np.abs(self.heading)  # alpha may itself have been read off a step
        allowed = abs(alpha) * noise + self.tolerance
        allowed[self.has_overflowed] = np.inf
        return Comparison("next_theta", gap, np.zeros_like(gap), allowed)

    def own_rates(self) -> Array:
        """Each step's own rate, or NaN if it is not along its heading."""
        rates, agrees = common_rate(self.move, self.heading, self.heading_noise, self.tolerance, axis=1)
        is_along_heading = agrees.all(axis=1)
        return np.where(is_along_heading, rates[:, 0], np.nan)

    def are_faint(self, alpha: float | None) -> Mask:
        """The moves that are too near to mere rounding to show a direction."""
        rounding = (alpha or 0) * self.heading_noise + self.tolerance
        is_faint = np.abs(self.move) <= rounding * 10 / MOST_RATE_ERROR
        return is_faint.all(axis=1)


class ExpectedValues:
    """Works out a fit's true values for a whole block of steps at once.

    Going through all the rows again for every step would take as long as the script itself. But the gradient of least
    squares changes in proportion to theta, so the objective is asked only for that proportion and the value at zero.
    Logistic regression has no such short cut.
    """

    def __init__(self, found: FoundFit, objective: Objective, rule: Rule) -> None:
        self.found = found
        self.objective = objective
        self.is_logistic = isinstance(objective, Logistic)
        self.rule = RuleFollower(rule, found["start"])
        self.X = found["X"]
        self.y = found["y"]
        self.precision = found["precision"]
        self.rounding = rounding_of_sums(self.precision)

        self.gradient_at_zero = objective.data_gradient(self.X, error=-self.y)
        # Adding 1 to an entry of theta adds that column of X to the error.
        self.gradient_per_unit = objective.data_gradient(self.X, error=self.X.T)
        zeros = np.zeros_like(self.y)
        self.cost_at_zero = objective.data_cost(zeros, self.y) if not self.is_logistic else 0.0
        self.x_lengths = np.linalg.norm(self.X, axis=0)
        self.y_length = np.linalg.norm(self.target_sizes(self.y))

    def target_sizes(self, y: Array) -> Array:
        """What each error is rounded beside. A probability is rounded beside 1, whatever its label."""
        return np.ones_like(y) if self.is_logistic else np.abs(y)

    def moves_of(self, block: Block, first_theta: Array) -> Moves:
        next_theta = block["next_theta"]
        theta = np.vstack([first_theta, next_theta[:-1]])
        if "batch" in block:
            gradient, noise = self.gradients_on_batches(theta, block["batch"])
        else:
            gradient, noise = self.gradients_on_all_rows(theta)
        if self.objective.l2:
            pull = self.penalty_gradients(theta, block.get("batch"))
            gradient += pull
            noise += 1e-8 * np.abs(pull)  # the penalty may itself have been read off the steps
        if self.found["held"]:
            gradient[:, self.found["held"]] = 0
        heading, heading_noise, memory = self.rule.headings(gradient, noise)
        is_in_range = np.abs(theta) < self.precision**-4
        return Moves(
            theta=theta,
            move=next_theta - theta,
            gradient=gradient,
            noise=noise,
            heading=heading,
            heading_noise=heading_noise,
            memory=memory,
            tolerance=move_tolerance(theta, next_theta, self.precision),
            has_overflowed=~is_in_range.all(axis=1),
        )

    def penalty_gradients(self, thetas: Array, batches: Array | None) -> Array:
        sizes = len(self.y) if batches is None else (batches >= 0).sum(axis=1, keepdims=True)
        decay = self.objective.decay(sizes)
        if self.found["divides_penalty"]:
            decay = decay * self.found["batch_size"] / sizes
        pulls = decay * thetas
        pulls[:, : self.objective.free] = 0
        return pulls

    def gradients_on_all_rows(self, thetas: Array) -> tuple[Array, Array]:
        """The gradient at each theta without the penalty, and its noise."""
        scale = factor(self.objective.gradient_scale, len(self.y))
        noise = self.noise_of_sums(thetas, self.x_lengths, self.y_length)
        if not self.is_logistic:
            return self.linear_gradients(thetas), scale * noise
        probabilities = self.objective.predict(thetas, self.X.T)
        if self.found["clipping"]:
            noise += clipping_noise(self.X, probabilities, self.found["clipping"])
        return self.objective.data_gradient(self.X, probabilities - self.y), scale * noise

    def linear_gradients(self, thetas: Array) -> Array:
        return thetas @ self.gradient_per_unit + self.gradient_at_zero

    def gradients_on_batches(self, thetas: Array, batches: Array) -> tuple[Array, Array]:
        """The gradient at each theta on that step's own rows, and its noise."""
        is_used = batches >= 0  # a short batch is padded with −1, which here becomes a row of zeros
        X = self.X[batches] * is_used[..., None]
        y = self.y[batches] * is_used
        predictions = self.predictions(X, thetas)
        errors = predictions - y
        sizes = is_used.sum(axis=1)
        gradients = self.objective.data_gradients_of_batches(X, errors, sizes)

        scales = factor(self.objective.gradient_scale, sizes[:, None])
        x_lengths = np.linalg.norm(X, axis=1)
        y_lengths = np.linalg.norm(self.target_sizes(y), axis=1)
        noise = self.noise_of_sums(thetas, x_lengths, y_lengths)
        if self.found["clipping"]:
            noise += clipping_noise(X, predictions[:, None], self.found["clipping"])[:, 0]
        return gradients, scales * noise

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
        bounds = error_bounds(thetas, self.x_lengths, self.y_length)
        allowed = self.rounding * bounds**2 * cost_factor
        if isinstance(self.objective, Logistic):
            costs = cost_factor * self.objective.losses_of_scores(thetas @ self.X.T, self.y).sum(axis=1)
            allowed = np.maximum(allowed, 1e-9 * costs)  # ln(1 − ŷ) loses digits as ŷ nears 1
        else:
            # On the way from zero to theta the slope changes evenly, so those at the two ends give the whole rise.
            both_ends = self.gradient_at_zero + self.linear_gradients(thetas)
            along_the_way = (thetas * both_ends).sum(axis=1)
            gradient_factor = factor(self.objective.gradient_scale, len(self.y))
            costs = self.cost_at_zero + along_the_way * cost_factor / gradient_factor
        penalties = self.objective.penalty(thetas)
        return (costs + penalties)[:, None], (allowed + 1e-8 * penalties)[:, None]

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
        size = prediction_size + self.target_sizes(y)
        is_padding = rows < 0
        allowed = self.rounding * size + self.found["clipping"]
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
