"""Split text into rows of cells, and find the delimiter to split it at. Blank rows are left out."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, tee
from typing import NamedTuple

from gdlab.data.tables.cells import has_number, is_word
from gdlab.data.tables.rows import FIRST_ROWS, Cells, Row, cells_of_width, first_rows, usual_width
from gdlab.errors import InputError

BLANKS = " "  # stands for any run of blanks
WIDE_BLANKS = "  "  # stands for a run of two or more, so that a name may hold one
DELIMITERS = ["\t", ";", "|", ",", BLANKS, WIDE_BLANKS]
CELL_BETWEEN_BLANKS = {
    BLANKS: re.compile(r'"([^"]*)"|([^ \t]+)'),
    WIDE_BLANKS: re.compile(r'"([^"]*)"|([^ \t]+(?: [^ \t]+)*)'),
}
UNDERLINE = re.compile(r":?[-=]{3}[-=+: ]*")  # the line under a header drawn in text
RUN_TOGETHER = re.compile(r"(?=.*\d)(?=.*[,;|\s])[-+\d.,;|\s]+")

SplitLine = tuple[int, list[str]]  # a line's number, and its cells before they are stripped


class DelimiterScore(NamedTuple):
    """How convincing a table a delimiter makes. The earlier fields count for more."""

    makes_table: bool
    has_clean_cells: bool
    has_header: bool


def text_rows(utf8: bytes, delimiter: str) -> Iterator[Row]:
    """The rows of the text that hold something. As bytes, a large file is read with no copy made."""
    lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8")
    split = _split_on_blanks if delimiter in CELL_BETWEEN_BLANKS else _split_csv
    for line, raw_cells in split(lines, delimiter):
        cells = tuple(map(str.strip, raw_cells))
        if _has_content(cells):
            yield Row(line, cells)


def _has_content(cells: Cells) -> bool:
    """False for a blank row, and for one that only underlines a header."""
    for cell in cells:  # noqa: SIM110 (this runs for every row, and any() with a generator is slower)
        if cell and not UNDERLINE.fullmatch(cell):
            return True
    return False


def _split_on_blanks(lines: Iterator[str], delimiter: str) -> Iterator[SplitLine]:
    pattern = CELL_BETWEEN_BLANKS[delimiter]
    for line, text in enumerate(lines, 1):
        matches = pattern.findall(text.rstrip())
        yield line, [in_quotes or bare for in_quotes, bare in matches]


def _split_csv(lines: Iterator[str], delimiter: str) -> Iterator[SplitLine]:
    new_reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines, same_lines = tee(lines)
    reader = new_reader(lines)
    line = 1
    try:
        for cells in reader:
            line_count = reader.line_num - line + 1
            if line_count == 1:
                next(same_lines)
            else:
                # This is a cell with line breaks, or an open quotation that swallows rows. A strict reader can tell.
                row_lines = islice(same_lines, line_count)
                list(new_reader(row_lines, strict=True))
            yield line, cells
            line += line_count
    except csv.Error:
        raise InputError(
            f"Line {line} has a quotation mark that is never closed, or a cell of over 128 kB.",
            "Close the quotation or remove the mark.",
        ) from None


def find_delimiter(head: str) -> str:
    """The delimiter that makes the most convincing table of the file's first lines."""
    return max(DELIMITERS, key=lambda delimiter: _score(head, delimiter))


def _score(head: str, delimiter: str) -> DelimiterScore:
    rows = _readable_rows(head, delimiter)
    width = usual_width(rows)
    table = cells_of_width(rows, width)
    data = [cells for cells in table if has_number(cells)]
    rows_with_digits = [row for row in rows[-20:] if _has_digit(row)]
    if width < 2 or 2 * len(data) < len(rows_with_digits):
        return DelimiterScore(False, False, False)
    clean = [cells for cells in data if not _has_numbers_run_together(cells)]
    return DelimiterScore(
        makes_table=True,
        has_clean_cells=2 * len(clean) > len(data),
        has_header=len(table) > len(data),
    )


def _readable_rows(head: str, delimiter: str) -> list[Row]:
    """The first rows, as far as they can be read: the head may end inside a quotation."""
    if delimiter not in head and delimiter not in CELL_BETWEEN_BLANKS:
        return []
    rows = []
    with suppress(InputError):
        for row in islice(text_rows(head.encode(), delimiter), FIRST_ROWS):
            rows.append(row)
    return first_rows(rows)


def _has_digit(row: Row) -> bool:
    text = "".join(row.cells)
    return any(map(str.isdigit, text))


def _has_numbers_run_together(cells: Cells) -> bool:
    """Whether a cell shows a wrong delimiter: 1,5;2,5 split at commas has the cell 5;2."""
    return any(RUN_TOGETHER.fullmatch(cell) and is_word(cell) for cell in cells)
