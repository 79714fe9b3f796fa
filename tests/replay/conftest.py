"""Runs of every kind that a replay must cope with."""

import numpy as np
import pytest
from msgspec.structs import replace

import gdlab
from gdlab.trace import CodeLine, Run, trace_of

HOSTILE = ["</script><img src=x onerror=alert(1)>", "$\\bad{$ \x1b[2J\n面積と広さの長い名前"]


def by_hand(steps=6, *, alpha=0.1, move=1.0, slope=1.0, half_cost=False, columns=slice(None), **settings):
    """A learner's loop on the houses. `move` and `slope` multiply what they should have been."""
    lab = gdlab.run_lab("housing", iterations=1)
    X, y = lab.X[:, columns], lab.y
    thetas, gradients, costs = [np.zeros(X.shape[1])], [], []
    with np.errstate(all="ignore"):
        for _ in range(steps):
            error = X @ thetas[-1] - y
            gradients.append(slope * 0.4 * X.T @ error)
            costs.append(np.mean(error**2) / (2 if half_cost else 1))
            thetas.append(thetas[-1] - move * (alpha or 0.1) * gradients[-1])
    run = Run(**{"name": "mine", "features": ["size", "beds"], "alpha": alpha, "origin": "script", **settings})
    recorded = {"gradient": gradients, "cost": costs} if steps and run.origin == "script" else {}
    return trace_of(run, X, y, np.array(thetas), **recorded)


def wide():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 50))
    return gdlab.fit(X, X @ rng.normal(size=50) + rng.normal(size=400), iterations=8)


def premiums(**settings):
    """Invented insurance premiums: numbers beside 0/1 columns with long names. Returns the run, raw X and y."""
    rng = np.random.default_rng(3)
    n = 300
    region = rng.integers(4, size=n)
    columns = {
        "age": rng.integers(18, 65, n),
        "sex=male": rng.integers(2, size=n),
        "bmi": rng.normal(30, 6, n).round(2),
        "children": rng.integers(5, size=n),
        "smoker=yes": rng.random(n) < 0.2,
        "region=northwest": region == 1,
        "region=southeast": region == 2,
        "region=southwest": region == 3,
    }
    X = np.column_stack(list(columns.values())).astype(float)
    y = (X @ [260, -130, 340, 480, 24000, -350, -1000, -950] + rng.normal(-9000, 5000, n)).round(2)
    return gdlab.fit(X, y, features=list(columns), name="premiums", **settings), X, y


def exams(features=2, rows=60, noise=1.0, ring=False, **settings):
    """Invented marks, and whether each student passed. With no noise, a boundary separates the classes."""
    rng = np.random.default_rng(5)
    X = rng.normal(60, 12, size=(rows, features)).round(1)
    standard = (X - 60) / 12
    merit = 1.4 - (standard**2).sum(axis=1) if ring else standard @ np.linspace(2, 1, features)
    y = np.where(merit + noise * rng.logistic(size=rows) > 0, "pass", "fail")
    names = [f"exam{j + 1}" for j in range(features)]
    return gdlab.fit(X, y, **{"model": "logistic", "features": names, "name": "exams", "iterations": 25, **settings})


def wave(**settings):
    """One feature, and a y that no straight line fits."""
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 6, 24).round(2)
    y = (np.sin(x) + rng.normal(0, 0.2, 24)).round(2)
    return gdlab.fit(x, y, **{"degree": 4, "test": 0.25, "name": "wave", "iterations": 25, **settings})


def in_own_ways(error_sign=-1, gradient_sign=-1, update="plain", **settings):
    """A learner's ridge on the houses, with the cost (1/(2n))·(Σe² + 3·Σw²), logged in gdlab's signs."""
    lab = gdlab.run_lab("housing", iterations=6, convention="1/(2n)", l2=0.3, rule=update)
    own = {"error_sign": error_sign, "gradient_sign": gradient_sign, "l2_as_written": (3.0, "1/(2n)")}
    run = replace(lab.run, origin="script", parameter_names=["b", "w1", "w2"], mean=None, std=None, **own, **settings)
    recorded = {name: [getattr(step, name) for step in lab] for name in ("error", "gradient", "cost")}
    for place, name in enumerate(run.remembers):
        recorded[name] = [step.next_memory[place] for step in lab]
    return trace_of(run, lab.X, lab.y, lab.thetas, **recorded)


