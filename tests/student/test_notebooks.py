import base64
import json
import re
import shutil
import sys
from importlib import metadata
from types import ModuleType, SimpleNamespace

import nbformat
import numpy as np
import pytest
from helpers import gdlab
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from gdlab.playground import trace_of
from gdlab.source import parse_source, read_source
from grader.classroom.reports.copies import COPIES_PAGE
from grader.exercise.load import built_in_names, find_exercise
from grader.local import local_grader
from grader.records.result import Submission
from grader.student.lesson_source import read_lesson_source
from grader.student.live import live_program
from grader.student.notebooks import notebook_for, starter_cells


def run(cells, folder, allow_errors=True):
    """Each cell's outputs, from a real kernel."""
    notebook = new_notebook(cells=[new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells])
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, timeout=120, allow_errors=allow_errors, resources=resources).execute()
    return [cell.get("outputs") for cell in notebook.cells]


def shown(outputs, kind="text/plain"):
    assert outputs[-1].output_type == "execute_result", outputs
    return outputs[-1].data[kind]


def setup_of(notebook):
    return next("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code")


def is_player(cell):
    return "\nimport gdlab\n" in cell.source


def filled_in(path, solution):
    """The generated notebook, with the solution's cells in place of the starter's."""
    notebook = nbformat.read(path, 4)
    sources = read_source(path.with_suffix(".py")), parse_source("solution.py", solution.encode())
    done = {starter.text: solved.text for starter, solved in zip(*map(starter_cells, sources), strict=True)}
    for cell in notebook.cells:
        cell.source = done.get(cell.source, cell.source).replace("# hint(", "hint(")
    return notebook


@pytest.mark.parametrize("name", built_in_names())
def test_a_notebook_is_valid_and_holds_all_of_its_starter(fresh_course, name):
    path = fresh_course / name / f"{name}.ipynb"
    nbformat.validate(json.loads(path.read_bytes()))
    starter, notebook = read_source(path.with_suffix(".py")), read_source(path)
    assert not notebook.problems
    assert set(filter(None, starter.lines[starter.tree.body[0].end_lineno :])) <= set(notebook.lines)


@pytest.mark.parametrize("name", built_in_names())
def test_a_notebook_asks_for_every_file_that_comes_with_its_exercise(fresh_course, name):
    setup = setup_of(nbformat.read(fresh_course / name / f"{name}.ipynb", as_version=4))
    assert [file for file in find_exercise(name).spec.files if f'"{file}"' not in setup] == []


@pytest.mark.parametrize("name", built_in_names())
def test_a_notebook_opens_on_its_lesson_and_ends_on_its_question(fresh_course, name):
    folder = fresh_course / name
    cells = nbformat.read(folder / f"{name}.ipynb", 4).cells
    texts = [cell.source for cell in cells]
    assert texts[0].startswith((folder / "README.md").read_text("utf-8").partition("\n")[0])
    assert texts[1].startswith("![") and "<!--" not in "".join(texts)
    pictures = {base64.b64decode(data) for data in re.findall(r"data:image/png;base64,(.*)\)", "\n".join(texts))}
    assert pictures == {path.read_bytes() for path in folder.glob("*.png")}
    setup = next(cell for cell in cells if cell.cell_type == "code")
    assert "set_up_gdlab()" in setup.source and setup.metadata.jupyter.source_hidden
    assert texts.index(f'check("{name}")') < texts.index("## Question")


@pytest.mark.parametrize("name", built_in_names())
def test_each_player_shows_its_pictures_run_and_sets_no_name(fresh_course, name, monkeypatch):
    folder = fresh_course / name
    monkeypatch.chdir(folder)
    players = filter(is_player, nbformat.read(f"{name}.ipynb", 4).cells)
    for cell, picture in zip(players, read_lesson_source(folder).live_pictures, strict=True):
        imports, call = cell.source.split("\n\n")
        names = {}
        exec(imports, names)
        player, expected = eval(call, names), trace_of(picture.settings, folder)
        trace = player.trace if "BriefPlayer" in call else player
        assert np.array_equal(trace.costs, expected.costs) and np.array_equal(trace.theta, expected.theta)
        assert names.keys() == {"__builtins__", "gdlab"}


