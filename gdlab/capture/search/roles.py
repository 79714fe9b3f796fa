"""Once theta and the data are known: which variables are the prediction, error, gradient, cost and rate?"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from gdlab.capture.search.costs import CostForm, CostMatcher
from gdlab.capture.search.hints import PENALTY, RATE, named_constants
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import headings_of, l2_of, penalised_sums
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rates import GRADIENT_SCALES, MOST_RATE_ERROR, rounding_of_sums
from gdlab.capture.search.settings import cost_scale_of
from gdlab.capture.search.variables import sizes_of, starts_of
from gdlab.capture.sink import Array
from gdlab.core.scales import SCALES, Scale, factor

HALVED_SCALES: tuple[Scale, ...] = ("1/(2n)", "1/2")  # of a gradient that keeps the half of its cost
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
    averages: bool = False  # whether momentum takes (1 − β) of the gradient
    alpha_is_written: bool = False
    own_rates: list[Place] = field(default_factory=list)  # if the parameters have several between them
    opposite: set[str] = field(default_factory=set)  # the roles, recorded or only named, that have the other sign
    cost: CostForm | None = None
    velocity: tuple[list[Place], str] | None = None  # momentum's variables, and how many times gdlab's they are

    def name(self, role: str, places: list[Place], sign: int = 1) -> None:
        """Let these places lend the role only their names and lines."""
        self.places[role] = places
        if sign == -1:
            self.opposite.add(role)

    def record(self, role: str, places: list[Place], sign: int = 1) -> None:
        """Let these places supply the role's values too, once they are multiplied by the sign."""
        self.name(role, places, sign)
        self.recorded.append(role)
        if sign == -1:
            self.flipped.append(role)


