"""Follow a fit that has been found: read its few variables after every pass, and send them on in blocks."""

from functools import partial
from types import CodeType

import numpy as np

from gdlab.capture.instrument.data import UNREADABLE, BatchData, FitData, Read
from gdlab.capture.search.describe import describe_fit
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Namespaces, Place, compiled
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.roles import RoleMatcher
from gdlab.capture.search.snapshot import Snapshot
from gdlab.capture.search.unaccounted import reset_of_theta
from gdlab.capture.search.variables import changes_in, sizes_of, starts_of
from gdlab.capture.sink import Array, Block, Doubt, Ending, Sink, keep_steps

BLOCK_NUMBERS = 2**18
BLOCK_STEPS = 1024

Slot = tuple[Place, Array]  # a variable, and the columns of the block that it fills


class CannotFollow(Exception):
    """The fit cannot be followed any further."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class FitFollower:
    """Tells the sink of a fit, sends it the steps in the probe, and then gathers the steps that follow."""

    def __init__(self, probe: Probe, fit: MatchedFit, sink: Sink) -> None:
        roles = RoleMatcher(probe, fit).match()
        self.sink = sink
        self.order = fit.order
        self.flipped = roles.flipped
        self.may_be_reset = fit.is_descent and not probe.only_least_squares and bool(reset_of_theta(probe, fit))
        self.rates = {}  # what the rate's variable held, if it has one
        for place in roles.places.get("alpha", []):
            self.rates[place] = probe.scalars[place][-1]

        self.capacity = max(probe.passes + 1, steps_in_a_block(fit))
        self.batches = None
        if not fit.pool.is_fixed:
            self.batches = BatchData(fit, self.capacity, probe.after[-1])
        self.data = self.batches or FitData(fit)

        sink.begin(describe_fit(probe, fit, roles))
        widths = widths_of(fit, roles.recorded)
        self.block = sink.blank_block(widths, self.capacity)
        self.count = 0  # of the steps in the block
        self.theta_before_block = fit.path[0]
        self.last_move = np.zeros(len(self.order))  # that was sent
        self.is_sending = False  # it stays true if Ctrl-C cuts a block off, and then no later step may be sent

        theta_places = [variable.place for variable in fit.variables]
        self.theta_slots = slots_of(fit, theta_places, self.block["next_theta"])
        self.other_slots: list[Slot] = []
        for role in roles.recorded:
            places = roles.places[role]
            self.other_slots += slots_of(fit, places, self.block[role])
        self.needs_helpers = self.reads_from_helpers(probe)

        self.read_all: CodeType | None = None
        self.shaped_slots: list[Array] = []
        has_single_rows = max(fit.pool.rows) == 1
        if fit.pool.is_fixed or has_single_rows:  # so that no variable changes its shape
            self.prepare_quick_steps(probe)

        for snapshot in probe.after:
            self.step(partial(read_snapshot, snapshot))
        self.send(read=None)

    def reads_from_helpers(self, probe: Probe) -> bool:
        scopes = {place.scope for place, _ in self.other_slots}
        scopes |= {place.scope for place, _ in self.data.tables}
        helpers = probe.facts.keys() - {probe.scope}
        return bool(scopes & helpers)

    def prepare_quick_steps(self, probe: Probe) -> None:
        """Compile one expression that reads every variable, if the loop holds them all itself, as most do."""
        slots = self.theta_slots + self.other_slots
        if self.batches:
            slots += self.batches.first_rows
        if any(place.scope != probe.scope for place, _ in slots):
            return
        items = [f"({place.text})," for place, _ in slots]
        self.read_all = compiled("".join(items))
        for place, columns in slots:
            shape = probe.after[-1][place].array.shape
            shaped = columns.reshape(len(columns), *shape)
            self.shaped_slots.append(shaped)

    def quick_step(self, namespaces: Namespaces, read: Read) -> None:
        """Record a step with that one expression if it works, and with `step` if not."""
        if self.read_all is None:
            self.step(read)
            return
        row = self.count
        try:
            values = eval(self.read_all, *namespaces)
            for columns, value in zip(self.shaped_slots, values):
                columns[row] = value
        except UNREADABLE:
            self.step(read)
        else:
            self.count_step(read)

    def step(self, read: Read) -> None:
        """Record a step, one variable at a time. Only theta must be readable."""
        row = self.count
        try:
            for place, columns in self.theta_slots:
                values = np.asarray(read(place))
                columns[row] = values.reshape(columns.shape[1])
        except UNREADABLE:
            raise CannotFollow("lost") from None
        for place, columns in self.other_slots:
            try:
                values = np.asarray(read(place)).ravel()
                columns[row, : len(values)] = values
            except UNREADABLE:
                columns[row] = np.nan
        if self.batches:
            self.batches.keep_batch(read, row)
        self.count_step(read)

    def count_step(self, read: Read) -> None:
        self.count += 1
        if self.count == self.capacity:
            with np.errstate(all="ignore"):
                self.send(read)

    def has_moved(self, read: Read) -> bool:
        """Whether theta is anywhere but where the last step left it."""
        last = self.theta_before_block
        if self.count:
            last = self.block["next_theta"][self.count - 1]
        parts = []
        try:
            for place, _ in self.theta_slots:
                part = np.asarray(read(place), float)
                parts.append(part.ravel())
        except UNREADABLE:
            return True
        now = np.concatenate(parts)
        return not np.array_equal(now, last, equal_nan=True)

    def is_next_epoch(self, read: Read) -> bool:
        """Whether a new run of the loop goes on with this fit, and is not another one."""
        if self.has_moved(read):
            return False
        if self.batches:
            return True
        return self.has_same_rate(read) and not self.data.has_changed(read)

    def has_same_rate(self, read: Read) -> bool:
        try:
            return all(read(place) == rate for place, rate in self.rates.items())
        except UNREADABLE:  # it belongs to a helper that has not been called yet
            return True

    def finish_pass(self, read: Read, interrupted: bool) -> None:
        """Record the loop's last pass, if it made its update but ended in break, return or an exception."""
        if self.has_moved(read):
            is_in_a_history = any(place.is_slice for place, _ in self.theta_slots)
            if interrupted or is_in_a_history or self.may_be_reset:
                # Half an update, or a row of a history that was never filled in, is no step. The sink can tell.
                self.send(read)
                self.step(read)
                self.send(read, doubt="last" if interrupted or is_in_a_history else "reset")
            else:
                self.step(read)
        if not self.batches:
            self.send(read)  # while the data can still be checked

    def step_to_returned(self, read: Read, returned: list[Array]) -> None:
        """Record an update that a recursion only returns, under other names or under none.

        Each part of theta takes the returned value nearest to where it was heading. The sink keeps
        the step only if it is one of descent.
        """
        if not returned or self.batches:
            return
        heading = self.theta_before_block + self.last_move
        chosen: dict[Place, Array] = {}
        start = 0
        for place, columns in self.theta_slots:
            end = start + columns.shape[1]
            value = nearest(heading[start:end], returned)
            if value is None:
                return
            chosen[place] = value
            start = end

        def read_chosen(place: Place) -> Array:
            return chosen[place] if place in chosen else read(place)

        if self.has_moved(read_chosen):
            self.step(read_chosen)
            self.send(read, doubt="last")

    def send(self, read: Read | None, doubt: Doubt = "") -> None:
        """Send the steps that have been gathered. Raises CannotFollow, after that, if the data has changed."""
        if self.count == 0 or self.is_sending:
            return
        self.is_sending = True
        count = self.count
        self.count = 0
        block = {}
        for role, values in self.block.items():
            block[role] = self.in_gdlabs_terms(role, values[:count])
        next_thetas = self.block["next_theta"][:count]
        thetas = np.vstack([self.theta_before_block, next_thetas])
        self.theta_before_block = thetas[-1]
        self.last_move = thetas[-1] - thetas[-2]

        data_has_changed = False
        if self.batches:
            block, met_other_rows = with_row_numbers(block, thetas, self.batches)
            data_has_changed = met_other_rows and doubt not in ("last", "reset")
        elif read and self.data.has_changed(read):
            data_has_changed = True
            doubt = "data"
        self.sink.steps(block, doubt)
        self.is_sending = False
        if data_has_changed:
            raise CannotFollow("data-changed")

    def in_gdlabs_terms(self, role: str, values: Array) -> Array:
        """The values with the bias first, and with gdlab's sign."""
        if role == "cost":
            return values[:, 0]
        if role in ("next_theta", "gradient"):
            values = values[:, self.order]
        return -values if role in self.flipped else values


