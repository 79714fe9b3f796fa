"""The model where a run ended, in the data's own units, and the data as it was before scaling."""

import math

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.replay.explanation.digits import data_column, number, plus, rounded_like
from gdlab.trace import Run, Trace

MOST_NAMED = 3
COLLINEAR = 1e20  # past this condition number many thetas fit equally well, so their weights mean nothing
RAW_DIGITS = 12  # undoing the scaling leaves rounding beyond these


class CoefficientRow(Struct):
    """One parameter's row in the table of the model."""

    parameter: int
    value: str
    least_squares: str
    weight: str  # empty for the bias
    share: float  # of the largest weight


class ModelSummary(Struct):
    """The model after the last step, as text."""

    headline: str
    r2: str
    best_r2: str
    coefficients: list[CoefficientRow]  # the weightiest first, and the bias last


def first_feature(run: Run) -> int:
    """The place in theta of the first parameter that is not the bias."""
    return 1 if run.bias else 0


def weights_of(trace: Trace) -> Array:
    """For each parameter, how far one standard deviation of its feature moves the best fit's prediction.

    Coefficients cannot be compared as they stand, since each is in its own feature's unit.
    """
    landscape = trace.landscape
    return np.abs(landscape.best_theta) * landscape.spreads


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
    landscape = trace.landscape
    best_r2 = math.nan
    if landscape.baseline_cost:
        best_r2 = 1 - landscape.best_cost / landscape.baseline_cost
    headline = weightiest_remark(trace, rows)
    if math.isfinite(trace.r2):
        headline = f"Final R² {number(trace.r2)}. {headline}".strip()
    return ModelSummary(headline, number(trace.r2), number(best_r2), rows)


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
            least_squares=number(best_values[j]),
            weight="" if is_bias else number(weights[j]),
            share=round(float(shares[j]), 3),
        )
        rows.append(row)
    return rows


def weightiest_remark(trace: Trace, rows: list[CoefficientRow]) -> str:
    """A sentence that names the features which matter most, where some matter more than others."""
    features = [row for row in rows if row.weight]
    if len(features) < 2 or trace.landscape.condition > COLLINEAR:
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
