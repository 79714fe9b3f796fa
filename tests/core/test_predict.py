"""A fitted model on rows that it has not seen."""

import csv
import json

import numpy as np
import pandas
import pytest
from helpers import gdlab as command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gdlab

AREAS = {"east": 0, "north": 30, "south": -20}
HEADER = "id,size,area,age,price\n"


def price(size, area, age):
    return 50 + 2 * size + AREAS[area] - 0.5 * age


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("houses")
    rng = np.random.default_rng(0)
    rows = [(int(rng.integers(40, 200)), list(AREAS)[k % 3], int(rng.integers(80))) for k in range(30)]
    lines = [f"{k},{size},{area},{age},{price(size, area, age)}\n" for k, (size, area, age) in enumerate(rows)]
    (folder / "houses.csv").write_text(HEADER + "".join(lines))
    assert command("run", "houses.csv", cwd=folder).returncode == 0
    return folder


def predicted(home, text, *options, trace="houses.gdtrace"):
    (home / "new.csv").write_text(text, "utf-8")
    return command("predict", trace, "new.csv", *options, cwd=home)


@pytest.mark.parametrize(
    "text",
    [
        "size,area,age\n100,south,10\n",
        "Age;note;AREA;Size\n10;cheap;South ;100,0\n",
        "\ufeffNew houses\n\n" + HEADER + "7,100,south,10,\n",
        "100,south,10\n",
        "size,area,age\n(sq ft),-,years\n100,south,10\n",
    ],
)
def test_one_raw_row_is_encoded_and_scaled_as_the_training_rows_were(home, text):
    assert json.loads(predicted(home, text, "--json").stdout)["predictions"] == pytest.approx([225])


def test_every_row_has_a_prediction_or_none(home):
    text = "size,area,age,owner\n100,east,10,=1+1\n?,east,10,b\n,,,\n110,,10,c\n120,east,10,\n110,east,10,Mean\n"
    result = json.loads(predicted(home, text, "--json", "-o", "out.csv").stdout)
    assert result["predictions"] == [pytest.approx(245), None, None, None, pytest.approx(285), pytest.approx(265)]
    with open(home / "out.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["owner"], float(rows[0]["predicted price"]), rows[1]["predicted price"]) == (
        "'=1+1",
        pytest.approx(245),
        "",
    )
    assert "out.csv exists" in predicted(home, text, "-o", "out.csv").stderr


@pytest.mark.parametrize(
    "text, facts",
    [
        ("size,area,age\n100,east,1\n100,west,1\n", ["Line 3", "'west'", "'east', 'north', 'south'"]),
        ("size,area,ages\n100,east,1\n", ["no column 'age'", "'ages'"]),
        ("size,area,age\nbig,east,1\n", ["Line 2", "'big'", "Correct it, or empty the cell"]),
        ("width,town,years\n100,east,1\n", ["names none", "'size', 'area', 'age'"]),
        ("size,area,age\n", ["no rows"]),
    ],
)
def test_what_the_model_cannot_read_is_named(home, text, facts):
    done = predicted(home, text)
    assert done.returncode == 2 and [fact for fact in facts if fact not in done.stderr] == []


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(["size", "area", "age", "east", "1", "2.5", ",", ",", ";", "\n", '"', "#", " "])))
def test_any_file_is_predicted_or_refused(home, parts):
    (home / "any.csv").write_text("size,area,age\n" * (len(parts) % 2) + "".join(parts))
    try:
        assert gdlab.load(home / "houses.gdtrace").predict(home / "any.csv").ndim == 1
    except gdlab.InputError as error:
        assert error.cause.startswith("any.csv")


