"""An instructor's script or notebook, split into code, lesson and tests. It may be marked for nbgrader or otter."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from gdlab.errors import InputError
from gdlab.source import parse_source, read_up_to_limit
from gdlab.source.cells import is_notebook
from gdlab.source.magics import magic_of, python_lines
from gdlab.source.names import is_import, used_names
from gdlab.source.outline import DEFINITIONS, is_main_guard
from gdlab.text import decode, with_plain_newlines
from grader.authoring.drafting.marking import with_answers_marked

FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL
OTTER_EDGE = re.compile(r"\s*(?:```otter\s*)?#\s*(BEGIN|END) (QUESTION|SOLUTION|PROMPT|TESTS)\b", re.IGNORECASE)
OTTER_POINTS = re.compile(r"^points:\s*(\d+\.?\d*)\s*$", re.MULTILINE)
OTTER_CONFIG = re.compile(r"\s*(?:```otter\s*)?#\s*ASSIGNMENT CONFIG", re.IGNORECASE)
HIDDEN_TEST = re.compile(r"^\s*#+\s*HIDDEN\b|^hidden:\s*true", re.IGNORECASE | re.MULTILINE)
HIDDEN_REGION = re.compile(r"^[ \t]*#+ *BEGIN HIDDEN TESTS[^\n]*\n(.*?)(?:^[ \t]*#+ *END HIDDEN TESTS[^\n]*|\Z)", FLAGS)
PROMPT_REGION = re.compile(r"^[^\n]*# *BEGIN PROMPT.*?# *END PROMPT[^\n]*\n?", FLAGS)
ANSWER_IN_PROSE = re.compile(r"^[^\n]*BEGIN SOLUTION.*?(?:END SOLUTION[^\n]*|\Z)|^\W*\*\*SOLUTION:?\*\*.*", FLAGS)
START_HERE = re.compile(r"^([ \t]*)#+ *(START|END) (?:YOUR )?CODE HERE[^\n]*", re.IGNORECASE | re.MULTILINE)
NO_PROMPT = re.compile(r"(#\s*(?:BEGIN )?SOLUTION) NO PROMPT", re.IGNORECASE)


class NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}

    @property
    def text(self) -> str:
        return with_plain_newlines("".join(self.source))

    def nbgrader(self, key: str) -> Any:
        marks = self.metadata.get("nbgrader")
        return marks.get(key) if isinstance(marks, dict) else None


class Notebook(msgspec.Struct):
    cells: list[NotebookCell]


@dataclass
class Original:
    """What goes where."""

    blocks: list[str] = field(default_factory=list)  # of the solution's code
    prose: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    hidden_tests: list[str] = field(default_factory=list)
    points: list[tuple[str, float]] = field(default_factory=list)  # some marked code, and what it is worth
    unpriced: list[str] = field(default_factory=list)  # the marked code since points were last given

    @property
    def code(self) -> str:
        return "\n\n\n".join(self.blocks) + "\n"

    @property
    def lesson(self) -> str:
        return "".join(f"{text}\n\n" for text in self.prose).removesuffix("\n")

    @property
    def title(self) -> str:
        heading = re.search(r"^# +(.+)", self.lesson, re.MULTILINE)
        return heading[1].strip() if heading else ""

    def add_code(self, text: str, path: Path, is_answer: bool = False) -> None:
        """`is_answer`: the whole cell is, if it has no markers of its own."""
        self.hidden_tests += HIDDEN_REGION.findall(text)
        text = in_our_markers(HIDDEN_REGION.sub("", text))
        code, tests = without_tests(text, path)
        self.tests += tests
        if is_answer and "SOLUTION" not in code.upper():
            code = with_answers_marked(code)
        if code.strip():
            self.blocks.append(code.strip("\n"))
        if "SOLUTION" in code.upper():
            self.unpriced.append(code)

    def add_tests(self, text: str) -> None:
        self.hidden_tests += HIDDEN_REGION.findall(text)
        (self.hidden_tests if HIDDEN_TEST.search(text) else self.tests).append(HIDDEN_REGION.sub("", text))

    def price(self, points: Any) -> None:
        """Give points to the marked code so far. A further cell of tests adds to those of the last."""
        if self.unpriced:
            self.points.append(("\n".join(self.unpriced), 0.0))
            self.unpriced = []
        if self.points and isinstance(points, int | float):
            code, earlier = self.points.pop()
            self.points.append((code, earlier + points))


def read_original(path: Path) -> Original:
    content = read_up_to_limit(path)
    original = Original()
    if not is_notebook(path.name, content):
        original.add_code(with_plain_newlines(decode(content)), path)
        return original
    try:
        cells = msgspec.json.decode(decode(content), type=Notebook).cells
    except msgspec.MsgspecError as error:
        raise InputError(f"{path} cannot be read as a notebook: {error}.", "Save it again from Jupyter.") from None
    read_cells(cells, original, path)
    return original


def read_cells(cells: list[NotebookCell], original: Original, path: Path) -> None:
    open_blocks: set[str] = set()  # otter's
    question_points = None
    for number, cell in enumerate(cells, start=1):
        edge = OTTER_EDGE.match(cell.text) if cell.cell_type != "code" else None
        if edge:
            is_start, block = edge[1].upper() == "BEGIN", edge[2].upper()
            (open_blocks.add if is_start else open_blocks.discard)(block)
            if block == "QUESTION":
                original.price(None if is_start else question_points)
                question_points = next(map(float, OTTER_POINTS.findall(cell.text)), None)
        elif cell.cell_type == "code":
            read_code_cell(cell, open_blocks, original, path.with_name(f"{path.name}, cell {number}"))
        elif cell.cell_type == "markdown" and not OTTER_CONFIG.match(cell.text):
            text = ANSWER_IN_PROSE.sub("", cell.text).strip()
            if text and "SOLUTION" not in open_blocks and not cell.nbgrader("solution"):
                original.prose.append(text)


def read_code_cell(cell: NotebookCell, open_blocks: set[str], original: Original, place: Path) -> None:
    if "TESTS" in open_blocks or (cell.nbgrader("grade") and not cell.nbgrader("solution")):
        original.add_tests(cell.text)
    elif "PROMPT" not in open_blocks and not re.match(r"\s*#+\s*IGNORE", cell.text):
        original.add_code(cell.text, place, is_answer=bool(cell.nbgrader("solution")) or "SOLUTION" in open_blocks)
    if cell.nbgrader("grade"):
        original.price(cell.nbgrader("points"))


def in_our_markers(text: str) -> str:
    r"""
    >>> in_our_markers("  ### START CODE HERE ###\n  a = 1  # SOLUTION NO PROMPT")
    '  # BEGIN SOLUTION\n  a = 1  # SOLUTION'
    """
    text = NO_PROMPT.sub(r"\1", PROMPT_REGION.sub("", text))
    return START_HERE.sub(lambda match: f"{match[1]}# {'END' if match[2].upper() == 'END' else 'BEGIN'} SOLUTION", text)


def without_tests(text: str, path: Path) -> tuple[str, list[str]]:
    """The code, less its magics, its asserts and its calls of otter. Then those asserts."""
    text = "\n".join(python_lines(text.split("\n"), in_notebook=True))
    source = parse_source(path.name, text.encode())
    if source.problems:
        problem = source.problems[0]
        raise InputError(f"{path}, line {problem.line}: {problem.message}", "Correct it, and try again.")
    lines: list[str | None] = list(text.split("\n"))
    tests = []
    for node in source.tree.body:
        if is_test(node) or magic_of(node) or isinstance(node, ast.Pass) or is_of_otter(node):
            tests += [ast.unparse(node)] if is_test(node) else []
            lines[node.lineno - 1 : node.end_lineno] = [None] * ((node.end_lineno or node.lineno) - node.lineno + 1)
    return "\n".join(line for line in lines if line is not None), tests


def is_test(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name.startswith("test_") and "assert" in ast.unparse(node)
    return isinstance(node, ast.Assert) or (is_main_guard(node) and "assert" in ast.unparse(node))


def is_of_otter(node: ast.stmt) -> bool:
    if is_import(node):
        return "otter" in ast.unparse(node).replace(".", " ").split()
    names = set() if isinstance(node, DEFINITIONS) else used_names(node)
    return "otter" in names or ("grader" in names and not names.isdisjoint([".check", ".check_all", ".export"]))