@pytest.mark.parametrize("name, first_task", [("first_steps", "cost"), ("real_estate", "gradient_descent")])
def test_run_all_plays_the_lesson_and_gets_as_far_as_the_check(course, name, first_task):
    cells = nbformat.read(course / name / f"{name}.ipynb", 4).cells
    cells = cells[: [cell.source for cell in cells].index(f'check("{name}")') + 1]
    outputs = run(cells, course / name, allow_errors=False)
    players = [shown(output, "text/html") for cell, output in zip(cells, outputs) if is_player(cell)]
    assert players and all("gdlab-player" in player for player in players)
    assert f"Next: write {first_task}" in shown(outputs[-1])


def test_a_player_is_not_taken_for_the_learners_descent_in_the_kernel(course, answer):
    cells = nbformat.read(course / "housing_script/housing_script.ipynb", 4).cells
    given = [cell.source for cell in cells if cell.cell_type == "code" and "check(" not in cell.source]
    score = "check().result.score"
    outputs = run(
        [*given, score, answer("housing_script"), *filter(is_player, cells), score], course / "housing_script"
    )
    assert float(shown(outputs[len(given)])) == 0
    assert float(shown(outputs[-1])) == find_exercise("housing_script").max_score


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("housing_script", "(2 / n)", "(1 / n)"),
        ("real_estate", "theta - alpha", "theta + alpha"),
        ("ridge", "2 * l2", "l2"),
    ],
)
def test_the_lessons_cells_change_nothing_in_a_grade(fresh_course, answer, name, old, new):
    def grade(notebook):
        result = grader.grade(Submission("ada", "lab.ipynb", {"lab.ipynb": nbformat.writes(notebook).encode()}))
        faults = [(task.status, task.diagnosis and task.diagnosis.id) for task in result.tasks]
        return result.score, faults, [notice.message for notice in result.notices]

    path = fresh_course / name / f"{name}.ipynb"
    notebooks = [nbformat.read(path, 4), filled_in(path, answer(name, old, new)), filled_in(path, answer(name))]
    with local_grader(find_exercise(name)) as grader:
        grades = list(map(grade, notebooks))
        for notebook in notebooks:
            notebook.cells = [cell for cell in notebook.cells if not is_player(cell)]
        assert grades == list(map(grade, notebooks))
    untouched, faulty, right = (score for score, _, _ in grades)
    assert 0 == untouched < faulty < right == find_exercise(name).max_score


def test_what_a_notebook_comes_with_is_not_copied_code(fresh_course, answer, tmp_path):
    path = fresh_course / "first_steps/first_steps.ipynb"
    (tmp_path / "in").mkdir()
    for student in ("ada", "bo"):
        shutil.copy(path, tmp_path / "in" / f"{student}.ipynb")
    nbformat.write(filled_in(path, answer("first_steps")), tmp_path / "in/cy.ipynb")
    done = gdlab("grade", "first_steps", "in", "--out", "marks", cwd=tmp_path)
    assert done.returncode == 0 and not (tmp_path / "marks" / COPIES_PAGE).exists(), done.stdout + done.stderr


@pytest.mark.parametrize("in_bundle", [False, True])
def test_a_finished_notebook_passes_in_its_kernel_and_as_a_file(course, bundle, answer, tmp_path, in_bundle):
    name = "multivariate" if in_bundle else "real_estate"
    folder = shutil.copytree(bundle, tmp_path / "lab") if in_bundle else course / name
    notebook = filled_in(folder / f"{name}.ipynb", answer(name))
    outputs = run([*notebook.cells, "check().passed"], folder)
    assert not [each for cell in outputs for each in cell or [] if each.output_type == "error"]
    assert shown(outputs[-1]) == "True"
    for path in (tmp_path / "lab.ipynb", folder / f"{name}.ipynb"):
        nbformat.write(notebook, path)
    for done in gdlab("check", "lab.ipynb", cwd=tmp_path), gdlab("check", cwd=folder):
        assert done.returncode == 0 and ".ipynb" in done.stdout and "skipped" not in done.stdout, done.stdout


