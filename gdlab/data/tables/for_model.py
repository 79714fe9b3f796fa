"""Read a file for a model that is already fitted. Its columns are found by name, and read as the training's were.

Nothing is judged by its usefulness here, and no row is left out for its values: a prediction is wanted for each.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.arrays import numbers
from gdlab.data.classes import class_numbers
from gdlab.data.encoding import Encoding, Input
from gdlab.data.tables.bulk import columns_in_bulk
from gdlab.data.tables.cells import MISSING, count_words, first_few, has_number, quoted, read_number
from gdlab.data.tables.columns import Column, columns_of
from gdlab.data.tables.delimited import find_delimiter, text_rows
from gdlab.data.tables.files import HEAD_SIZE, WORKBOOK_SIGNATURES, checked_text, errors_naming, require_readable_size
from gdlab.data.tables.layout import UNIT, TableLayout, TableShape, is_comment, uncommented
from gdlab.data.tables.rows import Cells, Row, first_rows, note_skipped
from gdlab.data.tables.sheet import careful_columns
from gdlab.data.tables.usefulness import spelling_key
from gdlab.data.tables.values import FileNumberStyle, checked_values, refuse_words
from gdlab.data.tables.workbook import workbook_rows
from gdlab.errors import InputError
from gdlab.text import counted, decode, with_plain_newlines

NO_DELIMITER = "\x1f"  # for a file of one column
ONLY_GAPS = re.compile(r'[\s",;|]*[",;|][\s",;|]*')


@dataclass(frozen=True)
class NewRows:
    """A file's rows, and the model's features for each."""

    names: list[str]  # of all the file's columns
    columns: list[Column]
    plain: Array  # the features before any power is taken, with NaN for a gap
    target: Array | None  # if it was asked for
    notes: list[str]

    @property
    def lines(self) -> list[int]:
        return list(np.asarray(self.columns[0].lines).tolist())


def read_new_rows(path: str | PathLike[str], encoding: Encoding, target: Input | None = None) -> NewRows:
    wanted = [*encoding.inputs, target] if target else encoding.inputs
    notes: list[str] = []
    with errors_naming(Path(path)):
        names, columns, delimiter = columns_in(Path(path), wanted, encoding, notes)
        style = FileNumberStyle(columns, delimiter)
        values = [read_column(columns[place_of(one.name, names)], one, style, notes) for one in wanted]
    return NewRows(names, columns, encoding.plain_features(values), values[-1] if target else None, notes)


def read_test_rows(
    path: str | PathLike[str], encoding: Encoding, target: str, classes: list[str]
) -> tuple[Array, Array, list[str]]:
    """The plain features, y and some notes, from the rows that have no gap."""
    has_words = any(read_number(label) is None for label in classes)
    new = read_new_rows(path, encoding, Input(target, classes if has_words else []))
    assert new.target is not None
    is_whole = ~np.isnan(new.plain).any(axis=1) & ~np.isnan(new.target)
    name = Path(path).name
    if not is_whole.any():
        raise InputError(f"{name}: every row has a gap.", f"A test row needs each feature, and {quoted(target)}.")
    y = new.target[is_whole]
    if classes and not has_words:
        y = class_numbers(y, classes, name)
    left_out = f", less {counted(int((~is_whole).sum()), 'row')} with a gap" if not is_whole.all() else ""
    notes = [f"Testing on {name}{left_out}.", *(f"In {name}: {note}" for note in new.notes)]
    return new.plain[is_whole], y, notes


def columns_in(
    path: Path, wanted: list[Input], encoding: Encoding, notes: list[str]
) -> tuple[list[str], list[Column], str]:
    """The file's names, its columns and its delimiter."""
    require_readable_size(path)
    content = path.read_bytes()
    if content.startswith(WORKBOOK_SIGNATURES):
        rows = workbook_rows(path, notes)
        layout = layout_for(rows, wanted, encoding, notes)
        return layout.names, careful_columns(rows, layout, notes), ""
    text = checked_text(decode(content))
    delimiter = delimiter_for(with_plain_newlines(text[:HEAD_SIZE]), wanted)
    content = text.encode()
    head = first_rows(text_rows(content, delimiter))
    layout = layout_for(head, wanted, encoding, notes)
    columns = columns_in_bulk(content, delimiter, head, layout, notes)
    if not columns:
        columns = careful_columns(list(text_rows(content, delimiter)), layout, notes)
    header_line = head[layout.start - 1].line if layout.start else 0
    return layout.names, with_rows_of_gaps(columns, text, header_line), delimiter


def delimiter_for(head: str, wanted: list[Input]) -> str:
    first_line = head.strip().partition("\n")[0].strip('" ')
    if len(wanted) == 1 and spelling_key(first_line) == spelling_key(wanted[0].name):
        return NO_DELIMITER
    if not has_number(re.split(r"[\s,;|]", head)):  # categories alone, which give `find_delimiter` no hold
        return max(",;\t|", key=first_line.count)
    return find_delimiter(head)


