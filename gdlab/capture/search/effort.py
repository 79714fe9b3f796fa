"""Limit how much the searches of one script may do."""

from dataclasses import dataclass

SEARCH_EFFORT = 1_000_000  # each unit is about a microsecond's work
SCRIPT_EFFORT = 3_000_000


@dataclass
class Effort:
    """The work done so far. It counts work and not time, so every machine finds the same fit."""

    total: int = 0
    before_this_search: int = 0

    def start_search(self) -> None:
        self.before_this_search = self.total

    def add(self, work: int) -> None:
        self.total += work

    @property
    def in_this_search(self) -> int:
        return self.total - self.before_this_search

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
        return self.in_this_search > 3 * self.allowance
