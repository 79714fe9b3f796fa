"""What a column holds, and whether that is of use to a regression. Ids, dates and free text are not."""

import re
import unicodedata

import numpy as np

from gdlab.data.tables.cells import DATE, MISSING
from gdlab.data.tables.columns import Column
from gdlab.data.tables.sheet import Sheet

MAX_LEVELS = 60  # more distinct texts than this are free text, unless the column is asked for by name
DATE_SAMPLE = 100  # cells that show whether a column holds dates
SPELLING_SAMPLE = 10_000

DATE_NAME = re.compile(r"(?<![a-z])date(?![a-z])|Date|DATE")
DATE_AS_NUMBER = re.compile(r"(19|20)\d{6}|[2-5]\d{4}")  # 20240131, or a spreadsheet's count of days, 45322
ID_NAME = re.compile(r"(.*[ _.-])?(id|Id|ID)|.*[a-z](Id|ID)|[Ii][Dd][ _].*|Unnamed: \d+")
ROW_NUMBER_NAME = re.compile(r"#|index|idx|row( ?(names?|number))?|obs|(s|sl|sr|serial)?\.? ?(no|nr)\.?", re.IGNORECASE)


def why_useless(sheet: Sheet, j: int) -> str | None:
    """Why column j is left out if nobody asks for it. None if it is kept."""
    column = sheet.columns[j]
    if is_empty(column):
        return "it is empty"
    if holds_dates(sheet, j):
        return "it holds dates or times"
    if identifies_rows(sheet, j):
        return "it numbers or identifies the rows"
    if is_mostly_missing(column):
        return "most of its values are missing"
    if not column.is_numeric:
        categories = _count_categories(column.distinct_cells)
        allowed = max(2, len(column.cells) / 2)  # each category is used twice on average
        if categories > min(MAX_LEVELS, allowed):
            return f"it is free text, with {categories:,} different values"
    return None


def _count_categories(cells: list[str]) -> int:
    """How many differ in more than case or spacing. If the first are far too many already, the rest go uncompared."""
    if len(set(map(spelling_key, cells[:SPELLING_SAMPLE]))) > SPELLING_SAMPLE / 2:
        return len(cells)
    return len(set(map(spelling_key, cells)))


def is_empty(column: Column) -> bool:
    return not column.plain and not column.distinct_cells


def is_mostly_missing(column: Column) -> bool:
    if column.plain:
        gap_count = int(np.isnan(column.plain.values).sum())
    elif 2 * len(column.distinct_cells) >= len(column.cells):
        return False
    else:
        gap_count = column.count_of(cell for cell in column.tally.numbers if cell.lower() in MISSING)
    return 2 * gap_count > len(column.cells)


def identifies_rows(sheet: Sheet, j: int) -> bool:
    """Whether column j holds ids or row numbers, which are written in digits but are no quantity."""
    name = sheet.names[j]
    is_named_id = ID_NAME.fullmatch(name) is not None
    is_named_row_number = ROW_NUMBER_NAME.fullmatch(name) is not None
    is_unnamed_first = not any(sheet.names[: j + 1])
    if not (is_named_id or is_named_row_number or is_unnamed_first):
        return False

    column = sheet.columns[j]
    if not column.plain:
        return is_named_id and column.is_numeric
    values = column.plain.values
    values = values[~np.isnan(values)]
    if np.any(values != np.floor(values)):
        return False
    if is_named_row_number:  # an "index" may be a quantity too, unless it counts up
        steps = np.diff(np.sort(values))
        return bool(np.all(steps == 1))
    return True


def holds_dates(sheet: Sheet, j: int) -> bool:
    """Whether column j holds dates or times. Numbers count only in a column that calls itself a date."""
    column = sheet.columns[j]
    if column.is_numeric and not DATE_NAME.search(sheet.names[j]):
        return False
    cells = [cell for cell in column.cells[:DATE_SAMPLE] if cell]
    if column.is_numeric:
        return all(map(DATE_AS_NUMBER.fullmatch, cells))
    dates = [cell for cell in cells if DATE.fullmatch(cell)]
    return 2 * len(dates) > len(cells)


def spelling_key(text: str) -> str:
    """A key that is the same for spellings that differ only in case or spacing."""
    plain = unicodedata.normalize("NFKC", text)
    words = plain.casefold().split()
    return " ".join(words)
