"""The descent that an exercise asks for."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from gdlab.core.batches import full_batches
from gdlab.core.descent import descend
from gdlab.core.difference import close
from gdlab.core.measures import FitResult
from gdlab.core.objective import Array, Objective, objective_for
from gdlab.core.rule import PlainDescent, Rule
from gdlab.trace.departure import Comparison, first_wrong_value
from grader.exercise.spec import Tolerance
from grader.records.outcome import HUGE, Outcome, Value
from grader.tasks.scripts.descents import TracedDescent, costs_along

SOLUTION_CONVENTIONS = ("2/n", "1/n")
STILL_TO_GO = 0.04  # of the fall in cost, when a slowed run ends
WRONG_START = -1  # in place of a step's number: theta is wrong before the first step


@dataclass(frozen=True)
class LabDescent:
    """The data and the settings of the solution's descent."""

    X: Array
    y: Array
    start: Array
    objective: Objective
    rule: Rule
    steps: int
    has_typed_features: bool  # the solution has its features typed in, just as it uses them
    tolerance: Tolerance

    @cached_property
    def thetas(self) -> Array:
        return self.thetas_on(self.X, self.y, self.start)

    @cached_property
    def costs(self) -> Array:
        return costs_along(self.objective, self.X, self.y, self.thetas)

    def value_of(self, result: FitResult) -> Array:
        """A result at the lab's last theta."""
        return result.work_out(self.X, self.y, self.thetas[-1])

    @cached_property
    def slowing_factor(self) -> float:
        """The factor on the rate that makes the run end with the cost still falling."""
        still_to_go = self.costs - self.costs[-1]
        whole_fall = abs(still_to_go[0])
        is_nearly_there = still_to_go <= STILL_TO_GO * whole_fall
        steps_needed = max(int(is_nearly_there.argmax()), 1)
        return min(steps_needed / self.steps, 0.5)

    def slowed(self, factor: float) -> "LabDescent":
        """The same, with its rate multiplied by a factor."""
        rule = replace(self.rule, alpha=self.rule.alpha * factor)
        return replace(self, rule=rule)

    def thetas_on(self, X: Array, y: Array, start: Array) -> Array:
        """The start, and theta after each step, when the lab's settings are used on this data."""
        steps = descend(self.objective, self.rule, start, full_batches(X, y))
        thetas = [start]
        for step in islice(steps, self.steps):
            thetas.append(step.next_theta)
        return np.array(thetas)

    def expected_thetas(self, descent: TracedDescent) -> Array:
        """The lab's thetas on the learner's own data, so that a mistake in the data costs only once."""
        X = descent.X
        y = descent.y
        if np.array_equal(X, self.X) and np.array_equal(y, self.y):
            return self.thetas
        start = self.start
        if X.shape[1] != len(start):
            start = np.full(X.shape[1], start[-1])
        return self.thetas_on(X, y, start)

    def expected_moves(self, descent: TracedDescent) -> Array:
        """For each of the learner's steps, how the lab would move theta from where it then is."""
        memory = self.rule.first_memory(descent.thetas[0])
        moves = np.zeros_like(descent.thetas[:-1])
        for step in range(descent.steps):
            theta = descent.thetas[step]
            gradient = self.objective.gradient_at(descent.X, descent.y, theta)
            moves[step], memory = self.rule.move(gradient, memory, step + 1)
        return moves

    def first_wrong_step(self, descent: TracedDescent) -> int | None:
        """The first step after which theta is not the lab's, or WRONG_START, or None."""
        count = min(descent.steps, self.steps) + 1
        actual = descent.thetas[:count]
        expected = self.expected_thetas(descent)[:count]

        # Each entry is held to the size of the largest, since it may be small only by cancellation.
        sizes = np.abs(expected).max(axis=1, keepdims=True)
        allowed = self.tolerance.absolute + self.tolerance.relative * sizes
        allowed = np.where(sizes < HUGE, allowed, np.inf)  # steps after an overflow are not judged
        thetas = Comparison("next_theta", actual, expected, allowed)
        wrong = first_wrong_value([thetas], first_step=WRONG_START)
        return wrong.step if wrong else None

    def has_data(self, X: Array, y: Array) -> bool:
        return self.is_close(X, self.X) and self.is_close(y, self.y)

    def is_close(self, actual: Array, expected: Array) -> bool:
        """Whether two arrays are the same, within the exercise's tolerance."""
        if actual.shape != expected.shape:
            return False
        tolerance = self.tolerance
        entries = close(actual, expected, tolerance.relative, tolerance.absolute)
        return bool(entries.all())


def as_stored(descent: TracedDescent, has_typed_features: bool) -> Outcome | None:
    """The solution's descent, in the form that key.json holds. None if it is not one that a lab can ask for."""
    alpha = descent.header["alpha"]
    convention = descent.header["convention"]
    if not alpha or convention not in SOLUTION_CONVENTIONS:
        return None
    if descent.header["batch_size"]:
        return None
    if not np.isfinite(descent.costs).all():
        return None

    settings = np.array([alpha, descent.steps, has_typed_features], dtype=float)
    arrays = [descent.X, descent.y, descent.thetas[0], settings]
    parts = [Value("array", array) for array in arrays]
    stored = Outcome([*parts, Value("text", convention)])

    lab = from_stored(stored, Tolerance())
    if lab.first_wrong_step(descent) is not None:
        return None
    return stored


def from_stored(stored: Outcome, tolerance: Tolerance) -> LabDescent:
    """The reverse of as_stored."""
    parts = [part.data for part in stored.parts]
    X, y, start, settings, convention = parts
    alpha, steps, has_typed_features = settings
    return LabDescent(
        X=X,
        y=y,
        start=start,
        objective=objective_for(convention),
        rule=PlainDescent(float(alpha)),
        steps=int(steps),
        has_typed_features=bool(has_typed_features),
        tolerance=tolerance,
    )
