"""Follow a fit that has been found: read its few variables after every pass, and send them on in blocks."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from gdlab.capture.columns import as_table, fingerprints, same_rows
from gdlab.capture.find import Fit, held_columns
from gdlab.capture.probe import Probe
from gdlab.capture.roles import Casting, describe
from gdlab.capture.sink import Array, Ending, Sink
from gdlab.capture.values import Place, numbers

BLOCK_NUMBERS = 2**18
BLOCK_STEPS = 1024
UNREADABLE = (NameError, AttributeError, LookupError, TypeError, ValueError, OverflowError)

Read = Callable[[Place], Any]


class Stop(Exception):
    """The fit cannot be followed any further."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Watch:
    def __init__(self, probe: Probe, fit: Fit, sink: Sink) -> None:
        self.sink, self.order = sink, fit.order
        roles = Casting(probe, fit).cast()
        found = describe(probe, fit, roles)
        self.flipped, self.batch_size = roles.flipped, found["batch_size"]
        self.rate = [(place, probe.scalars[place][-1]) for place in roles.places.get("alpha", [])]

        held = held_columns(fit.pool, fit.layout)
        self.columns = [fit.pool.columns[j] for j in held]
        self.data = fit.data.matrix(held_columns(fit.data, fit.data_layout))
        if self.batch_size:
            same = {
                fit.pool.columns[j].base or j: fit.data.columns[k].base or k
                for j, k in zip(fit.layout, fit.data_layout)
            }
            self.data = fit.data.matrix([same[j] for j in held])
            keys = fingerprints(self.data)
            self.row_numbers = np.argsort(keys, kind="stable")
            self.row_keys = keys[self.row_numbers]

        d, rows = len(self.order), self.batch_size or len(self.data)
        self.capacity = max(len(probe) + 1, min(BLOCK_STEPS, BLOCK_NUMBERS // (d + 2 * rows)))
        widths = {"next_theta": d, "gradient": d, "prediction": rows, "error": rows, "cost": 1}
        self.block = {role: np.zeros((self.capacity, widths[role])) for role in ["next_theta", *roles.recorded]}
        self.batches = np.zeros((self.capacity if self.batch_size else 0, rows, len(held)))
        self.sizes = np.zeros(self.capacity, int)
        self.torn = False  # a block was lost to Ctrl-C, so no later step may be sent
        self.count = 0

        edges = np.cumsum([0, *(parameter.size for parameter in fit.parameters)])

        def slots(role: str, places: list[Place]) -> list[tuple[Place, Array]]:
            """Each variable, with the part of the block that it fills."""
            return list(zip(places, np.split(self.block[role], edges[1 : len(places)], axis=1)))

        self.theta = slots("next_theta", [parameter.place for parameter in fit.parameters])
        self.others = [slot for role in roles.recorded for slot in slots(role, roles.places[role])]
        self.last = fit.path[-1]

        sink.begin(found)
        for shot in probe.after:
            self.step(lambda place, shot=shot: shot[place].array)  # type: ignore[misc]
        self.flush(None)

    @property
    def places(self) -> list[Place]:
        return [place for place, _ in self.theta + self.others] + [c.place for c in self.columns if c.place]

    def step(self, read: Read) -> None:
        k = self.count
        try:
            for place, slot in self.theta:
                slot[k] = np.asarray(read(place)).reshape(slot.shape[1])
        except UNREADABLE:
            raise Stop("lost") from None
        if self.batch_size:
            self.sizes[k] = self.read_batch(read, self.batches[k])
        for place, slot in self.others:
            try:
                values = np.asarray(read(place)).ravel()
                slot[k, : len(values)] = values
            except UNREADABLE:
                slot[k] = np.nan
        self.count = k + 1
        if k + 1 == self.capacity:
            with np.errstate(all="ignore"):
                self.flush(read)

    def read_table(self, read: Read) -> Array:
        tables = {key: as_table(numbers(read(key[0])), key[1]) for key in {c[:2] for c in self.columns}}
        return np.array([tables[column[:2]][:, column.number] for column in self.columns], float).T

    def read_batch(self, read: Read, out: Array) -> int:
        """Returns its number of rows: 0 if there is no such batch just now."""
        try:
            table = self.read_table(read)
            out[: len(table)] = table
        except UNREADABLE:
            return 0
        return len(table)

    def data_changed(self, read: Read) -> bool:
        try:
            table = self.read_table(read)
        except UNREADABLE:  # it belongs to a helper that this pass did not call
            return False
        if table.shape != self.data.shape:
            return True
        return not (
            np.array_equal(table, self.data) or same_rows(table, self.data) or np.allclose(table, self.data, 1e-12, 0)
        )

    def moved(self, read: Read) -> bool:
        """Whether theta is anywhere but where the last step left it."""
        last = self.block["next_theta"][self.count - 1] if self.count else self.last
        try:
            now = np.concatenate([np.asarray(read(place), float).ravel() for place, _ in self.theta])
        except UNREADABLE:
            return True
        return not np.array_equal(now, last, equal_nan=True)

    def goes_on(self, read: Read) -> bool:
        """Whether a new run of the loop is this fit's next epoch, and not another fit."""
        if self.moved(read):
            return False
        if self.batch_size:
            return True
        try:
            return all(read(place) == rate for place, rate in self.rate) and not self.data_changed(read)
        except UNREADABLE:
            return not self.data_changed(read)

    def flush(self, read: Read | None, doubt: Literal["", "last", "data"] = "") -> None:
        if not self.count or self.torn:
            return
        self.torn, count, self.count = True, self.count, 0
        block = {role: values[:count] for role, values in self.block.items()}
        before, self.last = self.last, block["next_theta"][-1].copy()
        strange = False
        if self.batch_size:
            block, strange = self.with_rows(block, before)
        elif read and self.data_changed(read):
            doubt = "data"
        for role, values in block.items():
            values = values[:, self.order] if role in ("next_theta", "gradient") else values
            block[role] = -values if role in self.flipped else values[:, 0] if role == "cost" else values
        self.sink.steps(block, "" if strange else doubt)
        self.torn = False
        if doubt == "data" or (strange and doubt != "last"):
            raise Stop("data-changed")

    def with_rows(self, block: dict[str, Array], before: Array) -> tuple[dict[str, Array], bool]:
        """Add each batch's row numbers. The block ends early at a step on rows that are not in the data."""
        thetas = block["next_theta"]
        batches = self.batches[: len(thetas)]
        keys = fingerprints(batches.reshape(-1, batches.shape[2])).reshape(batches.shape[:2])
        at = np.searchsorted(self.row_keys, keys).clip(max=len(self.row_keys) - 1)
        used = np.arange(keys.shape[1]) < self.sizes[: len(thetas), None]
        known = ((self.row_keys[at] == keys) | ~used).all(axis=1) & used[:, 0]
        strange = ~known & (thetas != np.vstack([before, thetas[:-1]])).any(axis=1)
        keep = known & ~strange.cumsum().astype(bool)
        block = {**block, "batch": np.where(used, self.row_numbers[at], -1)}
        return {role: values[keep] for role, values in block.items()}, bool(strange.any())
