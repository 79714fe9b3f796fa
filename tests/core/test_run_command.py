import json

import pytest
from helpers import gdlab, public_data
from numpy.testing import assert_allclose

import gdlab as library


def run_json(*arguments, cwd):
    done = gdlab("run", *arguments, "--json", cwd=cwd)
    return done.returncode, json.loads(done.stdout, parse_constant=pytest.fail)


def test_a_default_path_never_overwrites_an_earlier_run(tmp_path):
    for iterations in (3, 4):
        status, result = run_json("housing", "--iterations", iterations, cwd=tmp_path)
        assert (status, result["iterations"], result["features"]) == (0, iterations, ["size", "bedrooms"])
    assert [len(library.load(tmp_path / name)) for name in ("housing.gdtrace", "housing-2.gdtrace")] == [3, 4]


def test_a_diverged_run_exits_1_with_strict_json(tmp_path):
    status, result = run_json("housing", "--alpha", "1e300", cwd=tmp_path)
    assert (status, result["verdict"], result["mse"]) == (1, "diverged", None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nothing.csv"], "no file or lab"),
        (["housing", "--alpha", "0"], "above 0"),
        (["housing", "--start", "a,b"], "numbers such as"),
        (["housing", "--trace", "no/such/folder.gdtrace"], "No such file"),
        (["data.csv", "--trace", "data.csv"], "is not a trace"),
    ],
)
def test_bad_input_exits_2_and_leaves_things_as_they_were(tmp_path, arguments, words):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,3\n4,9\n")
    done = gdlab("run", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr
    assert [(path.name, path.read_text()[:3]) for path in tmp_path.iterdir()] == [("data.csv", "x,y")]


def test_the_halved_cost_takes_the_steps_of_its_derivative(tmp_path):
    _, halved = run_json("housing", "--convention", "1/(2n)", cwd=tmp_path)
    _, plain = run_json("housing", "--convention", "1/n", cwd=tmp_path)
    assert (halved["theta"], halved["mse"]) == (plain["theta"], plain["mse"])
    assert (halved["cost_scale"], halved["convention"]) == ("1/(2n)", "1/n")
    assert halved["cost"] == pytest.approx(plain["mse"] / 2)


def test_a_narrow_console_gets_words_for_symbols(tmp_path):
    done = gdlab("run", "housing", cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    assert "alpha < 0.514747" in done.stdout


# As published: by R, by the book, by the course, or certified by NIST. Each is right to its last digit.
PUBLISHED = {
    ("ex1data2.txt", None): "89597.9 139.211 -8738.02",
    ("Advertising.csv", "sales"): "2.9389 0.0458 0.1885 -0.0010",
    ("Auto.csv", "mpg"): "-17.218435 -0.493376 0.019896 -0.016951 -0.006474 0.080576 0.750773 1.426141",
    ("winequality-red.csv", "quality"): "21.9652 0.024991 -1.083590 -0.182564 0.016331 -1.874225 0.004361 "
    "-0.003265 -17.8812 -0.413653 0.916334 0.276198",
    ("insurance.csv", "charges"): "-11938.5 256.9 -131.3 339.2 475.5 23848.5 -353.0 -1035.0 -960.1",
    ("50_Startups.csv", "Profit"): "50125 0.8060 -0.02700 0.02698 198.8 -41.89",
    ("Norris.dat", "y"): "-0.262323 1.002117",
    ("Longley.dat", "y"): "-3482259 15.06187 -0.0358192 -2.02023 -1.033227 -0.0511041 1829.151",
}


@pytest.mark.parametrize(("file", "target"), PUBLISHED)
def test_public_data_reaches_its_published_coefficients(tmp_path, file, target):
    _, result = run_json(public_data(file), *(["--target", target] if target else []), cwd=tmp_path)
    assert result["verdict"] == "converged"
    for ours, printed in zip(result["coefficients"], PUBLISHED[file, target].split(), strict=True):
        last_digit = 10.0 ** -len(printed.partition(".")[2])
        assert abs(ours - float(printed)) <= last_digit / 2 + 1e-7 * abs(ours)


def test_ex1data1_with_the_courses_settings(tmp_path):
    settings = ["--no-scale", "--convention", "1/n", "--alpha", 0.01, "--iterations", 1500]
    _, result = run_json(public_data("ex1data1.txt"), *settings, cwd=tmp_path)
    assert_allclose(result["theta"], [-3.6302914394, 1.1663623503], rtol=1e-9)
    assert result["verdict"] == "not-converged"
