"""Choose among the layouts that passed a test."""

from collections.abc import Iterator
from typing import get_args

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.layouts import count_unmentioned
from gdlab.capture.search.match import MatchedFit, Undecided
from gdlab.capture.search.sources import with_all_rows
from gdlab.capture.sink import Array, EvidenceKind

STRONGEST_FIRST = get_args(EvidenceKind)


def best_fit(fits: list[MatchedFit], pools: list[ColumnPool]) -> MatchedFit | None:
    """The strongest evidence wins, and then the data that the loop mentions. Raises Undecided on a doubtful tie."""
    for evidence in STRONGEST_FIRST:
        rivals = [fit for fit in fits if fit.evidence == evidence]
        rivals.sort(key=remoteness)
        complete_rivals = each_with_all_rows(rivals, pools)
        best = next(complete_rivals, None)
        if best is None:
            continue
        if not best.is_descent:
            for rival in complete_rivals:
                is_as_near = remoteness(rival) == remoteness(best)
                if is_as_near and have_other_data(rival, best):
                    raise Undecided("ambiguous")
        return best
    return None


def has_stronger_evidence(fit: MatchedFit, other: MatchedFit) -> bool:
    rank = STRONGEST_FIRST.index
    return rank(fit.evidence) < rank(other.evidence)


def each_with_all_rows(fits: list[MatchedFit], pools: list[ColumnPool]) -> Iterator[MatchedFit]:
    for fit in fits:
        complete = with_all_rows(fit, pools)
        if complete:
            yield complete


def remoteness(fit: MatchedFit) -> tuple[int, int, bool]:
    """How many entries are held, how many of the columns the loop never mentions, and whether X is not one table."""
    unmentioned = count_unmentioned(fit.pool, np.array(fit.layout))
    features = without_ones(fit.layout[:-1])
    tables = [without_ones(table) for table in fit.pool.tables]
    return len(fit.method.held), int(unmentioned), features not in tables


def without_ones(columns: list[int]) -> list[int]:
    return [number for number in columns if number != ONES]


def have_other_data(one: MatchedFit, other: MatchedFit) -> bool:
    """Whether two fits really differ. Shuffled rows do not count, nor do columns swapped between equal weights."""
    first = data_products(one)
    second = data_products(other)
    negligible = 1e-12 * np.abs(first).max()
    return not np.allclose(first, second, rtol=1e-9, atol=negligible)


def data_products(fit: MatchedFit) -> Array:
    """The dot products of the fit's columns, in an order that a swap between equal weights does not change."""
    *features, target = fit.data_layout
    keys = []
    for entry, path in enumerate(fit.path.T):
        if np.ptp(path):
            keys.append(path.tobytes())
        else:
            keys.append(b"%d" % entry)
    pairs = sorted(zip(keys, features))
    columns = [feature for _, feature in pairs] + [target]
    products = fit.data.products[0]
    return products[np.ix_(columns, columns)]
