"""Where a step's recorded numbers do not follow from the ones before them."""

from typing import NamedTuple

import numpy as np

from gdlab import model
from gdlab.core.difference import Sample, ratio
from gdlab.core.objective import Array
from gdlab.replay.lesson import SCALES
from gdlab.trace import Run, Step

RELATIVE = 1e-5  # finer than the digits on show, and coarser than a script in single precision
ROUNDING = 1e-12  # of the numbers that went into a sum, however small cancellation leaves it


class Slip(NamedTuple):
    wrong: Array  # entry by entry
    message: str


def slips_in(step: Step, X: Array, y: Array, run: Run, reach: Array) -> dict[str, Slip]:
    """X and y are the rows that the step saw, and `reach` is the largest size in each column."""
    n = len(y)
    scale = model.gradient_scale(run.convention, n)
    size = float(reach @ np.abs(step.theta) + np.abs(y).max())
    found = {}

    def check(quantity: str, formula: str, recorded: Array, due: Array, inputs: Array | float) -> None:
        gap = np.abs(recorded - due)
        within = gap <= RELATIVE * np.abs(due) + ROUNDING * inputs
        if not within.all() and (wrong := ~within & np.isfinite(due)).any():
            found[quantity] = Slip(wrong, wording(quantity, formula, recorded, due, wrong, step, run))

    if "prediction" not in step.derived:
        check("prediction", "Xθ", step.prediction, model.predict(X, step.theta), size)
    if "error" not in step.derived:
        check("error", "ŷ − y", step.error, step.prediction - y, size)
    if step.batch is None:  # even a derived cost, which comes from θ and not from the recorded errors
        due = np.array([step.error @ step.error / n])
        check("cost", "(1/n) Σ e²", np.array([step.cost]), due, size * (due**0.5 + ROUNDING * size))
    if "gradient" not in step.derived:
        formula = f"{SCALES[run.convention][0]}Σ e·x"
        check("gradient", formula, step.gradient, scale * (step.error @ X), scale * n * size * reach)
    if run.alpha is not None:
        inputs = np.abs(step.theta) + abs(run.alpha) * scale * n * size * reach
        check("next_theta", "−α·g", step.next_theta - step.theta, -run.alpha * step.gradient, inputs)
    return found


def wording(quantity: str, formula: str, recorded: Array, due: Array, wrong: Array, step: Step, run: Run) -> str:
    first = int(wrong.argmax())
    if quantity == "cost":
        place = ""
    elif quantity in ("prediction", "error"):
        place = f" of row {(first if step.batch is None else step.batch[first]) + 1}"
    else:
        place = f" of {run.parameters[first]}"
    noun = "move" if quantity == "next_theta" else quantity
    source = "derived" if quantity in step.derived else "recorded"
    message = f"The {source} {noun}{place} is {recorded[first]:.7g}, but {formula} gives {due[first]:.7g}."
    times = ratio(Sample(recorded, due))
    if len(due) > 1 and np.isfinite(times):
        message += f" Every {noun} is {times + 0.0:.6g} times what the formula gives."
    return message
