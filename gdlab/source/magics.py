"""IPython's additions to Python, taken out again without moving any line.

A magic that could change what the code computes leaves its text in the tree, as a bare string that does nothing
when it runs. So whoever runs the code can follow the magic, or say that it was skipped.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass

from gdlab.source.recovery import parse
from gdlab.source.scanner import indent, is_blank, statement_end

COLAB_NOTE = "# Commented out IPython magic to ensure Python compatibility."
EXPORTED_CALL = "get_ipython()."  # how Jupyter's "Export as script" writes a magic
KEPT = "IPython magic: "  # starts the string that stands for a magic

SHELL = {"!", "sx", "system", "bash", "sh", "script", "cp", "mv", "pip", "conda"}
KEPT_LINE_MAGICS = SHELL | {"run", "load", "pylab", "cd", "store", "aimport"}
ONLY_DISPLAY = {"html", "HTML", "markdown", "latex", "svg", "javascript", "js"}
PYLAB_MODULES = "import numpy, numpy as np, matplotlib; from matplotlib import pylab, mlab, pyplot, pyplot as plt"
PYLAB = f"{PYLAB_MODULES}; from matplotlib.pylab import *; from numpy import *"

PARTS = re.compile(r"(?:(?P<targets>\w[\w, ]*)=\s*(?=[!%]))?(?P<sign>%{0,2})(?P<name>!|\w*)!?\s*(?P<argument>.*)")
WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
WRAPS_PYTHON = re.compile(r"%%(time|timeit|capture|prun|gdtrace)\b")
WRITES_PYTHON = re.compile(r"%%(writefile|file)\s.*\.py\b")
TIMED = re.compile(r"^(\s*(?:\w[\w, ]*=\s*)?)%(?:time|prun)\s+(?=[^\s-])")
COMMENTED_BY_COLAB = re.compile(r"^(\s*)# (\s*%(?:time|run|pylab|cd|store)\b)")
MAGIC = re.compile(
    r"""\s*(
        [!%?]                                    # !ls  %matplotlib  ?np.dot
      | \w[\w, ]*=\s*(!|%[a-z])                  # files = !ls
      | [\w.]+\?\??\s*$                          # np.dot?
      | (pip3?|conda|cd|ls|matplotlib|pylab)\ +[\w/~]  # a magic without its %
      | run\ +[\w/.-]+\.(py|ipynb)\s*$
    )""",
    re.VERBOSE,
)
PROMPT = re.compile(r"^(>>>|In \[\d+\]:|\s*\.\.\.:|\.\.\.)( |$)")


@dataclass(frozen=True)
class Magic:
    text: str  # its first line, as it was typed
    name: str  # "run" for %run, and "!" for a shell command
    argument: str
    targets: list[str]  # the variables that it assigns, as in `files = !ls`
    body: str | None  # the rest of the cell, for a %% magic

    @classmethod
    def read(cls, text: str) -> "Magic":
        first, _, body = text.partition("\n")
        parts = PARTS.match(first)
        assert parts  # every part is optional
        targets = re.findall(r"\w+", parts["targets"] or "")
        return cls(first, parts["name"], parts["argument"].strip(), targets, body if parts["sign"] == "%%" else None)

    @property
    def words(self) -> list[str]:
        return ["".join(groups) for groups in WORD.findall(self.argument)]

    @property
    def path(self) -> str:
        """
        >>> Magic.read('%run -i "my helpers.py" 3').path
        'my helpers.py'
        """
        return next((word for word in self.words if not word.startswith("-")), "")


def magic_of(node: ast.AST) -> Magic | None:
    """The magic that this statement stands for, if any."""
    match node:
        case ast.Expr(ast.Constant(str(text))) if text.startswith(KEPT):
            return Magic.read(text.removeprefix(KEPT))
    return None


def has_exported_magics(text: str) -> bool:
    return COLAB_NOTE in text or EXPORTED_CALL in text


def python_lines(lines: list[str], in_notebook: bool) -> list[str]:
    """Line for line, the Python in a cell or a script.

    >>> python_lines(["%matplotlib inline", "%time theta = fit()", "%run helpers.py"], in_notebook=True)
    ['pass', 'theta = fit()', "'IPython magic: %run helpers.py'"]
    """
    lines = _as_jupyter_reads(lines) if in_notebook else _undo_colab_comments(lines)
    index = 0
    while index < len(lines):
        lines[index] = TIMED.sub(r"\1", lines[index])
        if MAGIC.match(lines[index]):
            index = _replace_line_magic(lines, index)
        else:
            index, _ = statement_end(lines, index)
    return lines


def _replace_line_magic(lines: list[str], start: int) -> int:
    """A magic may be a block's only statement, and a backslash continues it."""
    end = start + 1
    while end < len(lines) and lines[end - 1].endswith("\\"):
        end += 1
    text = " ".join(line.strip().removesuffix("\\") for line in lines[start:end])
    margin = indent(lines[start])
    magic = Magic.read(text)
    if magic.name == "pylab" and not margin:  # `import *` is allowed only at the top level
        statement = PYLAB_MODULES if "--no-import-all" in magic.words else PYLAB
    elif magic.name in KEPT_LINE_MAGICS or magic.targets:
        statement = repr(KEPT + text)
    else:
        statement = "pass"
    lines[start:end] = [margin + statement] + [""] * (end - start - 1)
    return end


