"""What the search finds: the variables that make up theta, and the columns that go with them."""

from dataclasses import dataclass

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.variables import Choice, path_of
from gdlab.capture.sink import Array, EvidenceKind, MissReason


@dataclass(frozen=True)
class MatchedFit:
    """A fit in the script's own terms. describe.py puts it into gdlab's."""

    variables: Choice
    evidence: EvidenceKind
    pool: ColumnPool  # what the steps see: all the data, or batches
    layout: list[int]
    data: ColumnPool  # all the data
    data_layout: list[int]

    @property
    def is_descent(self) -> bool:
        """Whether every step seen was along the gradient."""
        return self.evidence in ("descent", "changing-rate")

    @property
    def path(self) -> Array:
        return path_of(self.variables)

    @property
    def texts(self) -> set[str]:
        return {variable.place.text for variable in self.variables}

    @property
    def precision(self) -> float:
        return worst_precision(self.pool, self.variables)

    @property
    def order(self) -> list[int]:
        """Theta's entries with the bias first."""
        entries = range(len(self.layout) - 1)
        return sorted(entries, key=lambda entry: self.data_layout[entry] != ONES)


class Undecided(Exception):
    """The steps fit, but do not single out one set of data."""

    def __init__(self, why: MissReason) -> None:
        self.why = why


def worst_precision(pool: ColumnPool, choice: Choice) -> float:
    precisions = [variable.precision for variable in choice]
    return max(pool.precision, *precisions)
