"""The record of where a loop first leaves the right path, and the two traces that replay it."""

from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.trace import Run, Trace, trace_of
from grader.records.result import WrongStep

# What a WrongStep and a Run have under the same names.
SETTINGS = (
    *("model", "convention", "cost_scale", "l2", "l2_on_bias", "l2_as_written"),
    *("update", "beta", "averages", "beta2", "epsilon"),
)
MEMORY_NOTE = "Only your thetas were seen. What the rule remembers is worked out from them, by the right formulas."


def for_json(array: Array) -> Any:
    """As nested lists, with None in place of NaN and infinity, which JSON lacks."""
    is_finite = np.isfinite(array)
    return np.where(is_finite, array, np.array(None)).tolist()


def traces(wrong: WrongStep, name: str) -> tuple[Trace, Trace]:
    """The learner's run and the right one, ready to replay side by side."""
    X = np.array(wrong.X)
    y = np.array(wrong.y)
    has_bias = bool((X[:, 0] == 1).all())
    feature_count = X.shape[1]
    if has_bias:
        feature_count -= 1
    settings: dict[str, Any] = {setting: getattr(wrong, setting) for setting in SETTINGS}
    settings["bias"] = has_bias
    settings["features"] = [f"x{j + 1}" for j in range(feature_count)]
    if wrong.model == "logistic":
        settings["classes"] = ["0", "1"]

    def traced(run: Run, thetas: Any, costs: Any) -> Trace:
        path = np.array(thetas, dtype=float)
        recorded: dict[str, Any] = memory_along(run, X, y, path)
        if costs is not None:
            recorded["cost"] = np.array(costs, dtype=float)
        return trace_of(run, X, y, path, **recorded)

    notes = [] if wrong.update == "plain" else [MEMORY_NOTE]
    learners_run = Run(name=name, origin="submission", alpha=wrong.own_alpha or wrong.alpha, notes=notes, **settings)
    right_run = Run(name="expected", alpha=wrong.alpha, **settings)
    learners = traced(learners_run, wrong.thetas, wrong.costs)
    right = traced(right_run, wrong.right_thetas, wrong.right_costs)
    return learners, right


@np.errstate(all="ignore")
def memory_along(run: Run, X: Array, y: Array, thetas: Array) -> dict[str, Array]:
    """What the run's rule remembers after each step, if it is given the gradients at these thetas."""
    rule = run.rule
    if rule is None or not rule.remembers:
        return {}
    memory = rule.first_memory(thetas[0])
    memories = []
    for count, theta in enumerate(thetas[:-1], start=1):
        _, memory = rule.move(run.objective.gradient_at(X, y, theta), memory, count)
        memories.append(memory)
    return {name: np.array(values) for name, values in zip(rule.remembers, zip(*memories))}