def _without_cell_magic(cell: list[str]) -> list[str]:
    """`cell` starts with a %% line. The body of %%bash and its kin is not Python."""
    first = cell[0].strip()
    if WRAPS_PYTHON.match(first):
        return ["", *_as_jupyter_reads(cell[1:])]
    kept = "" if Magic.read(first).name in ONLY_DISPLAY else repr(KEPT + "\n".join([first, *cell[1:]]))
    body = cell[1:] if WRITES_PYTHON.match(first) else [""] * len(cell[1:])
    return [kept, *body]


def _as_jupyter_reads(lines: list[str]) -> list[str]:
    """Jupyter forgives pasted prompts and an indented cell."""
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("%%"):
        start = lines.index(first)
        return lines[:start] + _without_cell_magic(lines[start:])
    if first.startswith((">>>", "In [")):
        return [PROMPT.sub("", line) for line in lines]
    margin = indent(next((line for line in lines if not is_blank(line)), ""))
    return [line.removeprefix(margin) for line in lines]


def _undo_colab_comments(lines: list[str]) -> list[str]:
    """Colab's .py download comments out a % line, and the whole of a %% cell."""
    if COLAB_NOTE not in lines:
        return list(lines)
    restored: list[str] = []
    while len(restored) < len(lines):
        start = len(restored)
        if start and lines[start - 1] == COLAB_NOTE and lines[start].startswith("# %%"):
            end = start + 1
            while end < len(lines) and (lines[end] == "#" or lines[end].startswith("# ")):
                end += 1
            restored += _without_cell_magic([line[2:] for line in lines[start:end]])
        else:
            restored.append(COMMENTED_BY_COLAB.sub(r"\1\2", lines[start]))
    return restored


def unwrap_exported_calls(body: list[ast.stmt]) -> list[ast.stmt]:
    """Read each `get_ipython().run_line_magic("run", "helpers.py")` and its kin as the magic that it was."""
    return [inner for statement in body for inner in _unwrapped(statement)]


def _unwrapped(statement: ast.stmt) -> list[ast.stmt]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments)):
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            with suppress(SyntaxError, ValueError):
                body = parse(python_lines(_as_typed(method, texts).split("\n"), in_notebook=True))
                for node in ast.walk(ast.Module(body, [])):
                    ast.copy_location(node, statement)
                return [node for node in body if not isinstance(node, ast.Pass)]
    return [statement]


def _as_typed(method: str, texts: list[str]) -> str:
    match method, texts:
        case "run_cell_magic", [name, argument, body]:
            return f"%%{name} {argument}\n{body}"
        case "run_line_magic" | "magic", [_, *_]:
            return "%" + " ".join(texts)
        case "system", [command]:
            return f"!{command}"
    return ""
