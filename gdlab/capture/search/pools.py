"""Which numbers might be the data: gather every column in sight, and pool them by how many rows they have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gdlab.capture.search.columns import ColumnPool
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rows import as_table, same_rows
from gdlab.capture.search.values import ScriptValue, is_vector
from gdlab.capture.search.variables import Carried, sizes_of
from gdlab.capture.sink import Array

WIDE = 100  # columns: a wider table is data only if theta is about as long
VAST = 2_000_000  # numbers: a larger table is looked into only if the loop mentions it


@dataclass(frozen=True)
class TableInSight:
    """A place read as a table, one way round or the other."""

    place: Place
    transposed: bool
    tables: list[Array]  # after each pass
    is_unchanged: bool

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(len(table) for table in self.tables)


def pools_for(probe: Probe, variables: Sequence[Carried]) -> list[ColumnPool]:
    """The pools that might go with a theta made of these variables: the fixed ones, then batches of them."""
    longest = longest_theta(variables)
    fixed: dict[int, ColumnPool] = {}
    changing: dict[tuple[int, ...], list[TableInSight]] = defaultdict(list)
    for table in tables_in_sight(probe, longest):
        if may_be_all_the_data(probe, table):
            rows = table.rows[0]
            if rows not in fixed:
                fixed[rows] = ColumnPool((rows,))
            latest = probe.series[table.place][-1]
            pool = fixed[rows]
            pool.add_table(probe, table.place, [latest], table.transposed)
        elif may_be_a_batch(probe, table):
            changing[table.rows].append(table)

    fixed_pools = list(fixed.values())
    pools = fixed_pools + batch_pools(probe, changing, fixed_pools)
    # The ones always count as mentioned, so a feature and a target make three.
    mentioned_counts = [len(pool.mentioned) for pool in fixed_pools]
    if max(mentioned_counts, default=0) < 3:
        pools.append(one_example_pool(probe))
    for pool in pools:
        pool.add_powers(max(2, longest - 1))
    return [pool for pool in pools if len(pool.held) > 1]


def longest_theta(variables: Sequence[Carried]) -> int:
    """Theta is at most one vector, and all the single numbers."""
    sizes = sizes_of(variables)
    vectors = [size for size in sizes if size > 1]
    return max(vectors, default=0) + sizes.count(1)


def tables_in_sight(probe: Probe, longest: int) -> Iterator[TableInSight]:
    for place, values in probe.series.items():
        is_vast = values[0].size > VAST
        if is_vast and not probe.mentions(place):
            continue
        arrays = [value.array for value in values]
        if not all(array.size and array.ndim <= 2 for array in arrays):
            continue
        is_unchanged = are_all_the_same(arrays)
        ways_round = [False]
        if arrays[0].size > 1:
            ways_round.append(True)
        for transposed in ways_round:
            tables = [as_table(array, transposed) for array in arrays]
            if has_a_usable_width(tables, longest):
                yield TableInSight(place, transposed, tables, is_unchanged)


def has_a_usable_width(tables: list[Array], longest: int) -> bool:
    rows, width = tables[0].shape
    if any(table.shape[1] != width for table in tables):
        return False
    return width <= longest + 3 or width <= min(WIDE, 3 * rows)


def may_be_all_the_data(probe: Probe, table: TableInSight) -> bool:
    if len(table.tables[0]) <= 1:
        return False
    if probe.pointers.y:
        place = table.place
        is_named = place.scope == probe.scope and place.text in probe.pointers.data
        if not is_named:
            return False
    return table.is_unchanged or is_only_reshuffled(table.tables)


def may_be_a_batch(probe: Probe, table: TableInSight) -> bool:
    if probe.passes <= 1 or not probe.mentions(table.place):
        return False
    # A slice or a single row may be the same so far by chance.
    is_one_row = len(table.tables[0]) == 1
    return not table.is_unchanged or table.place.is_slice or is_one_row


def batch_pools(
    probe: Probe, changing: dict[tuple[int, ...], list[TableInSight]], fixed_pools: list[ColumnPool]
) -> list[ColumnPool]:
    """A pool for each sequence of batch sizes. A table with a number that no fixed column holds is no batch."""
    pools = []
    for rows, tables in changing.items():
        longer_columns = []
        for fixed in fixed_pools:
            if fixed.rows[0] > max(rows):
                longer_columns += [versions[0] for versions in fixed.versions]
        if not longer_columns:
            continue
        known = np.concatenate(longer_columns)
        pool = ColumnPool(rows)
        for table in tables:
            corners = [batch[0, -1] for batch in table.tables]  # one number of each is a cheap test
            if all((known == corner).any() for corner in corners):
                values = probe.series[table.place]
                pool.add_table(probe, table.place, values, table.transposed)
        pools.append(pool)
    return pools


def one_example_pool(probe: Probe) -> ColumnPool:
    """A pool of one row. A first lesson may fit a single point, which it keeps in plain numbers or one flat list."""
    pool = ColumnPool((1,))
    taken = []
    for place, values in probe.series.items():
        if place.is_slice or place.name in probe.code.scratch:
            continue
        if probe.mentions(place) and is_a_constant_vector(values):
            first = values[0]
            if isinstance(first.raw, np.ndarray) and first in taken:  # it has been handed to a helper
                continue
            taken.append(first)
            array = first.array
            is_a_row = array.ndim == 2 and len(array) <= 1
            pool.add_table(probe, place, [first], transposed=not is_a_row)
    return pool


def is_a_constant_vector(values: list[ScriptValue]) -> bool:
    first = values[0]
    if not 0 < first.size <= WIDE:
        return False
    if not is_vector(first.array):
        return False
    return are_all_the_same([value.array for value in values])


def are_all_the_same(arrays: list[Array]) -> bool:
    first = arrays[0]
    for array in arrays:
        if array is first:
            continue
        if array.shape != first.shape:
            return False
        if array.tobytes() != first.tobytes():
            return False
    return True


def is_only_reshuffled(tables: list[Array]) -> bool:
    first, *others = tables
    largest = first[:, -1].max()
    for other in others:  # a cheap test first
        if other.shape != first.shape:
            return False
        if other[:, -1].max() != largest:
            return False
    return all(same_rows(first, other) for other in others)
