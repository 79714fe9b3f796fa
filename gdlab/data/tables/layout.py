"""Find where the table begins: its header and its width, below any titles and comments."""

import re
from typing import NamedTuple

from gdlab.data.tables.cells import YEAR, count_numbers, count_words, count_years, has_number, is_word, quoted
from gdlab.data.tables.rows import Cells, Row, cells_of_width, first_rows, note_skipped, usual_width
from gdlab.errors import InputError
from gdlab.text import counted

MAX_COLUMNS = 10_000

UNIT = re.compile(r"|\(.*\)|\[.*\]|[-%$€£°].?|[ckm]?[mg][23²³]?|sq\.? ?ft|ft[2²]?|lbs?|years|USD|EUR")


class TableShape(NamedTuple):
    """What a row of data looks like in one table."""

    width: int
    numeric_columns: list[int]  # those that look like numbers at first sight

    def numeric_cells(self, cells: Cells) -> Cells:
        """A row's cells in the numeric columns."""
        return tuple(cells[j] for j in self.numeric_columns if j < len(cells))

    def may_be_data(self, cells: Cells) -> bool:
        """Whether a row has some number in a numeric column."""
        return not starts_with_lone_hash(cells) and has_number(self.numeric_cells(cells))

    def is_surely_data(self, cells: Cells) -> bool:
        """Whether a row is data beyond doubt. A title such as `Year,2024,,` has a number in it too."""
        if len(cells) != self.width:
            return False
        values = self.numeric_cells(cells)
        is_mostly_numbers = 2 * count_numbers(values) > len(values)
        return is_mostly_numbers and count_words(values) == 0

    def may_be_header(self, cells: Cells) -> bool:
        """Whether a row has mostly words where the data has numbers."""
        if is_comment(cells):
            cells = uncommented(cells)
            if len(cells) != self.width:
                return False
        values = cells
        if len(cells) >= self.width:
            values = self.numeric_cells(cells)
        not_years = [cell for cell in values if not YEAR.fullmatch(cell)]
        if count_words(values) <= count_numbers(not_years):
            return False
        filled = [cell for cell in cells if cell]
        return len(filled) > 1 or cells[0] == ""  # a first cell on its own is a title


class TableLayout(NamedTuple):
    """Where a table's data begins, and what its columns are called."""

    names: list[str]  # one for each column, "" where the header has none; empty with no header
    header: Cells  # as it stands in the file
    start: int  # the index of the first data row
    shape: TableShape

    @property
    def column_names(self) -> list[str]:
        """One for each column, even with no header."""
        return self.names or [""] * self.shape.width

    @property
    def needed_width(self) -> int:
        """How many cells a row must have. Those under no name, at its end, may be left off."""
        named_columns = [j for j, name in enumerate(self.names) if name]
        return named_columns[-1] + 1 if named_columns else self.shape.width


def find_layout(rows: list[Row], may_have_row_names: bool, notes: list[str]) -> TableLayout:
    """Judge the layout from the first rows. With row names, a header may be one name short, as R and pandas print."""
    rows = first_rows(rows)
    shape = _find_shape(rows)
    data_indexes = [i for i, row in enumerate(rows) if shape.is_surely_data(row.cells)]
    first_data = data_indexes[0] if data_indexes else len(rows) - 1

    header_index: int | None
    if _is_numbered_header(rows[first_data:], shape):
        header_index = first_data
        first_data += 1
    else:
        data = [rows[i] for i in data_indexes]
        header_index = _find_header(rows[:first_data], data, shape)
    if header_index is None:
        return _layout_without_header(rows[:first_data], shape, notes)

    start = header_index + 1
    if _is_units_row(rows, header_index, shape):
        note_skipped([rows[header_index]], "of units", notes)
        header_index -= 1
    note_skipped(rows[:header_index], "above the header", notes)
    header = rows[header_index]
    names = _column_names(header, rows[first_data:], shape.width, may_have_row_names)
    return TableLayout(names, header.cells, start, shape)


def is_comment(cells: Cells) -> bool:
    return cells[0].startswith("#")


def starts_with_lone_hash(cells: Cells) -> bool:
    """Whether a row begins with a # that is no part of a value, as it is in #12."""
    return cells[0] == "#" or cells[0].startswith("# ")


def _find_shape(rows: list[Row]) -> TableShape:
    width = usual_width(rows)
    if width < 2:
        raise InputError(
            "No table of numbers was found.",
            "Give rows of data in at least two columns, separated by commas, semicolons, tabs or blanks.",
        )
    if width > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns.", "Is each example on its own line?")
    full_rows = cells_of_width(rows, width)
    data = [cells for cells in full_rows if has_number(cells)]
    numeric_columns = []
    for j, column in enumerate(zip(*data)):
        number_count = count_numbers(column)
        if number_count > 0 and number_count >= count_words(column):
            numeric_columns.append(j)
    return TableShape(width, numeric_columns)


