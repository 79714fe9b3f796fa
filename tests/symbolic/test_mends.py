"""A formula whose shapes do not fit is told of a change only if that change was seen to work."""

import pytest

from gdlab.errors import InputError
from gdlab.symbolic import check_formula


def remedy_for(formula):
    with pytest.raises(InputError) as raised:
        check_formula(formula)
    return raised.value.remedy


@pytest.mark.parametrize(
    "formula",
    ["2/n * X @ (X @ theta - y)", "2/n * np.dot(X, error)", "(2/n) X(Xθ − y)", "2/n * X.T @ (X.T @ theta - y)"],
)
def test_a_transpose_that_mends_it_is_named(formula):
    remedy = remedy_for(formula)
    assert "X.T" in remedy
    assert "@" not in remedy


def test_a_factor_that_would_be_left_is_named():
    assert "1/2" in remedy_for("X @ error / n")


def test_a_matrix_product_that_mends_it_is_named():
    remedy = remedy_for("2/n * X.T @ (X * theta - y)")
    assert "@" in remedy
    assert "X.T" not in remedy


def test_a_change_that_only_makes_the_shapes_fit_is_not_named():
    remedy = remedy_for("2/n * X @ (X @ theta + y)")
    assert "X.T" not in remedy
    assert "@" not in remedy
