"""Columns are matched by name, and rows by index."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gdlab
from gdlab import InputError

HOUSES = pd.DataFrame({"size": [1000, 1500, 1800, 2400, 3000], "beds": [2, 3, 3, 4, 4]})
PRICES = 5 + 0.1 * HOUSES["size"] + 20 * HOUSES["beds"]
EXACT = [5, 0.1, 20]
House = namedtuple("House", "beds size")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "houses.gdtrace"
    gdlab.fit(HOUSES, PRICES).save(path)
    return gdlab.load(path)


@pytest.mark.parametrize(
    "house",
    [
        pd.DataFrame({"beds": [3], "size": [2000]}),
        pd.Series({"beds": 3, "size": 2000}, name="Elm"),
        {"beds": 3, "size": 2000},
        {"beds": [3], "size": [2000]},
        [{"beds": 3, "size": 2000}, {"size": 2000, "beds": 3}],
        [pd.Series({"beds": 3, "size": 2000})],
        House(3, 2000),
        [House(3, 2000)],
        np.array([(3, 2000)], dtype=[("beds", int), ("size", float)]),
        pd.DataFrame([[2000, 3]]),
        pd.Series([2000, 3]),
        [2000, 3],
    ],
)
def test_a_loaded_model_predicts_by_name(model, house):
    assert model.predict(house) == pytest.approx(265, rel=1e-6)


def test_a_table_from_a_file_is_matched_by_name(model, tmp_path):
    (tmp_path / "new.csv").write_text("beds,size,price\n3,2000,1\n1,500,2\n")
    assert_allclose(model.predict(gdlab.read_table(tmp_path / "new.csv")), [265, 75], rtol=1e-6)


@pytest.mark.parametrize(
    "columns, named",
    [
        (["size"], ["beds"]),
        (["size", "age"], ["beds", "age"]),
        (["area", "rooms"], ["size", "area"]),
        (["beds", "price", "size"], ["price"]),
    ],
)
def test_missing_and_extra_columns_are_named(model, columns, named):
    with pytest.raises(InputError) as error:
        model.predict(pd.DataFrame([range(len(columns))], columns=columns))
    assert all(repr(name) in error.value.cause for name in named)


def test_one_feature_takes_a_series_as_its_column_but_not_another_column():
    model = gdlab.fit(HOUSES["size"], 2 * HOUSES["size"])
    assert_allclose(model.predict(HOUSES["size"][::-1]), 2 * HOUSES["size"][::-1], rtol=1e-6)
    assert_allclose(model.predict(pd.Series({"size": 700}, name="Elm")), [1400], rtol=1e-6)
    with pytest.raises(InputError, match="'beds'"):
        model.predict(HOUSES["beds"])


def test_a_model_without_names_takes_columns_in_order():
    assert_allclose(gdlab.fit(HOUSES.to_numpy(), PRICES).predict(HOUSES), PRICES, rtol=1e-6)


def test_features_given_in_another_order_keep_their_columns():
    assert_allclose(gdlab.fit(HOUSES, PRICES, features=["beds", "size"]).coefficients, [5, 20, 0.1], rtol=1e-6)


def test_a_relabelled_model_still_knows_the_tables_own_names():
    model = gdlab.fit(HOUSES, PRICES, features=["Area", "Bedrooms"])
    assert_allclose(model.predict(HOUSES[["beds", "size"]]), PRICES, rtol=1e-6)
    assert_allclose(model.predict({"Bedrooms": 3, "Area": 2000}), [265], rtol=1e-6)


def test_a_named_start():
    trace = gdlab.fit(HOUSES, PRICES, iterations=1, start=pd.Series({"beds": 3, "bias": 1, "size": 2}))
    assert trace[0].theta.tolist() == [1, 2, 3]


def test_rows_are_paired_by_their_labels():
    X, y = HOUSES.set_axis(list("edcba")), PRICES.set_axis(list("edcba"))
    assert_allclose(gdlab.fit(X, y.sort_index()).coefficients, EXACT, rtol=1e-6)


def test_a_fresh_index_beside_a_split_pairs_by_position():
    y = PRICES.set_axis([40, 7, 12, 3, 9])
    assert_allclose(gdlab.fit(HOUSES, y).coefficients, EXACT, rtol=1e-6)


@pytest.mark.parametrize(
    "X, y",
    [(HOUSES[::-1], PRICES), (HOUSES.drop(index=1), PRICES.drop(index=2))],
    ids=["sorted-apart", "cleaned-apart"],
)
def test_rows_that_may_not_belong_together_are_refused(X, y):
    with pytest.raises(InputError, match="index"):
        gdlab.fit(X, y)
