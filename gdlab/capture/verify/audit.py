"""Check every step of a captured fit, and find where it first stops being descent."""

import numpy as np

from gdlab.capture.search.rates import Mask
from gdlab.capture.sink import Block, Doubt, FoundFit, keep_steps
from gdlab.capture.verify.causes import CAUSES, explain
from gdlab.capture.verify.expected import ExpectedValues, Moves
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Rule
from gdlab.trace.compare import Departure
from gdlab.trace.departure import Comparison, first_wrong_value


class Audit:
    """Takes a fit's steps block by block, and remembers what was odd about them."""

    def __init__(self, found: FoundFit, objective: Objective, rule: Rule, entry_places: list[str]) -> None:
        self.found = found
        self.rule = rule  # its own rate plays no part
        self.entry_places = entry_places
        self.expected = ExpectedValues(found, objective, rule)
        self.alpha = found["alpha"]
        self.theta = found["start"]  # after the steps accepted so far
        self.steps = 0
        self.departure: Departure | None = None
        self.rate_change: tuple[int, float] | None = None  # the first step at another rate, and that rate
        self.strayed: set[str] = set()  # the quantities whose variables did not keep to their role
        self.has_idle_passes = False  # whether some passes of the loop made no update
        self.ends_with_a_reset = False  # as when early stopping restores the best theta

    @property
    def fault(self) -> Departure | None:
        """The departure, unless it may be only a method that gdlab does not know."""
        departure = self.departure
        if departure is None or departure.kind in CAUSES:
            return departure
        if departure.step == 0 and departure.kind == "uphill":
            return departure
        may_be_a_variant = bool(self.rule.remembers)  # such as one that forgets at each epoch
        return None if self.found["unfamiliar"] or may_be_a_variant else departure

    def accept(self, block: Block, doubt: Doubt) -> Block:
        """The steps of this block that belong in the trace."""
        moves = self.expected.moves_of(block, self.theta)
        if self.alpha is None and self.steps == 0:
            self.alpha = first_rate(moves)
        comparison = moves.against(self.alpha)
        follows_rule = ~comparison.wrong_steps
        keep = follows_rule
        if not follows_rule.all():
            keep = self.examine(moves, comparison, doubt)
        self.note_strays(block, moves, keep, follows_rule)

        block = block | moves.memory
        if not keep.all():
            block = keep_steps(block, keep)
        if keep.any():
            self.theta = block["next_theta"][-1].copy()
            self.steps += int(keep.sum())
        return block

    def examine(self, moves: Moves, comparison: Comparison, doubt: Doubt) -> Mask:
        """Note what the steps that do not follow the rule are instead. Returns which steps to keep."""
        follows_rule = ~comparison.wrong_steps
        rates = moves.own_rates()
        has_other_rate = ~follows_rule & (rates > 0)
        is_excused = follows_rule | has_other_rate | moves.are_faint(self.alpha)

        is_trusted = follows_rule
        if self.rate_change:
            is_trusted = follows_rule | has_other_rate
        keep = steps_past_doubt(is_trusted, doubt)
        self.ends_with_a_reset = doubt == "reset" and not keep[-1]

        if self.has_been_plain_descent:
            # Theta stood still where a working update would have moved it, so the update was skipped.
            is_past_trouble = np.logical_or.accumulate(~is_excused | has_other_rate)
            stood_still = ~moves.move.any(axis=1)
            is_idle = keep & stood_still & ~follows_rule & ~is_past_trouble
            self.has_idle_passes |= bool(is_idle.any())
            keep &= ~is_idle

        if self.departure is None:
            self.departure = self.first_departure(moves, comparison, is_excused, keep)
        if self.rate_change is None:
            self.note_rate_change(rates[keep], has_other_rate[keep])
        return keep

    @property
    def has_been_plain_descent(self) -> bool:
        if self.departure or self.rate_change or self.rule.remembers:
            return False
        return self.found["evidence"] == "descent"

    def first_departure(self, moves: Moves, comparison: Comparison, is_excused: Mask, keep: Mask) -> Departure | None:
        """The first of the kept steps that is wrong and has no excuse."""
        excused_rows = is_excused[:, None]
        allowed = np.where(excused_rows, np.inf, comparison.allowed)
        of_kept_steps = Comparison(
            comparison.quantity,
            comparison.actual[keep],
            comparison.expected[keep],
            allowed[keep],
        )
        wrong = first_wrong_value([of_kept_steps], first_step=self.steps)
        if wrong is None:
            return None
        kept_rows = np.flatnonzero(keep)
        row = int(kept_rows[wrong.step - self.steps])
        return explain(self.found, self.alpha, wrong.step, moves, row, self.entry_places)

    def note_rate_change(self, rates: Array, has_other_rate: Mask) -> None:
        """Note the first kept step at another rate, unless the run had already departed."""
        rows = np.flatnonzero(has_other_rate)
        if len(rows) == 0:
            return
        row = int(rows[0])
        step = self.steps + row
        if self.departure is None or step < self.departure.step:
            self.rate_change = step, float(rates[row])

    def note_strays(self, block: Block, moves: Moves, keep: Mask, follows_rule: Mask) -> None:
        """Note the recorded variables that no longer hold what they held in the first steps."""
        is_judged = keep & ~moves.has_overflowed
        for comparison in self.expected.comparisons(block, moves):
            has_strayed = is_judged & comparison.wrong_steps
            # A wrong value is worth keeping if the step is wrong too. The cost has no part in the step.
            if self.departure and comparison.quantity != "cost":
                is_missing = np.isnan(comparison.actual)
                was_read = ~is_missing.any(axis=1)
                explains_step = was_read & ~follows_rule
                has_strayed &= ~explains_step
            if has_strayed.any():
                self.strayed.add(comparison.quantity)


def first_rate(moves: Moves) -> float | None:
    """The rate of the first step, without the last digits, which are only rounding. None if it has no rate."""
    rate = moves.own_rates()[0]
    if not np.isfinite(rate):
        return None
    return float(f"{abs(rate):.12g}")


def steps_past_doubt(is_trusted: Mask, doubt: Doubt) -> Mask:
    """Which steps to keep: all, but for those that are in doubt and do not look like descent."""
    if doubt == "data":  # the steps that still fit were taken before the data changed
        return np.logical_and.accumulate(is_trusted)
    keep = np.ones(len(is_trusted), bool)
    if doubt in ("last", "reset"):
        keep[-1] = is_trusted[-1]
    return keep
