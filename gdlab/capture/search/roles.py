"""Once theta and the data are known: which variables are the prediction, error, gradient, cost and rate?"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.evidence import SURE, rounding, sums_of_squares
from gdlab.capture.search.find import SOUND, Fit
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.values import Place
from gdlab.capture.sink import Array, FoundFit

SCALES = {"2/n": (2, 1), "1/n": (1, 1), "2": (2, 0), "1": (1, 0)}  # a factor, and a power of 1/n


@dataclass
class Roles:
    places: dict[str, list[Place]] = field(default_factory=dict)  # a gradient may lie in several
    recorded: list[str] = field(default_factory=list)  # those that are in gdlab's terms, but for a sign
    flipped: list[str] = field(default_factory=list)
    alpha: float | None = None
    convention: str = "2/n"
    cost_history: Literal["before", "after", "none"] = "none"


class Casting:
    """Compares each variable with what it would hold in each role."""

    def __init__(self, probe: Probe, fit: Fit) -> None:
        self.probe, self.fit, self.roles = probe, fit, Roles()
        self.tolerance = max(1e-9, 10 * rounding(fit.precision))
        path = fit.path
        self.moves = np.diff(path, axis=0)
        tables = [fit.pool.matrix(fit.layout, k) for k in range(1 if fit.pool.fixed else len(probe))]
        tables *= len(probe) // len(tables)
        self.X, self.y = [table[:, :-1] for table in tables], [table[:, -1] for table in tables]
        self.rows = [len(y) for y in self.y]
        self.predictions = [X @ theta for X, theta in zip(self.X, path)]
        self.errors = [prediction - y for prediction, y in zip(self.predictions, self.y)]
        self.sums = np.array([error @ X for X, error in zip(self.X, self.errors)])  # Xᵀe

    def cast(self) -> Roles:
        self.cast_vector("prediction", self.predictions, signs=[1])
        self.cast_vector("error", self.errors, signs=[1, -1])
        self.cast_rate()
        if self.fit.evidence not in SOUND and self.roles.alpha and "error" not in self.roles.places:
            self.cast_wrong_error(self.roles.alpha)
        self.cast_gradient()
        self.cast_cost()
        return self.roles

    def same(self, seen: list[Array] | Array, due: list[Array] | Array, floor: float = 0) -> bool:
        """At every step. Steps that have overflowed do not count, nor does what has shrunk to mere rounding."""
        floor = max(floor, 1e-3 * np.abs(due[0]).max())
        for one, other in zip(seen, due):
            size = np.abs(other).max()
            if np.isfinite(size) and not np.abs(one - other).max() <= self.tolerance * max(size, floor):
                return False
        return True

    def take(self, role: str, places: list[Place], sign: float | None) -> None:
        """With no sign, the variable only lends its name and line."""
        self.roles.places[role] = places
        self.roles.recorded += [role] * (sign is not None)
        self.roles.flipped += [role] * (sign == -1)

    def cast_vector(self, role: str, due: list[Array], signs: list[int]) -> None:
        for place, seen in self.probe.of_size(self.rows):
            for sign in signs if self.probe.mentions(place) else ():
                if self.same(seen, [sign * values for values in due]):
                    return self.take(role, [place], sign)
        return None

    def scale(self, convention: str, step: int) -> float:
        factor, power = SCALES[convention]
        return factor / self.rows[step] ** power

    def cast_rate(self) -> None:
        """The steps show only rate times scale. A number in the script that fits tells the two apart."""
        k = int(self.moves.any(axis=1).argmax())
        clearest = np.argsort(-np.abs(self.moves[k]))
        products = np.abs(self.moves[k] / self.sums[k])[clearest]
        products = products[np.isfinite(products) & (products > 0)][: 1 if self.fit.evidence in SOUND else 8]
        blur = 8 * self.fit.precision * np.abs(self.fit.path[k]).max() / np.abs(self.moves[k]).max()
        blur += SURE * (self.fit.evidence == "nearly")
        for place, alpha in self.possible_rates(k):
            for convention in SCALES:
                if (np.abs(products / (alpha * self.scale(convention, k)) - 1) < self.tolerance + blur).any():
                    self.roles.alpha, self.roles.convention = alpha, convention
                    return self.take("alpha", [place], None) if place else None
        return None

    def possible_rates(self, k: int) -> list[tuple[Place | None, float]]:
        in_updates = self.probe.named("in_updates")
        places = [p for p in self.probe.scalars if self.probe.mentions(p) and p.text not in self.fit.names]
        if self.fit.evidence != "changing-rate":
            places = [place for place in places if not np.ptp(self.probe.scalars[place])]
        places.sort(key=lambda place: (place.name not in in_updates, self.probe.scalars[place][k] % 1 == 0))
        rates: list[tuple[Place | None, float]] = [
            (place, abs(float(shot[place].array.flat[0])))
            for place in places
            for shot in (self.probe.before[k], self.probe.after[k])
            if place in shot and shot[place].array.size
        ]
        rates += [(None, float(number)) for facts in self.probe.facts.values() for number in facts.literals]
        return [(place, rate) for place, rate in rates if rate > 0]

    def cast_wrong_error(self, alpha: float) -> None:
        """A wrong error is known by the step that it causes, and a wrong prediction by that error."""
        for place, seen in self.probe.of_size(self.rows):
            gradients = [self.scale(self.roles.convention, k) * (seen[k] @ X) for k, X in enumerate(self.X)]
            for sign in (1, -1):
                if self.same(gradients, -sign * self.moves / alpha):
                    if "prediction" not in self.roles.places:
                        self.cast_vector("prediction", [sign * e + y for e, y in zip(seen, self.y)], signs=[1])
                    return self.take("error", [place], sign)
        return None

    def cast_gradient(self) -> None:
        """A right gradient is known by its value, and a wrong one by the step that it causes."""
        alpha = self.roles.alpha
        due = self.sums * [[self.scale(self.roles.convention, k)] for k in range(len(self.rows))]
        downhill = self.moves[0] @ due[0] < 0
        options = [(due, 1), (-due, -1 if downhill else 1)]
        if self.fit.evidence not in SOUND:
            rates = [alpha] if alpha else [rate for _, rate in self.possible_rates(0)[:8]]
            options += [(-sign * self.moves / rate, sign) for rate in rates for sign in (1, -1)]
        for values, sign in options:
            if places := self.holders(values):
                return self.take("gradient", places, sign)
        for convention in SCALES:  # the script scales it later, on the line of the update
            for sign in (1, -1):
                if places := self.holders(sign * self.scale(convention, 0) * self.sums):
                    return self.take("gradient", places, None)
        return None

    def holders(self, due: Array) -> list[Place]:
        """One variable that holds all of these columns, or one for each variable of theta."""
        sizes = [parameter.size for parameter in self.fit.parameters]
        floor = 1e-3 * np.abs(due[0]).max()
        for pieces in ([due], np.split(due, np.cumsum(sizes)[:-1], axis=1))[: len(sizes)]:
            places = []
            for piece in pieces:
                sized = self.probe.of_size([piece.shape[1]] * len(piece))
                fitting = (p for p, seen in sized if self.probe.mentions(p) and self.same(seen, piece, floor))
                if not (place := next(fitting, None)):
                    break
                places.append(place)
            else:
                return places
        return []

    def cast_cost(self) -> None:
        table = self.fit.data.matrix(self.fit.data_layout)
        totals = ((self.fit.path @ table[:, :-1].T - table[:, -1]) ** 2).sum(axis=1)
        # `loss = …` says more than `history.append(loss)` or `previous = loss`.
        fresh, scalars = self.probe.named("scratch"), self.probe.scalars
        for place in sorted(scalars, key=lambda place: (place.text.endswith("]"), place.name not in fresh)):
            costs = scalars[place]
            if not self.probe.mentions(place) or costs[0] == costs[-1]:
                continue
            for form, seen in enumerate(sums_of_squares(costs, len(table))):
                if self.same(seen, totals[:-1]):
                    self.roles.cost_history = "before"
                    return self.take("cost", [place], 1 if form == 0 else None)
                if self.same(seen, totals[1:]):
                    self.roles.cost_history = "after"
                    return self.take("cost", [place], None)
        return None


def describe(probe: Probe, fit: Fit, roles: Roles) -> FoundFit:
    layout = [fit.data_layout[j] for j in fit.order]
    *features, target = (fit.data.columns[j] for j in [*layout[layout[0] == ONES :], fit.data_layout[-1]])
    starts = np.cumsum([0, *(parameter.size for parameter in fit.parameters)])

    def bias_first(places: list[Place]) -> list[Place]:
        first = int(np.searchsorted(starts, fit.order[0], side="right")) - 1 if len(places) > 1 else 0
        return [places[first], *places[:first], *places[first + 1 :]]

    theta = [parameter.place for parameter in fit.parameters]
    places = {role: bias_first(held) for role, held in {**roles.places, "theta": theta}.items()}
    names = {role: ", ".join(place.text for place in held) for role, held in places.items()}
    names["X"] = ", ".join(dict.fromkeys(column.place.text for column in features if column.place))
    names["y"] = target.label
    lines = {role: sorted({*filter(None, map(probe.line_of, held))}) for role, held in places.items()}
    lines.pop("alpha", None)
    lines["next_theta"] = lines.pop("theta") or [probe.loop.where]
    return FoundFit(
        loop=probe.loop.where,
        X=fit.data.matrix(layout),
        y=fit.data.values[fit.data_layout[-1]][0],
        start=fit.path[0, fit.order],
        bias=layout[0] == ONES,
        features=[column.label for column in features],
        batch_size=None if fit.pool.fixed else max(fit.pool.rows),
        evidence=fit.evidence,
        alpha=roles.alpha,
        convention=roles.convention,
        precision=fit.precision,
        names=names,
        lines={role: found[0] for role, found in lines.items() if found},
        further_lines={role: found[1:] for role, found in lines.items() if found[1:]},
        recorded=[*roles.recorded, *([] if fit.pool.fixed else ["batch"])],
        flipped=roles.flipped,
        cost_history=roles.cost_history,
    )