class RoleMatcher:
    """Compares each variable with what it would hold in each role."""

    def __init__(self, probe: Probe, fit: MatchedFit) -> None:
        self.probe = probe
        self.fit = fit
        self.roles = Roles(convention="2/n" if fit.method.model == "linear" else "1/n")
        self.tolerance = max(1e-9, 10 * rounding_of_sums(fit.precision))
        self.path = fit.path
        self.moves = np.diff(self.path, axis=0)

        # Each of these has one item for each step.
        self.X = fit.tables
        self.y = fit.targets
        self.rows = [len(X) for X in self.X]
        self.unscaled_gradients = penalised_sums(fit.method, fit.steps)

    def match(self) -> Roles:
        self.match_vector("prediction", self.fit.predictions, signs=[1])
        self.match_vector("error", self.fit.errors, signs=[1, -1])
        self.match_rate()
        has_error = "error" in self.roles.places
        if self.roles.alpha and not self.fit.is_descent and not has_error:
            self.match_wrong_error(self.roles.alpha)
        self.match_last_row("prediction", self.fit.predictions, signs=[1])
        self.match_last_row("error", self.fit.errors, signs=[1, -1])
        self.match_gradient()
        self.match_velocity()
        self.match_cost()
        if self.fit.method.held:  # the trace leaves such a parameter out, which changes all but the error
            self.roles.recorded = [role for role in self.roles.recorded if role == "error"]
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

    def match_last_row(self, role: str, expected: list[Array], signs: list[int]) -> None:
        """Look for a number that an inner loop over the rows has left behind."""
        if role in self.roles.places or len(expected) < 2:
            return
        last_rows = np.array([values[-1:] for values in expected])
        for sign in signs:
            place = self.place_holding(sign * last_rows, least_size=0)
            if place and not place.is_slice and place.text not in self.fit.texts:
                self.roles.name(role, [place], sign)
                return

    def match_rate(self) -> None:
        """Look for a number in the script that is the rate. The steps alone show only rate times scale."""
        has_moved = self.moves.any(axis=1)
        step = int(has_moved.argmax())
        products = self.rates_times_scale(step)
        allowed = self.tolerance + self.error_of_rate(step)
        if self.fit.method.rule == "adam":
            self.roles.convention = self.fit.method.scale

        rates = self.possible_rates(step)
        for scales in self.possible_scales():
            matches = []
            for (place, alpha), (scale, averages) in product(rates, scales):
                gaps = np.abs(products / (alpha * self.share_of_sums(scale, averages, step)) - 1)
                if (gaps < allowed).any():
                    matches.append((place, alpha, scale, averages, gaps < allowed))
            # Averaging momentum fits any number that is α/(1 − β), so such a number must also look like a rate.
            matches.sort(key=lambda match: match[3] and not self.looks_like_a_rate(match[0]))
            if matches:
                self.take_rate(matches)
                return

    def looks_like_a_rate(self, place: Place | None) -> bool:
        return place is not None and (place.name in self.probe.code.in_updates or bool(RATE.search(place.name)))

    def possible_scales(self) -> list[list[tuple[Scale, bool]]]:
        """The usual scales, and then the rare ones. Each comes with whether momentum averages."""
        method = self.fit.method
        if method.rule == "adam":
            return [[(method.scale, False)]]
        usual = list(GRADIENT_SCALES)
        has_a_two = 2 in self.probe.code.literals
        if method.model == "logistic" or not (has_a_two or self.fit.is_descent or self.probe.only_least_squares):
            usual.sort(key=lambda scale: SCALES[scale][0] == 2)
        groups = [usual]
        if self.fit.is_descent and not self.probe.only_least_squares:
            groups.append(list(HALVED_SCALES))
        ways = (False, True) if method.rule == "momentum" else (False,)
        return [[(scale, averages) for averages in ways for scale in group] for group in groups]

    def share_of_sums(self, scale: Scale, averages: bool, step: int) -> float:
        """What multiplies Xᵀe in the first move, besides the rate. Adam divides any scale out again."""
        if self.fit.method.rule == "adam":
            return 1.0
        share = 1 - self.fit.method.beta if averages else 1.0
        return share * factor(scale, self.rows[step])

    def take_rate(self, matches: list[tuple[Place | None, float, Scale, bool, Array]]) -> None:
        """Take the likeliest rate. Each match says for which entries of theta it holds."""
        place, alpha, scale, averages, explained = matches[0]
        self.roles.alpha = alpha
        self.roles.convention = scale
        self.roles.averages = averages
        if place:
            self.roles.name("alpha", [place])
        # A number that only happens to fit is not the one that the learner would change.
        named_rates = named_constants(self.probe, RATE).values()
        self.roles.alpha_is_written = not named_rates or alpha in map(abs, named_rates)
        if self.fit.evidence != "own-rates":
            return

        places = [place]
        for other, _, other_scale, _, explains in matches:
            is_in_an_update = other and other.name in self.probe.code.in_updates
            if is_in_an_update and other_scale == scale and (explains & ~explained).any():
                places.append(other)
                explained = explained | explains
        if explained.all() and len(places) > 1:
            self.roles.own_rates = [place for place in places if place]

    def rates_times_scale(self, step: int) -> Array:
        """What a step's largest entries show of rate times scale. In true descent, one entry speaks for all."""
        move = self.moves[step]
        largest_first = np.argsort(-np.abs(move))
        headings = self.unscaled_gradients
        if self.fit.method.rule == "adam":
            headings, _ = headings_of(self.fit.method, self.fit.steps)
        ratios = np.abs(move / headings[step])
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
        rates.sort(key=lambda pair: self.looks_like_the_penalty(pair[0]))  # a λ may be twice the rate by chance
        return [(place, rate) for place, rate in rates if rate > 0]

    def looks_like_the_penalty(self, place: Place | None) -> bool:
        return bool(place and self.fit.method.pull and PENALTY.search(place.name))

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

        def rank(place: Place) -> tuple[bool, bool, bool]:
            is_in_an_update = place.name in self.probe.code.in_updates
            is_whole = scalars[place][step] % 1 == 0
            return not is_in_an_update, not RATE.search(place.name), is_whole

        return sorted(self.without_unused_namesakes(places), key=rank)

    def without_unused_namesakes(self, places: list[Place]) -> list[Place]:
        """Of several optimisers that each have a `rate`, keep the one whose own code has read it."""
        facts = self.probe.facts
        read = [place for place in places if place.scope in facts and place.name in facts[place.scope].mentioned]
        names_read = {place.name for place in read}
        others = Counter(place.name for place in places if place not in read)
        return [place for place in places if place in read or place.name not in names_read or others[place.name] == 1]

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
                    self.roles.name("gradient", places, sign)
                    return

    def possible_gradients(self) -> list[tuple[Array, int]]:
        """What the script's gradient may be, each with the sign that puts it into gdlab's terms."""
        right = self.scaled(self.unscaled_gradients)
        # With the other sign it is only another convention, so long as the steps go downhill or the error has it too.
        is_downhill = self.moves[0] @ right[0] < 0
        sign_of_opposite = -1 if is_downhill or "error" in self.roles.opposite else 1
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
        for start, part in zip(starts, parts):
            if part.shape[1] == 1 and start in self.fit.method.held:
                continue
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

    def match_velocity(self) -> None:
        """Look for momentum's velocity, which a script may keep with the rate in it, or with the other sign."""
        alpha = self.roles.alpha
        if self.fit.method.rule != "momentum" or not alpha:
            return
        velocities = -self.moves / alpha
        sign = -1 if "gradient" in self.roles.opposite else 1
        multiples = {"": sign, "−1": -sign, "−α": -sign * alpha, "α": sign * alpha}
        for text, multiple in multiples.items():
            places = self.places_holding(multiple * velocities)
            if places:
                self.roles.velocity = places, text
                if not text:
                    self.roles.name("velocity", places)
                return

    def match_cost(self) -> None:
        """Look for the cost in any form. It is recorded if it is the trace's very cost, taken before the update."""
        form = CostMatcher(self.probe, self.fit, self.tolerance).match()
        self.roles.cost = form
        if form is None:
            return
        scale = cost_scale_of(self.fit, form)
        l2 = l2_of(self.fit.method, scale, max(self.rows))
        has_same_penalty = np.isclose(form.l2, l2, rtol=1e-3, atol=0)
        is_on_all_rows_before = form.totals.history == "before" and not form.totals.on_batch
        if form.scale == scale and has_same_penalty and is_on_all_rows_before and not form.remark:
            self.roles.record("cost", [form.place])
        else:
            self.roles.name("cost", [form.place])


def negligible_beside(first_values: Array) -> float:
    return 1e-3 * np.abs(first_values).max()
