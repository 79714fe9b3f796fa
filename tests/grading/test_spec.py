"""A bad exercise is reported with its file, line and key."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab import InputError
from grader.execute.in_process import InProcess
from grader.exercise.load import find_exercise
from grader.marking.grader import Grader
from grader.records.result import Submission

SPEC = """\
name: double  # café
tolerance: {relative: 1e-3}
tasks:
  double:
    args: [x]
    points: 2
cases:
  small:
    inputs:
      x: [1, 2]
  drawn:
    inputs:
      x: {random: normal, shape: [3]}
"""
HIDDEN = "cases:\n  secret:\n    inputs: {x: {random: uniform, shape: [4]}}\n"
MISTAKES = "mistakes:\n  triple:\n    message: Thrice.\n    changes:\n      - {in: double, replace: '2', with: '3'}\n"


def write(folder, spec=SPEC, hidden=HIDDEN, mistakes=MISTAKES, solution="def double(x):\n    return 2 * x\n"):
    (folder / "solution").mkdir(exist_ok=True)
    files = {"exercise.yaml": spec, "solution/hidden.yaml": hidden, "solution/mistakes.yaml": mistakes}
    for name, text in {**files, "solution/double.py": solution}.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def grade_wrong_answer(folder, seed=None):
    grader = Grader(find_exercise(folder), InProcess(), seed)
    files = {"double.py": b"def double(x):\n    return 5 * x\n"}
    return grader.grade(Submission("ada", "double.py", files), evidence=True)


def inputs_by_case(folder, seed):
    [task] = grade_wrong_answer(folder, seed).tasks
    return {evidence.case: evidence.inputs for evidence in task.evidence}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(tmp_path, encoding):
    exercise = find_exercise(write(tmp_path, SPEC.replace("\n", "\r\n").encode(encoding)))
    assert (exercise.spec.tolerance.relative, exercise.max_score) == (0.001, 2)


def test_only_hidden_inputs_follow_the_seed(tmp_path):
    write(tmp_path)
    one = inputs_by_case(tmp_path, seed=1)
    other = inputs_by_case(tmp_path, seed=2)
    assert inputs_by_case(tmp_path, seed=1) == one
    assert one["drawn"] == other["drawn"]
    assert one["secret"] != other["secret"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: 2", "point: 2", r"line 6, key tasks.double.point: .*\nDid you mean `points`"),
        ("points: 2", "points: many", "line 6, key tasks.double.points: Expected `float`"),
        ("points: 2", "points: -1", "line 6, key tasks.double.points: .*>= 0"),
        ("points: 2", "points: 2\n    points: 3", "line 7: the key `points` is given twice"),
        ("points: 2", "role: cots", "line 6, key tasks.double.role: "),
        ("points: 2", "role: cost", "line 6, key tasks.double.role: a cost needs the features, y and the parameters"),
        ("tasks:", "forbid: {imports: [scikit-learn]}\ntasks:", "line 3, key forbid.imports.0: "),
        ("tasks:", "forbid: {calls: [numpy.linalg.nrom]}\ntasks:", "line 3, key forbid.calls.0: there is no function"),
        ("    points", "\tpoints", "line 6: "),
        ("name: double", "title: double", "line 1: missing key `name`"),
        ("name: double", "version: 2\nfuture: 1", "format 2.*\nUpgrade"),
        ("x: [1, 2]", "x: [[1, 2], [3]]", "line 10, key cases.small.inputs.x: .*equal length"),
        ("x: [1, 2]", "z: [1, 2]", "line 10, key cases.small.inputs.z: `z` is not an argument"),
        ("normal", "gaussian", "line 13, key cases.drawn.inputs.x.random: .*\nChoose from"),
        ("[3]", "[9999, 9999]", "line 13, .*at most 100,000"),
        ("  drawn:\n", "  drawn:\n    like: drawn\n", "line 12, key cases.drawn.like: "),
        ("  drawn:\n", "  drawn:\n    expect: {half: 1}\n", "line 12, .*`half` is not a task"),
        ("[1, 2]", "[" * 40 + "]" * 40, "nested more than 30"),
        ("[1, 2]", "[" * 100_000, "nest"),
        ("[1, 2]", "&a [*a]", "alias names the value that it stands in"),
        ("[1, 2]", "[&a0 [1], " + ", ".join(f"&a{k + 1} [*a{k}, *a{k}]" for k in range(60)) + "]", "500,000 values"),
        ("[1, 2]", "!!python/object/apply:os.getcwd []", "line 10: "),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_spec(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"(?s)exercise\.yaml.*{message}"):
        find_exercise(write(tmp_path, SPEC.replace(old, new)))


def test_a_misnamed_staff_file_is_not_ignored(tmp_path):
    (write(tmp_path) / "solution/hidden.yaml").rename(tmp_path / "solution/hidden.yml")
    with pytest.raises(InputError, match="Did you mean `hidden.yaml`"):
        find_exercise(tmp_path)


def test_bad_staff_files(tmp_path):
    with pytest.raises(InputError, match="hidden.yaml, line 2, key cases.small: a visible case"):
        find_exercise(write(tmp_path, hidden=HIDDEN.replace("secret", "small")))
    with pytest.raises(InputError, match="mistakes.yaml, line 5, .*`7` occurs 0 times"):
        find_exercise(write(tmp_path, mistakes=MISTAKES.replace("'2'", "'7'")))
    write(tmp_path, solution="def double(x):\n    return 2 * x[9]\n")
    with pytest.raises(InputError, match="double.*`small`.*IndexError"):
        grade_wrong_answer(tmp_path)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["x", "double", "small", "loop", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["x", "random", "shape", "inputs", "args", "double", "like"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)
PLACES = [
    *([key] for key in ("name", "tasks", "cases", "tolerance", "forbid", "version")),
    *(["tasks", "double", key] for key in ("args", "returns", "variables", "role", "tolerance")),
    *(["cases", "drawn", key] for key in ("inputs", "like", "tasks", "expect", "repeat")),
    *(["cases", "drawn", "inputs", "x", key] for key in ("random", "shape", "low", "bias")),
    ["cases", "small", "inputs", "x"],
]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.sampled_from(PLACES), VALUES)
def test_any_value_anywhere_loads_or_is_refused_clearly(tmp_path_factory, place, value):
    document = inner = yaml.safe_load(SPEC.replace("1e-3", "0.001"))
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = value
    folder = write(tmp_path_factory.mktemp("spec"), yaml.safe_dump(document))
    try:
        assert grade_wrong_answer(folder).tasks
    except InputError as error:
        assert error.remedy and ("line" in error.cause or "solution" in error.cause or folder.name in error.cause)
