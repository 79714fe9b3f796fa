"""The model where a run ended, in the data's own units, and the data as it was before scaling."""

import math

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.replay.digits import alike, data_column, number, plus
from gdlab.trace import Run, Trace

MOST_NAMED = 3
COLLINEAR = 1e20  # past this condition number many thetas fit equally well, so their weights mean nothing
RAW_DIGITS = 12  # undoing the scaling leaves rounding beyond these


class Coefficient(Struct):
    parameter: int
    value: str
    least_squares: str
    weight: str  # empty for the bias
    share: float  # of the largest weight


class Fitted(Struct):
    headline: str
    r2: str
    best_r2: str
    coefficients: list[Coefficient]  # the weightiest first, and the bias last


def weights(trace: Trace) -> Array:
    """For each parameter, how far one standard deviation of its feature moves the best fit's prediction.

    Coefficients cannot be compared as they stand, since each is in its own feature's unit.
    """
    spreads = np.array([column.std() for column in trace.X.T])
    return np.abs(trace.landscape.best_theta) * spreads


def by_weight(trace: Trace) -> list[int]:
    """The parameters: features from the weightiest down, and then the bias."""
    order = np.argsort(-weights(trace), kind="stable").tolist()
    if trace.run.bias:
        order.remove(0)
        order.append(0)
    return list(order)


def fitted(trace: Trace, order: list[int]) -> Fitted:
    """`order` is that of `by_weight`."""
    all_weights = weights(trace)
    shares = all_weights / (all_weights.max() or 1)
    values, best = trace.coefficients, trace.least_squares
    coefficients = []
    for j in order:
        is_bias = trace.run.bias and j == 0
        weight = "" if is_bias else number(all_weights[j])
        coefficients.append(Coefficient(j, number(values[j]), number(best[j]), weight, round(float(shares[j]), 3)))

    landscape = trace.landscape
    best_r2 = 1 - landscape.best_cost / landscape.baseline_cost if landscape.baseline_cost else math.nan
    score = f"Final R² {number(trace.r2)}." if math.isfinite(trace.r2) else ""
    headline = f"{score} {weightiest(trace, coefficients)}".strip()
    return Fitted(headline, number(trace.r2), number(best_r2), coefficients)


def weightiest(trace: Trace, coefficients: list[Coefficient]) -> str:
    """A sentence that names the features which matter most, where some matter more than others."""
    features = [coefficient for coefficient in coefficients if coefficient.weight]
    if len(features) < 2 or trace.landscape.condition > COLLINEAR:
        return ""
    least = features[-1].share
    names = [trace.run.parameters[feature.parameter] for feature in features[:MOST_NAMED] if feature.share > least]
    return f"Weightiest in the best fit: {', '.join(names)}." if names else ""


def scaling_formulas(run: Run) -> list[str]:
    """For each parameter, how its x is made from the raw value. Empty where it is not scaled."""
    formulas = [""] * len(run.parameters)
    for j, (mean, std) in enumerate(zip(run.mean or [], run.std or []), start=int(run.bias)):
        formulas[j] = f"(raw {plus(alike(-mean, number(std)))}) / {number(std)}"
    return formulas


def raw_values(trace: Trace, rows: list[int]) -> dict[int, list[str]]:
    """For each of these rows, counted from 1, every parameter's x with the scaling undone."""
    run = trace.run
    if run.mean is None or run.std is None:
        return {}
    scaled = trace.X[np.array(rows) - 1, int(run.bias) :]
    columns = [["1"] * len(rows)] if run.bias else []
    for values, mean, std in zip(scaled.T, run.mean, run.std):
        decimals = RAW_DIGITS - math.ceil(math.log10(abs(mean) + std))
        raw = (values * std + mean).tolist()
        columns.append(data_column([round(value, decimals) for value in raw]))
    return {row: list(texts) for row, texts in zip(rows, zip(*columns))}