def test_raw_rows_in_python(home):
    model = gdlab.load(home / "houses.gdtrace")
    row = {"age": 10, "area": "south", "size": 100, "owner": "Ann"}
    forms = [row, [row], pandas.DataFrame([row]), pandas.Series(row), [100, "south", 10], [[100, 0, 1, 10]]]
    assert [model.predict(form)[0] for form in forms] == pytest.approx([225] * 6)
    with pytest.raises(gdlab.InputError, match="'west', a category"):
        model.predict(row | {"area": "west"})
    with pytest.raises(gdlab.InputError, match="'age'"):
        model.predict({"size": 1, "area": "east"})


def test_powers_are_remembered_and_a_file_of_one_column_will_do(home):
    (home / "curve.csv").write_text(
        "x,junk,y\n" + "".join(f"{x},{x * x % 7},{1 - x + 2 * x * x}\n" for x in range(-5, 6))
    )
    result = json.loads(command("run", "curve.csv", "--degree", 2, "--drop", "junk", "--json", cwd=home).stdout)
    assert result["features"] == ["x", "x^2"] and result["coefficients"] == pytest.approx([1, -1, 2])
    done = predicted(home, 'x\n10\n""\n0.5\n', "--json", trace="curve.gdtrace")
    assert json.loads(done.stdout)["predictions"] == [pytest.approx(191), None, pytest.approx(1)]


def test_products_are_of_numbers_and_not_of_categories(home):
    trace = gdlab.fit(gdlab.read_table(home / "houses.csv"), iterations=1, degree=2)
    assert trace.run.features[4:] == ["size^2", "size*age", "age^2"]


def test_scaling_is_learnt_from_the_training_rows_alone(tmp_path):
    x = np.arange(20.0) ** 2
    y = 3 + 2 * x + np.cos(x)
    gdlab.fit(x, y, 0.1, 30, l2=0.1, test=0.25, seed=3, trace=tmp_path / "run")
    trace = gdlab.load(tmp_path / "run")
    is_test = np.isin(y, trace.test.y)
    assert is_test.sum() == 5 and sorted([*trace.y, *trace.test.y]) == sorted(y)
    assert_allclose([*trace.run.mean, *trace.run.std], [x[~is_test].mean(), x[~is_test].std()])
    scaled = (x[is_test] - x[~is_test].mean()) / x[~is_test].std()
    curve = [np.mean((bias + weight * scaled - y[is_test]) ** 2) for bias, weight in trace.thetas]
    assert_allclose([*trace.test.costs, trace.test.scores["mse"]], curve)


def test_a_rare_category_stays_among_the_training_rows(home):
    (home / "rare.csv").write_text((home / "houses.csv").read_text() + "30,90,central,5,400\n")
    table = gdlab.read_table(home / "rare.csv")
    assert all(400 in gdlab.fit(table, iterations=1, test=0.5, seed=seed).y for seed in range(10))


def test_a_test_file_and_text_labels(home):
    hours = [1, 2, 3, 4, 5, 6, 7, 8]
    results = ["fail", "fail", "pass", "fail", "Pass", "fail", "pass", "pass"]
    (home / "exam.csv").write_text("hours,result\n" + "".join(f"{h},{r}\n" for h, r in zip(hours, results)))
    (home / "later.csv").write_text("result,hours\nPASS,9\nfail,8\nfail,0\n,3\n")
    assert "--model logistic" in command("run", "exam.csv", cwd=home).stderr
    result = json.loads(
        command("run", "exam.csv", "--model", "logistic", "--test", "later.csv", "--json", cwd=home).stdout
    )
    bias, weight = result["coefficients"]
    chances = 1 / (1 + np.exp(-bias - weight * np.array([9, 8, 0])))
    log_loss = -np.mean(np.log([chances[0], 1 - chances[1], 1 - chances[2]]))
    assert result["test"] == pytest.approx({"rows": 3, "cost": log_loss, "log_loss": log_loss, "accuracy": 2 / 3})
    new = json.loads(predicted(home, "hours\n9\n0\n", "--json", trace="exam.gdtrace").stdout)
    assert new["labels"] == ["pass", "fail"] and new["predictions"] == pytest.approx(chances[[0, 2]])
