"""Slips that beginners type, each made in samples/descent.py."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab.source import parse_source
from gdlab.source.included import include_run_files

SAMPLE = Path(__file__).parent / "samples" / "descent.py"
DESCENT = SAMPLE.read_text(encoding="utf-8")

DAMAGE = st.sampled_from(["", *"()[]\"'\\\n\t :=−", '"""', " lambda ", "\nreturn ", "\ndef "])
DOCSTRING = '"""Return the mean squared error, J = (1/n) Σ error², as one number."""'
BODY = "    error = X @ theta - y\n    return np.mean(error**2)"
UPDATE = "        gradient = 2 / len(y) * X.T @ error\n        theta = theta - alpha * gradient"

# The right text, the slip, its line, and its kind (or the kinds of two slips in one line).
SLIPS = [
    # keywords as names
    (BODY, "    lambda = X @ theta - y\n    return np.mean(lambda**2)", 11, "keyword-as-name"),
    (BODY, "    in = X @ theta - y\n    return np.mean(in**2)", 11, "keyword-as-name"),
    ("cost(X, y, theta):", "cost(X, y, theta, lambda):", 9, "keyword-as-name"),
    ("cost(X, y, theta):", "cost(X, y, theta, class=1):", 9, "keyword-as-name"),
    ("alpha=0.01", "lambda=0.01", 35, "keyword-as-name"),
    ("alpha * gradient", "lambda * gradient", 25, "keyword-as-name"),
    ("for step in", "for lambda in", 22, "keyword-as-name"),
    ("history = []", "pass = []", 21, "keyword-as-name"),
    ("return np.mean", "return = np.mean", 12, "keyword-as-name"),
    ("def cost", "Def cost", 9, "misspelt-keyword"),
    ("def cost", "cost", 9, "missing-def"),
    ("return theta, history", "retrun theta, history", 30, "misspelt-keyword"),
    ("import numpy", "improt numpy", 6, "misspelt-keyword"),
    ("history = []", "cost history = []", 21, "impossible-name"),
    ("history = []", "cost-history = []", 21, "impossible-name"),
    ("history = []", "2nd = []", 21, "impossible-name"),
    # colons
    ("cost(X, y, theta):", "cost(X, y, theta)", 9, "missing-colon"),
    ("range(iterations):", "range(iterations)  # repeat: update", 22, "missing-colon"),
    ("range(iterations):", "range(iterations);", 22, "missing-colon"),
    ("else:", "else", 28, "missing-colon"),
    ('"__main__":', '"__main__"', 33, "missing-colon"),
    ("step == 0:\n            history", "step == 0 history", 26, "missing-colon"),
    ("np.mean(error**2)", "np.mean(error**2):", 12, "extra-colon"),
    # indentation
    (BODY, "error = X @ theta - y\nreturn np.mean(error**2)", 11, "unindented-body"),
    (f"    {DOCSTRING}\n{BODY}", "error = X @ theta - y\n\nreturn np.mean(error**2)", 10, "unindented-body"),
    ("    return np.mean", "return np.mean", 12, "unindented-body"),
    (BODY, BODY.lstrip(), 11, "uneven-indent"),
    (f"        error = X @ theta - y\n{UPDATE}", "    error = X @ theta - y\n    theta = error", 23, "unindented-body"),
    ("            history.append(0)", "        history.append(0)", 27, "unindented-body"),
    ("    return np.mean", "      return np.mean", 12, "unexpected-indent"),
    ("    return np.mean", "   return np.mean", 12, "uneven-indent"),
    ("        error = X", "          error = X", 23, "uneven-indent"),
    ("        gradient =", "       gradient =", 24, "uneven-indent"),
    ("def cost", " def cost", 9, "unexpected-indent"),
    ("    return np.mean", "\treturn np.mean", 12, "mixed-tabs"),
    ("        gradient =", "\t\tgradient =", 24, "mixed-tabs"),
    ("        else:\n", "            else:\n    ", 28, "misplaced-else"),
    (f"    {DOCSTRING}\n{BODY}", "    # TODO", 9, "empty-block"),
    ("history.append(0)", "# nothing yet", 26, "empty-block"),
    ("history.append(cost(X, y, theta))", "", 28, "empty-block"),
    ("theta - alpha * gradient", "theta -\n            alpha * gradient", 25, "split-line"),
    ("theta - alpha * gradient", "theta\n            - alpha * gradient", 26, "split-line"),
    ("    X = np.array", "X = np.array", 34, "unindented-body"),
    ("        error = X", "       error = X", 23, "uneven-indent"),
    ("def descend", "    def descend", 15, "unexpected-indent"),
    ("    return theta, history", "    while theta:\n        # TODO\n    return theta", 30, "empty-block"),
    ("def cost", "def todo():\n    # TODO\n\n\nrate = 1\ndef cost", 9, "empty-block"),
    # brackets
    ("np.mean(error**2)", "np.mean(error**2", 12, "unclosed-bracket"),
    ("np.mean(error**2)", "np.mean((X @ theta - y**2)", 12, "unclosed-bracket"),
    ("len(y) *", "len(y *", 24, "unclosed-bracket"),
    ("cost(X, y, theta):", "cost(X, y, theta:", 9, "unclosed-bracket"),
    ("range(iterations):", "range(iterations:", 22, "unclosed-bracket"),
    ("append(cost(X, y, theta))", "append(cost(X, y, theta", 29, "unclosed-bracket"),
    ("history = []", "history = [", 21, "unclosed-bracket"),
    ("[1, 2], [1, 3]])", "\n        [1, 2,\n        [1, 3]])", 35, "unclosed-bracket"),
    ("np.mean(error**2)", "np.mean(error**2))", 12, "extra-bracket"),
    ("len(y) *", "len(y)) *", 24, "extra-bracket"),
    ("np.mean(error**2)", "np.mean(error**2]", 12, "mismatched-bracket"),
    ("[1, 3]])", "[1, 3])", 34, "mismatched-bracket"),
    # quotes
    ('one number."""', "one number.", 10, "unclosed-docstring"),
    ('one number."""', 'one number.""', 10, "unclosed-docstring"),
    ('"""Return the mean', "Return the mean", 10, "unclosed-docstring"),
    ('each update.\n    """', "each update.\n", 16, "unclosed-docstring"),
    ('unchanged.\n"""', "unchanged.\n", 1, "unclosed-docstring"),
    ('"Cost:"', '"Cost:', 36, "unclosed-quote"),
    ('"Cost:"', "\"Cost:'", 36, "unclosed-quote"),
    ('"Cost:"', 'Cost"', 36, "unclosed-quote"),
    ('"Cost:"', "'It's'", 36, "unclosed-quote"),
    ('"__main__"', '"__main__', 33, "unclosed-quote"),
    # a sign left out
    ("2 / len(y) * X.T", "2X.T", 24, "missing-sign"),
    ("alpha * gradient", "2 gradient", 25, "missing-sign"),
    ("alpha * gradient", "alpha gradient", 25, "missing-sign"),
    ("2 / len(y) * X.T", "(2 / len(y))X.T", 24, "missing-sign"),
    ("return theta, history", "return theta history", 30, "missing-sign"),
    ("[1, 3]", "[1 3 5]", 34, "missing-sign"),
    ('"Cost:",', '"Cost:"', 36, "missing-sign"),
    ("cost(X, y, theta):", "cost(X, y theta):", 9, "missing-comma"),
    ("0.01, iterations", "0.01 iterations", 35, "missing-comma"),
    ("range(iterations):", "range(iterations) if 2step else []:", 22, "missing-operator"),
    ("np.mean", "np mean", 12, "missing-sign"),
    ("step in range", "step range", 22, "missing-in"),
    ("def cost(X, y, theta):", "def cost:", 9, "missing-brackets"),
    # the sign =
    ("step == 0", "step = 0", 26, "equals-for-comparison"),
    ("step == 0", "(step = 0)", 26, "equals-for-comparison"),
    ("step == 0", "step = 0 or step = 1", 26, "equals-for-comparison"),
    ("return np.mean", "return J = np.mean", 12, "equals-in-return"),
    ("history = []", 'history = {"cost" = 1}', 21, "equals-in-dictionary"),
    ("theta = theta - alpha", "theta(0) = theta - alpha", 25, "impossible-target"),
    ("    error = X @ theta - y\n    return", "    X @ theta - y = error\n    return", 11, "impossible-target"),
    ("history = []", "0 = history", 21, "impossible-target"),
    # other languages
    ("else:", "else if step > 0:", 28, "else-if"),
    ("else:", "else step > 0:", 28, "else-condition"),
    ("step == 0", "step == 0 && alpha > 0", 26, "foreign-operator"),
    ("step == 0", "step == 0 || alpha > 0", 26, "foreign-operator"),
    ("step == 0", "!step", 26, "foreign-operator"),
    ("step == 0", "step =< 0", 26, "foreign-operator"),
    ("alpha * gradient", "alpha .* gradient", 25, "foreign-operator"),
    ("history.append(0)", "step++", 27, "increment"),
    ("theta = theta - alpha", "theta - = alpha", 25, "split-operator"),
    ("history = []", "history = []\n    // the costs", 22, "foreign-comment"),
    ("history = []", "var history = []", 21, "declaration"),
    ('print("Cost:", history[-1])', 'print "Cost:", history[-1]', 36, "print-statement"),
    ('print("Cost:", history[-1])', "print history", 36, "print-statement"),
    # pasted from a page
    ("theta - alpha * gradient", "theta − alpha × gradient", 25, "pasted-character"),
    ("error**2", "error²", 12, "pasted-character"),
    ('"Cost:"', "“Cost in €²:”", 36, "pasted-character"),
    ('"Cost:"', '"Cost:”', 36, "pasted-character"),
    ("    return np.mean", "\xa0\xa0\xa0\xa0return np.mean", 12, "pasted-character"),
    ("history = []", "history\u200b = []", 21, "pasted-character"),
    ("cost(X, y, theta):", "cost(X，y，theta)：", 9, "pasted-character"),
    # several slips: the earliest is named
    ("step == 0:", "step = 0", 26, ("missing-colon", "equals-for-comparison")),
    (UPDATE, "        gradient = 2 X.T @ error\n        theta = theta − alpha", 24, "missing-sign"),
    (BODY, "    lambda = (X @ theta - y\n    return 2 / lambda", 11, ("unclosed-bracket", "keyword-as-name")),
    (f"theta):\n    {DOCSTRING}\n{BODY}", "theta)\nerror = 2y\nreturn error", 9, "missing-colon"),
    # no mend works, so nothing is guessed
    ("np.mean(error**2)", "∑ error", 12, "unreadable"),
    ("np.mean(error**2)", "the mean squared error", 12, "unreadable"),
    ("np.mean(error**2)", "np.mean(error**)", 12, "unreadable"),
    ("history = []", "history =", 21, "unreadable"),
    ("history = []", "keep every cost", 21, "unreadable"),
    ("history = []", "theta[0] 1", 21, "unreadable"),
    ("history = []", "break", 21, "unreadable"),
    ("step == 0:", "step == 0 and:", 26, "unreadable"),
    ("range(iterations):", "1:iterations", 23, "unreadable"),
    ("cost(X, y, theta):", "cost(X, y, y):", 9, "unreadable"),
]


