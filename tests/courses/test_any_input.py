"""Whatever is typed as a `call`, a `literal` or a check, the exercise grades or names what is wrong with it."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab import InputError
from grader.execute.in_process import InProcess
from grader.exercise.load import find_exercise
from grader.marking.grader import Grader
from grader.records.result import Submission

SOLUTION = "def wrap(x):\n    return [x, x]\n"
CHECK = "def is_fine(result, x):\n    assert len(result) == 2\n"
WORDS = ["wrap", "x", "result", "(", ")", "[", "]", "{", "}", ",", ":", " ", "\n", "=", "1", "'a'", "*", ".", "None"]
WORDS += [
    "return ",
    "yield ",
    "await ",
    "lambda ",
    "assert ",
    "import ",
    "1e999",
    "b''",
    "1j",
    "#",
    "\\",
    "θ",
    "\0",
    "-",
]
SEEDED = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def slips_in(*texts):
    """One of these texts, with a few characters replaced by a few words."""
    words = st.lists(st.sampled_from(WORDS), max_size=3).map("".join)

    def spoil(text, place, lost, typed):
        place %= len(text) + 1
        return text[:place] + typed + text[place + lost :]

    return st.builds(spoil, st.sampled_from(texts), st.integers(0, 99), st.integers(0, 3), words)


def write(folder, call="", literal="[1, 'a']", check=""):
    task = {"args": ["x"], "call": call, "check": "is_fine" if check else ""}
    spec = {"name": "lab", "tasks": {"wrap": task}, "cases": {"one": {"inputs": {"x": {"literal": literal}}}}}
    (folder / "solution").mkdir()
    for name, text in {"exercise.yaml": yaml.safe_dump(spec), "solution/lab.py": SOLUTION, "checks.py": check}.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def status_of_the_solution(folder):
    """Or "refused", by a message that says where to look."""
    try:
        result = Grader(find_exercise(folder), InProcess()).grade(
            Submission("ada", "lab.py", {"lab.py": SOLUTION.encode()})
        )
    except InputError as error:
        assert error.remedy and any(name in error.cause for name in ("exercise.yaml", "checks.py", "lab.py"))
        return "refused"
    return result.tasks[0].status


@SEEDED
@given(slips_in("wrap(x)", "pair = wrap(x)\npair[0]", "wrap(wrap(x))[1]"))
def test_any_call(tmp_path_factory, call):
    assert status_of_the_solution(write(tmp_path_factory.mktemp("call"), call=call)) in ("passed", "refused")


@SEEDED
@given(slips_in("[(1, 'a'), (2.5, None)]", "{'a': {1, 2}, 3: []}"))
def test_any_literal(tmp_path_factory, literal):
    assert status_of_the_solution(write(tmp_path_factory.mktemp("literal"), literal=literal)) in ("passed", "refused")


@SEEDED
@given(slips_in(CHECK))
def test_any_check(tmp_path_factory, check):
    folder = write(tmp_path_factory.mktemp("check"), check=check)
    status = status_of_the_solution(folder)
    if status == "failed":  # then the check itself must say so
        names = {}
        exec(check, names)
        with pytest.raises(AssertionError):
            assert names["is_fine"](result=[[1, "a"]] * 2, x=[1, "a"]) is not False
    else:
        assert status in ("passed", "unjudged", "refused")


@pytest.mark.parametrize(
    "too_long",
    [{"call": "wrap(x) " * 1_300}, {"literal": "[" + "1," * 100_000 + "]"}, {"check": CHECK + "#" * 1_000_000}],
)
def test_past_its_limit_each_is_refused(tmp_path, too_long):
    with pytest.raises(InputError, match="10000|200,?000|1 MB"):
        find_exercise(write(tmp_path, **too_long))
