"""IPython's additions to Python, taken out again without moving any line.

A magic that could change what the code computes leaves its text in the tree, as a bare string that does nothing
when it runs. So whoever runs the code can follow the magic, or say that it was skipped.
"""

import ast
import re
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
    """One of IPython's commands, in its parts."""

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
        argument = parts["argument"].strip()
        is_cell_magic = parts["sign"] == "%%"
        return cls(first, parts["name"], argument, targets, body if is_cell_magic else None)

    @property
    def words(self) -> list[str]:
        """The argument split as a shell would, with no quotes."""
        return ["".join(groups) for groups in WORD.findall(self.argument)]

    @property
    def path(self) -> str:
        """The first word that is no option.

        >>> Magic.read('%run -i "my helpers.py" 3').path
        'my helpers.py'
        """
        for word in self.words:
            if not word.startswith("-"):
                return word
        return ""


def magic_of(node: ast.AST) -> Magic | None:
    """The magic that this statement stands for, if any."""
    match node:
        case ast.Expr(ast.Constant(str(text))) if text.startswith(KEPT):
            return Magic.read(text.removeprefix(KEPT))
    return None


def has_exported_magics(text: str) -> bool:
    """Whether a script was exported from a notebook, with its magics disguised as Python."""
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
    """Put Python in place of the magic at `start`, and return the index after it. A backslash continues a magic."""
    end = start + 1
    while end < len(lines) and lines[end - 1].endswith("\\"):
        end += 1
    pieces = []
    for line in lines[start:end]:
        pieces.append(line.strip().removesuffix("\\"))
    margin = indent(lines[start])
    statement = _statement_for(" ".join(pieces), at_top_level=not margin)

    lines[start] = margin + statement
    for index in range(start + 1, end):
        lines[index] = ""
    return end


def _statement_for(text: str, at_top_level: bool) -> str:
    """The Python that stands for a line magic. There is always some, since it may be a block's only statement."""
    magic = Magic.read(text)
    if magic.name == "pylab" and at_top_level:  # `import *` is allowed nowhere else
        return PYLAB_MODULES if "--no-import-all" in magic.words else PYLAB
    if magic.name in KEPT_LINE_MAGICS or magic.targets:
        return repr(KEPT + text)
    return "pass"


def _without_cell_magic(cell: list[str]) -> list[str]:
    """The Python in a cell that starts with a %% line. The body of %%bash and its kin is not Python."""
    first = cell[0].strip()
    body = cell[1:]
    if WRAPS_PYTHON.match(first):
        return ["", *_as_jupyter_reads(body)]
    statement = ""
    if Magic.read(first).name not in ONLY_DISPLAY:
        text = "\n".join([first, *body])
        statement = repr(KEPT + text)
    if not WRITES_PYTHON.match(first):
        body = [""] * len(body)
    return [statement, *body]


def _as_jupyter_reads(lines: list[str]) -> list[str]:
    """A cell without its %% magic, pasted prompts or common indent, all of which Jupyter takes away."""
    with_text = [line for line in lines if line.strip()]
    first = with_text[0] if with_text else ""
    if first.lstrip().startswith("%%"):
        start = lines.index(first)
        return lines[:start] + _without_cell_magic(lines[start:])
    if first.startswith((">>>", "In [")):
        return [PROMPT.sub("", line) for line in lines]
    margin = _first_indent(lines)
    return [line.removeprefix(margin) for line in lines]


def _first_indent(lines: list[str]) -> str:
    for line in lines:
        if not is_blank(line):
            return indent(line)
    return ""


def _undo_colab_comments(lines: list[str]) -> list[str]:
    """Restore what Colab's .py download comments out: a % line, and the whole of a %% cell."""
    if COLAB_NOTE not in lines:
        return list(lines)
    restored: list[str] = []
    while len(restored) < len(lines):
        index = len(restored)
        line = lines[index]
        follows_note = index > 0 and lines[index - 1] == COLAB_NOTE
        if follows_note and line.startswith("# %%"):
            cell = _commented_cell(lines, index)
            restored += _without_cell_magic(cell)
        else:
            restored.append(COMMENTED_BY_COLAB.sub(r"\1\2", line))
    return restored


def _commented_cell(lines: list[str], start: int) -> list[str]:
    """The run of comments at `start`, each without its "# "."""
    cell = []
    for index in range(start, len(lines)):
        line = lines[index]
        if line != "#" and not line.startswith("# "):
            break
        cell.append(line[2:])
    return cell


def unwrap_exported_calls(body: list[ast.stmt]) -> list[ast.stmt]:
    """Read each `get_ipython().run_line_magic("run", "helpers.py")` and its kin as the magic that it was."""
    statements = []
    for statement in body:
        statements += _unwrapped(statement)
    return statements


def _unwrapped(statement: ast.stmt) -> list[ast.stmt]:
    """What an exported magic stands for, all at its line. Any other statement stays as it is."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(function), method), arguments)):
            if getattr(function, "id", "") != "get_ipython":
                return [statement]
        case _:
            return [statement]

    typed = _as_typed(method, arguments)
    try:
        lines = python_lines(typed.split("\n"), in_notebook=True)
        body = parse(lines)
    except (SyntaxError, ValueError):
        return [statement]
    for node in ast.walk(ast.Module(body, [])):
        ast.copy_location(node, statement)
    return [node for node in body if not isinstance(node, ast.Pass)]


def _as_typed(method: str, arguments: list[ast.expr]) -> str:
    """The magic that became a call of this method of IPython's."""
    constants = [node for node in arguments if isinstance(node, ast.Constant)]
    texts = [str(node.value) for node in constants]
    match method, texts:
        case "run_cell_magic", [name, argument, body]:
            return f"%%{name} {argument}\n{body}"
        case "run_line_magic" | "magic", [_, *_]:
            return "%" + " ".join(texts)
        case "system", [command]:
            return f"!{command}"
    return ""
