"""The manual's commands and examples, run in order, page by page.

They run where Windows users will: in a folder with a space in its name, on a cp1252 console.
"""

import json
import re
import runpy
import shlex
import shutil
from decimal import Decimal

import matplotlib
import numpy as np
import pytest
from helpers import ROOT, gdlab

import gdlab as library
from gdlab.cli import COMMANDS
from gdlab.text import in_ascii
from grader.exercise.load import find_exercise

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CORRECT = ROOT / "tests/grading/samples/corpus/s003/multivariate.py"
MY_LAB = """\
import matplotlib
import numpy as np
X = np.array([[1.0, 1], [1, 2], [1, 4]])
y = np.array([2.0, 7, 8])

def step(theta):
    return gradient_descent(X, y, theta, 0.01, 1)[0]

def gradient_descent(X, y, theta, learning_rate, iterations):
    costs = []

    for _ in range(iterations):
        y_pred = X @ theta
        error = y_pred - y
        gradient = 2 / len(y) * X.T @ error
        theta = theta - learning_rate * gradient
        cost = np.mean(error**2)
        costs.append(cost)
    return theta, costs

theta, _ = gradient_descent(X, y, np.zeros(2), 0.01, 50)
"""
# Output that a page shows with no command above it: how it begins, and the command that prints it.
QUOTED = {
    "gradient ": ["demo"],
    "Found in the loop": ["trace", "my_lab.py"],
    "Not gradient descent": ["trace", ROOT / "tests/capture/samples/bug_uphill.py"],
}
# A change to a right answer, and the next block, which is what `gdlab check` says of it.
WORKED_EXAMPLE = re.compile(r"^```diff\n-([^\n]*)\n\+([^\n]*)\n```\n[^`]*^```text\n(.*?)^```", re.S | re.M)
NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"
TIMING = rf"{NUMBER} m?s\b"


def words_and_numbers(text):
    """Spelled as on any console, and with no timings, which differ from run to run."""
    untimed = re.sub(TIMING, "", in_ascii(text))
    found = re.findall(rf"({NUMBER})|([A-Za-z]{{3,}})", untimed)
    return [word or Decimal(number.replace(",", "")) for number, word in found]


def agree(shown, printed):
    """The same word, or a number that rounds to the digits shown."""
    if isinstance(shown, str) or isinstance(printed, str):
        return shown == printed
    last_place = Decimal(10) ** shown.as_tuple().exponent
    return abs(shown - printed) <= last_place / 2


def first_line_not_printed(shown, printed):
    """A page may leave out whole lines, and whatever it marks with an ellipsis. The rest must come in order."""
    remaining = words_and_numbers(printed)
    for line in re.split(r"\n|…|\.\.\.", shown):
        wanted = words_and_numbers(line)
        starts = range(len(remaining) - len(wanted) + 1)
        start = next((start for start in starts if all(map(agree, wanted, remaining[start:]))), None)
        if start is None:
            return line
        remaining = remaining[start + len(wanted) :]
    return None


def blocks(page, languages):
    text = WORKED_EXAMPLE.sub("", page.read_text("utf-8"))
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", text, re.S | re.M)


