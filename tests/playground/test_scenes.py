"""The playground's scenes, against descent written out in NumPy."""

import base64
import json
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gdlab.errors import InputError
from gdlab.playground import element_html, trace_of
from gdlab.playground.scene import scene
from gdlab.playground.settings import CONTROLS, READERS, read_settings, settings_text

ROOT = Path(__file__).parents[2]
SIZES = np.array([1.0, 2.0, 3.0])
PRICES = np.array([300.0, 550.0, 760.0])
HOUSES = np.column_stack([np.ones(3), SIZES])


def packed(text):
    return base64.b64encode(text.encode() if isinstance(text, str) else text).decode()


FILES = {
    "curve.csv": packed("x,y\n" + "".join(f"{x},{(x - 4) ** 2 + x % 3}\n" for x in range(-3, 27, 3))),
    "more.csv": packed("x,y\n1,10\n5,2\n8,15\n"),
    "sold.csv": packed("a,b,sold\n1,5,no\n2,1,yes\n4,4,no\n5,2,no\n7,7,yes\n9,3,yes\n3,8,yes\n8,9,no\n"),
    "apart.csv": packed("x,y\n1,0\n2,0\n4,1\n7,1\n"),
    "towns.csv": packed('town,"size, m2",price\nA,50,100\nB,60,150\nA,75,140\nB,90,210\nA,55,120\nB,65,155\n'),
}


def shown(text, *changes, **options):
    """A scene as the page gets it."""
    return json.loads(msgspec.json.encode(scene(text, options.pop("files", FILES), list(changes), **options)))


def descent(X, y, theta, alpha, steps, l2=0.0, beta=0.0):
    thetas = [np.array(theta, dtype=float)]
    velocity = 0
    for _ in range(steps):
        theta = thetas[-1]
        velocity = beta * velocity + 2 / len(y) * X.T @ (X @ theta - y) + 2 * l2 * np.append(0, theta[1:])
        thetas.append(theta - alpha * velocity)
    return np.array(thetas)


def values(shares, limits):
    low, high = limits
    return low + np.array(shares) * (high - low)


def path_of(result, trail="theta"):
    path = result["charts"]["path"]
    ranges = result["frame"]["thetas"]
    by_parameter = {j: values(shares, ranges[j]) for j, shares in zip(path["parameters"], path[trail])}
    return np.column_stack([by_parameter[j] for j in sorted(by_parameter)])


def setting(result, name):
    return parse_qs(result["settings"]).get(name, [None])[0]


def control(result, name):
    [found] = [one for one in result["controls"] if one["name"] == name]
    return found


@pytest.mark.parametrize(
    ("text", "options"), [("", {}), ("l2=0.5", {"l2": 0.5}), ("rule=momentum&beta=0.5", {"beta": 0.5})]
)
def test_the_three_charts_show_the_run(text, options):
    result = shown(f"data=three-houses&alpha=0.05&steps=20&{text}")
    thetas = descent(HOUSES, PRICES, [0, 1], 0.05, 20, **options)
    costs = ((thetas @ HOUSES.T - PRICES) ** 2).mean(axis=1) + options.get("l2", 0) * thetas[:, 1] ** 2
    assert path_of(result) == pytest.approx(thetas, abs=0.05)

    predictions = values(result["charts"]["fit"]["end"]["predictions"], result["frame"]["fit"][1])
    assert predictions == pytest.approx(HOUSES @ thetas[-1], abs=0.1)

    cost = result["charts"]["cost"]
    (low, low_text), *_, (high, high_text) = cost["up"]["ticks"]
    shares = (np.array(cost["curve"])[:, 1] - low) / (high - low)
    ends = [float(text.replace(",", "")) for text in (low_text, high_text)]
    assert 10 ** values(shares, np.log10(ends)) == pytest.approx(costs, rel=0.01)


def test_a_logistic_run_is_that_of_numpy():
    result = shown("data=sold.csv&model=logistic&alpha=0.5&steps=15")
    raw = np.array([[1, 5], [2, 1], [4, 4], [5, 2], [7, 7], [9, 3], [3, 8], [8, 9]])
    X = np.column_stack([np.ones(8), (raw - raw.mean(axis=0)) / raw.std(axis=0)])
    y = np.array([0, 1, 0, 0, 1, 1, 1, 0])
    theta = np.zeros(3)
    for _ in range(15):
        theta -= 0.5 * X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / 8
    assert path_of(result)[-1] == pytest.approx(theta[1:], abs=1e-3)
    assert result["charts"]["fit"]["kind"] == "boundary"


