"""The record of where a loop first leaves the right path, and the two traces that replay it."""

from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.trace import Run, Trace, trace_of
from grader.records.result import WrongStep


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
    settings: dict[str, Any] = {
        "convention": wrong.convention,
        "bias": has_bias,
        "features": [f"x{j + 1}" for j in range(feature_count)],
    }

    def traced(run: Run, thetas: Any, costs: Any) -> Trace:
        recorded: dict[str, Any] = {}
        if costs is not None:
            recorded["cost"] = np.array(costs, dtype=float)
        path = np.array(thetas, dtype=float)
        return trace_of(run, X, y, path, **recorded)

    learners_run = Run(name=name, origin="submission", alpha=wrong.own_alpha or wrong.alpha, **settings)
    right_run = Run(name="expected", alpha=wrong.alpha, **settings)
    learners = traced(learners_run, wrong.thetas, wrong.costs)
    right = traced(right_run, wrong.right_thetas, wrong.right_costs)
    return learners, right
