"""Follow a fit that has been found: read its few variables after every pass, and send them on in blocks."""

from functools import partial
from types import CodeType
from typing import Literal

import numpy as np

from gdlab.capture.instrument.feed import UNREADABLE, Batches, Feed, Read
from gdlab.capture.search.find import Fit
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.roles import Casting, describe
from gdlab.capture.search.values import Namespaces, Place, Snapshot, compiled
from gdlab.capture.sink import Array, Ending, Sink

BLOCK_NUMBERS = 2**18
BLOCK_STEPS = 1024


class Stop(Exception):
    """The fit cannot be followed any further."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Watch:
    def __init__(self, probe: Probe, fit: Fit, sink: Sink) -> None:
        roles = Casting(probe, fit).cast()
        self.sink, self.order, self.flipped = sink, fit.order, roles.flipped
        self.rate = [(place, probe.scalars[place][-1]) for place in roles.places.get("alpha", [])]

        d, rows = len(self.order), max(fit.pool.rows)
        self.capacity = max(
            len(probe) + 1, min(BLOCK_STEPS, BLOCK_NUMBERS // (d + rows * (2 if fit.pool.fixed else d + 3)))
        )
        self.batches = None if fit.pool.fixed else Batches(fit, self.capacity, probe.after[-1])
        self.feed = self.batches or Feed(fit)
        widths = {"next_theta": d, "gradient": d, "prediction": rows, "error": rows, "cost": 1}
        sink.begin(describe(probe, fit, roles))
        self.block = sink.blank_block({role: widths[role] for role in ["next_theta", *roles.recorded]}, self.capacity)
        self.count = 0
        self.last = fit.path[0]  # where the block starts
        self.last_move = np.zeros(d)
        self.torn = False  # a block was lost to Ctrl-C, so no later step may be sent

        # Each variable, with the columns of the block that it fills.
        edges = np.cumsum([parameter.size for parameter in fit.parameters])
        places = {**roles.places, "next_theta": [parameter.place for parameter in fit.parameters]}
        slots = {
            role: list(zip(places[role], np.split(values, edges[: len(places[role]) - 1], axis=1)))
            for role, values in self.block.items()
        }
        self.theta = slots.pop("next_theta")
        self.others = [slot for some in slots.values() for slot in some]
        scopes = {place.scope for place, _ in [*self.others, *self.feed.tables]}
        self.needs_helpers = bool(scopes & probe.facts.keys() - {probe.scope})

        # Most loops hold everything themselves, in unchanging shapes. One expression then reads it all.
        self.all_at_once: CodeType | None = None
        everything = self.theta + self.others + (self.batches.first_rows if self.batches else [])
        if (fit.pool.fixed or rows == 1) and all(place.scope == probe.scope for place, _ in everything):
            self.all_at_once = compiled("".join(f"({place.text})," for place, _ in everything))
            self.shaped = [slot.reshape(len(slot), *probe.after[-1][place].array.shape) for place, slot in everything]

        for shot in probe.after:
            self.step(partial(recalled, shot))
        self.flush(None)

    def quick_step(self, namespaces: Namespaces, read: Read) -> None:
        if not self.all_at_once:
            return self.step(read)
        k = self.count
        try:
            for slot, value in zip(self.shaped, eval(self.all_at_once, *namespaces)):
                slot[k] = value
        except UNREADABLE:
            return self.step(read)
        return self.advance(read)

    def step(self, read: Read) -> None:
        k = self.count
        try:
            for place, slot in self.theta:
                slot[k] = np.asarray(read(place)).reshape(slot.shape[1])
        except UNREADABLE:
            raise Stop("lost") from None
        for place, slot in self.others:
            try:
                values = np.asarray(read(place)).ravel()
                slot[k, : len(values)] = values
            except UNREADABLE:
                slot[k] = np.nan
        if self.batches:
            self.batches.note(read, k)
        self.advance(read)

    def advance(self, read: Read) -> None:
        self.count += 1
        if self.count == self.capacity:
            with np.errstate(all="ignore"):
                self.flush(read)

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
        if self.batches:
            return True
        try:
            return all(read(place) == rate for place, rate in self.rate) and not self.feed.changed(read)
        except UNREADABLE:
            return not self.feed.changed(read)

    def finish_pass(self, read: Read, interrupted: bool) -> None:
        """A pass that ends in break, return or an exception has no tick, but may have made its update."""
        if self.moved(read):
            # Half an update, or a row of a history that was never filled in, is no step.
            doubtful = interrupted or any(place.is_slice for place, _ in self.theta)
            if doubtful:
                self.flush(read)
            self.step(read)
            if doubtful:
                self.flush(read, "last")
        if not self.batches:
            self.flush(read)  # while the data can still be checked

    def step_to_returned(self, read: Read, returned: list[Array]) -> None:
        """A recursion may return its last update under other names, or under none.

        Each part of theta takes the returned value nearest to where it was heading. The sink keeps
        the step only if it is one of descent.
        """
        if not returned or self.batches:
            return
        heading = self.last + self.last_move
        edges = np.cumsum([slot.shape[1] for _, slot in self.theta])[:-1]
        chosen: dict[Place, Array] = {}
        for (place, _), part in zip(self.theta, np.split(heading, edges)):
            options = [value for value in returned if value.size == part.size and np.isfinite(value).all()]
            if not options:
                return
            distances = np.abs(np.array(options) - part).max(axis=1)
            chosen[place] = options[distances.argmin()]

        def read_chosen(place: Place) -> Array:
            return chosen[place] if place in chosen else read(place)

        if self.moved(read_chosen):
            self.step(read_chosen)
            self.flush(read, "last")

    def flush(self, read: Read | None, doubt: Literal["", "last", "data"] = "") -> None:
        if not self.count or self.torn:
            return
        self.torn, count, self.count = True, self.count, 0
        block = {role: self.in_our_terms(role, values[:count]) for role, values in self.block.items()}
        thetas = np.vstack([self.last, self.block["next_theta"][:count]])
        self.last, changed = thetas[-1], False
        self.last_move = thetas[-1] - thetas[-2]
        if self.batches:
            block["batch"], known = self.batches.rows(count)
            strange = np.logical_or.accumulate(~known & (thetas[1:] != thetas[:-1]).any(axis=1))
            block = {role: values[known & ~strange] for role, values in block.items()}
            changed = strange[-1] and doubt != "last"
        elif read and self.feed.changed(read):
            doubt, changed = "data", True
        self.sink.steps(block, doubt)
        self.torn = False
        if changed:
            raise Stop("data-changed")

    def in_our_terms(self, role: str, values: Array) -> Array:
        if role in ("next_theta", "gradient"):
            values = values[:, self.order]
        return -values if role in self.flipped else values[:, 0] if role == "cost" else values


def recalled(shot: Snapshot, place: Place) -> Array:
    return shot[place].array