def test_a_lab_has_its_own_settings():
    assert trace_of("data=housing", None).mse == pytest.approx(60.686, abs=1e-3)


@pytest.mark.parametrize("text", ["data=housing", "data=line&rule=momentum", "data=apart.csv&model=logistic"])
def test_the_axes_and_the_slider_owe_nothing_to_alpha(text):
    def fixed_parts(result):
        charts = result["charts"]
        return (
            result["frame"],
            charts["path"]["contours"],
            charts["cost"]["across"],
            control(result, "alpha")["options"],
        )

    slow, *others = [fixed_parts(shown(text, ("alpha", alpha))) for alpha in ("1e-4", "0.3", "50")]
    assert others == [slow, slow]


@pytest.mark.parametrize("lab", ["housing", "line", "three-houses", "real-estate"])
def test_the_slider_runs_from_a_crawl_to_divergence_and_stable_paths_stay_in_view(lab):
    rates = [rate for rate, _ in control(shown(f"data={lab}"), "alpha")["options"]]
    results = [shown(f"data={lab}&steps=50&alpha={rate}", quick=True) for rate in rates[::8]]
    assert results[0]["reading"]["status"] == "not-converged"
    assert results[-1]["reading"]["status"] == "diverged"
    for result in results:
        if result["reading"]["status"] != "diverged":
            assert 0 <= np.min(result["charts"]["path"]["theta"]) <= np.max(result["charts"]["path"]["theta"]) <= 1


def test_a_suggested_rate_ends_where_the_verdict_says():
    first = shown("data=three-houses")["reading"]
    rate = float(first["suggested_alpha"])
    end = descent(HOUSES, PRICES, [0, 1], rate, 10)[-1]
    assert f"end at {np.mean((HOUSES @ end - PRICES) ** 2):.6g}" in first["text"]
    assert shown("data=three-houses", quick=True)["reading"]["suggested_alpha"] == ""
    assert shown("data=three-houses&controls=steps")["reading"]["suggested_alpha"] == ""


def test_a_line_by_hand_has_its_cost_and_no_jargon():
    before = shown("data=three-houses&controls=line&show=fit,path")
    result = shown(before["settings"], ("place-line", [0.4, 0.7]))
    x_range, y_range = before["frame"]["fit"]
    slope, intercept = np.polyfit(values([0.2, 0.8], x_range), values([0.4, 0.7], y_range), 1)
    cost = np.mean((intercept + slope * SIZES - PRICES) ** 2)
    assert float(result["reading"]["headline"].removeprefix("Cost ").replace(",", "")) == pytest.approx(cost, abs=1)
    assert "The best possible is 88.89." in result["reading"]["text"]
    assert path_of(result) == pytest.approx(np.array([[intercept, slope]]), abs=0.1)
    words = json.dumps([result["reading"]["text"], *(chart["keys"] for chart in result["charts"].values())])
    assert not any(word in words + str(result["charts"]["path"]["names"]) for word in ("θ", "theta", "descent", "step"))

    best = shown(result["settings"], ("show-best", []))["reading"]
    assert best["text"] == "No line does better.\nYour line: price = 76.67 + 230 × size"


def test_a_dragged_line_is_the_same_line_with_scaling_on():
    result = shown("data=real-estate", ("place-line", [0.3, 0.6]))
    assert np.array(result["charts"]["fit"]["handles"]) == pytest.approx(np.array([[0.2, 0.3], [0.8, 0.6]]))


def test_a_click_on_the_contours_moves_only_their_two_parameters():
    before = shown("data=housing&start=5,0,0")
    result = shown(before["settings"], ("place-start", [0.25, 0.75]))
    ranges = before["frame"]["thetas"]
    expected = [5, values(0.25, ranges[1]), values(0.75, ranges[2])]
    assert list(map(float, setting(result, "start").split(","))) == pytest.approx(expected, abs=0.1)
    assert result["frame"]["thetas"] == ranges


def test_a_moved_point_changes_the_best_line():
    result = shown("data=three-houses", ("place-point", [1, 0.9, 0.1]), ("place-point", [1, 0.25, 0.75]))
    row, size, price = map(float, setting(result, "moved").split(":"))
    assert row == 2
    slope, intercept = np.polyfit([1, size, 3], [300, price, 760], 1)
    path = result["charts"]["path"]
    centre = {j: values(share, result["frame"]["thetas"][j]) for j, share in zip(path["parameters"], path["centre"])}
    assert [centre[0], centre[1]] == pytest.approx([intercept, slope], abs=0.1)
    assert shown(result["settings"]) == result