def with_slip(right, wrong):
    assert right in DESCENT
    return parse_source("descent.py", DESCENT.replace(right, wrong, 1).encode())


def notebook(*cells):
    document = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    return parse_source("lab.ipynb", json.dumps(document).encode())


def mended(source, mend):
    lines = source.lines[: mend.first - 1] + mend.lines + source.lines[mend.last :]
    return ast.dump(ast.parse("\n".join(lines)))


def underlined(source, problem):
    start, end = problem.span
    return source.lines[problem.line - 1][start:end]


@pytest.mark.parametrize("right, wrong, line, kind", SLIPS, ids=[slip[1][:30] for slip in SLIPS])
def test_a_slip_is_named_once_at_its_line(right, wrong, line, kind):
    source = with_slip(right, wrong)
    [problem] = source.problems
    assert problem.line == line
    assert problem.kind in (kind if isinstance(kind, tuple) else [kind])
    assert bool(problem.mends) == (kind != "unreadable") and len(problem.mends) <= 4
    for mend in problem.mends:
        compile("\n".join(mend.lines), "mend", "exec")
        assert mended(source, mend)  # the whole file parses with it
        assert mend.first <= mend.line <= mend.last


@pytest.mark.parametrize(
    "right, wrong, marked",
    [
        ("alpha * gradient", "alpha gradient", "alpha gradient"),
        ("theta - alpha * gradient", "theta − alpha × gradient", "−"),
        ("len(y) *", "len(y *", "("),
        ("step == 0", "step = 0", "="),
        ("else:", "else", "e"),
        ('one number."""', "one number.", '"""'),
        (BODY, "error = X @ theta - y\nreturn np.mean(error**2)", "error = X @ theta - y"),
        ("        gradient =", "\t\tgradient =", "\t\t"),
    ],
)
def test_a_mend_gives_back_what_was_meant(right, wrong, marked):
    source = with_slip(right, wrong)
    [problem] = source.problems
    assert ast.dump(ast.parse(DESCENT)) in [mended(source, mend) for mend in problem.mends]
    assert underlined(source, problem) == marked


