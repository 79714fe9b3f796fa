"""Work out the method of a recording, from nothing but its thetas and its data."""

from itertools import product

import numpy as np

from gdlab.capture.search.methods import Method, SeenSteps, method_of, penalised_sums, penalties_at_any_rate
from gdlab.capture.search.models import Model, are_labels, predictions_of, targets_of
from gdlab.capture.search.rates import GRADIENT_SCALES, common_rate, move_tolerance, rounding_of_sums
from gdlab.capture.search.written import usual_numbers
from gdlab.core.objective import Array
from gdlab.core.scales import Scale, factor

MOST_STEPS = 24  # that the method is read off. The audit confirms it on the rest


class MethodReader:
    """Tries the models on a recording's first steps. X has the bias first, if it has one."""

    def __init__(self, X: Array, y: Array, path: Array, batches: list[Array], precision: float) -> None:
        self.X = X
        self.y = y
        is_in_range = np.logical_and.accumulate((np.abs(path) < precision**-4).all(axis=1))
        self.batches = [rows[rows >= 0] for rows in batches] or [np.arange(len(y))] * len(path)
        # A short batch may have another penalty, so read on to the first one.
        sizes = np.array([len(rows) for rows in self.batches])
        wanted = max(MOST_STEPS, int(sizes.argmin()) + 2)
        self.path = path[: max(2, min(is_in_range.sum(), wanted + 1))]
        self.precision = precision

    def method(self) -> Method:
        """The method that takes the steps. If none does, plain descent on the model that y suggests."""
        models: list[Model] = ["logistic", "linear"] if are_labels(self.y) and np.ptp(self.y) else ["linear"]
        all_steps = {model: self.steps(model) for model in models}
        written = usual_numbers(int(all_steps["linear"].rows.max()), len(self.y))
        for model, steps in all_steps.items():
            method = method_of(model, steps, written)
            if method and method.pull >= 0:
                return method
        for model, steps in all_steps.items():
            for method in [Method(model), *penalties_at_any_rate(model, steps, written)]:
                if len(steps.move) > 2 and is_along_the_gradient(method, steps):
                    return method
        return Method(models[0])

    def steps(self, model: Model) -> SeenSteps:
        thetas = self.path[:-1]
        sums = []
        noise = []
        for theta, rows in zip(thetas, self.batches):
            X = self.X[rows]
            y = targets_of(model, self.y[rows])
            sums.append((predictions_of(model, X @ theta) - y) @ X)
            error_bound = np.abs(X) @ np.abs(theta) + np.abs(y) + (model == "logistic")
            noise.append(rounding_of_sums(self.precision) * error_bound @ np.abs(X))
        return SeenSteps(
            theta=thetas,
            move=np.diff(self.path, axis=0),
            tolerance=move_tolerance(thetas, self.path[1:], self.precision),
            rows=np.array([[len(rows)] for rows in self.batches[: len(thetas)]]),
            sums=np.array(sums),
            noise=np.array(noise),
            is_weight=(self.X != 1).any(axis=0, keepdims=True),
        )

    def scale_at(self, alpha: float, method: Method, convention: Scale | None) -> tuple[Scale, bool] | None:
        """The scale with which this rate gives the first move, and whether momentum then averages."""
        steps = self.steps(method.model)
        rate_times_scale = np.linalg.norm(steps.move[0]) / np.linalg.norm(penalised_sums(method, steps)[0])
        ways = (False, True) if method.rule == "momentum" else (False,)
        for averages, scale in product(ways, [convention] if convention else GRADIENT_SCALES):
            share = 1 - method.beta if averages else 1.0
            if np.isclose(alpha * share * factor(scale, steps.rows[0, 0]), rate_times_scale, rtol=1e-5, atol=0):
                return scale, averages
        return None


def is_along_the_gradient(method: Method, steps: SeenSteps) -> bool:
    rates, agrees = common_rate(steps.move, penalised_sums(method, steps), steps.noise, steps.tolerance, axis=1)
    return bool((agrees & (rates > 0)).all())
