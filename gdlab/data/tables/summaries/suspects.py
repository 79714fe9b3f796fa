"""What a search for summary rows finds, and how sure it must be."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

CERTAIN = 1e-4  # rows that are less likely than this to be real examples are summaries
DOUBTFUL = 2e-3  # up to here, a person must decide
FEWEST_EXAMPLES = 2  # that a summary can be of
MIXED_PENALTY = 3.0  # on the chance of a row whose cells each had several statistics to agree with

# For a row's index: how likely its labels are in a real example, where 1 says nothing.
LabelChance = Callable[[int], float]


class SuspectRows(NamedTuple):
    """Rows that seem to sum up others."""

    rows: list[int]
    statistic: str  # what the first of them holds
    chance: float  # that they are real examples
    is_certain: bool  # enough to skip them unasked


def most_suspect(findings: Iterable[SuspectRows | None]) -> SuspectRows | None:
    """The finding whose rows are least likely to be real examples."""
    suspects = [finding for finding in findings if finding]
    return min(suspects, key=lambda suspect: suspect.chance, default=None)
