"""Read a data file, as people save it, into X, y and their names. What is in doubt is refused, never guessed.

The steps: `files` reads the file into a sheet of columns, `choice` picks the target and the features,
and `table` turns those into arrays.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from gdlab.data.tables.choice import choose_columns
from gdlab.data.tables.files import read_sheet
from gdlab.data.tables.table import Table, build_table
from gdlab.errors import InputError

__all__ = ["Table", "read_table"]


def read_table(path: str | PathLike[str], target: str | None = None, features: Sequence[str] | None = None) -> Table:
    """Read a CSV, TSV, blank-separated or Excel table. Columns are given by name or by number, from 1."""
    path = Path(path)
    if isinstance(features, str):
        features = [features]
    try:
        sheet = read_sheet(path)
        target_column, feature_columns = choose_columns(sheet, target, features)
        return build_table(sheet, target_column, feature_columns)
    except InputError as error:
        raise InputError(f"{path.name}: {error.cause}", error.remedy) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
