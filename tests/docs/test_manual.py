"""The manual's commands and examples, run in order, page by page.

They run where Windows users will: in a folder with a space in its name, on a cp1252 console.
"""

import re
import runpy
import shlex
import shutil

import matplotlib
import numpy as np
import pytest
from helpers import ROOT, gdlab

import gdlab as library
from gdlab.cli import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CORRECT = ROOT / "tests/grading/samples/corpus/s003/multivariate.py"
MY_LAB = """\
import matplotlib
import numpy as np
X = np.array([[1.0, 1], [1, 2], [1, 4]])
y = np.array([2.0, 7, 8])
def gradient_descent(X, y, theta, alpha, iterations):
    for _ in range(iterations):
        error = X @ theta - y
        theta = theta - alpha * 2 / len(y) * X.T @ error
    return theta, []
def step(theta):
    return gradient_descent(X, y, theta, 0.01, 1)[0]
theta, _ = gradient_descent(X, y, np.zeros(2), 0.01, 50)
"""


def blocks(page, languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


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
    (folder / "my_lab.py").write_text(MY_LAB)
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
        done = gdlab(*arguments, cwd=folder, env={"PYTHONIOENCODING": "cp1252"})
        assert done.returncode == (arguments[0] in ("check", "diff")), f"{line}\n{done.stdout}{done.stderr}"
        assert set(re.findall("[A-Za-z]{3,}", shown)) <= set(re.findall("[A-Za-z]{3,}", done.stdout))
        folder = desk if arguments[0] == "check" else folder


@pytest.mark.parametrize("name", ["python-api.md", "derive.md", "replay.md", "tracing-scripts.md"])
def test_python_examples(name, desk):
    matplotlib.use("agg")
    names = {**runpy.run_path("my_lab.py"), "gdlab": library}
    examples = [code for code in blocks(ROOT / "docs" / name, "python") if not code.startswith("%")]
    for code in examples:
        exec(code, names)
    assert examples and ("verdict" in names or np.isfinite(names["trace"].mse))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_page_is_listed_and_every_command_is_described():
    readme, manual = PAGES[0].read_text("utf-8"), "".join(page.read_text("utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [command for command in COMMANDS if f"gdlab {command}" not in manual] == []
