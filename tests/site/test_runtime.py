"""The site's Python in Chromium, on a site that mixes built-in exercises with an instructor's."""

import base64
import html
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from site_python import in_chromium, statuses, underlined

from grader.authoring.folders import all_files, write_files
from grader.exercise.load import built_in_names, find_exercise
from grader.student.notebooks import notebook_for

SHOP = Path(__file__).parent / "samples" / "shop"
SHOP_SOLUTION = (SHOP / "solution" / "shop.py").read_text("utf-8")
BUILT_IN = [name for name in built_in_names() if name != "housing_script"]


@pytest.fixture(scope="module")
def mixed_site(build_site, tmp_path_factory):
    """The script exercise is an instructor's copy, so it goes as a bundle."""
    folder = tmp_path_factory.mktemp("mixed")
    write_files(folder / "script", all_files(find_exercise("housing_script")))
    return build_site(folder / "my" / "course", *BUILT_IN, SHOP, folder / "script")


@pytest.fixture(scope="module")
def address(mixed_site, serve):
    with serve(mixed_site) as address:
        yield address


@pytest.fixture(scope="module")
def python(closed_context, address):
    asked_for = []
    page = closed_context.new_page()
    page.on("request", lambda request: asked_for.append(request.url))
    yield in_chromium(page, address)
    assert any("libraries.zip" in url for url in asked_for)
    assert [url for url in asked_for if not url.startswith(address) and "favicon" not in url] == []


def solution(name, old="", new=""):
    text = SHOP_SOLUTION if name == "shop" else find_exercise(name).solution.text
    assert old in text
    return text.replace(old, new)


def comparison(reply):
    """What a player says of the two runs. None if it shows one alone."""
    player = reply["player"]
    text = html.unescape(re.search(r"<pre[^>]*>(.*)", player["html"])[1])
    return text if player["is_compared"] else None


def test_a_site_holds_none_of_an_instructors_secrets(mixed_site):
    contents = {}
    for path in filter(Path.is_file, mixed_site.rglob("*")):
        contents[path.name] = path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                contents |= {name: archive.read(name) for name in archive.namelist()}
    secrets = [b"secret_factor", b"secret_step", b"secret-case", b"31415.926", b"8675309123", b"X_bias.T @ error"]
    assert [(name, secret) for name in contents for secret in secrets if secret in contents[name]] == []
    of_the_shop = {name.partition("/shop/")[2] for name in contents if "/shop/" in name}
    assert of_the_shop == {"exercise.yaml", "key.json", "shop.py", "checks.py", "rates.py", "prices.csv"}
    for library in ("numpy", "sympy", "mpmath", "msgspec", "pyyaml"):
        assert any(name.startswith(library) and "LICENSE" in name for name in contents)


def test_every_kind_of_task_works_from_a_bundle(python):
    reply = python.check("shop", solution("shop", "[0]", "[-1]"))  # another right answer
    passed = dict.fromkeys(["with_tax", "dearest", "Till.total", "any_cheaper", "descend"], "passed")
    assert statuses(reply) == passed | {"draw": "unjudged", "largest": "unjudged", "essay": "unmarked"}
    assert reply["passed"] and "leaves out draw and largest" in reply["advice"]
    assert reply["score"] == "Score: 5 of 5, and staff will mark 2 more. Another 2 cannot be checked here"
    assert all("download your file" in task["sentences"][0] for task in reply["tasks"][5:7])
    assert comparison(reply) == "They agree at every step."

    reply = python.check("shop", solution("shop", "1 + TAX", "1 - TAX").replace("prices < limit", "prices > limit"))
    assert not reply["passed"] and reply["fix_next"] == "with_tax"
    assert "The tax is taken off." in reply["tasks"][0]["sentences"]
    assert (statuses(reply)["Till.total"], statuses(reply)["draw"]) == ("blocked", "unjudged")
    assert "not one of the prices below the limit" in str(reply["tasks"][3])


def test_a_wrong_task_that_calls_a_plot_is_still_wrong(python):
    reply = python.check("shop", solution("shop", "return prices[prices < limit][0]", "draw(prices); return 99"))
    assert statuses(reply)["any_cheaper"] == "failed" and not reply["passed"]


def test_a_task_that_needs_a_missing_package_is_not_failed(python):
    code = "import scipy.stats\n" + solution("first_steps", "np.mean(error**2)", "scipy.stats.tmean(error**2)")
    reply = python.check("first_steps", code)
    assert statuses(reply) == {"cost": "unjudged", "update": "passed", "r2_score": "passed"}
    assert reply["passed"] and "`scipy`" in reply["tasks"][0]["sentences"][0]
    failure = python.run("first_steps", code)["failure"]
    assert "no `scipy`" in failure["message"] and "tmean" in underlined(code, failure["span"])


