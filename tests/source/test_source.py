import ast
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab.errors import InputError
from gdlab.source import MAX_CODE, parse_source, read_source

SAMPLE = Path(__file__).parent / "samples" / "lab.py"
LAB = SAMPLE.read_text(encoding="utf-8")


def script(text):
    return parse_source("lab.py", text.encode())


def notebook(*cells, name="lab.ipynb", encoding="utf-8"):
    pairs = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    document = {
        "cells": [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in pairs],
        "metadata": {"kernelspec": {"name": "conda-env-ml", "language": "R"}},
    }
    return parse_source(name, json.dumps(document).encode(encoding))


def functions(source):
    return {node.name: node.lineno for node in source.tree.body if isinstance(node, ast.FunctionDef)}


def run(source):
    names = {}
    exec(compile(source.tree, source.name, "exec"), names)
    return names


def test_a_clean_file_is_what_python_reads():
    source = read_source(SAMPLE)
    assert ast.dump(source.tree, include_attributes=True) == ast.dump(ast.parse(LAB), include_attributes=True)
    assert (source.lines, source.problems, source.where(6)) == (LAB.splitlines(), [], "lab.py:6")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", ["", "!ls\n", "\0\0\0\0"])
def test_however_it_was_saved(encoding, newline, tail):
    source = parse_source("lab.py", (LAB + tail).replace("\n", newline).encode(encoding))
    assert (functions(source), source.problems) == ({"predict": 6, "cost": 11, "gradient": 20}, [])
    if encoding.startswith("utf"):
        assert source.lines[:26] == LAB.splitlines()


@pytest.mark.parametrize(
    "encoding, comment",
    [("cp1252", "coût élevé"), ("cp1251", "градиент"), ("cp932", "勾配の表"), ("mac_roman", "größe")],
)
def test_comments_in_a_legacy_encoding(encoding, comment):
    assert run(parse_source("lab.py", f"# {comment}\nx = 7 % 4  # {comment}\n".encode(encoding)))["x"] == 3


@pytest.mark.parametrize("code", ["θ = 1", "α=1;θ=α # ∇−·ᵀ²½", "θ = 1 # 🙂🙂🙂", "ŷ = θ = 1  # 梯度"])
def test_greek_names_survive_beside_a_magic(code):
    assert run(script(f"!ls\n{code}\n"))["θ"] == 1


@pytest.mark.parametrize(
    "right, wrong, line, kind",
    [
        ("np.mean(error**2)", "np.mean(error**2", 17, "unclosed-bracket"),
        ("np.mean(error**2)", "np.mean(error**2))", 17, "extra-bracket"),
        ("np.mean(error**2)", "np.mean('error**2)", 17, "unclosed-quote"),
        ('½.\n    """', "½.", 12, "unclosed-docstring"),
        ("def cost(X, y, theta):", "def cost(X, y, theta)", 11, "missing-colon"),
        ("def cost(X, y, theta):", "def cost(X, y, theta:", 11, "unclosed-bracket"),
        ("def cost(X, y, theta):", "@staticmethod\ndef cost(X, y, theta", 12, "unclosed-bracket"),
        ("def cost(X, y, theta):", "def cost(X, y, y):", 11, "unreadable"),
        ("def cost(X, y, theta):", " def cost(X, y, theta):", 11, "unexpected-indent"),
        ("    return np.mean", "      return np.mean", 17, "unexpected-indent"),
        ("    return np.mean", "  return np.mean", 17, "uneven-indent"),
        ("    return np.mean", "\treturn np.mean", 17, "mixed-tabs"),
        ("    return np.mean", "return np.mean", 17, "unindented-body"),
        ("    error = predict(X, theta) - y\n    return np", "error = 0\n    return np", 16, "uneven-indent"),
        ("    return np.mean", "    break; np.mean", 17, "unreadable"),
        ("    return np.mean", "    if X:\n    return np.mean", 18, "unindented-body"),
    ],
)
def test_a_syntax_error_costs_one_function(right, wrong, line, kind):
    source = script(LAB.replace(right, wrong))
    shift = wrong.count("\n") - right.count("\n")
    assert functions(source) == {"predict": 6, "gradient": 20 + shift}
    assert run(source)["rate"] == 0.1
    [problem] = source.problems
    assert (problem.defines, problem.line, problem.kind) == ("cost", line, kind)


def test_two_errors_do_not_cancel_out():
    source = script("def a():\n    x = (1\ndef b():\n    return 2\ndef c():\n    return 3)\n")
    assert (list(functions(source)), [problem.defines for problem in source.problems]) == (["b"], ["a", "c"])


def test_a_broken_top_level_statement_defines_nothing():
    source = script("a = [1,\nb = 2\n c = 3\ndef f():\n    return 1\nreturn 4\nawait f()\n")
    assert [(problem.line, problem.defines) for problem in source.problems][1:] == [
        (3, None),
        (6, None),
        (7, None),
    ]
    assert run(source)["b"] == 2 and run(source)["f"]() == 1


def test_magics_are_dropped_and_timed_code_is_kept():
    source = notebook(
        "!pip install it's \\\n   more\n%matplotlib inline\nfiles = !ls\nnp.dot?\n??np.dot\npip install x",
        "%%time\na = 1",
        "if a:\n    %time b = 2\n    !echo (\nc = %time b + 1",
        "%%bash\nexit 1\nif then",
        "  d = 4\n  e = 5",
        ">>> def f():\n...     return 6",
        "%%writefile lab.py\ng = 7",
        "from __future__ import annotations",
    )
    names = run(source)
    assert source.problems == []
    assert [names[name] for name in "abcdeg"] + [names["f"]()] == [1, 2, 3, 4, 5, 7, 6]
    assert source.lines[0] == "!pip install it's \\"


