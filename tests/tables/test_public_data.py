"""Published coefficients, intercept first, from files exactly as their authors distribute them."""

import numpy as np
import pytest
from helpers import public_data

from gdlab import read_table

AUTO = [-17.218435, -0.493376, 0.019896, -0.016951, -0.006474, 0.080576, 0.750773, 1.426141]
WINE = [21.965208, 0.024991, -1.08359, -0.182564, 0.016331, -1.874225, 0.004361, -0.003265, -17.881164]
LONGLEY = [-3482258.6346, 15.0618723, -0.0358191793, -2.0202298, -1.03322687, -0.0511041057, 1829.15146]
INSURANCE = [-11938.5, 256.9, -131.3, 339.2, 475.5, 23848.5, -353.0, -1035.0, -960.1]


def least_squares(X, y):
    mean, std = X.mean(axis=0), X.std(axis=0)
    slopes = np.linalg.lstsq((X - mean) / std, y - y.mean(), rcond=None)[0] / std
    return [y.mean() - mean @ slopes, *slopes]


@pytest.mark.parametrize(
    "name, target, rows, published, tolerance",
    [
        ("Norris.dat", None, 36, [-0.262323073774029, 1.00211681802045], 1e-10),
        ("Longley.dat", "Y", 16, LONGLEY, 1e-7),
        ("ex1data1.txt", None, 97, [-3.8957808783, 1.1930336442], 1e-9),
        ("ex1data2.txt", "3", 47, [89597.9095428, 139.21067402, -8738.01911233], 1e-9),
        ("Advertising.csv", "sales", 200, [2.9388893695, 0.0457646455, 0.1885300169, -0.001037493], 1e-7),
        ("Auto.csv", "mpg", 392, AUTO, 2e-4),
        ("Auto.data", "MPG", 392, AUTO, 2e-4),
        ("winequality-red.csv", None, 1599, [*WINE, -0.413653, 0.916334, 0.276198], 2e-4),
        ("insurance.csv", None, 1338, INSURANCE, 5e-4),
        ("50_Startups.csv", None, 50, [5.013e4, 0.806, -0.027, 0.02698, 198.8, -41.89], 5e-4),
    ],
)
def test_published_coefficients(name, target, rows, published, tolerance):
    table = read_table(public_data(name), target)
    assert len(table.y) == rows
    assert least_squares(table.X, table.y) == pytest.approx(published, rel=tolerance)


@pytest.mark.parametrize(
    "name, degree, intercept",
    [("Pontius.dat", 2, 6.73565789473684e-4), ("Wampler1.dat", 5, 1), ("Filip.dat", 10, -1467.4896142298)],
)
def test_nist_polynomials(name, degree, intercept):
    table = read_table(public_data(name))
    powers = table.X ** np.arange(1, degree + 1)
    assert least_squares(powers, table.y)[0] == pytest.approx(intercept, rel=1e-5)


def test_nist_without_an_intercept():
    table = read_table(public_data("NoInt1.dat"))
    assert np.linalg.lstsq(table.X, table.y, rcond=None)[0] == pytest.approx([2.07438016528926], rel=1e-12)