def steps_in_a_block(fit: MatchedFit) -> int:
    """As many as hold about BLOCK_NUMBERS numbers."""
    entries = len(fit.order)
    for_each_row = 2  # a prediction and an error
    if not fit.pool.is_fixed:
        for_each_row += entries + 1  # the row itself
    for_each_step = entries + max(fit.pool.rows) * for_each_row
    return min(BLOCK_STEPS, BLOCK_NUMBERS // for_each_step)


def widths_of(fit: MatchedFit, recorded: list[str]) -> dict[str, int]:
    """How many numbers a step has of theta, and of each recorded role."""
    entries = len(fit.order)
    rows = max(fit.pool.rows)
    by_role = {"gradient": entries, "prediction": rows, "error": rows, "cost": 1}
    widths = {"next_theta": entries}
    for role in recorded:
        widths[role] = by_role[role]
    return widths


def slots_of(fit: MatchedFit, places: list[Place], columns: Array) -> list[Slot]:
    """Share a role's columns out among its places. If it has several, there is one for each variable of theta."""
    if len(places) == 1:
        return [(places[0], columns)]
    starts = starts_of(sizes_of(fit.variables))
    parts = np.split(columns, starts[1:], axis=1)
    return list(zip(places, parts))


def with_row_numbers(block: Block, thetas: Array, batches: BatchData) -> tuple[Block, bool]:
    """The steps whose batches are rows of the data, with their row numbers. Also whether theta moved on other rows.

    The steps from such a move on are left out.
    """
    row_numbers, is_known = batches.look_up(len(thetas) - 1)
    has_moved = changes_in(thetas).any(axis=1)
    is_past_other_rows = np.logical_or.accumulate(has_moved & ~is_known)
    block = {**block, "batch": row_numbers}
    kept = keep_steps(block, is_known & ~is_past_other_rows)
    return kept, bool(is_past_other_rows[-1])


def nearest(target: Array, arrays: list[Array]) -> Array | None:
    """The nearest to the target, of the finite arrays that have its size."""
    options = []
    for array in arrays:
        if array.size == target.size and np.isfinite(array).all():
            options.append(array)
    if not options:
        return None
    gaps = np.abs(np.array(options) - target)
    distances = gaps.max(axis=1)
    return options[distances.argmin()]


def read_snapshot(snapshot: Snapshot, place: Place) -> Array:
    return snapshot[place].array
