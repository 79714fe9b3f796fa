"""A model's predictions for the rows of a file, as a table, a CSV file or a record."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.encoding import Encoding, Input
from gdlab.data.tables.cells import first_few, read_number
from gdlab.data.tables.for_model import NewRows, read_new_rows
from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.text import as_spreadsheet_text, counted
from gdlab.trace.records import Run
from gdlab.trace.trace import Trace

MAY_BE_FORMULA = re.compile(r"\n[^\S\n]*(?:[=+@]|-(?!\d+\.?\d*(?:e[-+]\d+)?(?:\n|\Z)))")


@dataclass(frozen=True)
class Predictions:
    run: Run
    source: NewRows
    values: Array  # NaN where a row has a gap
    notes: list[str]

    @property
    def labels(self) -> list[str | None]:
        """Of a logistic model: each row's likelier class."""
        classes = self.run.classes or ["0", "1"]
        return [None if isnan(value) else classes[value >= 0.5] for value in self.values.tolist()]

    @property
    def titles(self) -> list[str]:
        predicted = f"predicted {self.run.target}"
        if self.run.model == "linear":
            return [predicted]
        return [f"probability of {(self.run.classes or ['1'])[-1]}", predicted]

    def columns(self, digits: int) -> list[list[str]]:
        """Under each title, a text for each row."""
        numbers = ["" if isnan(value) else f"{value:.{digits}g}" for value in self.values.tolist()]
        if self.run.model == "linear":
            return [numbers]
        return [numbers, [label or "" for label in self.labels]]

    def table(self) -> str:
        columns = [[f"{line:>6}" for line in ["line", *self.source.lines]]]
        for title, cells in zip(self.titles, self.columns(10)):
            width = max(len(title), 12) + 2
            columns.append([(cell or "–").rjust(width) for cell in [title, *cells]])
        return "\n".join(map("".join, zip(*columns)))

    def record(self) -> dict[str, Any]:
        """What `gdlab predict --json` prints."""
        record = {"predictions": self.values, "lines": self.source.lines, "model": self.run.model, "notes": self.notes}
        return record | {"labels": self.labels} if self.run.model == "logistic" else record


def predictions_for(trace: Trace, path: Path) -> Predictions:
    run = trace.run
    if not np.isfinite(trace.theta).all() or trace.stop == "diverged":
        raise InputError(f"{trace.path} diverged, so it has no model to use.", "Fit again with a smaller rate.")
    encoding = run.encoding or Encoding([Input(name) for name in run.column_names or run.features])
    source = read_new_rows(path, encoding)
    values = trace.predict_from_plain(source.plain)
    notes = list(source.notes)
    skipped = [str(line) for line in np.asarray(source.columns[0].lines)[np.isnan(values)]]
    if skipped:
        notes.append(f"No prediction for {counted(len(skipped), 'row')} with a gap: line {first_few(skipped, 5)}.")
    if run.origin != "optimizer" and not run.is_scaled:
        notes.append("The rows are used as they are. If the script scaled its data, scale these in the same way.")
    if not trace.landscape.separation and not trace.landscape.converged(trace.theta):
        notes.append("The run had not converged. These are the predictions of the theta that it ended at.")
    return Predictions(run, source, values, notes)


def write_csv(predictions: Predictions, path: Path) -> None:
    """The file's own columns, and then the predictions."""
    source = predictions.source
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_spreadsheet_text, [*source.names, *predictions.titles]))
        columns = [*(column.cells for column in source.columns), *predictions.columns(15)]
        writer.writerows(zip(*map(safe_for_spreadsheets, columns)))


def safe_for_spreadsheets(cells: Sequence[str]) -> Sequence[str]:
    if not MAY_BE_FORMULA.search("\n".join(["", *cells])):  # one search is far quicker than a look at each cell
        return cells
    return [cell if is_number(cell) else as_spreadsheet_text(cell) for cell in cells]


def is_number(cell: str) -> bool:
    return cell.startswith(("-", "+")) and read_number(cell) is not None