def _is_numbered_header(rows: list[Row], shape: TableShape) -> bool:
    """Whether the first of these rows names the columns with numbers: with years, or with pandas's 0, 1, 2."""
    first, *below = rows
    cells_below: list[str] = []
    for row in below:
        cells_below += shape.numeric_cells(row.cells)

    cells = list(first.cells)
    counting = _counting(len(cells))
    decimals_below = [cell for cell in cells_below if "." in cell]
    is_above_decimals = 2 * len(decimals_below) > len(cells_below)
    if cells == counting and (len(cells) > 3 or is_above_decimals):
        raise InputError(
            f"Line {first.line} is {quoted(','.join(cells))}, which may be a header or a row of data.",
            "Give the columns names in words on the first line.",
        )
    if cells == ["", *counting[:-1]]:
        return True

    values = shape.numeric_cells(first.cells)
    are_years = len(values) > 1 and count_years(values) == len(values)
    are_distinct = len(set(values)) == len(values)
    has_few_years_below = 2 * count_years(cells_below) < len(cells_below)
    return are_years and are_distinct and has_few_years_below


def _find_header(rows_above: list[Row], data: list[Row], shape: TableShape) -> int | None:
    """The index of the last row above the data that looks like a header.

    One that shares a category with the data is data with a stray word, if there is a header above it.
    """
    categories = set()
    for row in data:
        for j, cell in enumerate(row.cells):
            if is_word(cell):
                categories.add((j, cell))

    candidates = []
    unlike_data = []
    for index, row in enumerate(rows_above):
        if shape.may_be_header(row.cells):
            candidates.append(index)
            if categories.isdisjoint(enumerate(row.cells)):
                unlike_data.append(index)
    return max(unlike_data or candidates, default=None)


def _layout_without_header(rows_above: list[Row], shape: TableShape, notes: list[str]) -> TableLayout:
    """The layout of a table that begins at the first row that may be data."""
    skipped = []
    for row in rows_above:
        if shape.may_be_data(row.cells):
            break
        skipped.append(row)
    note_skipped(skipped, "above the table", notes)
    notes.append(f"There is no header, so the columns are called column1 to column{shape.width}.")
    return TableLayout(names=[], header=(), start=len(skipped), shape=shape)


def _is_units_row(rows: list[Row], index: int, shape: TableShape) -> bool:
    """Whether this row holds only units, with the real header above it."""
    if index == 0:
        return False
    is_all_units = all(UNIT.fullmatch(cell) for cell in rows[index].cells)
    return is_all_units and shape.may_be_header(rows[index - 1].cells)


def uncommented(cells: Cells) -> Cells:
    """The cells without a # in front. numpy.savetxt writes its header as a comment."""
    first, *others = cells
    if first == "#":
        return tuple(others)
    return (first.removeprefix("# "), *others)


def _column_names(header: Row, below: list[Row], width: int, may_have_row_names: bool) -> list[str]:
    """One name for each column, "" where the header has none."""
    cells = header.cells
    names_a_column_hash = len(cells) == width and cells[0] == "#"
    if not names_a_column_hash:
        cells = uncommented(cells)
    names = [" ".join(cell.split()) for cell in cells]

    data = cells_of_width(below, width)
    if may_have_row_names and len(names) == width - 1:
        first_column = [row_cells[0] for row_cells in data]
        if _are_row_names(first_column):
            return ["", *names]

    name_count = len(names)
    has_unnamed_values = any(any(row_cells[name_count:]) for row_cells in data)
    has_spare_names = any(names[width:])
    if has_unnamed_values or has_spare_names:
        raise InputError(
            f"Line {header.line} has {counted(name_count, 'name')}, but the rows below it have {width} cells.",
            "Give each column one name, and put quotation marks round a cell that holds the delimiter.",
        )
    padded = names + [""] * width
    return padded[:width]


def _are_row_names(cells: list[str]) -> bool:
    """Whether a column counts its rows, from 0 or from 1, or gives each a word of its own."""
    counting = _counting(len(cells) + 1)
    if cells in (counting[:-1], counting[1:]):
        return True
    are_distinct = len(set(cells)) == len(cells)
    return are_distinct and all(map(is_word, cells))


def _counting(length: int) -> list[str]:
    """The cells 0, 1, 2 and so on."""
    return [str(count) for count in range(length)]
