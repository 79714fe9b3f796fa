"""Text for a terminal of a given width: spelled so that it can be printed, wrapped, and set in columns."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdlab.replay.explanation.names import cells_wide
from gdlab.text import in_ascii, printable

WIDTH = 80


class TextLine(NamedTuple):
    """A line of the view, with what the interactive replay needs in order to colour it."""

    text: str
    phase: str = ""  # the phase that it belongs to, if to only one
    update: str = ""  # the end of `text`, where the update stands beside the gradient


@dataclass(frozen=True)
class TextArea:
    """How wide the text may be, and which letters it may use."""

    width: int = WIDTH
    ascii_only: bool = False

    def spelled(self, text: str) -> str:
        """The text on one line, with nothing in it that the terminal would obey or cannot draw."""
        text = printable(text)
        text = text.replace("\n", " ").replace("\t", " ")
        return in_ascii(text) if self.ascii_only else text

    def fits(self, lines: list[str]) -> bool:
        return max(map(cells_wide, lines)) <= self.width

    def wrapped(self, text: str, phase: str = "", indent: str = "") -> list[TextLine]:
        """A paragraph as lines. An empty one has none."""
        text = self.spelled(text)
        extra_cells = max(cells_wide(text) - len(text), 0)  # textwrap takes every letter for one cell
        room = max(self.width // 2, self.width - extra_cells)
        parts = textwrap.wrap(text, room, subsequent_indent=indent)
        return [TextLine(part, phase) for part in parts]

    def table(self, columns: Sequence[Sequence[str]], gaps: Sequence[int], left_aligned: int = 0) -> list[str]:
        """Columns side by side, each after its gap. The first `left_aligned` of them are aligned left."""
        padded_columns = []
        for place, (cells, gap) in enumerate(zip(columns, gaps)):
            padded = self.padded(cells, align_left=place < left_aligned)
            padded_columns.append([" " * gap + text for text in padded])
        rows = zip(*padded_columns)
        return ["".join(row).rstrip() for row in rows]

    def padded(self, cells: Sequence[str], align_left: bool) -> list[str]:
        """The cells of a column, each as wide as the widest."""
        texts = [self.spelled(cell) for cell in cells]
        widest = max(map(cells_wide, texts))
        padded = []
        for text in texts:
            spaces = " " * (widest - cells_wide(text))
            padded.append(text + spaces if align_left else spaces + text)
        return padded
