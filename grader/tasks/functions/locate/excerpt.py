"""The part of a file that one task rests on, as text that can be edited and run by itself."""

import ast
import difflib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from gdlab.source.names import bound_names
from gdlab.source.recovery import first_line
from grader.execute.runner.experiments import GAP

ATOMS = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp, ast.Dict, ast.GeneratorExp)


class Splice(NamedTuple):
    """Text to put in place of a stretch of characters."""

    start: int
    end: int
    text: str


class Excerpt:
    """Some top-level statements, perhaps after edits. Raises SyntaxError if they cannot be read."""

    def __init__(self, text: str, before: "Excerpt | None" = None, splices: Sequence[Splice] = ()) -> None:
        """An edited excerpt knows the one `before` it, and the splices that made it."""
        self.text = text
        self.tree = ast.parse(text)
        self.lines = text.split("\n")
        self.before = before
        self.splices = sorted(splices)
        lengths = [len(line) + 1 for line in self.lines]
        self.line_starts = [0, *accumulate(lengths)]
        self._spans: dict[ast.AST, tuple[int, int]] = {}

    @cached_property
    def defined(self) -> list[str]:
        """The global names that it sets."""
        return sorted(bound_names(*self.tree.body))

    def span(self, node: Any) -> tuple[int, int]:
        """The characters of the text that a node takes up."""
        if node not in self._spans:
            start = self._offset(node.lineno, node.col_offset)
            end = self._offset(node.end_lineno, node.end_col_offset)
            self._spans[node] = start, end
        return self._spans[node]

    def source(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def operand(self, node: ast.AST) -> str:
        """A node's text, in brackets unless it binds more tightly than any operator."""
        text = self.source(node)
        return text if isinstance(node, ATOMS) else f"({text})"

    def replacing(self, node: ast.AST, text: str) -> Splice:
        return Splice(*self.span(node), text)

    def source_with(self, node: ast.AST, splices: Iterable[Splice]) -> str:
        """A node's text, after splices that lie inside it."""
        return spliced(self.text, splices, *self.span(node))

    def edited(self, splices: Sequence[Splice]) -> "Excerpt":
        return Excerpt(spliced(self.text, splices), self, splices)

    def tidied(self) -> "Excerpt":
        """The same code for a person to read: edits are made with brackets round everything, and need few of them."""
        if self.before is None:
            return self
        meaning = ast.dump(self.tree)
        best = self
        for index, splice in enumerate(self.splices):
            splices = list(best.splices)
            with suppress(SyntaxError):
                splices[index] = splice._replace(text=without_spare_brackets(splice.text))
                bare = self.before.edited(splices)
                if ast.dump(bare.tree) != meaning:
                    splices[index] = splice._replace(text=f"({splices[index].text})")
                    bare = self.before.edited(splices)
                best = bare if ast.dump(bare.tree) == meaning else best
        return best

    def first_offset(self, offset: int) -> int:
        """Where a character was before any edit. New text counts as being where it was put."""
        if self.before is None:
            return offset
        for start, end, text in self.splices:
            if offset <= start:
                break
            if offset < start + len(text):
                offset = start
                break
            offset -= len(text) - (end - start)
        return self.before.first_offset(offset)

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        if not text.isascii():  # Python counts columns in bytes
            column = len(text.encode()[:column].decode())
        return self.line_starts[line - 1] + column


class FileExcerpt(Excerpt):
    """An excerpt as it stands in a file."""

    def __init__(self, file_lines: list[str], statements: Iterable[ast.stmt]) -> None:
        kept: set[int] = set()
        for statement in statements:
            assert statement.end_lineno
            kept.update(range(first_line(statement), statement.end_lineno + 1))

        self.file_lines = file_lines
        self.line_numbers: list[int] = []  # in the file, for each line of the excerpt
        self.gaps: list[list[str]] = []
        lines: list[str] = []
        for number, line in enumerate(file_lines, start=1):
            if number in kept:
                lines.append(line)
                self.line_numbers.append(number)
            elif number == 1 or number - 1 in kept:
                lines.append(GAP)
                self.line_numbers.append(number)
                self.gaps.append([line])
            else:
                self.gaps[-1].append(line)
        super().__init__("\n".join(lines) + "\n")

    def position(self, offset: int) -> tuple[int, int]:
        """The file's line and column for a character of the excerpt."""
        index = bisect_right(self.line_starts, offset) - 1
        index = min(index, len(self.line_numbers) - 1)
        return self.line_numbers[index], offset - self.line_starts[index]

    def splices_towards(self, other_lines: list[str]) -> list[Splice]:
        """Those of the differences from another version of the file that lie within this excerpt."""
        indexes = {number - 1: index for index, number in enumerate(self.line_numbers) if self.lines[index] != GAP}
        splices = []
        matcher = difflib.SequenceMatcher(None, self.file_lines, other_lines, autojunk=False)
        for change, first, last, other_first, other_last in matcher.get_opcodes():
            touched = range(first, last) or [first - 1]  # an insertion goes under that line
            if change != "equal" and all(line in indexes for line in touched):
                end = indexes[touched[-1]] + 1
                text = "".join(f"{line}\n" for line in other_lines[other_first:other_last])
                splices.append(Splice(self.line_starts[end - (last - first)], self.line_starts[end], text))
        return splices

    def whole_file(self, edited: Excerpt) -> list[str]:
        """The file's lines, with an edited excerpt in place of this one."""
        gaps = iter(self.gaps)
        lines = []
        for line in edited.lines[:-1]:
            lines += next(gaps, [line]) if line == GAP else [line]
        return lines


def spliced(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """A stretch of the text, with these splices made. They must not overlap.

    >>> spliced("a + b", [Splice(4, 5, "c"), Splice(2, 3, "-")])
    'a - c'
    """
    pieces = []
    for splice in sorted(splices):
        pieces += [text[start : splice.start], splice.text]
        start = splice.end
    pieces.append(text[start:end])
    return "".join(pieces)


def without_spare_brackets(text: str) -> str:
    """
    >>> without_spare_brackets("((a + b) * (2))"), without_spare_brackets("((b, a))")
    ('(a + b) * 2', 'b, a')
    """
    node = ast.parse(text, mode="eval").body
    text = ast.unparse(node)
    return text[1:-1] if isinstance(node, ast.Tuple) else text


def code_of(line: str) -> str:
    return line.partition("#")[0].replace(" ", "")


def diff_of(name: str, before: list[str], after: list[str]) -> str:
    """A unified diff of two versions of a file."""
    lines = difflib.unified_diff(before, after, name, name, n=1, lineterm="")
    return "\n".join(lines)
