"""The data of a fit that is being watched: is it still the same, and which rows does each step take?"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdlab.capture.search.columns import as_table, fingerprints, same_rows
from gdlab.capture.search.find import Fit, held_columns
from gdlab.capture.search.values import Place, Snapshot, numbers
from gdlab.capture.sink import Array

UNREADABLE = (NameError, AttributeError, LookupError, TypeError, ValueError, OverflowError)

Read = Callable[[Place], Any]


class Feed:
    def __init__(self, fit: Fit) -> None:
        held = held_columns(fit.pool, fit.layout)
        self.columns = [fit.pool.columns[j] for j in held]
        self.tables = {(column.place, column.transposed) for column in self.columns if column.place}
        whole = {
            fit.pool.columns[j].base or j: fit.data.columns[k].base or k for j, k in zip(fit.layout, fit.data_layout)
        }
        self.data = fit.data.matrix([whole[j] for j in held])

    def read(self, read: Read) -> Array:
        """The columns as the script has them now."""
        tables: dict[Any, Array] = {(place, t): as_table(numbers(read(place)), t) for place, t in self.tables}
        return np.array([tables[c.place, c.transposed][:, c.number] for c in self.columns], float).T

    def changed(self, read: Read) -> bool:
        """Shuffling is no change, nor is scaling again what is already scaled."""
        try:
            now = self.read(read)
        except UNREADABLE:  # it belongs to a helper that this pass did not call
            return False
        if now.shape != self.data.shape:
            return True
        return not (
            np.array_equal(now, self.data) or same_rows(now, self.data) or np.allclose(now, self.data, 1e-12, 0)
        )


class Batches(Feed):
    """Keeps a block of batches as they are, then looks all their rows up at once."""

    def __init__(self, fit: Fit, steps: int, shot: Snapshot) -> None:
        super().__init__(fit)
        keys = fingerprints(self.data)
        self.numbers = np.argsort(keys, kind="stable")
        self.keys = keys[self.numbers]
        self.sizes = np.ones(steps, int)

        # The script's tables lie whole and side by side, so a single row can be copied just as it is.
        widths = [as_table(shot[place].array, transposed).shape[1] for place, transposed in self.tables]
        starts = dict(zip(self.tables, np.cumsum([0, *widths])))
        self.wanted = [starts[c.place, c.transposed] + c.number for c in self.columns if c.place]
        self.seen = np.zeros((steps, max(fit.pool.rows), sum(widths)))
        self.first_rows = [
            (place, self.seen[:, 0, start : start + width])
            for ((place, _), start), width in zip(starts.items(), widths)
        ]

    def note(self, read: Read, step: int) -> None:
        try:
            batch = self.read(read)
            self.seen[step][: len(batch), self.wanted], self.sizes[step] = batch, len(batch)
        except UNREADABLE:
            self.sizes[step] = 0

    def rows(self, steps: int) -> tuple[Array, Array]:
        """Each step's row numbers, padded with −1, and whether they were all found."""
        keys = fingerprints(self.seen[:steps][..., self.wanted].reshape(-1, len(self.columns))).reshape(steps, -1)
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        used = np.arange(keys.shape[1]) < self.sizes[:steps, None]
        self.sizes[:] = 1  # unless `note` says otherwise
        known = ((self.keys[at] == keys) | ~used).all(axis=1) & used[:, 0]
        return np.where(used, self.numbers[at], -1), known
