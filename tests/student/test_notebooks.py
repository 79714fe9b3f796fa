import json
import shutil
import sys
from importlib import metadata
from types import ModuleType, SimpleNamespace

import nbformat
import pytest
from helpers import gdlab
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from gdlab.source import parse_source, read_source
from grader.exercise.load import built_in_names, find_exercise
from grader.student.live import live_program
from grader.student.notebooks import notebook_for, starter_cells


def run(cells, folder):
    """Each cell's outputs, from a real kernel."""
    notebook = new_notebook(cells=[new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells])
    NotebookClient(notebook, timeout=120, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [cell.get("outputs") for cell in notebook.cells]


def shown(outputs, kind="text/plain"):
    assert outputs[-1].output_type == "execute_result", outputs
    return outputs[-1].data[kind]


def filled_in(path, solution):
    """The generated notebook, with the solution's cells in place of the starter's."""
    notebook = nbformat.read(path, 4)
    sources = read_source(path.with_suffix(".py")), parse_source("solution.py", solution.encode())
    done = {starter: solved for (_, starter), (_, solved) in zip(*map(starter_cells, sources), strict=True)}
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
    first_cell = nbformat.read(fresh_course / name / f"{name}.ipynb", as_version=4).cells[0].source
    assert [file for file in find_exercise(name).spec.files if f'"{file}"' not in first_cell] == []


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
    """Runs a first cell where gdlab is missing, with stand-ins for Colab's upload and for %pip."""
    (tmp_path / "content").mkdir()
    monkeypatch.chdir(tmp_path / "content")
    module = ModuleType("google.colab")
    monkeypatch.setitem(sys.modules, "google", ModuleType("google"))
    monkeypatch.setitem(sys.modules, "google.colab", module)

    def set_up(notebook, *uploads):
        installed = []
        module.files = SimpleNamespace(upload=lambda: [(tmp_path / "content" / name).touch() for name in uploads])
        magic = lambda _, line: installed.append(line.format(**sys._getframe(1).f_locals))  # noqa: E731
        code = TransformerManager().transform_cell("".join(notebook["cells"][0]["source"]))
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
