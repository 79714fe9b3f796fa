"""IPython's additions to Python, taken out again without moving any line."""

import ast
import re
from contextlib import suppress

from gdlab.source.recovery import parse
from gdlab.source.scanner import indent, is_blank, statement_end

COLAB_NOTE = "# Commented out IPython magic to ensure Python compatibility."
EXPORTED_CALL = "get_ipython()."  # how Jupyter's "Export as script" writes a magic

WRAPS_PYTHON = re.compile(r"%%(time|timeit|capture|prun|(writefile|file)\s.*\.py)\b")
TIMED = re.compile(r"^(\s*(?:\w[\w, ]*=\s*)?)%time\s+(?=\S)")
MAGIC = re.compile(
    r"""\s*(
        [!%?]                                    # !ls  %matplotlib  ?np.dot
      | \w[\w, ]*=\s*(!|%[a-z])                  # files = !ls
      | [\w.]+\?\??\s*$                          # np.dot?
      | (pip3?|conda|cd|ls|matplotlib)\ +[\w/~]  # a magic without its %
    )""",
    re.VERBOSE,
)
PROMPT = re.compile(r"^(>>>|In \[\d+\]:|\s*\.\.\.:|\.\.\.)( |$)")


def has_exported_magics(text: str) -> bool:
    return COLAB_NOTE in text or EXPORTED_CALL in text


def python_lines(lines: list[str], in_notebook: bool) -> list[str]:
    """Line for line, the Python in a cell or a script.

    >>> python_lines(["!pip install numpy", "%time theta = fit()"], in_notebook=True)
    ['pass', 'theta = fit()']
    """
    lines = _as_jupyter_reads(lines) if in_notebook else _undo_colab_comments(lines)
    index = 0
    while index < len(lines):
        lines[index] = TIMED.sub(r"\1", lines[index])
        if MAGIC.match(lines[index]):
            index = _replace_with_pass(lines, index)
        else:
            index, _ = statement_end(lines, index)
    return lines


def _replace_with_pass(lines: list[str], start: int) -> int:
    """A magic may be a block's only statement, and a backslash continues it."""
    end = start + 1
    while end < len(lines) and lines[end - 1].endswith("\\"):
        end += 1
    lines[start:end] = [indent(lines[start]) + "pass"] + [""] * (end - start - 1)
    return end


def _as_jupyter_reads(lines: list[str]) -> list[str]:
    """Jupyter forgives pasted prompts and an indented cell; %%bash and its kin hold no Python."""
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("%%") and not WRAPS_PYTHON.match(first.lstrip()):
        return [""] * len(lines)
    if first.startswith((">>>", "In [")):
        return [PROMPT.sub("", line) for line in lines]
    margin = indent(next((line for line in lines if not is_blank(line)), ""))
    return [line.removeprefix(margin) for line in lines]


def _undo_colab_comments(lines: list[str]) -> list[str]:
    """Colab's .py download comments out a %time line, and the whole of a %%time cell."""
    if COLAB_NOTE not in lines:
        return list(lines)
    restored, inside = [], False
    for previous, line in zip(["", *lines], lines):
        opens = previous == COLAB_NOTE and WRAPS_PYTHON.match(line[2:]) is not None
        inside = (inside or opens) and (line == "#" or line.startswith("# "))
        restored.append(line[2:] if inside else re.sub(r"^(\s*)# (\s*%time )", r"\1\2", line))
    return restored


def unwrap_exported_calls(body: list[ast.stmt]) -> list[ast.stmt]:
    """Replace each `get_ipython().run_cell_magic("time", "", code)` by its code; drop the other magics."""
    return [inner for statement in body for inner in _unwrapped(statement)]


def _unwrapped(statement: ast.stmt) -> list[ast.stmt]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments)):
            match arguments:
                case [ast.Constant("time" | "capture"), *_, ast.Constant(str(code))]:
                    with suppress(SyntaxError, ValueError):
                        body = parse(python_lines(code.split("\n"), in_notebook=True))
                        for node in ast.walk(ast.Module(body, [])):
                            ast.copy_location(node, statement)
                        return body
                    return [statement]
            return []
    return [statement]
