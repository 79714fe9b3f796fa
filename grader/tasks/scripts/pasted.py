"""Whether numbers that a script should work out are pasted into it, or into a file that it reads.

Finding them there proves nothing, since they may only be for comparison. So the script runs again with them changed.
"""

import ast
import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from gdlab.core.objective import Array
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.edits import Edit, edited_script
from grader.tasks.scripts.run import LARGEST_LITERAL

NUMERAL = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
CHANGE_FACTOR = 3  # on each pasted number
MAX_DATA_BYTES = 2**20  # of a file that is searched
ANY_BYTES = "latin-1"  # an encoding that reads every byte, and writes it back as it was


class ChangeNumbers(Edit):
    """Change the chosen numbers wherever they are written: in code, in strings and in data files."""

    def __init__(self, is_chosen: Callable[[float], bool], data_files: list[str]) -> None:
        self.is_chosen = is_chosen
        self.data_files = data_files

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        value = node.value
        if isinstance(value, str):
            return ast.Constant(self.changed_text(value))
        if not isinstance(value, int | float):
            return node
        if value < LARGEST_LITERAL and self.is_chosen(value):
            return ast.Constant(value * CHANGE_FACTOR)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        """Change the value, and not its format: 10.4f holds no number."""
        node.value = self.visit(node.value)
        return node

    def data_file(self, name: str, content: bytes) -> bytes:
        if name not in self.data_files:
            return content
        text = content.decode(ANY_BYTES)
        return self.changed_text(text).encode(ANY_BYTES)

    def changed_text(self, text: str) -> str:
        return NUMERAL.sub(self.changed_numeral, text)

    def changed_numeral(self, match: re.Match[str]) -> str:
        number = float(match[0])
        if self.is_chosen(number):
            return str(number * CHANGE_FACTOR)
        return match[0]


def mentioned_files(runs: ScriptRuns) -> list[str]:
    """The modules and small data files that the script mentions. A notebook's stored output is never read."""
    script = runs.script
    code = runs.text.casefold()
    names = []
    for name, content in script.files.items():
        if name == script.submission.name or name.endswith(".ipynb"):
            continue
        stem = PurePosixPath(name).stem.casefold()
        if stem in code and len(content) <= MAX_DATA_BYTES:
            names.append(name)
    return names


def written_numbers(runs: ScriptRuns, files: list[str]) -> Array:
    """The size of every number in the script and in these files, in order."""
    texts = [runs.text]
    for name in files:
        content = runs.script.files[name]
        texts.append(content.decode(ANY_BYTES))
    numerals = NUMERAL.findall("\n".join(texts))
    return np.unique([float(numeral) for numeral in numerals])


def is_pasted(runs: ScriptRuns, values: Array, still_has_them: Callable[[ScriptRuns], bool]) -> bool:
    """Whether all these values are written down, and the script no longer has them once those numbers are changed."""
    sizes = np.unique(np.abs(values))
    sizes = sizes[~np.isin(sizes, [0, 1])]
    if len(sizes) == 0:
        return False
    files = mentioned_files(runs)
    written = written_numbers(runs, files)
    relative = runs.lab.tolerance.relative
    if not are_among(sizes, written, relative).all():
        return False

    is_copy = are_among(written, sizes, 2 * relative)
    copies = set(written[is_copy].tolist()) - {1}
    edit = ChangeNumbers(lambda number: number in copies, files)
    script = edited_script(runs.original, edit)
    if not script:
        return True
    changed = ScriptRuns(runs.run_edited(script), runs.lab, runs.run_script)
    return not still_has_them(changed)


def are_among(sizes: Array, ordered: Array, relative: float) -> Array:
    """For each size, whether the ordered array has an entry that close to it.

    >>> are_among(np.array([2.0, 3.0]), np.array([1.0, 2.001]), 0.01).tolist()
    [True, False]
    """
    lowest = sizes * (1 - relative)
    highest = sizes * (1 + relative)
    first = np.searchsorted(ordered, lowest, side="left")
    end = np.searchsorted(ordered, highest, side="right")
    return end > first