def test_the_kernel_is_judged_as_it_stands(course, answer):
    marks = course / "marks.txt"
    uphill = """\
def gradient_descent(X, y, theta, alpha, iterations):
    history = []
    for _ in range(iterations):
        history.append(cost(X, y, theta))
        theta = theta + SIGN * alpha * gradient(X, y, theta)
    return theta, history"""
    cells = [
        answer().partition("def plot_cost")[0],
        f"SIGN = open({str(marks)!r}, 'a').write('x')\nnp.random.seed(5)",
        uphill,
        "from grader.student import check, hint\ncheck()",
        "hint()",
        "SIGN = -1\n1 / 0\ndef cost(X, y, theta): return 0",
        "check().passed, np.random.rand() == np.random.RandomState(5).rand()",
    ]
    outputs = run(cells, course / "multivariate")
    assert "gradient_descent  ✗  In [3], line 1" in shown(outputs[3])
    assert "gdlab-player" in shown(outputs[3], "text/html")
    assert "Ask yourself" in shown(outputs[4])
    assert shown(outputs[6]) == "(True, True)"
    assert marks.read_text() == "x"


def rerun(*cells):
    """What is run again for real_estate's variables, after these cells."""
    namespace = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, namespace)
    program = live_program(find_exercise("real_estate").spec, list(cells), namespace)
    return [statement.text.strip() for statement in program.statements]


def test_only_the_last_way_to_a_variable_is_run_again():
    start = "theta = 1; cost_history = []"
    loop = "for _ in range(3):\n    error = theta - y\n    theta -= error / 2\n    cost_history.append(error)"
    cells = ["import time\ny = 5", start, loop, "time.sleep(0)\nprint(theta)", start, loop, "theta_real_estate = theta"]
    assert rerun(*cells) == ["y = 5", "theta = 1", "cost_history = []", loop, "theta_real_estate = theta"]


def test_a_call_is_run_again_only_if_it_may_change_the_variable():
    record, save = "def record(): cost_history.append(1)", "def save(costs): len(costs)"
    cells = [record, save, "cost_history = []", "record()", "save(cost_history)", "cost_history.copy()"]
    assert rerun(*cells) == [record, "cost_history = []", "record()"]


def test_a_function_changed_later_comes_before_the_script():
    old, new = (f"def gradient_descent(): return {value}, []" for value in (1, 2))
    call = "theta_real_estate, cost_history = gradient_descent()"
    assert rerun(old, call, new) == [new, call]


@pytest.fixture
def colab(tmp_path, monkeypatch):
    """Runs a set-up cell where gdlab is missing, with stand-ins for Colab's upload and for %pip."""
    (tmp_path / "content").mkdir()
    monkeypatch.chdir(tmp_path / "content")
    module = ModuleType("google.colab")
    monkeypatch.setitem(sys.modules, "google", ModuleType("google"))
    monkeypatch.setitem(sys.modules, "google.colab", module)

    def set_up(notebook, *uploads):
        installed = []
        module.files = SimpleNamespace(upload=lambda: [(tmp_path / "content" / name).touch() for name in uploads])
        magic = lambda _, line: installed.append(line.format(**sys._getframe(1).f_locals))  # noqa: E731
        code = TransformerManager().transform_cell(setup_of(notebook))
        with monkeypatch.context() as patch:
            patch.setattr("importlib.util.find_spec", lambda name: None)
            exec(code, {"get_ipython": lambda: SimpleNamespace(run_line_magic=magic)})
        return installed

    return set_up


def test_colab_installs_the_uploaded_wheel_or_says_what_is_missing(colab):
    notebook, wheel = notebook_for(find_exercise("line")), "gdlab-0.1.0-py3-none-any.whl"
    with pytest.raises(RuntimeError, match="key.json"):
        colab(notebook, wheel, "exercise.yaml")
    assert colab(notebook, "key.json") == [f'install --quiet "{wheel}"']


def course_notebook(monkeypatch, url):
    """A notebook of the course, made by a gdlab that pip fetched from this git URL."""
    origin = json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "1f"}})
    monkeypatch.setattr(metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin))
    return notebook_for(find_exercise("line"), in_course=True)


def test_colab_installs_from_git_without_credentials(colab, monkeypatch):
    notebook = course_notebook(monkeypatch, "https://ada:secret@example.org/gdlab.git?key=secret")
    assert "secret" not in json.dumps(notebook)
    assert colab(notebook) == ['install --quiet "git+https://example.org/gdlab.git@1f"']


@pytest.mark.parametrize("url", ["file:///home/ada/gdlab", "ssh://git@example.org/gdlab", "https://example.org/$(id)"])
def test_with_no_usable_source_colab_asks_for_the_wheel_and_never_installs_by_name(colab, monkeypatch, url):
    with pytest.raises(RuntimeError, match="--colab"):
        colab(course_notebook(monkeypatch, url))