def test_what_only_looks_like_a_magic():
    names = run(script('!ls\na = (7\n% 4)\nb = (1\n!= 2)\nc = """\n%time x\n!ls"""\nd = 9 \\\n% 5\ncd = 1\n'))
    assert [names[name] for name in "abcd"] == [3, True, "\n%time x\n!ls", 4]


def test_a_colab_download():
    note = "# Commented out IPython magic to ensure Python compatibility.\n"
    source = script(f"{note}# %%time\n# def f():\n# \n#     return 1\n\n# g = 1\n{note}# %time h = f()\n")
    names = run(source)
    assert (functions(source), names["h"], "g" in names) == ({"f": 3}, 1, False)
    assert source.lines[2] == "# def f():"


def test_a_jupyter_export():
    source = script(
        "get_ipython().run_line_magic('matplotlib', 'inline')\n"
        "get_ipython().run_cell_magic('time', '', 'def f():\\n    return 1\\n')\n"
    )
    assert (functions(source), run(source)["f"]()) == ({"f": 2}, 1)


@pytest.mark.parametrize("name, encoding", [("lab.ipynb", "utf-16"), ("lab.py", "utf-8-sig")])
def test_places_in_a_notebook(name, encoding):
    text = ("markdown", "Mine:\n```python\ndef cost(X):\n    return 0\ndef f(): ...\n```")
    source = notebook("a = 1\n", text, "", "b = 2\nc = (\n", "def f():\n    pass", name=name, encoding=encoding)
    assert source.where(1) == f"{name}, cell 1, line 1"
    assert source.where(source.problems[0].line) == f"{name}, cell 4, line 2"
    assert source.where(functions(source)["f"]) == f"{name}, cell 5, line 1"
    assert source.not_code == {"cost": f"{name}, cell 2, line 3"}


@pytest.mark.parametrize(
    "name, data, says",
    [
        ("a.ipynb", b"", "empty"),
        ("a.ipynb", b'{"cells": [', "damaged"),
        ("a.ipynb", b"[1]", "no list of cells"),
        ("a.ipynb", b'{"cells": [3]}', "Cell 1"),
        ("a.ipynb", b"[" * 100_000, "nests too deeply"),
        ("a.ipynb", b'{"cells": [' + b"{}," * 10_000 + b"{}]}", "10,000 cells"),
        ("a.py", b"#" * (MAX_CODE + 1), "1 MB of code"),
        ("a.py", b"x = " + b"1+" * 300 + b"1", "200 deep"),
        ("a.py", b"x = " + b"a+" * 300_000 + b"1", "200 deep"),
        ("a.py", b"x = " + b"-" * 100_000 + b"1", "200 deep"),
        ("a.py", b"x = (\n" * 50_000, "too many syntax errors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, data, says):
    with pytest.raises(InputError, match=says):
        parse_source(name, data)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_source(tmp_path / "gone.py")


DAMAGE = st.sampled_from(["(", "]", '"', "'''", "\\", "\n", "\t", " ", "%", "!", ":", "\0", "\f", "@", "def "])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(LAB.index("    error"), LAB.index("**2")), DAMAGE)
def test_damage_inside_one_function_spares_the_others(position, damage):
    source = script(LAB[:position] + damage + LAB[position:])
    assert {"predict", "gradient"} <= set(functions(source))
    compile(source.tree, "lab.py", "exec")
    assert all(1 <= problem.line <= len(source.lines) for problem in source.problems)


@pytest.mark.parametrize(
    "expression, text",
    [
        ('f"{d["a"]:>{d["a"] + 1}}"', "  2"),
        ('"<" f"{d["a"] = } {{}}" ">"', '<d["a"] = 2 {}>'),
        ('f"{"\\n".join("ab")!r}"', "'a\\nb'"),
        ("f'{f'{d['a'] != 1}'}\\N{DEGREE SIGN}'", "True°"),
        ('rf"\\{d["a"]}"', "\\2"),
        ('f"{d[\n    "a"  # the only key }\n]}"', "2"),
        ('f"""{ {"k": "}"}["k"] + """!""" }\n"""', "}!\n"),
    ],
)
def test_the_fstrings_of_python_3_12_are_read_on_any_python(expression, text):
    source = script(f"d = {{'a': 2}}  # it's\ntext = {expression}\ndef after():\n    pass\n")
    assert (source.problems, run(source)["text"]) == ([], text)
    assert functions(source) == {"after": 3 + expression.count("\n")}


@pytest.mark.parametrize("line", ['f"{}"', 'f"{d["a"}"', 'f"{1 +}"', 'f"{x"', 'f"{x}}"', 'f"a "b" c"', "a[1, *] = 1"])
def test_a_mistake_is_not_taken_for_newer_syntax(line):
    [problem] = script(f"x = 1\n{line}\n").problems
    assert (problem.line, problem.needs) == (2, "")


def test_await_is_right_at_the_top_of_a_notebook_only():
    assert notebook("x = await fetch()").problems[0].needs
    assert not script("x = await fetch()").problems[0].needs
