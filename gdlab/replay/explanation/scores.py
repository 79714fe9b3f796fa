"""How well a theta does, on the training rows and on any that were held out."""

import math

from gdlab.core.objective import Array
from gdlab.core.scores import scores_of
from gdlab.replay.explanation.digits import number
from gdlab.text import counted
from gdlab.trace import Trace

SCORE_NAMES = {"mse": "MSE", "r2": "R²", "log_loss": "log loss", "accuracy": "accuracy"}


def score_text(name: str, value: float) -> str:
    """
    >>> score_text("accuracy", 0.89), score_text("accuracy", 0.99999), score_text("r2", math.nan)
    ('accuracy 89.0%', 'accuracy over 99.9%', 'R² undefined')
    """
    text = number(value)
    if math.isnan(value):
        text = "undefined"
    elif name == "accuracy":
        text = "over 99.9%" if 0.999 < value < 1 else f"{value:.1%}"
    return f"{SCORE_NAMES[name]} {text}"


def scores_text(scores: dict[str, float]) -> str:
    return ", ".join(score_text(name, value) for name, value in scores.items())


def held_out_remark(trace: Trace, theta: Array) -> str:
    """The scores on the test rows, or nothing if there are none."""
    test = trace.test
    if test is None:
        return ""
    scores = scores_of(trace.run.model, test.X, test.y, theta)
    return f"On {counted(len(test.y), 'test row')}: {scores_text(scores)}."


def scores_remark(trace: Trace, theta: Array) -> str:
    """The scores at one step. For least squares with no test rows, the cost says it all."""
    if trace.run.is_least_squares and trace.test is None:
        return ""
    if not all(map(math.isfinite, theta)):
        return ""
    scores = scores_of(trace.run.model, trace.X, trace.y, theta)
    return f"At this θ: {scores_text(scores)}. {held_out_remark(trace, theta)}".strip()
