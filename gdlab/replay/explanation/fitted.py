"""The model where a run ended, in the data's own units, and the data as it was before scaling."""

import math

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.replay.explanation.digits import data_column, number, plus, rounded_like
from gdlab.replay.explanation.own_ways import class_names
from gdlab.replay.explanation.scores import held_out_remark, score_text, scores_text
from gdlab.replay.explanation.timeline import excess_curve
from gdlab.trace import Run, Trace

MOST_NAMED = 3
COLLINEAR = 1e20  # past this condition number many thetas fit equally well, so their weights mean nothing
RAW_DIGITS = 12  # undoing the scaling leaves rounding beyond these


class CoefficientRow(Struct):
    """One parameter's row in the table of the model."""

    parameter: int
    value: str
    best: str  # empty if no theta is the best
    weight: str  # empty for the bias
    share: float  # of the largest weight


class ModelSummary(Struct):
    """The model after the last step, as text."""

    headline: str
    scores: str
    notes: list[str]
    best_name: str  # empty if no theta is the best
    coefficients: list[CoefficientRow]  # the weightiest first, and the bias last


def first_feature(run: Run) -> int:
    """The place in theta of the first parameter that is not the bias."""
    return 1 if run.bias else 0


def reference_theta(trace: Trace) -> Array:
    """The theta that charts and weights go by: the best, or if there is none, the run's own with the lowest cost."""
    if not trace.landscape.separation:
        return trace.landscape.best_theta
    excess = np.nan_to_num(excess_curve(trace), nan=np.inf)
    return trace.thetas[excess.argmin()]


def reference_name(trace: Trace) -> str:
    return "this run's lowest cost" if trace.landscape.separation else "the best fit"


def weights_of(trace: Trace) -> Array:
    """For each parameter, how far one standard deviation of its feature moves Xθ, at the reference theta.

    Coefficients cannot be compared as they stand, since each is in its own feature's unit.
    """
    return np.abs(reference_theta(trace)) * trace.landscape.spreads


def parameters_by_weight(trace: Trace) -> list[int]:
    """The parameters: features from the weightiest down, and then the bias."""
    weights = weights_of(trace)
    order: list[int] = np.argsort(-weights, kind="stable").tolist()
    if trace.run.bias:
        order.remove(0)
        order.append(0)
    return order


def model_summary(trace: Trace, order: list[int]) -> ModelSummary:
    """The model's score and coefficients. `order` is that of `parameters_by_weight`."""
    rows = coefficient_rows(trace, order)
    headline = f"{final_score_remark(trace)} {weightiest_remark(trace, rows)}".strip()
    scores = f"{scores_text(trace.scores)}. {held_out_remark(trace, trace.theta)}".strip()
    best_name = "" if trace.landscape.separation else trace.run.best_name
    return ModelSummary(headline, scores[0].upper() + scores[1:], model_notes(trace), best_name, rows)


def final_score_remark(trace: Trace) -> str:
    """The one score that goes beside the verdict."""
    name = "accuracy" if trace.run.model == "logistic" else "r2"
    if not math.isfinite(trace.scores[name]) or not np.isfinite(trace.theta).all():
        return ""
    remark = f"Final {score_text(name, trace.scores[name])}"
    if trace.test:
        remark += f"; on the test rows, {score_text(name, trace.test.scores[name])}"
    return f"{remark}."


def model_notes(trace: Trace) -> list[str]:
    """How to read the scores, the coefficients and the weights."""
    run = trace.run
    landscape = trace.landscape
    output = "the prediction"
    on_scores = "An R² of 1 is a perfect fit, and 0 is as good as always guessing the mean."
    if run.model == "logistic":
        output = "the score z"
        on_scores = f"A row is classed as {class_names(run)[1]} from z = 0 up. Accuracy is the share classed rightly."
    elif run.is_least_squares and landscape.baseline_cost:
        on_scores += f" The best possible is {number(1 - landscape.best_cost / landscape.baseline_cost)}."
    if run.l2:
        on_scores += " The scores leave the penalty out."
    units = "in the units of the X that descent saw"
    if run.is_scaled:
        units = "in the data's own units, with the scaling undone"
    return [
        on_scores,
        f"A coefficient is what one more unit of its feature adds to {output}, {units}.",
        f"A weight is how far one standard deviation of the feature moves {output}, at {reference_name(trace)}. "
        "Features that move together can trade weight, and weight does not show cause.",
    ]


def coefficient_rows(trace: Trace, order: list[int]) -> list[CoefficientRow]:
    weights = weights_of(trace)
    shares = weights / (weights.max() or 1)
    values = trace.coefficients
    best_values = trace.least_squares
    rows = []
    for j in order:
        is_bias = trace.run.bias and j == 0
        row = CoefficientRow(
            parameter=j,
            value=number(values[j]),
            best="" if trace.landscape.separation else number(best_values[j]),
            weight="" if is_bias else number(weights[j]),
            share=round(float(shares[j]), 3),
        )
        rows.append(row)
    return rows


def weightiest_remark(trace: Trace, rows: list[CoefficientRow]) -> str:
    """A sentence that names the features which matter most, where some matter more than others."""
    features = [row for row in rows if row.weight]
    if len(features) < 2 or trace.landscape.separation or trace.landscape.condition > COLLINEAR:
        return ""
    least_share = features[-1].share
    names = []
    for feature in features[:MOST_NAMED]:
        if feature.share > least_share:
            names.append(trace.run.parameters[feature.parameter])
    if not names:
        return ""
    return f"Weightiest in the best fit: {', '.join(names)}."


def scaling_formulas(run: Run) -> list[str]:
    """For each parameter, how its x is made from the raw value. Empty where it is not scaled."""
    if run.mean is None or run.std is None:
        return [""] * len(run.parameters)
    formulas = [""] if run.bias else []
    for mean, std in zip(run.mean, run.std):
        divisor = number(std)
        shift = rounded_like(-mean, divisor)
        formulas.append(f"(raw {plus(shift)}) / {divisor}")
    return formulas


def raw_values(trace: Trace, rows: list[int]) -> dict[int, list[str]]:
    """For each of these rows, counted from 1, every parameter's x with the scaling undone."""
    run = trace.run
    if run.mean is None or run.std is None:
        return {}
    scaled_rows = trace.X[np.array(rows) - 1]
    scaled_columns = scaled_rows.T[first_feature(run) :]
    columns = []
    if run.bias:
        columns.append(["1"] * len(rows))
    for scaled, mean, std in zip(scaled_columns, run.mean, run.std):
        columns.append(raw_column(scaled, mean, std))

    texts_by_row = map(list, zip(*columns))
    return dict(zip(rows, texts_by_row))


def raw_column(scaled: Array, mean: float, std: float) -> list[str]:
    size = abs(mean) + std
    whole_digits = math.ceil(math.log10(size))
    decimals = RAW_DIGITS - whole_digits
    raw = scaled * std + mean
    rounded = [round(value, decimals) for value in raw.tolist()]
    return data_column(rounded)