RUNS = {
    "lab": lambda: gdlab.run_lab("housing", iterations=320),
    "one feature": lambda: gdlab.run_lab("line", iterations=40),
    "perfect fit": lambda: gdlab.run_lab("real-estate", alpha=0.9, iterations=30),
    "unscaled": lambda: gdlab.run_lab("housing", scale=False, alpha=1e-7, iterations=20),
    "diverged": lambda: gdlab.run_lab("housing", alpha=0.6),
    "batches": lambda: gdlab.run_lab("line", batch_size=16, alpha=0.1, iterations=20),
    "sum": lambda: gdlab.run_lab("housing", convention="1", iterations=10),
    "twice the sum": lambda: gdlab.run_lab("housing", convention="2", alpha=0.02, iterations=10),
    "halved cost": lambda: gdlab.run_lab("housing", convention="1/(2n)", iterations=10),
    "halved sum": lambda: gdlab.run_lab("housing", convention="1/2", batch_size=3, alpha=0.05, iterations=10),
    "one step": lambda: gdlab.run_lab("three-houses", iterations=1),
    "wide": wide,
    "premiums": lambda: premiums()[0],
    "no step": lambda: by_hand(0),
    "no bias": lambda: by_hand(columns=slice(1, None), bias=False),
    "one parameter": lambda: by_hand(columns=slice(1, 2), bias=False, features=["size"]),
    "no alpha": lambda: by_hand(alpha=None),
    "overflow": lambda: by_hand(12, alpha=1e40),
    "ridge with momentum": lambda: gdlab.run_lab("housing", l2=0.1, rule="momentum", iterations=12),
    "adam on batches": lambda: exams(4, l2=0.01, rule="adam", batch_size=16, test=0.2, alpha=0.1),
    "s-curve": lambda: exams(1),
    "curved boundary": lambda: exams(ring=True, noise=0.2, degree=2, test=0.2, l2=0.001),
    "separable": lambda: exams(noise=0, alpha=50),
    "polynomial": wave,
    "own ways": lambda: in_own_ways(update="adam"),
    "hostile names": lambda: by_hand(
        name=HOSTILE[0], features=HOSTILE, target=HOSTILE[1], code={"gradient": CodeLine(*HOSTILE)}, notes=HOSTILE
    ),
}


@pytest.fixture(params=RUNS)
def any_run(request):
    """Each follows its own formulas, however oddly."""
    return RUNS[request.param]()


@pytest.fixture(scope="session")
def runs():
    return RUNS


@pytest.fixture(scope="session")
def learner():
    return by_hand


@pytest.fixture(scope="session")
def classifier():
    return exams


@pytest.fixture(scope="session")
def own_ways():
    return in_own_ways


@pytest.fixture(scope="session")
def insurance():
    return premiums()


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """A folder with the lab, the lab with 1/n for 2/n, and a run that diverged."""
    folder = tmp_path_factory.mktemp("traces")
    for name, changes in {"lab": {}, "half": {"convention": "1/n"}, "diverged": {"alpha": 0.6}}.items():
        gdlab.run_lab("housing", trace=folder / f"{name}.gdtrace", **changes)
    return folder


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page. Any console message, error or request fails the test that caused it."""
    path, complaints = tmp_path / "replay.html", []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
        "request": lambda request: request.url.startswith(path.as_uri()) or complaints.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def go(html, link="", width=1366):
        path.write_text(html if html.startswith("<!doctype") else f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
        tab.set_viewport_size({"width": width, "height": 768})
        tab.goto("about:blank")  # or a second visit would only follow a link within the first
        tab.goto(path.as_uri() + link)
        tab.wait_for_selector(".gdlab-player:not([ready])", state="detached")
        return tab

    yield go
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not complaints