@pytest.mark.parametrize("text", ["data=curve.csv&test=0.3&degree=2", "data=sold.csv&model=logistic&test=0.25"])
def test_the_point_that_moves_is_the_one_in_hand_when_rows_are_held_out(text):
    for point in range(5):
        points = shown(text, ("place-point", [point, 0.45, 0.55]))["charts"]["fit"]["training"]
        assert (points["x"][point], points["y"][point]) == pytest.approx((0.45, 0.55), abs=1e-3)


def test_a_held_frame_stays_and_a_free_one_takes_in_a_far_start():
    frame = shown("data=line")["frame"]
    assert shown("data=line&start=50,50", frame=frame)["frame"] == frame
    assert shown("data=line&start=50,50")["frame"]["thetas"][0][1] > 50


def test_a_pinned_run_stays_as_it_was():
    changes = [("alpha", "0.1"), ("steps", "5"), ("rule", "momentum"), ("l2", "1"), ("start", "9,9")]
    result = shown("data=three-houses", ("pin-run", []), *changes)
    assert path_of(result, "otherPath") == pytest.approx(descent(HOUSES, PRICES, [0, 1], 0.01, 10), abs=0.05)
    assert result["run_labels"][1] == "pinned: α 0.01, 10 steps, no penalty, plain"
    assert shown(result["settings"]) == result


def test_a_pin_with_other_parameters_is_kept_off_the_contours():
    result = shown("data=three-houses", ("pin-run", []), ("scale", "yes"))
    assert result["charts"]["path"]["otherPath"] is None
    end = descent(HOUSES, PRICES, [0, 1], 0.01, 10)[-1]
    x_range, y_range = result["frame"]["fit"]
    heights = values(result["charts"]["fit"]["end"]["otherModel"], y_range)
    assert heights == pytest.approx(end[0] + end[1] * np.array(x_range), abs=1)


def test_new_data_or_a_new_degree_drops_what_no_longer_fits():
    text = "data=three-houses&start=1,2&moved=1:1:1&alpha=0.1&pin=alpha:0.2"
    assert shown(text, ("data", "housing"))["settings"] == "data=housing&v=1"
    result = shown(text, ("degree", "2"))
    assert not result["problem"]
    assert setting(result, "start") is None


def test_a_file_with_labels_says_which_controls_mend_it():
    result = shown("", ("data", "sold.csv"))
    assert "“model” logistic" in result["problem"]
    assert "--" not in result["problem"]
    assert [name for name, _ in control(result, "target")["options"]] == ["a", "b", "sold", ""]
    assert not shown(result["settings"], ("target", "b"))["problem"]
    assert "The target is 'sold', the last column." in shown(result["settings"], ("model", "logistic"))["notes"]


def test_a_column_with_a_comma_in_its_name_can_be_chosen():
    features = control(shown("data=towns.csv"), "features")
    assert features["options"] == [["town", "town"], ["2", "size, m2"]]
    assert shown("data=towns.csv", ("features", "2"))["charts"]["fit"]["across"]["label"] == "size, m2"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        pytest.param("", "empty", id="empty"),
        pytest.param(b"PK\x03\x04...", "Save it as CSV", id="workbook"),
        pytest.param("x,y\n" + "1,2\n" * 5000, "5,000 lines", id="long"),
        pytest.param("x,y\n" + "1" * 10**6, "1 MB", id="large"),
        pytest.param("\n".join(",".join(str(i * j % 7) for j in range(101)) for i in range(4)), "101 col", id="wide"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        shown("", ("data", "mine.csv"), files={"mine.csv": packed(content)})


def test_the_work_is_bounded():
    rows = np.random.default_rng(0).normal(size=(2000, 4)).round(3)
    files = {"big.csv": packed("a,b,c,y\n" + "\n".join(",".join(map(str, row)) for row in rows))}
    result = shown("data=big.csv&steps=10000", files=files)
    assert control(result, "steps")["value"] == "1000"
    assert "up to 1,000 steps" in result["notes"][-1]
    assert "84 parameters" in shown("data=big.csv&degree=6", files=files)["problem"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("alpha=-1", "above 0"),
        ("alpha=nan", "above 0"),
        ("alhpa=1", "Did you mean `alpha`"),
        ("steps=1000000", "1 to 10000"),
        ("pin=data:housing", "A pinned run may have"),
        ("v=2", "format 2"),
        ("data=../pyproject.toml", "no folder"),
        ("data=absent.csv", "no lab or file"),
        ("data=housing&controls=line", "one feature"),
        ("data=housing&moved=1:1:1", "Leave out `moved`"),
        ("moved=101:1:1", "from 1 to 100"),
        ("start=1,2,3", "2 finite numbers"),
    ],
)
def test_an_author_is_told_of_wrong_settings(text, words):
    with pytest.raises(InputError, match=words):
        element_html(text, ROOT / "exercises")