def test_a_script_exercise_works_from_a_bundle(python):
    assert python.check("housing_script", solution("housing_script"))["passed"]
    code = solution("housing_script", "rate = 0.1", "rate = 0.01")
    reply = python.check("housing_script", code)
    assert reply["fix_next"] == "descent" and underlined(code, reply["span"]) == "learning_rate = 0.01"
    assert "α is 0.01 here and 0.1 there" in comparison(reply)
    assert "α is 0.01 here and 0.1 there" in comparison(python.run("housing_script", code))


def test_the_underline_counts_as_the_editor_does(python):
    code = solution("first_steps", "return theta - alpha * gradient", "_ = '𝜃é'; return theta + alpha * gradient")
    assert underlined(code, python.check("first_steps", code)["span"]) == "theta + alpha * gradient"


def test_hints_come_one_by_one_and_need_no_terminal(python):
    starter = (SHOP / "shop.py").read_text("utf-8")
    assert python.ask("hint", exercise="shop", code=starter)["hints"] == ["Hint 1 of 1: rates.py has the rate."]
    progress = {"hints": "damaged"}
    for count in (1, 2, 3, 3):
        reply = python.ask("hint", exercise="first_steps", code="", progress=progress)
        progress = reply["progress"]
        assert (reply["task"], len(reply["hints"])) == ("cost", count)
    assert reply["ending"].startswith("That was the last hint")


def test_run_prints_what_python_prints_and_plays_the_descent(python):
    for name in sorted(set(BUILT_IN) - {"real_estate"}):  # that one's start is random
        exercise = find_exercise(name)
        code = exercise.solution.text
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=exercise.folder, text=True)
        reply = python.run(name, code)
        assert rounded(reply["printed"]) == rounded(printed) and not reply["failure"], name
        if name != "derivation":
            assert comparison(reply) == "They agree at every step.", name


def rounded(text):
    return re.sub(r"(\.\d{8})\d+", r"\1", text)


@pytest.mark.parametrize(
    ("request_name", "name", "old", "new", "said"),
    [
        ("run", "first_steps", "2 / len(y)", "1 / len(y)", "exactly half"),
        ("run", "first_steps", "alpha=0.01", "alpha=0.05", "They agree"),  # an experiment is no mistake
        ("run", "real_estate", "", "", "They agree"),
        ("run", "minibatch", "2 / len(rows)", "2 / len(y)", "2/5 times"),
        ("run", "multivariate", "(X - mean) / std", "(X - mean) / (std + 1e-8)", None),
        ("check", "multivariate", "2 / len(y)", "1 / len(y)", "exactly half"),  # through a wrong gradient
        ("check", "line", "theta - alpha", "theta + alpha", "wrong sign"),
        ("check", "line", "= cost(X, y, theta)", "= 0", None),  # the steps are right, and the task is not
    ],
)
def test_a_comparison_is_shown_only_where_it_is_true(python, request_name, name, old, new, said):
    text = comparison(python.ask(request_name, exercise=name, code=solution(name, old, new)))
    assert said in text if said else text is None


PLOTTING = """
import matplotlib as mpl, matplotlib.pyplot as plt, numpy as np
from matplotlib.ticker import MaxNLocator
mpl.use("Agg")
plt.rcParams["font.size"] = 9
fig, ax = plt.subplots(figsize=(4, 3))
fig, (left, middle, right) = plt.subplots(1, 3)
line, = ax.plot([1, 2])
counts, bins, bars = plt.hist([1, 2])
fig, axes = plt.subplots(2, 2)
axes[0, 1].xaxis.set_major_locator(MaxNLocator(3))
with plt.style.context("ggplot"):
    for number, (ax, colour) in enumerate(zip(axes.flat, plt.cm.viridis(np.linspace(0, 1, 4)))):
        print(number)
for bar in plt.bar(["a", "b"], [1, 2]):
    plt.text(bar.get_x() + bar.get_width() / 2, 0, f"{bar.get_height():.1f}")
plt.show()
"""


def test_pyplot_draws_nothing_and_breaks_nothing(python):
    reply = python.run("first_steps", PLOTTING)
    assert (reply["printed"], reply["failure"]) == ("0\n1\n2\n3\n", None)
    assert [note["message"][:24] for note in reply["notices"]] == ["Plots are not drawn here"]
    assert python.run("first_steps", "import matplotlib.pyplot")["notices"] == []
    reply = python.check("real_estate", PLOTTING + solution("real_estate"))
    assert reply["passed"] and reply["notices"] == []


