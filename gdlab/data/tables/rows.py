"""A row of cells with its line number, and the first rows of a file, from which its layout is judged."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from gdlab.data.tables.cells import has_number, quoted
from gdlab.text import counted

MAX_BYTES = 1_000_000_000  # of a file, or of a workbook once unpacked
FIRST_ROWS = 200  # that decide the layout
FIRST_CELLS = 5_000  # and fewer rows if they are long

Cells = tuple[str, ...]


class Row(NamedTuple):
    """One row of a file. At least one of its cells holds something."""

    line: int
    cells: Cells

    @property
    def excerpt(self) -> str:
        """Its beginning, for a message."""
        filled = [cell for cell in self.cells if cell]
        return quoted(" ".join(filled))


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """As many rows as are needed to judge the layout."""
    taken: list[Row] = []
    cell_count = 0
    for row in islice(rows, FIRST_ROWS):
        taken.append(row)
        cell_count += len(row.cells)
        if cell_count > FIRST_CELLS and len(taken) > 10:
            break
    return taken


def usual_width(rows: list[Row]) -> int:
    """How many cells the rows with numbers in them have. A tie goes to the wider: the other was cut short."""
    widths = [len(row.cells) for row in rows if has_number(row.cells)]
    counts = Counter(widths)
    widest_first = sorted(counts, reverse=True)
    return max(widest_first, key=lambda width: counts[width], default=0)


def cells_of_width(rows: list[Row], width: int) -> list[Cells]:
    """The cells of each row that has just this many."""
    return [row.cells for row in rows if len(row.cells) == width]


def note_skipped(rows: list[Row], what: str, notes: list[str]) -> None:
    """Add a note that these rows, if there are any, were skipped."""
    if rows:
        first = rows[0]
        notes.append(f"Skipped {counted(len(rows), 'line')} {what}, from line {first.line}: {first.excerpt}.")
