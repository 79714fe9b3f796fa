"""Turn the chosen columns into X and y: drop what has gaps or never varies, and encode the categories."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.encoding import MAX_CELLS, Encoding, Input
from gdlab.data.tables.cells import first_few, quoted
from gdlab.data.tables.choice import ChosenColumn
from gdlab.data.tables.columns import default_name
from gdlab.data.tables.sheet import Sheet
from gdlab.errors import InputError
from gdlab.text import counted

RowSelection = Array | slice  # a mask; or a slice of all the rows, which NumPy need not copy


@dataclass(frozen=True)
class Table:
    """A data file, ready for `fit`."""

    X: Array  # a row for each example and a column for each feature; no bias
    y: Array
    features: list[str]
    target: str
    notes: list[str]  # what was skipped, dropped or encoded, and which column is the target
    encoding: Encoding
    classes: list[str]  # of a target that is text: the label that each number in y stands for


def build_table(sheet: Sheet, target: ChosenColumn, features: list[ChosenColumn]) -> Table:
    """X and y, from the rows that have a value in every column that is used."""
    features = _without_constants(features, target, sheet.notes)
    rows = _complete_rows([*features, target], sheet)
    y = np.array(target.values[rows])
    if not target.levels:
        _refuse_unlabelled_total(y, target.name)
    if not features:
        sentences = ["No column is left to predict from.", *sheet.notes]
        raise InputError(" ".join(sentences), "Name some with --features.")

    inputs, columns = zip(*[_encode(feature, rows, sheet.notes) for feature in features])
    has_no_header = all(name in ("", default_name(j)) for j, name in enumerate(sheet.names))
    encoding = Encoding(list(inputs), unnamed_columns=list(sheet.names) if has_no_header else [])
    names = encoding.plain_names
    if not names:
        raise InputError("No column varies in the rows that are used.", "Name others with --features.")
    if len(y) * len(names) > MAX_CELLS:
        raise InputError(f"X would have more than {MAX_CELLS:,} entries.", "Choose fewer --features.")
    return Table(encoding.plain_features(list(columns)), y, names, target.name, sheet.notes, encoding, target.levels)


def _without_constants(features: list[ChosenColumn], target: ChosenColumn, notes: list[str]) -> list[ChosenColumn]:
    """Leave out each feature that would have one value in all the rows that are used, before its gaps cost any."""
    gaps = [feature.gaps for feature in features]
    gaps_in_row = np.sum([target.gaps, *gaps], axis=0, dtype=np.int16)

    # Those with one value throughout go first: the rows that they give back may show that another does vary.
    constant = []
    varying = []
    for j, feature in enumerate(features):
        if _is_constant(feature.values):
            constant.append(j)
        else:
            varying.append(j)

    dropped = set()
    for j in constant + varying:
        feature = features[j]
        if not feature.levels and not gaps[j].any():
            continue  # if constant, it is left for `fit`, which explains that the bias does its job
        used_values = feature.values[gaps_in_row == 0]
        if _is_constant(used_values):
            notes.append(_constant_note(feature, used_values[0]))
            gaps_in_row -= gaps[j]
            dropped.add(j)
    return [feature for j, feature in enumerate(features) if j not in dropped]


def _is_constant(values: Array) -> bool:
    """Whether they are all the same, gaps apart."""
    return len(values) > 0 and np.fmin.reduce(values) == np.fmax.reduce(values)


def _constant_note(feature: ChosenColumn, value: float) -> str:
    name = quoted(feature.name)
    shown = f"{value:.12g}"
    if feature.levels:
        shown = quoted(feature.levels[int(value)])
    if feature.gaps.any():
        return f"Dropped {name}: it is {shown} in every complete row. If a gap means no, fill that in."
    return f"Dropped {name}: it is {shown} in every row."


def _complete_rows(columns: list[ChosenColumn], sheet: Sheet) -> RowSelection:
    """The rows with no gap in these columns."""
    gaps = {}
    for column in columns:
        if column.gaps.any():
            gaps[column.name] = column.gaps
    if not gaps:
        return slice(None)

    is_incomplete = np.any(list(gaps.values()), axis=0)
    names = first_few([quoted(name) for name in gaps], 5)
    if is_incomplete.all():
        raise InputError(f"Every row lacks a value in {names}.", "Leave such columns out with --drop.")
    lines = list(map(str, np.asarray(sheet.columns[0].lines)[is_incomplete].tolist()))
    word = "line" if len(lines) == 1 else "lines"
    sheet.notes.append(f"Dropped {counted(len(lines), 'row')} with no value in {names} ({word} {first_few(lines, 5)}).")
    return ~is_incomplete


def _encode(feature: ChosenColumn, rows: RowSelection, notes: list[str]) -> tuple[Input, Array]:
    """A feature and its values in these rows. A category keeps only the levels that they have."""
    values = feature.values[rows]
    if not feature.levels:
        return Input(feature.name), values
    levels = values.astype(int)
    is_used = np.bincount(levels) > 0
    numbers = np.cumsum(is_used)[levels] - 1
    baseline, *others = np.flatnonzero(is_used).tolist()
    name = quoted(feature.name)
    baseline_name = quoted(feature.levels[baseline])
    notes.append(f"Encoded {name} as {counted(len(others), 'column')} of 0 and 1; the baseline is {baseline_name}.")
    return Input(feature.name, [feature.levels[level] for level in (baseline, *others)]), numbers.astype(float)


@np.errstate(all="ignore")
def _refuse_unlabelled_total(y: Array, name: str) -> None:
    """Refuse a last target that is the sum of the others."""
    above = y[:-1]
    last = y[-1]
    if len(above) <= 2:
        return
    is_sum = abs(above.sum() - last) < 1e-4 * abs(last)
    # A value that merely doubles each time is also the sum of those before it, or nearly.
    more_than_doubles = abs(last) > 2.01 * abs(above).max()
    if is_sum and more_than_doubles:
        raise InputError(
            f"The last row has {last:.12g} in the column {quoted(name)}, which is the sum of the rows above.",
            "Delete that row if it is a total. If it is data, move it up.",
        )
