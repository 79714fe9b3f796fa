"""Limit how much the searches of one script may do."""

from collections import Counter
from dataclasses import dataclass, field

SEARCH_EFFORT = 1_000_000  # each unit is about a microsecond's work
SCRIPT_EFFORT = 3_000_000


@dataclass
class Effort:
    """The work done so far. It counts work and not time, so every machine finds the same fit."""

    totals: Counter[bool] = field(default_factory=Counter)  # by whether it went on methods beyond least squares
    is_for_methods: bool = False
    before_this_search: int = 0

    def start_search(self, is_for_methods: bool) -> None:
        """The two kinds of search have an allowance each, so that neither starves the other."""
        self.is_for_methods = is_for_methods
        self.before_this_search = self.totals[is_for_methods]

    def add(self, work: int) -> None:
        self.totals[self.is_for_methods] += work

    @property
    def in_this_search(self) -> int:
        return self.totals[self.is_for_methods] - self.before_this_search

    @property
    def allowance(self) -> int:
        """What this search may do. Once the script's allowance is gone, it is enough for the likeliest choices only."""
        if self.before_this_search < SCRIPT_EFFORT:
            return SEARCH_EFFORT
        return SEARCH_EFFORT // 20

    @property
    def is_spent(self) -> bool:
        """Whether the search must begin no further choice of theta."""
        return self.in_this_search > self.allowance

    @property
    def is_overspent(self) -> bool:
        """Whether the search must drop even the choice that it has begun."""
        least = SEARCH_EFFORT // 2 if self.is_for_methods else 0  # one choice takes that search more work
        return self.in_this_search > max(least, 3 * self.allowance)
