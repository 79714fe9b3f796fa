"""Which rows are the table: the header and the data, but not titles, comments, totals or footnotes."""

import re
from typing import NamedTuple

from gdlab.data.tables.cells import is_word, number, quoted
from gdlab.data.tables.rows import Row, sample, usual_width
from gdlab.errors import InputError
from gdlab.text import counted

MAX_COLUMNS = 10_000

YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(r"|\(.*\)|\[.*\]|[-%$€£°].?|[ckm]?[mg][23²³]?|sq\.? ?ft|ft[2²]?|lbs?|years|USD|EUR")
TOTAL = re.compile(r"((grand|sub)[- ]?)?totals?|totale|sum|summe|gesamt|.+ total", re.IGNORECASE)
SUMMARY = re.compile(rf"{TOTAL.pattern}|average|avg|mean|median|minimum|maximum|std|stdev", re.IGNORECASE)
EXTREME = re.compile(r"min|max|count|all", re.IGNORECASE)


class Layout(NamedTuple):
    names: list[str]  # one for each column, "" where the header has none; empty with no header
    header: tuple[str, ...]  # as it stands in the file
    start: int  # the index of the first data row
    width: int
    numeric: list[int]  # the columns that look like numbers at first sight


def find_layout(rows: list[Row], row_names: bool, notes: list[str]) -> Layout:
    """With `row_names`, a header may be one name short, as R and pandas print it."""
    rows = sample(iter(rows))
    width = usual_width(rows)
    if width < 2:
        raise InputError(
            "No table of numbers was found.",
            "Give rows of data in at least two columns, separated by commas, semicolons, tabs or blanks.",
        )
    if width > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns.", "Is each example on its own line?")
    full = [row.cells for row in rows if len(row.cells) == width and any(map(number, row.cells))]
    numeric = [j for j, cells in enumerate(zip(*full)) if _mostly_numbers(cells)]
    data = [i for i, row in enumerate(rows) if _is_data(row.cells, width, numeric)]
    first = data[0] if data else len(rows) - 1
    if _is_numbered_header(rows[first], [row.cells for row in rows[first + 1 :]], numeric):
        first += 1
        top: int | None = first - 1
    else:
        texts = {pair for i in data for pair in enumerate(rows[i].cells) if is_word(pair[1])}
        headers = [i for i in range(first) if _is_header(rows[i].cells, width, numeric)]
        # A row that shares a category with the data is data with a stray word, if there is a header above it.
        top = max(headers, key=lambda i: (texts.isdisjoint(enumerate(rows[i].cells)), i), default=None)

    if top is None:
        start = next((i for i in range(first) if _holds_numbers(rows[i].cells, numeric)), first)
        _note_skipped(rows[:start], "above the table", notes)
        notes.append(f"There is no header, so the columns are called column1 to column{width}.")
        return Layout([], (), start, width, numeric)
    start = top + 1
    if top and all(map(UNIT.fullmatch, rows[top].cells)) and _is_header(rows[top - 1].cells, width, numeric):
        _note_skipped([rows[top]], "of units", notes)
        top -= 1
    _note_skipped(rows[:top], "above the header", notes)
    return Layout(_names(rows[top], rows[first:], width, row_names), rows[top].cells, start, width, numeric)


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    return sum(map(bool, map(number, cells))) >= max(1, sum(map(is_word, cells)))


def _in_columns(cells: tuple[str, ...], columns: list[int]) -> list[str]:
    return [cells[j] for j in columns if j < len(cells)]


def _holds_numbers(cells: tuple[str, ...], numeric: list[int]) -> bool:
    return not cells[0].startswith("# ") and cells[0] != "#" and any(map(number, _in_columns(cells, numeric)))


def _is_data(cells: tuple[str, ...], width: int, numeric: list[int]) -> bool:
    """Beyond doubt: a title such as `Year,2024,,` has a number in it too."""
    values = _in_columns(cells, numeric)
    count = sum(map(bool, map(number, values)))
    return len(cells) == width and 2 * count > len(values) and not any(map(is_word, values))


def _is_header(cells: tuple[str, ...], width: int, numeric: list[int]) -> bool:
    if _is_comment(cells):
        cells = _uncommented(cells)
        if len(cells) != width:
            return False
    values = _in_columns(cells, numeric) if len(cells) >= width else cells
    numbers = sum(bool(number(cell)) and not YEAR.fullmatch(cell) for cell in values)
    return sum(map(is_word, values)) > numbers and (sum(map(bool, cells)) > 1 or cells[0] == "")


def _is_numbered_header(row: Row, below: list[tuple[str, ...]], numeric: list[int]) -> bool:
    """Years make names too, and pandas calls unnamed columns 0, 1, 2."""
    cells = list(row.cells)
    counting = [str(j) for j in range(len(cells))]
    values = _in_columns(row.cells, numeric)
    under = [cell for other in below for cell in _in_columns(other, numeric)]
    if cells == counting and (len(cells) > 3 or sum("." in cell for cell in under) > len(under) / 2):
        raise InputError(
            f"Line {row.line} is {quoted(','.join(cells))}, which may be a header or a row of data.",
            "Give the columns names in words on the first line.",
        )
    years = all(map(YEAR.fullmatch, values)) and 2 * sum(map(bool, map(YEAR.fullmatch, under))) < len(under)
    return cells == ["", *counting[:-1]] or (years and len(set(values)) == len(values) > 1)


