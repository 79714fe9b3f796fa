"""The labs reproduce their published outputs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdlab


def test_housing():
    trace = gdlab.run_lab("housing")
    assert_allclose(trace.theta, [360, 65.32586696, 42.64908267], atol=5e-9, rtol=0)
    assert trace.mse == pytest.approx(60.68601583257023, rel=1e-9)
    assert trace.r2 == pytest.approx(0.9946766652778447, rel=1e-9)
    assert_allclose(trace.landscape.best_theta, [360, 65.32597889, 42.64897074], atol=5e-9, rtol=0)
    assert trace.verdict.status == "converged"
    assert "0.514747" in trace.verdict.cause


def test_three_houses_has_not_converged():
    trace = gdlab.run_lab("three-houses")
    assert_allclose(trace.theta, [66.47420131, 153.41274427], atol=5e-9, rtol=0)
    assert trace.r2 == pytest.approx(0.13201581241330607, rel=1e-9)
    assert trace.verdict.status == "not-converged"


def test_real_estate():
    trace = gdlab.run_lab("real-estate")
    published = [216726.94810375525, 177262.47441833635, 29037.00603989949, 521.2303238670245, 11.439409872999093]
    assert_allclose(trace.costs[[0, 10, 100, 300, 490]], published, rtol=1e-9)
    assert "inferred" in trace.run.notes[0]


def test_line_heads_for_the_true_line():
    trace = gdlab.run_lab("line")
    assert_allclose(trace.theta, [4, 3], rtol=0.1)
    assert trace.verdict.status == "not-converged"
    assert np.all(np.diff(trace.costs) < 0)


def test_unscaled_housing_diverges_and_says_why():
    trace = gdlab.run_lab("housing", scale=False)
    assert trace.verdict.status == "diverged"
    assert "2.35" in trace.verdict.cause and "scale" in trace.verdict.cause
    assert 0 < len(trace) < 10
    assert np.isfinite(trace[-1].cost)


def test_unknown_lab():
    with pytest.raises(gdlab.InputError, match="`housing`"):
        gdlab.run_lab("housng")
