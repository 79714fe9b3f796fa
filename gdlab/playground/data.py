"""The playground's data: a lab or a CSV file, with the columns that were chosen and the points that were moved."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gdlab.data.tables import Table
from gdlab.data.tables.choice import ColumnReader, choose_columns
from gdlab.data.tables.columns import Column, PlainNumbers
from gdlab.data.tables.files import WORKBOOK_SIGNATURES, errors_naming, read_sheet
from gdlab.data.tables.sheet import Sheet
from gdlab.data.tables.table import build_table
from gdlab.errors import InputError
from gdlab.labs import lab_names, lab_settings
from gdlab.playground.settings import Settings

MOST_BYTES = 1_000_000
MOST_LINES = 5_000
MOST_COLUMNS = 100
MOST_PARAMETERS = 60
LIMITS = f"{MOST_BYTES // 10**6} MB, {MOST_LINES:,} lines and {MOST_COLUMNS} columns"
IF_TOO_LARGE = f"The playground takes up to {LIMITS}. Load a part of it, or give it all to `gdlab run`."

PLAIN_NAME = re.compile(r"[^./\\:\0][^/\\:\0]{0,120}")  # of a file, with no folder in it

# The name of each file that came with the settings, and its content in base 64. A tuple can be a cache's key.
Files = tuple[tuple[str, str], ...]


def files_in(folder: Path | None, settings: Settings) -> Files:
    """The files that the settings name, from an exercise's folder."""
    files = []
    for name in (settings.data, settings.test):
        if not isinstance(name, str) or name in lab_names():
            continue
        require_plain_name(name)
        if folder is None or not (folder / name).is_file():
            raise InputError(f"There is no lab or file called {name!r}.", f"The labs are: {', '.join(lab_names())}.")
        with (folder / name).open("rb") as file:
            content = file.read(MOST_BYTES + 1)  # enough to tell that it is too large
        files.append((name, base64.b64encode(content).decode()))
    return tuple(files)


def require_plain_name(name: str) -> None:
    if not PLAIN_NAME.fullmatch(name):
        raise InputError(f"{name!r:.60} cannot be a file's name here.", "Use a short name, with no folder or colon.")


def content_of(name: str, files: Files) -> bytes:
    packed = dict(files).get(name)
    if packed is None:
        cause = f"There is no lab called {name!r:.60}, and no such file is loaded."
        raise InputError(cause, "A file that you load is not kept in the address. Load it again, or choose a lab.")
    try:
        content = base64.b64decode(packed, validate=True)
    except ValueError:
        raise InputError(f"The copy of {name} is damaged.", "Copy the whole address, or load the file.") from None
    if content.startswith(WORKBOOK_SIGNATURES):
        raise InputError(f"{name} is a workbook, which the playground cannot read.", "Save it as CSV.")
    if len(content) > MOST_BYTES or len(content.rstrip().splitlines()) > MOST_LINES:
        raise InputError(f"{name} is too large.", IF_TOO_LARGE)
    return content


@contextmanager
def on_disk(name: str, files: Files) -> Iterator[Path]:
    """One of the files, where the table reader can open it."""
    require_plain_name(name)
    content = content_of(name, files)
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        with errors_naming(Path(name)):
            path.write_bytes(content)
        yield path


@cache
def lab_of(name: str) -> dict[str, Any]:
    return lab_settings(name)


def is_lab(name: str, files: Files) -> bool:
    return name not in dict(files) and name in lab_names()


def column_of_numbers(name: str, numbers: Any) -> Column:
    values = np.array(numbers, float)
    column = Column(name, list(map(str, values.tolist())), range(len(values)))
    column.plain = PlainNumbers(values, {"."})
    return column


@lru_cache(maxsize=4)
def sheet_of(name: str, files: Files) -> Sheet:
    if is_lab(name, files):
        lab = lab_of(name)
        names = [*lab["features"], lab["target"]]
        columns = map(column_of_numbers, names, [*np.transpose(lab["X"]), lab["y"]])
        return Sheet(names, list(columns), delimiter=",", notes=[])
    with on_disk(name, files) as path, errors_naming(path):
        sheet = read_sheet(path)
    if len(sheet.columns) > MOST_COLUMNS:
        raise InputError(f"{name} has {len(sheet.columns):,} columns.", IF_TOO_LARGE)
    return sheet


@lru_cache(maxsize=4)
def column_names(name: str, files: Files) -> list[str]:
    return ColumnReader(sheet_of(name, files)).names


@lru_cache(maxsize=4)
def chosen_table(name: str, files: Files, target: str | None, features: tuple[str, ...] | None, labels: bool) -> Table:
    whole = sheet_of(name, files)
    sheet = replace(whole, notes=list(whole.notes))  # choosing adds to the notes
    if is_lab(name, files) and features is None:  # or a feature that runs 1, 2, 3 could pass for the rows' numbers
        features = tuple(column for column in sheet.names if column != (target or sheet.names[-1]))
    with errors_naming(Path(name)):
        target_column, feature_columns = choose_columns(sheet, target, features, (), labels)
        widths = [max(1, len(column.levels) - 1) for column in feature_columns]  # a category becomes many columns
        require_few_parameters(1 + sum(widths))
        return build_table(sheet, target_column, feature_columns)


def require_few_parameters(count: int) -> None:
    if count > MOST_PARAMETERS:
        cause = f"The model would have {count:,} parameters, and the playground takes up to {MOST_PARAMETERS}."
        raise InputError(cause, "Choose fewer features, or a lower degree.")


def table_of(settings: Settings, files: Files) -> Table:
    is_logistic = settings.model == "logistic"
    table = chosen_table(settings.data, files, settings.target, settings.features, is_logistic)
    if not settings.moved:
        return table
    if not has_movable_points(table, settings):
        raise InputError("Points can be moved only on a chart of the data's own numbers.", "Leave out `moved`.")
    X = table.X.copy()
    y = table.y.copy()
    for row, across, up in settings.moved:
        if row > len(y):
            raise InputError(f"moved names row {row}.", f"The rows go from 1 to {len(y)}.")
        X[row - 1, 0] = across
        if not is_logistic:
            y[row - 1] = up
        elif len(table.features) == 2:
            X[row - 1, 1] = up
    return replace(table, X=X, y=y)


def has_movable_points(table: Table, settings: Settings) -> bool:
    """Whether a place on the chart of the fit says what a row holds."""
    most_features = 2 if settings.model == "logistic" else 1
    has_categories = any(column.levels for column in table.encoding.inputs)
    return len(table.features) <= most_features and not has_categories
