"""The data of a fit that is being followed: is it still the same, and which rows does each step take?"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Place
from gdlab.capture.search.rows import as_table, fingerprints, same_rows
from gdlab.capture.search.snapshot import Snapshot
from gdlab.capture.search.values import as_array
from gdlab.capture.sink import Array

# What reading a place may raise, if it is gone or no longer holds what it did.
UNREADABLE = (NameError, AttributeError, LookupError, TypeError, ValueError, OverflowError)

Read = Callable[[Place], Any]  # gives what a place holds now
TableKey = tuple[Place, bool]  # where a table is, and whether it is transposed


class FitData:
    """The columns that a fit takes from the script: where they are, and what they held when it was found."""

    def __init__(self, fit: MatchedFit) -> None:
        held = fit.pool.held_in(fit.layout)
        self.columns: list[tuple[TableKey, int]] = []  # each with its position in its table
        for number in held:
            column = fit.pool.columns[number]
            if column.place:
                key = column.place, column.transposed
                self.columns.append((key, column.position))
        table_keys = [key for key, _ in self.columns]
        self.tables = list(dict.fromkeys(table_keys))

        in_data = {}
        for number, data_number in zip(fit.layout, fit.data_layout):
            base = fit.pool.base_of(number)
            in_data[base] = fit.data.base_of(data_number)
        data_columns = [in_data[number] for number in held]
        self.all_rows = fit.data.matrix(data_columns)

    def read_columns(self, read: Read) -> Array:
        """The columns as the script has them now."""
        tables = {}
        for place, transposed in self.tables:
            array = as_array(read(place))
            tables[place, transposed] = as_table(array, transposed)
        columns = []
        for key, position in self.columns:
            columns.append(tables[key][:, position])
        return np.array(columns, float).T

    def has_changed(self, read: Read) -> bool:
        """Whether the script now has other data. Shuffling is no change, nor is scaling what is already scaled."""
        try:
            now = self.read_columns(read)
        except UNREADABLE:  # it belongs to a helper that this pass did not call
            return False
        if now.shape != self.all_rows.shape:
            return True
        if np.array_equal(now, self.all_rows):
            return False
        if same_rows(now, self.all_rows):
            return False
        return not np.allclose(now, self.all_rows, rtol=1e-12, atol=0)


class BatchData(FitData):
    """The data of a fit on batches. It keeps the batches of many steps, then looks all their rows up at once."""

    def __init__(self, fit: MatchedFit, steps: int, snapshot: Snapshot) -> None:
        super().__init__(fit)
        keys = fingerprints(self.all_rows)
        self.row_numbers = np.argsort(keys, kind="stable")
        self.sorted_keys = keys[self.row_numbers]

        # In `batches` the script's tables lie whole and side by side, so a single row can be copied just as it is.
        spans = {}
        width = 0
        for place, transposed in self.tables:
            table = as_table(snapshot[place].array, transposed)
            start = width
            width += table.shape[1]
            spans[place, transposed] = slice(start, width)
        largest_batch = max(fit.pool.rows)
        self.batches = np.zeros((steps, largest_batch, width))
        self.sizes = np.ones(steps, int)
        self.used_columns = []
        for key, position in self.columns:
            self.used_columns.append(spans[key].start + position)

        # Where each table goes, if every batch is a single row.
        self.first_rows: list[tuple[Place, Array]] = []
        for (place, _), span in spans.items():
            first_row = self.batches[:, 0, span]
            self.first_rows.append((place, first_row))

    def keep_batch(self, read: Read, step: int) -> None:
        try:
            batch = self.read_columns(read)
            size = len(batch)
            self.batches[step][:size, self.used_columns] = batch
            self.sizes[step] = size
        except UNREADABLE:
            self.sizes[step] = 0

    def look_up(self, steps: int) -> tuple[Array, Array]:
        """Each step's row numbers, padded with −1, and whether they were all found."""
        batches = self.batches[:steps][..., self.used_columns]
        rows = batches.reshape(-1, len(self.columns))
        keys = fingerprints(rows).reshape(steps, -1)
        positions = np.searchsorted(self.sorted_keys, keys)
        positions = positions.clip(max=len(self.sorted_keys) - 1)
        is_in_data = self.sorted_keys[positions] == keys

        sizes = self.sizes[:steps, None]
        is_padding = np.arange(keys.shape[1]) >= sizes
        self.sizes[:] = 1  # for the next steps, unless `keep_batch` says otherwise
        is_empty = is_padding[:, 0]
        is_known = (is_in_data | is_padding).all(axis=1) & ~is_empty
        row_numbers = self.row_numbers[positions]
        row_numbers[is_padding] = -1
        return row_numbers, is_known
