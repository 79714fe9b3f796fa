"""Once theta and the data are known: which variables are the prediction, error, gradient, cost and rate?"""

from dataclasses import dataclass, field

import numpy as np

from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rates import GRADIENT_SCALES, MOST_RATE_ERROR, rounding_of_sums
from gdlab.capture.search.variables import sizes_of, starts_of
from gdlab.capture.search.witnesses import possible_sums_of_squares
from gdlab.capture.sink import Array, CostHistory
from gdlab.core.scales import Scale, factor

MOST_GUESSES = 8  # at the rate of a loop that is not descent

Series = list[Array] | Array  # something's value at each step


@dataclass
class Roles:
    """The variables that were found for each role, and what they show of the script's settings."""

    places: dict[str, list[Place]] = field(default_factory=dict)  # a gradient may lie in several
    recorded: list[str] = field(default_factory=list)  # the roles that are in gdlab's terms, but for a sign
    flipped: list[str] = field(default_factory=list)  # those of them that have the other sign
    alpha: float | None = None
    convention: Scale = "2/n"
    cost_history: CostHistory = "none"

    def name(self, role: str, places: list[Place]) -> None:
        """Let these places lend the role only their names and lines."""
        self.places[role] = places

    def record(self, role: str, places: list[Place], sign: int = 1) -> None:
        """Let these places supply the role's values too, once they are multiplied by the sign."""
        self.places[role] = places
        self.recorded.append(role)
        if sign == -1:
            self.flipped.append(role)