@pytest.mark.parametrize("top", ["def cost(e):", 'def cost(e):\n    """J"""', "Def cost(e):"])
def test_an_unindented_body_belongs_to_its_function(top):
    margin = "    " if top.startswith("Def") else ""
    text = f"def before():\n    pass\n{top}\n{margin}e = e**2\n{margin}return e\nrate = 1\n"
    source = parse_source("lab.py", text.encode())
    [problem] = source.problems
    assert (problem.defines, problem.mends[0].first) == ("cost", 3)
    assert ast.unparse(source.tree) == "def before():\n    pass\nrate = 1"


def test_a_far_return_is_not_given_to_a_function():
    source = parse_source("lab.py", b"def show():\n    pass\n\n\nx = 1\n\n\nif x:\n    return x\n")
    [problem] = source.problems
    assert (problem.line, problem.defines, problem.mends, len(source.tree.body)) == (9, None, (), 2)


def test_rival_mends_have_their_own_kinds():
    [problem] = parse_source("lab.py", b"y = 2 x").problems
    assert [mend.kind for mend in problem.mends] == ["missing-operator", "missing-comma"]
    assert problem.message not in [mend.message for mend in problem.mends]


def test_a_slip_in_a_notebook():
    source = notebook("a = 1\nb = 2", "%%time\n  def f(θ):\n      !ls\n      return 2θ")
    [problem] = source.problems
    assert (source.where(problem.line), underlined(source, problem)) == ("lab.ipynb, cell 2, line 4", "2θ")
    mend = problem.mends[0]
    names = {}
    exec("\n".join(mend.lines), names)
    assert (mend.first, mend.last, mend.line, names["f"](4)) == (4, 6, 6, 8)


