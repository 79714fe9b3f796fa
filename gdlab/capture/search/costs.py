"""Find the variable that holds a fit's cost, and see what form the script gives it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import l2_of
from gdlab.capture.search.models import predictions_of, targets_of
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.sink import Array, CostHistory
from gdlab.core.scales import SCALES, Scale, factor

COST_SCALES: tuple[Scale, ...] = ("1/n", "1/(2n)", "1", "1/2")
LIKE_A_COST = re.compile(r"cost|loss|mse|sse|^j(_|$)|objective|likelihood", re.IGNORECASE)
SURELY_THE_COST = re.compile(r"(cost|loss|mse|j)(s|es|_?hist\w*|_?list)?", re.IGNORECASE)
OTHER_ROWS = re.compile(r"val(id|_|$)|test", re.IGNORECASE)
ROUNDED = 1e-3  # how far a cost that is rounded for printing may be from the true one
LARGEST_EPSILON = 1e-3


@dataclass(frozen=True)
class Totals:
    """Σ loss at each step, worked out in one way that a script might."""

    values: Array
    rows: Array | int
    thetas: Array
    history: CostHistory
    on_batch: bool = False
    epsilon: float = 0.0  # inside the logarithms


@dataclass(frozen=True)
class CostForm:
    """A variable that holds the cost, and how."""

    place: Place
    totals: Totals
    scale: Scale | None  # None: it is none of the usual forms
    l2: float = 0.0  # what multiplies Σθⱼ² in it
    on_bias: bool = False
    remark: str = ""  # on whatever else sets it apart from gdlab's cost
    unseen_l2: float = math.inf  # a penalty up to this may be in it, and be lost in its rounding


class CostMatcher:
    """Compares each number in sight with each form of the cost."""

    def __init__(self, probe: Probe, fit: MatchedFit, tolerance: float) -> None:
        self.probe = probe
        self.fit = fit
        self.tolerance = tolerance
        self.model = fit.method.model
        self.usual_name = "the MSE" if self.model == "linear" else "the mean log loss"
        table = fit.data.matrix(fit.data_layout)
        self.X = table[:, :-1]
        self.y = targets_of(self.model, table[:, -1])
        self.all_totals = list(self.possible_totals())

    def match(self) -> CostForm | None:
        """The loop's own cost. A helper's sum on the way to it does not say which form the learner means."""
        series = dict(self.changing_numbers())
        forms = [form for place in series if (form := self.form_of(place, series[place]))]
        if not forms:
            return self.unknown_form(series)
        best = min(forms, key=self.rank_of_form)
        alike = [form for form in forms if (form.scale, form.l2, form.remark) == (best.scale, best.l2, best.remark)]
        return min(alike, key=self.rank_of_place)

    def rank_of_form(self, form: CostForm) -> tuple[bool, ...]:
        is_a_helpers = form.place.scope != self.probe.scope
        lacks_penalty = bool(self.fit.method.pull) and not form.l2
        is_a_sum = form.scale is not None and not SCALES[form.scale][1]
        has_other_name = not LIKE_A_COST.search(form.place.name)
        return is_a_helpers, lacks_penalty, has_other_name, is_a_sum, bool(form.remark), form.totals.on_batch

    def rank_of_place(self, form: CostForm) -> tuple[bool, bool]:
        """Sorts `loss = …` before `previous = loss`, and that before `history.append(loss)`."""
        is_in_a_list = form.place.text.endswith("]")
        is_carried = form.place.name not in self.probe.code.scratch
        return is_in_a_list, is_carried

    def changing_numbers(self) -> Iterator[tuple[Place, Array]]:
        """Each number that changes, after each pass. A cost that is noted only now and then has just its first."""
        for place, values in self.probe.scalars.items():
            if not self.probe.mentions(place) or place.text in self.fit.texts:
                continue
            if values[0] != values[-1] and not np.isnan(values).all():
                yield place, values
            elif LIKE_A_COST.search(place.name) and place.name in self.probe.code.assigned and values[0]:
                yield place, values[:1]

    def possible_totals(self) -> Iterator[Totals]:
        path = self.fit.path
        ends: list[tuple[CostHistory, slice]] = [("before", slice(-1)), ("after", slice(1, None))]
        scores = path @ self.X.T
        for epsilon, is_added in self.possible_epsilons():
            totals = self.losses(scores, self.y, epsilon, is_added).sum(axis=1)
            for history, part in ends:
                yield Totals(totals[part], len(self.y), path[part], history, epsilon=epsilon)
            if self.fit.pool.is_fixed:
                continue
            for history, part in ends:
                batches = zip(self.fit.tables, self.fit.targets, path[part])
                sums = [self.losses(X @ theta, y, epsilon, is_added).sum() for X, y, theta in batches]
                yield Totals(np.array(sums), np.array(self.fit.pool.rows), path[part], history, True, epsilon)

    def possible_epsilons(self) -> list[tuple[float, bool]]:
        """What may keep a logarithm from 0, and whether it is added or clipped to."""
        epsilons = [(0.0, False)]
        if self.model == "logistic":
            for number in sorted({number for number in self.probe.constants if 0 < number <= LARGEST_EPSILON})[:3]:
                epsilons += [(number, True), (number, False)]
        return epsilons

    def losses(self, scores: Array, y: Array, epsilon: float, is_added: bool) -> Array:
        if self.model == "linear":
            return (scores - y) ** 2
        if not epsilon:
            return np.logaddexp(0, np.where(y == 1, -scores, scores))
        probabilities = predictions_of(self.model, scores)
        if not is_added:
            probabilities = probabilities.clip(epsilon, 1 - epsilon)
        of_true_class = np.where(y == 1, probabilities, 1 - probabilities)
        return -np.log(of_true_class + is_added * epsilon)

    def agree(self, actual: Array, expected: Array, tolerance: float = 0.0) -> bool:
        """Whether they are equal at each step, leaving aside what has overflowed, or shrunk to mere rounding."""
        tolerance = tolerance or self.tolerance
        if not abs(actual[0] - expected[0]) <= tolerance * abs(expected[0]):  # most fail here, and cheaply
            return False
        expected = expected[: len(actual)]
        sizes = np.maximum(np.abs(expected), 1e-3 * abs(expected[0]))
        is_judged = np.isfinite(expected) & np.isfinite(actual)
        is_near = np.abs(actual - expected) <= tolerance * sizes
        return bool(is_judged[0] and is_near[is_judged].all())

    def form_of(self, place: Place, costs: Array) -> CostForm | None:
        may_be_penalised = bool(self.fit.method.pull or LIKE_A_COST.search(place.name))
        for totals in self.all_totals:
            form = self.usual_form(place, costs, totals)
            if form:
                return form
        for totals in self.all_totals if may_be_penalised else []:
            form = self.penalised_form(place, costs, totals) or self.other_multiple(place, costs, totals)
            if form:
                return form
        return None

    def usual_form(self, place: Place, costs: Array, totals: Totals) -> CostForm | None:
        sizes = np.abs(costs)
        for scale in COST_SCALES:
            expected = factor(scale, totals.rows) * totals.values
            if self.agree(sizes, expected):
                remark = self.remark_on(costs, totals)
                return CostForm(place, totals, scale, remark=remark, unseen_l2=self.unseen_l2(sizes, totals))
        is_one_error = totals.on_batch and np.max(totals.rows) == 1
        if not is_one_error and self.agree(costs**2, totals.values / totals.rows):
            return CostForm(place, totals, "1/n", remark=f"is the root of {self.usual_name}")
        return None

    def unseen_l2(self, costs: Array, totals: Totals) -> float:
        """The largest penalty that rounding could hide in these costs, even if the script divides its λ by 2n.

        It can be large: the first steps' weights are small, and single precision is coarse.
        """
        squares = self.penalised_squares(totals.thetas[: len(costs)], self.fit.method.on_bias)
        shown = np.nanmax(squares / costs, initial=0)
        return float(2 * len(self.y) * self.tolerance / shown) if shown else math.inf

    def penalised_squares(self, thetas: Array, on_bias: bool) -> Array:
        """Σθⱼ² at each step, over the entries that a penalty covers."""
        is_weight = np.array(self.fit.data_layout[:-1]) != ONES
        return (thetas**2) @ (is_weight | on_bias)

    def remark_on(self, costs: Array, totals: Totals) -> str:
        remarks = []
        if costs[0] < 0:
            what = "the log-likelihood" if self.model == "logistic" else "negative"
            remarks.append(f"is {what}, which rises as the cost falls")
        if totals.epsilon:
            remarks.append(f"keeps its logarithms from 0 with {totals.epsilon:g}")
        return ", and ".join(remarks)

    def penalised_form(self, place: Place, costs: Array, totals: Totals) -> CostForm | None:
        own_way = self.fit.method.on_bias
        for on_bias in (own_way, not own_way):
            squares = self.penalised_squares(totals.thetas, on_bias)
            for scale in COST_SCALES:
                data_costs = factor(scale, totals.rows) * totals.values
                l2 = float((abs(costs[-1]) - data_costs[-1]) / squares[-1])
                if len(costs) < 3:  # so few would fit any penalty, so only that of the steps is tried
                    l2 = l2_of(self.fit.method, scale, max(self.fit.pool.rows))
                if l2 > 0 and self.agree(np.abs(costs), data_costs + l2 * squares, self.tolerance / 100):
                    return CostForm(place, totals, scale, l2, on_bias, self.remark_on(costs, totals))
        return None

    def other_multiple(self, place: Place, costs: Array, totals: Totals) -> CostForm | None:
        if len(costs) < 3 or totals.on_batch or not LIKE_A_COST.search(place.name):
            return None
        means = totals.values / totals.rows
        multiple = costs[0] / means[0]
        changes_enough = np.ptp(means) > 1000 * self.tolerance * means[0]
        if not changes_enough or not self.agree(costs, multiple * means):
            return None
        remark = f"is {multiple:.6g} times {self.usual_name}, which is none of the usual forms"
        return CostForm(place, totals, None, remark=remark)

    def unknown_form(self, series: dict[Place, Array]) -> CostForm | None:
        """A variable that is called the cost, though it is no form of it."""
        if not self.fit.pool.is_fixed or not self.fit.is_descent or self.fit.method.held:
            return None
        if any(map(OTHER_ROWS.search, self.probe.code.mentioned)):  # it may be the cost on those
            return None
        before = self.all_totals[0]
        for place in sorted(series, key=lambda place: place.scope != self.probe.scope):
            costs = series[place]
            is_a_tally = place.name in self.probe.loop.updated.keys() - self.probe.loop.scratch
            is_a_count = not (costs % 1).any()  # as in `for j in range(n)`
            if not SURELY_THE_COST.fullmatch(place.name) or is_a_tally or is_a_count or len(costs) < 3:
                continue
            if self.is_roughly_usual(costs):
                return None
            mean = before.values[0] / len(self.y)
            remark = f"is none of the usual forms: it starts at {costs[0]:.6g}, and {self.usual_name} at {mean:.6g}"
            return CostForm(place, before, None, remark=remark)
        return None

    def is_roughly_usual(self, costs: Array) -> bool:
        """Whether it is a usual form but for rounding, or is the mean absolute error, or is not finite."""
        errors = predictions_of(self.model, self.fit.path @ self.X.T) - self.y
        absolute_errors = np.abs(errors).mean(axis=1)
        usual = [absolute_errors[:-1], absolute_errors[1:]]
        for totals in self.all_totals:
            usual += [factor(scale, totals.rows) * totals.values for scale in COST_SCALES]
        is_near = any(self.agree(np.abs(costs), expected, ROUNDED) for expected in usual)
        return is_near or not np.isfinite(costs).all()


def cost_note(form: CostForm, l2: float, on_bias: bool) -> str:
    """What sets the script's cost apart from the one that its steps descend on, which has this penalty."""
    remarks = [form.remark] if form.remark else []
    if l2 > form.unseen_l2:
        remarks.append("leaves out the penalty")
    elif form.l2 and not l2:
        remarks.append(f"adds {form.l2:.6g}·Σθⱼ², though the steps have no penalty")
    elif form.l2 and not form.totals.on_batch and not np.isclose(form.l2, l2, rtol=1e-3, atol=0):
        remarks.append(f"adds {form.l2:.4g}·Σθⱼ², where the steps descend on one that adds {l2:.4g}·Σθⱼ²")
    elif form.l2 and form.on_bias != on_bias:
        remarks.append("penalises the bias, unlike the steps" if form.on_bias else "spares the bias, unlike the steps")
    if not remarks:
        return ""
    return f"The script's {form.place.text} {', and '.join(remarks)}."