class RoleMatcher:
    """Compares each variable with what it would hold in each role."""

    def __init__(self, probe: Probe, fit: MatchedFit) -> None:
        self.probe = probe
        self.fit = fit
        self.roles = Roles()
        self.tolerance = max(1e-9, 10 * rounding_of_sums(fit.precision))
        self.path = fit.path
        self.moves = np.diff(self.path, axis=0)

        # Each of these has one item for each step.
        tables = tables_of_steps(fit, probe.passes)
        self.X = [table[:, :-1] for table in tables]
        self.y = [table[:, -1] for table in tables]
        self.rows = [len(table) for table in tables]
        self.predictions = [X @ theta for X, theta in zip(self.X, self.path)]
        self.errors = [prediction - y for prediction, y in zip(self.predictions, self.y)]
        self.unscaled_gradients = self.weighted_sums(self.errors)

    def match(self) -> Roles:
        self.match_vector("prediction", self.predictions, signs=[1])
        self.match_vector("error", self.errors, signs=[1, -1])
        self.match_rate()
        has_error = "error" in self.roles.places
        if self.roles.alpha and not self.fit.is_descent and not has_error:
            self.match_wrong_error(self.roles.alpha)
        self.match_gradient()
        self.match_cost()
        return self.roles

    def weighted_sums(self, errors: list[Array]) -> Array:
        """Xᵀe for each step. The script's scale is still to be found."""
        sums = [error @ X for error, X in zip(errors, self.X)]
        return np.array(sums)

    def scaled(self, sums: Array) -> Array:
        """Each step's Xᵀe at the script's scale."""
        scale = self.roles.convention
        scales = [factor(scale, n) for n in self.rows]
        return sums * np.array(scales)[:, None]

    def agree(self, actual: Series, expected: Series, least_size: float = 0) -> bool:
        """Whether they are equal at every step, leaving aside what has overflowed, or shrunk to mere rounding."""
        least_size = max(least_size, negligible_beside(expected[0]))
        for actual_now, expected_now in zip(actual, expected):
            size = np.abs(expected_now).max()
            if not np.isfinite(size):
                continue
            gap = np.abs(actual_now - expected_now).max()
            is_near = gap <= self.tolerance * max(size, least_size)
            if not is_near:
                return False
        return True

    def match_vector(self, role: str, expected: list[Array], signs: list[int]) -> None:
        """Look for a variable with one number for each row."""
        for place, actual in self.probe.of_sizes(self.rows):
            if not self.probe.mentions(place):
                continue
            for sign in signs:
                signed = [sign * values for values in expected]
                if self.agree(actual, signed):
                    self.roles.record(role, [place], sign)
                    return

    def match_rate(self) -> None:
        """Look for a number in the script that is the rate. The steps alone show only rate times scale."""
        has_moved = self.moves.any(axis=1)
        step = int(has_moved.argmax())
        products = self.rates_times_scale(step)
        allowed = self.tolerance + self.error_of_rate(step)
        for place, alpha in self.possible_rates(step):
            for scale in GRADIENT_SCALES:
                expected = alpha * factor(scale, self.rows[step])
                gaps = np.abs(products / expected - 1)
                if (gaps < allowed).any():
                    self.roles.alpha = alpha
                    self.roles.convention = scale
                    if place:
                        self.roles.name("alpha", [place])
                    return

    def rates_times_scale(self, step: int) -> Array:
        """What a step's largest entries show of rate times scale. In true descent, one entry speaks for all."""
        move = self.moves[step]
        largest_first = np.argsort(-np.abs(move))
        ratios = np.abs(move / self.unscaled_gradients[step])
        ratios = ratios[largest_first]
        usable = ratios[np.isfinite(ratios) & (ratios > 0)]
        count = 1 if self.fit.is_descent else MOST_GUESSES
        return usable[:count]

    def error_of_rate(self, step: int) -> float:
        """The relative error of a rate that is read off this step."""
        theta_size = np.abs(self.path[step]).max()
        move_size = np.abs(self.moves[step]).max()
        error = 8 * self.fit.precision * theta_size / move_size
        if self.fit.evidence == "nearly":
            error += MOST_RATE_ERROR
        return error

    def possible_rates(self, step: int) -> list[tuple[Place | None, float]]:
        """The positive numbers that may be a step's rate, the likeliest first. One typed into the loop has no place."""
        rates: list[tuple[Place | None, float]] = []
        before = self.probe.before[step]
        after = self.probe.after[step]
        snapshots = before, after
        for place in self.possible_rate_places(step):
            for snapshot in snapshots:
                value = snapshot.get(place)
                if value and value.array.size:
                    number = float(value.array.flat[0])
                    rates.append((place, abs(number)))
        for literal in self.probe.code.literals:
            rates.append((None, float(literal)))
        return [(place, rate) for place, rate in rates if rate > 0]

    def possible_rate_places(self, step: int) -> list[Place]:
        scalars = self.probe.scalars
        may_change = self.fit.evidence == "changing-rate"
        places = []
        for place, values in scalars.items():
            is_theta = place.text in self.fit.texts
            if is_theta or not self.probe.mentions(place):
                continue
            if may_change or np.ptp(values) == 0:
                places.append(place)

        def rank(place: Place) -> tuple[bool, bool]:
            is_in_an_update = place.name in self.probe.code.in_updates
            is_whole = scalars[place][step] % 1 == 0
            return not is_in_an_update, is_whole

        return sorted(places, key=rank)

    def match_wrong_error(self, alpha: float) -> None:
        """Know a wrong error by the step that it causes, and a wrong prediction by that error."""
        for place, errors in self.probe.of_sizes(self.rows):
            gradients = self.scaled(self.weighted_sums(errors))
            for sign in (1, -1):
                behind_the_moves = -sign * self.moves / alpha
                if not self.agree(gradients, behind_the_moves):
                    continue
                if "prediction" not in self.roles.places:
                    predictions = [sign * error + y for error, y in zip(errors, self.y)]
                    self.match_vector("prediction", predictions, signs=[1])
                self.roles.record("error", [place], sign)
                return

    def match_gradient(self) -> None:
        for expected, sign in self.possible_gradients():
            places = self.places_holding(expected)
            if places:
                self.roles.record("gradient", places, sign)
                return
        for scale in GRADIENT_SCALES:  # the script may scale it later, on the line of the update
            for sign in (1, -1):
                multiple = sign * factor(scale, self.rows[0])
                places = self.places_holding(multiple * self.unscaled_gradients)
                if places:
                    self.roles.name("gradient", places)
                    return

    def possible_gradients(self) -> list[tuple[Array, int]]:
        """What the script's gradient may be, each with the sign that puts it into gdlab's terms."""
        right = self.scaled(self.unscaled_gradients)
        # With the other sign it is only another convention, so long as the steps go downhill.
        is_downhill = self.moves[0] @ right[0] < 0
        sign_of_opposite = -1 if is_downhill else 1
        gradients = [(right, 1), (-right, sign_of_opposite)]
        if self.fit.is_descent:
            return gradients

        # A wrong gradient is known by the step that it causes.
        rates = [rate for _, rate in self.possible_rates(0)]
        if self.roles.alpha:
            rates = [self.roles.alpha]
        for rate in rates[:MOST_GUESSES]:
            for sign in (1, -1):
                gradients.append((-sign * self.moves / rate, sign))
        return gradients

    def places_holding(self, gradients: Array) -> list[Place]:
        """One variable that holds the whole gradient, or one for each variable of theta, as dw and db do."""
        least_size = negligible_beside(gradients[0])
        whole = self.place_holding(gradients, least_size)
        if whole:
            return [whole]
        if len(self.fit.variables) == 1:
            return []
        starts = starts_of(sizes_of(self.fit.variables))
        places = []
        parts = np.split(gradients, starts[1:], axis=1)
        for part in parts:
            place = self.place_holding(part, least_size)
            if place is None:
                return []
            places.append(place)
        return places

    def place_holding(self, expected: Array, least_size: float) -> Place | None:
        size = expected.shape[1]
        for place, actual in self.probe.of_size(size):
            if not self.probe.mentions(place):
                continue
            if self.agree(actual, expected, least_size):
                return place
        return None

    def match_cost(self) -> None:
        """Look for the cost in any usual form. Only the mean, taken before the update, is in gdlab's terms."""
        table = self.fit.data.matrix(self.fit.data_layout)
        X = table[:, :-1]
        y = table[:, -1]
        errors = self.path @ X.T - y
        totals = (errors**2).sum(axis=1)
        places = sorted(self.probe.scalars, key=self.rank_as_cost)
        for place in places:
            costs = self.probe.scalars[place]
            has_changed = costs[0] != costs[-1]
            if not has_changed or not self.probe.mentions(place):
                continue
            forms = possible_sums_of_squares(costs, len(y))
            if_the_mean = forms[0]
            for actual in forms:
                if self.agree(actual, totals[:-1]):
                    self.roles.cost_history = "before"
                elif self.agree(actual, totals[1:]):
                    self.roles.cost_history = "after"
                else:
                    continue
                if actual is if_the_mean and self.roles.cost_history == "before":
                    self.roles.record("cost", [place])
                else:
                    self.roles.name("cost", [place])
                return

    def rank_as_cost(self, place: Place) -> tuple[bool, bool]:
        """Sorts `loss = …` before `previous = loss`, and that before `history.append(loss)`."""
        is_in_a_list = place.text.endswith("]")
        is_carried = place.name not in self.probe.code.scratch
        return is_in_a_list, is_carried


def tables_of_steps(fit: MatchedFit, steps: int) -> list[Array]:
    """The rows that each step sees, with the target as the last column."""
    if fit.pool.is_fixed:
        return [fit.pool.matrix(fit.layout)] * steps
    return [fit.pool.matrix(fit.layout, step) for step in range(steps)]


def negligible_beside(first_values: Array) -> float:
    return 1e-3 * np.abs(first_values).max()