def test_a_slip_in_a_file_that_is_run():
    source = notebook("a = 1\n%run helpers.py")
    include_run_files(source, {"helpers.py": b"b = 1\nif b\n    c = 2\n"}.get)
    [mend] = source.problems[0].mends
    assert [source.where(line) for line in (mend.first, mend.line, mend.last)] == [f"helpers.py:{n}" for n in (2, 2, 3)]


def test_the_tries_run_out_in_a_file_of_slips():
    function = "def f(x):\n" + "    x = x + 1\n" * 300 + "    return 2x\n"
    problems = parse_source("lab.py", (function * 200).encode()).problems
    assert [problem.line for problem in problems] == list(range(302, 302 * 201, 302))
    assert problems[0].mends and not problems[-1].mends


def test_sound_code_does_not_load_the_search():
    code = (
        "import sys; from gdlab.source import parse_source; parse_source('a.py', b'!ls\\nx = 1');"
        "sys.exit('gdlab.source.broken' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(DESCENT)), st.integers(0, 4), DAMAGE), min_size=1, max_size=3))
def test_any_mend_compiles_and_lies_in_the_file(damages):
    text = DESCENT
    for position, length, damage in damages:
        text = text[:position] + damage + text[position + length :]
    source = parse_source("descent.py", text.encode())
    for problem in source.problems:
        for mend in problem.mends:
            compile("\n".join(mend.lines) + "\n", "mend", "exec")
            assert 1 <= mend.first <= mend.line <= mend.last <= len(source.lines)
            assert len(mend.lines) == mend.last - mend.first + 1
            assert mend.span is None or 0 <= mend.span[0] < mend.span[1] <= len(source.lines[mend.line - 1])


def test_a_slip_beside_an_fstring_of_python_3_12():
    source = parse_source("lab.py", b'print(f"{d["a"]}" cost)')
    [problem] = source.problems
    assert problem.mends[0].lines == ['print(f"{d["a"]}", cost)']
