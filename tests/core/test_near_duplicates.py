"""Columns that nearly repeat others: a short run that names them, and no false "Converged"."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdlab
from gdlab.trace import Run, trace_of

rng = np.random.default_rng(0)
SQFT, GARDEN, BEDS = rng.integers(600, 4000, 300), rng.uniform(0, 900, 300), rng.integers(1, 6, 300)
PRICE = 0.1 * SQFT + 10 * BEDS
NOISE = rng.normal(0, 20, 300)

TABLES = {
    "unit": ({"sqft": SQFT, "sqm": (SQFT * 0.092903).round(4), "beds": BEDS}, {"sqft", "sqm"}),
    "coarse unit": ({"sqm": (SQFT * 0.092903).round(1), "beds": BEDS, "sqft": SQFT}, {"sqft", "sqm"}),
    "sum": (
        {"sqft": SQFT, "beds": BEDS, "garden": GARDEN, "plot": (SQFT + GARDEN).round(1)},
        {"sqft", "garden", "plot"},
    ),
    "two pairs": (
        {
            "sqft": SQFT,
            "garden": GARDEN,
            "beds": BEDS,
            "sqm": (SQFT / 10.764).round(2),
            "acres": (GARDEN / 43).round(3),
        },
        {"sqft", "sqm", "garden", "acres"},
    ),
}


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("name", TABLES)
def test_a_run_that_cannot_get_there_is_short_and_names_the_columns(tmp_path, name, noise):
    columns, culprits = TABLES[name]
    trace = gdlab.fit(columns, PRICE + noise * NOISE, trace=tmp_path / "run.gdtrace")
    assert (len(trace), trace.stop, trace.verdict.status) == (1000, "too-slow", "not-converged")
    assert trace.path.stat().st_size < 3e6
    assert {column for column in columns if repr(column) in trace.verdict.cause} == culprits


@pytest.mark.parametrize("options", [{"iterations": 3000}, {"target_cost": 1e-8}, {"batch_size": 10}])
def test_the_lowest_cost_with_wrong_slopes_is_not_converged(options):
    trace = gdlab.fit(TABLES["unit"][0], PRICE, **options)
    assert trace.mse < 1e-8 and abs(trace.coefficients[1] - 0.1) > 0.04
    assert trace.verdict.status == "not-converged"


def test_a_slow_run_that_can_get_there_does(tmp_path):
    X = np.c_[SQFT, SQFT + NOISE * 2]
    trace = gdlab.fit(X, PRICE, trace=tmp_path / "run.gdtrace")
    assert trace.stop == "digits" and len(trace) > 10_000
    assert trace.path.stat().st_size < 5e6
    assert_allclose(trace.coefficients, np.linalg.lstsq(np.c_[np.ones(300), X], PRICE, rcond=None)[0], rtol=1e-6)


def test_a_target_cost_within_reach_is_waited_for():
    trace = gdlab.fit(TABLES["unit"][0], PRICE, alpha=1e-3, target_cost=1)
    assert trace.stop == "target" and len(trace) > 1000


def test_a_script_with_many_best_fits_may_end_at_any():
    X = np.c_[np.ones(300), BEDS, 2 * BEDS]
    run = Run(name="script", features=["a", "b"], alpha=0.01, origin="script")
    assert trace_of(run, X, 10.0 * BEDS, np.array([[0.0, 0, 0], [0, 10, 0]])).verdict.status == "converged"
