"""Which numbers might be the data: every column in sight, pooled by how many rows it has."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdlab.capture.search.parameters import precision_of
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.values import Place, Value
from gdlab.capture.sink import Array

ONES = 0  # the first column of every pool
WIDE = 100  # columns: a wider table is data only if theta is about as long
HIGHEST_POWER = 7
VAST = 2_000_000  # numbers: a larger table is looked into only if the loop mentions it


class Column(NamedTuple):
    place: Place | None  # None for the ones
    transposed: bool = False
    number: int = 0
    label: str = "1"
    base: int | None = None  # for a power, such as the x**2 of a polynomial: the pool's column x, ...
    power: int = 1  # ... and the exponent


def side_by_side(one: Column, other: Column) -> bool:
    if not (one.place and other.place) or one.transposed != other.transposed:
        return False
    return one.place.scope == other.place.scope and one.place.is_slice == other.place.is_slice


def as_table(array: Array, transposed: bool) -> Array:
    """One row per example. A flat array is a column or, transposed, a single example."""
    table = array.reshape(-1, 1) if array.ndim < 2 else array
    return table.T if transposed else table


@dataclass(eq=False)
class Pool:
    """Columns of one length. Each has one version if the pool is fixed, or one for every pass if not."""

    rows: tuple[int, ...]
    columns: list[Column] = field(default_factory=list)
    values: list[list[Array]] = field(default_factory=list)
    tables: list[list[int]] = field(default_factory=list)  # the columns that lie side by side in the script
    powers: dict[int, list[int]] = field(default_factory=dict)  # x -> [x, x**2, x**3, ...]
    mentioned: set[int] = field(default_factory=lambda: {ONES})
    lasting: set[int] = field(default_factory=set)  # not only a helper's working copy
    layouts: dict[tuple[int, ...], Array] = field(default_factory=dict)  # by the sizes of theta's variables
    by_content: dict[int, int] = field(default_factory=dict)
    precision: float = 0.0

    def __post_init__(self) -> None:
        self.add(Column(None), [np.ones(n) for n in self.rows])

    @property
    def fixed(self) -> bool:
        return len(self.rows) == 1

    @property
    def plain(self) -> list[int]:
        """The columns that the script holds as they are, those that it mentions first."""
        held = [j for j, column in enumerate(self.columns) if column.place and column.base is None]
        return sorted(held, key=lambda j: j not in self.mentioned)

    def add(self, column: Column, versions: list[Array], mentioned: bool = False, apart: bool = False) -> int:
        """Columns with the same numbers are one column, unless the loop uses them side by side, as when y = x."""
        new = len(self.columns)
        number = self.by_content.setdefault(hash(tuple(version.tobytes() for version in versions)), new)
        if number != new and not apart:
            old = self.columns[number]
            apart = mentioned and number in self.mentioned and side_by_side(old, column)
        if number == new or apart:
            number = new
            self.columns.append(column)
            self.values.append(versions)
        if mentioned:
            self.mentioned.add(number)
        return number

    def add_table(self, probe: Probe, place: Place, values: list[Value], transposed: bool) -> None:
        tables = [as_table(value.array, transposed) for value in values]
        width, labels = tables[0].shape[1], None if transposed else values[0].labels
        spoken = probe.spoken & set(labels or ())
        mentioned = probe.mentions(place)
        numbers = []
        for j in range(width):
            series_name = getattr(values[0].raw, "name", None) if width == 1 and self.fixed else None
            label = labels[j] if labels else place.text if width == 1 else f"{place.text}[{j}]"
            column = Column(place, transposed, j, series_name if isinstance(series_name, str) else label)
            versions = [table[:, j].astype(float) for table in tables]
            # In one example, or a few small batches, two columns may agree by chance.
            apart = self.rows == (1,) or (width > 1 and not self.fixed)
            numbers.append(self.add(column, versions, mentioned and (not spoken or label in spoken), apart))
        if place.scope == probe.scope or place.scope not in probe.facts:
            self.lasting.update(numbers)
        if numbers not in self.tables:
            self.tables.append(numbers)
        self.precision = max(self.precision, precision_of(tables[0]))

    def add_powers(self, degree: int) -> None:
        mentioned = [j for j in self.plain if j in self.mentioned]
        if len(mentioned) > degree > HIGHEST_POWER:  # so long a theta goes with a table, and there is one
            return
        for j in mentioned[:4]:
            self.powers[j] = [j]
            for power in range(2, min(degree, HIGHEST_POWER) + 1):
                column = self.columns[j]._replace(label=f"{self.columns[j].label}**{power}", base=j, power=power)
                self.powers[j].append(self.add(column, [version**power for version in self.values[j]]))

    def matrix(self, columns: list[int], step: int = 0) -> Array:
        return np.array([self.values[j][0 if self.fixed else step] for j in columns]).T

    @cached_property
    def products(self) -> Array:
        """The dot product of every two columns, for each version. Any gradient or cost follows from these."""
        everything = list(range(len(self.columns)))
        return np.array([(table := self.matrix(everything, k)).T @ table for k in range(len(self.rows))])


def pools_of(probe: Probe, longest_theta: int) -> list[Pool]:
    """The fixed pools, then those that might be batches of them."""
    fixed: dict[tuple[int, ...], Pool] = {}
    changing: dict[tuple[int, ...], list[tuple[Place, bool]]] = defaultdict(list)
    told = {Place(probe.scope, text) for text in (*probe.pointers.X, probe.pointers.y or "")}
    for place, values in probe.series.items():
        if values[0].size > VAST and not probe.mentions(place):
            continue
        arrays = [value.array for value in values]
        if not all(array.size and array.ndim <= 2 for array in arrays):
            continue
        same = all(array is arrays[0] or same_numbers(array, arrays[0]) for array in arrays)
        for transposed in (False, True)[: 1 + (arrays[0].size > 1)]:
            rows, widths = zip(*(as_table(array, transposed).shape for array in arrays))
            if len(set(widths)) > 1 or widths[0] > max(longest_theta + 3, min(WIDE, 3 * rows[0])):
                continue
            wanted = not probe.pointers.y or place._replace(is_slice=False) in told
            if rows[0] > 1 and wanted and (same or reshuffled(arrays, transposed)):
                pool = fixed.get(rows[:1]) or fixed.setdefault(rows[:1], Pool(rows[:1]))
                pool.add_table(probe, place, values[-1:], transposed)
            elif probe.mentions(place) and len(probe) > 1 and (not same or place.is_slice or rows[0] == 1):
                changing[rows].append((place, transposed))
    pools = [*fixed.values(), *batch_pools(probe, changing, list(fixed.values()))]
    if not any(len(pool.mentioned) > 2 for pool in fixed.values()):
        pools.append(one_example(probe))
    for pool in pools:
        pool.add_powers(max(2, longest_theta - 1))
    return [pool for pool in pools if len(pool.plain) > 1]


def one_example(probe: Probe) -> Pool:
    """A first lesson may fit a single point, which it keeps in plain numbers or one flat list."""
    pool, passing = Pool((1,)), probe.named("scratch")
    for place, values in probe.series.items():
        first = values[0]
        if place.is_slice or place.name in passing or not probe.mentions(place) or not 0 < first.size <= WIDE:
            continue
        if first.array.size == max(first.array.shape, default=1) and all(
            same_numbers(value.array, first.array) for value in values
        ):
            pool.add_table(probe, place, [first], transposed=first.array.ndim < 2 or len(first.array) > 1)
    return pool


def batch_pools(
    probe: Probe, changing: dict[tuple[int, ...], list[tuple[Place, bool]]], fixed: list[Pool]
) -> list[Pool]:
    """A batch is drawn from the data, so a table of numbers that no fixed column holds is not one."""
    pools = []
    for rows, tables in changing.items():
        larger = [values[0] for pool in fixed if pool.rows[0] > max(rows) for values in pool.values]
        if not larger:
            continue
        known = np.concatenate(larger)
        pool = Pool(rows)
        for place, transposed in tables:
            corners = (as_table(value.array, transposed)[0, -1] for value in probe.series[place])
            if all((known == corner).any() for corner in corners):
                pool.add_table(probe, place, probe.series[place], transposed)
        pools.append(pool)
    return pools


def same_numbers(one: Array, other: Array) -> bool:
    return one.shape == other.shape and one.tobytes() == other.tobytes()


def reshuffled(arrays: list[Array], transposed: bool) -> bool:
    first, *others = (as_table(array, transposed) for array in arrays)
    if any(other.shape != first.shape or other[:, -1].max() != first[:, -1].max() for other in others):
        return False
    return all(same_rows(first, other) for other in others)


def fingerprints(table: Array) -> Array:
    """One integer per row, the same for rows with the same numbers."""
    words = (np.asarray(table, float) + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
    total = np.zeros(len(words), np.uint64)
    for column in words.T:
        total = (total ^ column) * np.uint64(0x9E3779B97F4A7C15)
        total ^= total >> np.uint64(32)
    return total


def same_rows(one: Array, other: Array) -> bool:
    """In any order."""
    return one.shape == other.shape and np.array_equal(np.sort(fingerprints(one)), np.sort(fingerprints(other)))