def commands(page):
    """Each command, with the output that the page shows under it."""
    if page.name == "README.md":
        rows = [line for line in page.read_text("utf-8").splitlines() if line.startswith("| ") and "](" not in line]
        return [("gdlab demo", "")] + [(line, "") for line in re.findall(r"`((?:gdlab|cd) [^`]+)`", " ".join(rows))]
    found = []
    for block in blocks(page, "sh|console"):
        for prompt, line, shown in re.findall(r"^(\$ )?((?:gdlab|cd) .*)\n((?:(?!\$ |gdlab |cd ).*\n)*)", block, re.M):
            found.append((line, shown if prompt else ""))
    return found


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the manual supposes its reader has."""
    folder = tmp_path / "my desk"
    (folder / "submissions").mkdir(parents=True)
    shutil.copy(CORRECT, folder / "submissions/adaquill_4102_990017_multivariate.py")
    shutil.make_archive(folder / "submissions", "zip", folder / "submissions")
    (folder / "gradebook.csv").write_text(
        'Student,ID,Section,Lab (55)\n    Points Possible,,,10\n"Quill, Ada",4102,A,\n'
    )
    (folder / "houses.csv").write_text("price,size\n200,1000\n310,1500\n350,1800\n")
    (folder / "sales.csv").write_text(blocks(ROOT / "docs/data-files.md", "csv")[0])
    (folder / "my_lab.py").write_text(MY_LAB)
    cell = {"cell_type": "code", "source": MY_LAB}
    (folder / "solution.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, desk):
    folder = desk
    for line, shown in commands(page):
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            folder /= arguments[0]
            continue
        if arguments[0] in ("site", "serve"):  # these need npm, so tests/site runs them
            continue
        done = gdlab(*arguments, cwd=folder, encoding="cp1252")
        assert done.returncode == (arguments[0] in ("check", "diff")), f"{line}\n{done.stdout}{done.stderr}"
        assert first_line_not_printed(shown, done.stdout + done.stderr) is None, done.stdout + done.stderr
        folder = desk if arguments[0] == "check" else folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "text")], ids=lambda page: page.name)
def test_quoted_output(page, desk):
    for shown in blocks(page, "text"):
        arguments = next((command for start, command in QUOTED.items() if shown.startswith(start)), None)
        if arguments:
            done = gdlab(*arguments)
            assert first_line_not_printed(shown, done.stdout + done.stderr) is None, done.stdout + done.stderr
        else:
            assert not re.search(r"\d", shown), f"Add the command that prints these numbers to QUOTED:\n{shown}"


@pytest.mark.parametrize(
    "right, wrong, shown",
    [
        pytest.param(*example, id=f"{page.name}: {example[1].strip()}")
        for page in PAGES
        for example in WORKED_EXAMPLE.findall(page.read_text("utf-8"))
    ],
)
def test_worked_examples(right, wrong, shown, tmp_path):
    solutions = {name: find_exercise(name).solution.text for name in ["multivariate", "housing_script"]}
    name = next(name for name, solution in solutions.items() if right in solution)
    answer = re.sub(r".* SOLUTION.*\n", "", solutions[name]).replace(right, wrong)
    (tmp_path / f"{name}.py").write_text(answer, encoding="utf-8")
    done = gdlab("check", f"{name}.py", cwd=tmp_path)
    assert first_line_not_printed(shown, done.stdout) is None, done.stdout + done.stderr


@pytest.mark.parametrize(
    "shown, is_true",
    [
        ("cost 61.30 after 1,000 steps in 9 ms\nθ = −0.26", True),
        ("cost 61.3 after … steps", True),
        ("cost 61.31 after 1,000 steps", False),
        ("cost 61.30 after 1,001 steps", False),
        ("cost 1,000 after 61.30 steps", False),
        ("θ = 0.26", False),
        ("θ = −0.26\ncost 61.30", False),
    ],
)
def test_a_changed_number_is_noticed(shown, is_true):
    printed = "cost 61.2984 after 1000\n  steps in 2.5 ms\nanother line\ntheta = -2.648e-01"
    assert (first_line_not_printed(shown, printed) is None) == is_true


@pytest.mark.parametrize("name", ["python-api.md", "derive.md", "replay.md", "tracing-scripts.md"])
def test_python_examples(name, desk, capsys):
    matplotlib.use("agg")
    names = {**runpy.run_path("my_lab.py"), "gdlab": library}
    examples = [code for code in blocks(ROOT / "docs" / name, "python") if not code.startswith("%")]
    for code in examples:
        exec(code, names)
        shown = "\n".join(re.findall(r"^print\(.*\)  # (.*)", code, re.M))
        assert first_line_not_printed(shown, capsys.readouterr().out) is None
    assert examples and ("verdict" in names or np.isfinite(names["trace"].mse))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    outside_code = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", outside_code):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_page_is_listed_and_every_command_is_described():
    readme, manual = PAGES[0].read_text("utf-8"), "".join(page.read_text("utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [command for command in COMMANDS if f"gdlab {command}" not in manual] == []