def with_rows_of_gaps(columns: list[Column], text: str, header_line: int) -> list[Column]:
    """Put back the rows that hold only empty cells, so that the predictions line up with the file."""
    lines = columns[0].lines
    left_out = np.setdiff1d(np.arange(header_line + 1, lines[-1]), lines, assume_unique=True).tolist()
    typed = with_plain_newlines(text).split("\n") if left_out else []
    gaps = [Row(line, ("",) * len(columns)) for line in left_out if ONLY_GAPS.fullmatch(typed[line - 1])]
    if not gaps:
        return columns
    rows = map(Row, lines, zip(*(column.cells for column in columns)))
    return columns_of([column.name for column in columns], sorted([*rows, *gaps]))


def layout_for(rows: list[Row], wanted: list[Input], encoding: Encoding, notes: list[str]) -> TableLayout:
    """The header is the row with most of the model's names. With none, the columns go by their order."""
    if not rows:
        raise InputError("The file has no rows.", "Is it the right file?")
    keys = {spelling_key(column.name) for column in wanted}
    candidates = [names_in(row.cells) for row in first_rows(rows)]
    counts = [len(keys.intersection(map(spelling_key, names))) for names in candidates]
    index = counts.index(max(counts))
    if counts[index]:
        note_skipped(rows[:index], "above the header", notes)
        names, header, start = candidates[index], rows[index].cells, index + 1
    else:
        names, header, start = names_by_order(rows[0], wanted, encoding), (), 0
        notes.append(f"There is no header, so the columns are taken to be: {first_few(names, 30)}.")
    numeric = [place_of(column.name, names) for column in wanted if not column.levels]
    if header and start < len(rows) and holds_units(rows[start].cells, numeric):
        note_skipped([rows[start]], "of units", notes)
        start += 1
    return TableLayout(names, header, start, TableShape(len(names), numeric))


def holds_units(cells: Cells, numeric: list[int]) -> bool:
    """A row of dashes alone is a row of gaps, and `m` may be a category. So a number's place must hold a unit."""
    has_unit = any(cell.lower() not in MISSING for j, cell in enumerate(cells) if j in numeric)
    return has_unit and all(UNIT.fullmatch(cell) for cell in cells)


def names_in(cells: Cells) -> list[str]:
    is_commented = is_comment(cells) and cells[0] != "#"
    return [" ".join(cell.split()) for cell in (uncommented(cells) if is_commented else cells)]


def names_by_order(first: Row, wanted: list[Input], encoding: Encoding) -> list[str]:
    """The columns of a file with no header: just the model's, or all that the training file had."""
    cells = list(first.cells)
    own = [column.name for column in wanted]
    has_as_many_words = count_words(cells) <= sum(bool(column.levels) for column in wanted)
    if len(cells) == len(encoding.unnamed_columns) and has_number(cells):
        return encoding.unnamed_columns
    if len(cells) == len(own) and has_as_many_words:
        return own
    cause = f"Line {first.line} is {first.excerpt}, which names none of the model's columns."
    raise InputError(cause, f"Give the file a header with these: {first_few([quoted(name) for name in own], 30)}.")


def place_of(name: str, names: list[str]) -> int:
    """Where the column is, whatever its case and spacing."""
    places = [j for j, other in enumerate(names) if other == name]
    places = places or [j for j, other in enumerate(names) if spelling_key(other) == spelling_key(name)]
    if len(places) == 1:
        return places[0]
    if places:
        raise InputError(f"{len(places)} columns are called {quoted(name)}.", "Rename or remove all but one.")
    close = get_close_matches(name, names, n=1)
    hint = f"If {quoted(close[0])} is that column, rename it. " if close else ""
    listed = first_few([quoted(other) for other in names], 30)
    raise InputError(f"There is no column {quoted(name)}, which the model needs.", f"{hint}The file has: {listed}.")


def read_column(column: Column, wanted: Input, style: FileNumberStyle, notes: list[str]) -> Array:
    if not wanted.levels:
        refuse_words(column, "Correct it, or empty the cell to skip its row.")
        return checked_values(column, style, notes)
    levels = levels_of(column.tally.numbers, wanted)
    for cell, level in levels.items():
        if level is None:
            column.refuse(cell, "a category that the model never saw", known_levels(wanted))
    return column.mapped(levels)


def values_of(cells: list[Any], wanted: Input) -> Array:
    """The same for values in Python."""
    if not wanted.levels:
        return numbers([np.nan if str(cell) == "<NA>" else cell for cell in cells], quoted(wanted.name))
    texts = ["" if cell is None else str(cell).strip() for cell in cells]
    levels = levels_of(texts, wanted)
    for text, level in levels.items():
        if level is None:
            cause = f"{quoted(wanted.name)} is {quoted(text)}, a category that the model never saw."
            raise InputError(cause, known_levels(wanted))
    return np.array([levels[text] for text in texts], dtype=float)


def levels_of(cells: Any, wanted: Input) -> dict[str, float | None]:
    """For each distinct cell: the number of its level, NaN for a gap, or None if it is neither."""
    known = {spelling_key(level): float(number) for number, level in enumerate(wanted.levels)}
    return {cell: np.nan if cell.lower() in MISSING else known.get(spelling_key(cell)) for cell in dict.fromkeys(cells)}


def known_levels(wanted: Input) -> str:
    listed = first_few([quoted(level) for level in wanted.levels], 30)
    return f"It knows {listed}. Correct it, empty it to skip that row, or fit again with such rows."