@pytest.mark.parametrize(
    ("code", "said", "place"),
    [
        ("x = np.ones(3)", "no `import numpy as np` has run", "x = np.ones(3)"),
        ("import numpy\nnumpy.ones(3) @ numpy.ones(2)", "In a matrix product", "numpy.ones(3) @ numpy.ones(2)"),
        ("name = input('Who? ')", "nobody can answer", "name = input('Who? ')"),
        ("def f():\n    f()\nf()", "calls itself", "f()"),
        ("x = 0\nwhile x < 1:\n    x -= 1", "stopped after 6 seconds", "while x < 1:"),
        ("while True: print('x' * 10**5)", "printed more than", None),
        ("print(1)\nfor x in [1]\n    pass", "Nothing was run", None),
    ],
)
def test_a_run_that_fails_says_why(python, code, said, place):
    reply = python.run("shop", code)
    assert said in reply["failure"]["message"] and len(reply["printed"]) < 70_000
    assert place is None or underlined(code, reply["failure"]["span"]) == place


def test_an_endless_loop_costs_only_its_own_task(python):
    code = solution("shop", "return prices[prices < limit][0]", "while limit: pass")
    reply = python.check("shop", code)
    assert reply["fix_next"] == "any_cheaper" and "while limit" in code.split("\n")[reply["span"]["line"] - 1]
    assert statuses(reply)["descend"] == "passed"


@pytest.mark.parametrize(
    "stubborn", ["def spin():\n    while True: pass\ntry: spin()\nexcept: spin()", "sum(range(10**15))"]
)
def test_code_that_python_cannot_interrupt_is_stopped_too(python, stubborn):
    assert "ran for too long" in python.check("shop", stubborn)["error"]
    assert python.check("shop", SHOP_SOLUTION)["passed"]


def test_a_slip_that_overwrites_numpy_is_forgotten(python):
    python.run("first_steps", "import numpy as np\nnp.random.seed = 42\nnp.mean = 0")
    assert python.check("first_steps", solution("first_steps") + "\n")["passed"]


def test_stop_gives_up_one_request_and_answers_the_rest(python):
    script = """async (address) => {
      const { ask, stop } = await import(`${address}app/python.js`);
      const run = (code) => ask("run", { exercise: "first_steps", code });
      await run("");
      const replies = [run("while True: pass").catch((error) => error.name), run("print(1)")];
      stop();
      return [await replies[0], (await replies[1]).printed];
    }"""
    assert python.evaluate(script, python.address) == ["Stopped", "1\n"]


def test_a_failed_download_says_so_and_can_be_tried_again(closed_context, address):
    page = closed_context.new_page()
    python = in_chromium(page, address)
    state = "import('./python.js').then(({ status }) => status.state)"
    missing = ["pyodide.asm.wasm"]
    page.route(lambda url: url.endswith(tuple(missing)), lambda route: route.abort())
    assert "could not be loaded" in python.check("first_steps", "")["error"]
    assert page.evaluate(state) == "failed"

    missing[:] = ["algebra.zip"]  # only a check that needs SymPy waits for it
    assert python.check("first_steps", solution("first_steps"))["passed"]
    assert "could not be loaded" in python.check("derivation", solution("derivation"))["error"]
    missing.clear()
    assert python.check("derivation", solution("derivation"))["passed"]
    assert page.evaluate(state) == "ready"
    page.close()


def read_work(python, name, data):
    return python.ask("read_work", name=name, base64=base64.b64encode(data).decode())


def test_a_script_is_read_however_it_was_saved(python):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert read_work(python, "a.py", "# R²\r\nx = 1\r\n".encode(encoding)) == {"code": "# R²\nx = 1\n"}


def test_a_notebook_is_read_without_gdlabs_own_cells(python):
    notebook = notebook_for(find_exercise("first_steps"), in_course=True)
    notebook["cells"].append({"cell_type": "code", "source": ["%%time\n", solution("first_steps")]})
    code = read_work(python, "mine.ipynb", json.dumps(notebook).encode())["code"]
    assert "gdlab" not in code and "check(" not in code and "%" not in code
    assert python.check("first_steps", code)["passed"]


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.ipynb", b"{", "not a notebook"),
        ("a.pdf", b"%PDF", "neither a script nor a notebook"),
        ("a.py", b"\x89PNG\0\0\0\xff\x01", "not text"),
        ("a.py", b" \n", "holds no code"),
        ("a.py", b"#" * 1_000_001, "more than 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_work_is_refused(python, name, data, said):
    assert said in read_work(python, name, data)["error"]
