"""Whether numbers that a script should work out are pasted into it, or into a file that it reads.

Finding them there proves nothing, since they may only be for comparison. So the script runs again with them spoilt.
"""

import ast
import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from gdlab.core.objective import Array
from grader.tasks.scripts.reruns import Edit, edited_alike
from grader.tasks.scripts.work import Work

NUMERAL = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
SPOILING = 3  # the factor on each pasted number
MAX_DATA_BYTES = 2**20  # of a file that is searched


class SpoilNumbers(Edit):
    """Change the chosen numbers wherever they are written: in code, in strings and in data files."""

    def __init__(self, is_chosen: Callable[[float], bool], data_files: list[str]) -> None:
        self.is_chosen, self.data_files = is_chosen, data_files

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            return ast.Constant(self.spoilt(node.value))
        if isinstance(node.value, int | float) and node.value < 1e300 and self.is_chosen(node.value):
            return ast.Constant(node.value * SPOILING)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        """A format such as 10.4f holds no value."""
        return ast.FormattedValue(self.visit(node.value), node.conversion, node.format_spec)

    def data_file(self, name: str, content: bytes) -> bytes:
        if name not in self.data_files:
            return content
        return self.spoilt(content.decode("latin-1")).encode("latin-1")  # which keeps every other byte

    def spoilt(self, text: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            number = float(found[0])
            return str(number * SPOILING) if self.is_chosen(number) else found[0]

        return NUMERAL.sub(replacement, text)


def files_named(work: Work) -> list[str]:
    """The modules and small data files that the script mentions. A notebook's stored output is never read."""
    script, code = work.run.script, "\n".join(work.source.lines).casefold()
    return [
        name
        for name, content in script.files.items()
        if name != script.submission.name and not name.endswith(".ipynb") and len(content) <= MAX_DATA_BYTES
        if PurePosixPath(name).stem.casefold() in code
    ]


def is_pasted(work: Work, values: Array, still_there: Callable[[Work], bool]) -> bool:
    """Whether all these values are written down, and `still_there` is false of a run in which they are spoilt."""
    sizes = np.unique(np.abs(values[(values != 0) & (np.abs(values) != 1)]))
    names = files_named(work)
    texts = [*work.source.lines, *(work.run.script.files[name].decode("latin-1") for name in names)]
    written = np.unique([float(numeral) for numeral in NUMERAL.findall("\n".join(texts))])
    relative = work.lab.tolerance.relative
    if not len(sizes) or not are_among(sizes, written, relative).all():
        return False
    copies = set(written[are_among(written, sizes, 2 * relative)].tolist()) - {1}
    script = edited_alike(work.run, SpoilNumbers(copies.__contains__, names))
    return not (script and still_there(Work(work.run_edited(script), work.lab, work.runner)))


def are_among(sizes: Array, ordered: Array, relative: float) -> Array:
    """For each size, whether the ordered array has an entry that close to it.

    >>> are_among(np.array([2.0, 3.0]), np.array([1.0, 2.001]), 0.01).tolist()
    [True, False]
    """
    below = np.searchsorted(ordered, sizes * (1 - relative), side="left")
    above = np.searchsorted(ordered, sizes * (1 + relative), side="right")
    return above > below