def _is_comment(cells: tuple[str, ...]) -> bool:
    return cells[0].startswith("#")


def _uncommented(cells: tuple[str, ...]) -> tuple[str, ...]:
    """numpy.savetxt writes its header as a comment."""
    return cells[1:] if cells[0] == "#" else (cells[0].removeprefix("# "), *cells[1:])


def _names(header: Row, below: list[Row], width: int, row_names: bool) -> list[str]:
    cells = header.cells if len(header.cells) == width and header.cells[0] == "#" else _uncommented(header.cells)
    names = [" ".join(cell.split()) for cell in cells]
    labels = [row.cells[0] for row in below if len(row.cells) == width]
    if row_names and len(names) == width - 1 and _are_row_names(labels):
        return ["", *names]
    beyond = any(any(row.cells[len(names) :]) for row in below if len(row.cells) == width)
    if beyond or any(names[width:]):
        raise InputError(
            f"Line {header.line} has {counted(len(names), 'name')}, but the rows below it have {width} cells.",
            "Give each column one name, and put quotation marks round a cell that holds the delimiter.",
        )
    return (names + [""] * width)[:width]


def _are_row_names(labels: list[str]) -> bool:
    counting = [str(i) for i in range(len(labels) + 1)]
    return labels in (counting[:-1], counting[1:]) or (all(map(is_word, labels)) and len(set(labels)) == len(labels))


def data_rows(rows: list[Row], layout: Layout, notes: list[str]) -> list[Row]:
    """The rows of data, all of one width."""
    rows = rows[layout.start :]
    asides = {row for row in rows if row.cells == layout.header or _is_remark(row.cells, layout.width)}
    _note_skipped(sorted(asides), "of comments or repeated headers", notes)
    rows = [row for row in rows if row not in asides] if asides else rows
    end = len(rows)
    while end > 1 and _is_footer(rows, end - 1, layout):
        end -= 1
    _note_skipped(rows[end:], "of totals or notes below the table", notes)
    return [row if len(row.cells) == layout.width else _fitted(row, layout) for row in rows[:end]]


def _is_remark(cells: tuple[str, ...], width: int) -> bool:
    return _is_comment(cells) and (len(cells) != width or cells[0] == "#" or cells[0].startswith("# "))


def _is_footer(rows: list[Row], index: int, layout: Layout) -> bool:
    line, cells = rows[index]
    j = next(j for j, cell in enumerate(cells) if cell)
    neighbours = [*rows[index - 1 : index], *rows[index + 1 : index + 2]]
    # Max may be a person, unless he stands next to Mean.
    if _is_labelled(cells, SUMMARY) or (
        _is_labelled(cells, EXTREME)
        and (j in layout.numeric or any(_is_labelled(row.cells, SUMMARY, EXTREME) for row in neighbours))
    ):
        # "Average" may also be a category, but then other rows would have it.
        return j in layout.numeric or all(row.cells[j : j + 1] != cells[j : j + 1] for row in rows[:index])
    if len(cells) != layout.width:
        return is_word(cells[j]) and sum(map(bool, map(number, cells))) <= _years(cells)
    set_apart = sum(map(bool, cells)) == 1 or line > rows[index - 1].line + 1
    return set_apart and is_word(cells[j]) and not _holds_numbers(cells, layout.numeric)


def _is_labelled(cells: tuple[str, ...], *labels: re.Pattern[str]) -> bool:
    return any(label.fullmatch(next(filter(None, cells)).rstrip(":.")) for label in labels)


def _years(cells: tuple[str, ...]) -> int:
    return sum(map(bool, map(YEAR.fullmatch, cells)))


def _fitted(row: Row, layout: Layout) -> Row:
    """Delimiters at the end of a line may come and go; any other difference shifts values sideways."""
    named = max((j + 1 for j, name in enumerate(layout.names) if name), default=layout.width)
    if len(row.cells) < named or any(row.cells[named:]):
        raise InputError(
            f"Line {row.line} has {counted(len(row.cells), 'cell')} where the others have {layout.width}: "
            f"{quoted(' | '.join(row.cells))}.",
            "Mark a missing value with ?, and put quotation marks round a cell that holds the delimiter.",
        )
    return Row(row.line, (row.cells + ("",) * layout.width)[: layout.width])


def _note_skipped(rows: list[Row], what: str, notes: list[str]) -> None:
    if rows:
        text = quoted(" ".join(filter(None, rows[0].cells)))
        notes.append(f"Skipped {counted(len(rows), 'line')} {what}, from line {rows[0].line}: {text}.")