def test_a_column_s_name_stays_text_in_the_element(tmp_path):
    (tmp_path / "odd.csv").write_text("</gdlab-playground><b>'x,y\n1,2\n2,3\n4,9\n")
    html = element_html("data=odd.csv", tmp_path)
    assert html.count("<") == 2
    assert html.count("'") == 2


def test_the_manual_has_every_setting_and_control():
    manual = (ROOT / "docs/playground.md").read_text("utf-8")
    assert [name for name in [*READERS, *CONTROLS] if f"`{name}`" not in manual] == []


NUMBERS = st.sampled_from(["0", "1", "-3", "0.01", "0.5", "7", "1e-300", "1e-30", "1e12", "9e99", "-9e99"])
LIKELY = {
    "data": st.sampled_from(["housing", "line", "three-houses", "real-estate", *FILES]),
    "target": st.sampled_from(["y", "1", "size"]),
    "features": st.sampled_from(["1", "1,2", "size", ","]),
    "model": st.sampled_from(["linear", "logistic"]),
    "degree": st.sampled_from(["1", "2", "5", "12"]),
    "test": st.sampled_from(["0.3", "0.9", "more.csv"]),
    "moved": st.tuples(st.sampled_from("123"), NUMBERS, NUMBERS).map(":".join),
    "alpha": NUMBERS.filter(lambda text: float(text) > 0),
    "steps": st.sampled_from(["1", "2", "40"]),
    "start": st.just("random") | st.lists(NUMBERS, min_size=2, max_size=3).map(",".join),
    "scale": st.sampled_from(["yes", "no"]),
    "batch": st.sampled_from(["1", "2", "999", "all"]),
    "l2": NUMBERS.filter(lambda text: float(text) >= 0),
    "rule": st.sampled_from(["momentum", "adam"]),
    "beta": st.sampled_from(["0", "0.999999"]),
    "convention": st.sampled_from(["1", "1/(2n)"]),
    "pin": st.sampled_from(["alpha:9e99", "degree:3;scale:no", "start:1e50,1", "l2:1e12;batch:1"]),
    "show": st.sampled_from(["fit", "cost", "path,fit"]),
    "controls": st.sampled_from(["line", "line,points", "none"]),
}
SOME_SETTINGS = st.lists(st.sampled_from(list(LIKELY)), max_size=6, unique=True).flatmap(
    lambda names: st.fixed_dictionaries({name: LIKELY[name] for name in ["data", "steps", *names]})
)
NOISE = st.dictionaries(st.sampled_from(list(READERS)), st.text(max_size=8), max_size=1)
TEXTS = SOME_SETTINGS.map(urlencode) | st.builds(lambda a, b: urlencode(a | b), SOME_SETTINGS, NOISE) | st.text()
SHARE = st.sampled_from([0, 0.3, 1])
GESTURES = st.one_of(
    st.tuples(st.sampled_from(["place-start", "place-line"]), st.tuples(SHARE, SHARE)),
    st.tuples(st.just("place-point"), st.tuples(st.integers(0, 4), SHARE, SHARE)),
    st.tuples(st.sampled_from(["pin-run", "show-best", "reset"]), st.just(())),
)


@settings(max_examples=400, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(TEXTS, st.lists(GESTURES, max_size=1))
def test_any_settings_give_a_scene_or_a_clear_refusal(text, gestures):
    try:
        result = shown(text, *gestures)
    except InputError as error:
        assert error.cause and error.remedy
        return
    assert bool(result["problem"]) != bool(result["charts"])
    assert settings_text(read_settings(result["settings"])) == result["settings"]
    assert shown(result["settings"], frame=result["frame"])["charts"] == result["charts"]
