"""Read a data file, as people save it, into X, y and their names. What is in doubt is refused, never guessed.

The steps: `files` reads the file into a sheet of columns, `choice` picks the target and the features,
and `table` turns those into arrays. `for_model` reads further rows for a model that is already fitted.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from gdlab.data.tables.choice import choose_columns
from gdlab.data.tables.files import errors_naming, read_sheet
from gdlab.data.tables.table import Table, build_table

__all__ = ["Table", "read_table"]


def read_table(
    path: str | PathLike[str],
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    drop: Sequence[str] = (),
    labels: bool = False,
) -> Table:
    """Read a CSV, TSV, blank-separated or Excel table. Columns are given by name or by number, from 1.

    With `labels`, the target may be text, as for logistic regression.
    """
    path = Path(path)
    if isinstance(features, str):
        features = [features]
    if isinstance(drop, str):
        drop = [drop]
    with errors_naming(path):
        sheet = read_sheet(path)
        target_column, feature_columns = choose_columns(sheet, target, features, drop, labels)
        return build_table(sheet, target_column, feature_columns)
