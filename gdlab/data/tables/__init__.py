"""A data file, as people save it -> X, y and their names. What is in doubt is refused, never guessed."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import quoted
from gdlab.data.tables.choice import Variable, choose
from gdlab.data.tables.rows import MAX_CELLS
from gdlab.data.tables.sheet import Sheet, read_sheet
from gdlab.errors import InputError
from gdlab.text import counted

__all__ = ["Table", "read_table"]


@dataclass(frozen=True)
class Table:
    X: Array  # a row for each example and a column for each feature; no bias
    y: Array
    features: list[str]
    target: str
    notes: list[str]  # what was skipped, dropped or encoded, and which column is the target


def read_table(path: str | PathLike[str], target: str | None = None, features: Sequence[str] | None = None) -> Table:
    """Read a CSV, TSV, blank-separated or Excel table. Columns are given by name or by number, from 1."""
    path = Path(path)
    try:
        sheet = read_sheet(path)
        return _table(sheet, *choose(sheet, target, [features] if isinstance(features, str) else features))
    except InputError as error:
        raise InputError(f"{path.name}: {error.cause}", error.remedy) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def _table(sheet: Sheet, target: Variable, features: list[Variable]) -> Table:
    features = _without_constants(features, target, sheet.notes)
    complete = _complete_rows([*features, target], sheet)
    y = np.array(target.values[complete])
    _refuse_unlabelled_total(y, target.name)
    encoded = [(feature, _levels_to_encode(feature, complete, sheet.notes)) for feature in features]
    names = [
        f"{feature.name}={feature.levels[level]}" if feature.levels else feature.name
        for feature, levels in encoded
        for level in levels
    ]
    if not names:
        raise InputError(" ".join(["No column is left to predict from.", *sheet.notes]), "Name some with --features.")
    if len(y) * len(names) > MAX_CELLS:
        raise InputError(f"X would have more than {MAX_CELLS:,} entries.", "Choose fewer --features.")
    columns = (
        feature.values[complete] == level if feature.levels else feature.values[complete]
        for feature, levels in encoded
        for level in levels
    )
    X = np.empty((len(y), len(names)), order="F")
    for j, column in enumerate(columns):
        X[:, j] = column
    return Table(X, y, names, target.name, sheet.notes)


def _without_constants(features: list[Variable], target: Variable, notes: list[str]) -> list[Variable]:
    """Leave out each feature that would have one value in all the rows that are used, before its gaps cost any."""
    gaps = [np.isnan(feature.values) for feature in features]
    missing = np.sum([np.isnan(target.values), *gaps], axis=0)  # for each row, how many values it lacks
    kept = []
    # Those with one value throughout go first: the rows that they give back may show that another does vary.
    varies = [not _is_constant(feature.values[~gap]) for feature, gap in zip(features, gaps)]
    for j in np.argsort(varies, kind="stable").tolist():
        feature = features[j]
        # Constant numbers with no gaps are left for `fit`, which explains that the bias does their job.
        if (feature.levels or gaps[j].any()) and _is_constant(feature.values[missing == 0]):
            notes.append(_constant_note(feature, feature.values[missing == 0][0], bool(gaps[j].any())))
            missing -= gaps[j]
        else:
            kept.append(j)
    return [features[j] for j in sorted(kept)]


def _is_constant(values: Array) -> bool:
    return len(values) > 0 and values.min() == values.max()


def _constant_note(feature: Variable, value: float, has_gaps: bool) -> str:
    shown = quoted(feature.levels[int(value)]) if feature.levels else f"{value:.12g}"
    if not has_gaps:
        return f"Dropped {quoted(feature.name)}: it is {shown} in every row."
    return f"Dropped {quoted(feature.name)}: it is {shown} in every complete row. If a gap means no, fill that in."


def _complete_rows(variables: list[Variable], sheet: Sheet) -> Array | slice:
    """Only a gap in a column that is used costs a row."""
    gaps = {v.name: np.isnan(v.values) for v in variables if sheet.lines and np.isnan(v.values).any()}
    if not gaps:
        return slice(None)
    incomplete = np.logical_or.reduce(list(gaps.values()))
    where = _some([quoted(name) for name in gaps])
    if incomplete.all():
        raise InputError(f"Every row lacks a value in {where}.", "Leave such columns out with --features.")
    lines = [str(sheet.lines[row]) for row in np.flatnonzero(incomplete).tolist()]
    at = f"line{'s' * (len(lines) > 1)} {_some(lines)}"
    sheet.notes.append(f"Dropped {counted(len(lines), 'row')} with no value in {where} ({at}).")
    return ~incomplete


def _levels_to_encode(feature: Variable, rows: Array | slice, notes: list[str]) -> list[int]:
    """One column of 0 and 1 for each category but the first, which the bias stands for."""
    if not feature.levels:
        return [0]
    baseline, *others = np.unique(feature.values[rows]).astype(int).tolist()
    name, first = quoted(feature.name), quoted(feature.levels[baseline])
    notes.append(f"Encoded {name} as {counted(len(others), 'column')} of 0 and 1; the baseline is {first}.")
    return others


def _refuse_unlabelled_total(y: Array, name: str) -> None:
    above, last = y[:-1], y[-1]
    # A value that merely doubles each time is also the sum of those before it, or nearly.
    with np.errstate(all="ignore"):
        is_total = len(above) > 2 and abs(above.sum() - last) < 1e-4 * abs(last) and abs(last) > 2.01 * abs(above).max()
    if is_total:
        raise InputError(
            f"The last row has {last:.12g} in the column {quoted(name)}, which is the sum of the rows above.",
            "Delete that row if it is a total. If it is data, move it up.",
        )


def _some(items: list[str]) -> str:
    return ", ".join(items[:5]) + (", …" if len(items) > 5 else "")
