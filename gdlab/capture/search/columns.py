"""A pool of columns that all have the same number of rows. X and y are sought among them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rows import as_table
from gdlab.capture.search.values import ScriptValue, precision_of
from gdlab.capture.sink import Array

ONES = 0  # the number of the first column of every pool
HIGHEST_POWER = 7
MOST_BASES = 4  # the columns whose powers are tried


class PoolColumn(NamedTuple):
    """Where a column comes from."""

    place: Place | None  # None for the ones
    transposed: bool = False
    position: int = 0  # within the place's table
    label: str = "1"
    base: int | None = None  # for a power, such as the x**2 of a polynomial: the number of the pool's column x
    power: int = 1

    def raised(self, power: int, base: int) -> "PoolColumn":
        label = f"{self.label}**{power}"
        return self._replace(label=label, base=base, power=power)

    def is_beside(self, other: "PoolColumn") -> bool:
        """Whether both are kept in the same way, in the same scope."""
        if self.place is None or other.place is None:
            return False
        return (
            self.transposed == other.transposed
            and self.place.scope == other.place.scope
            and self.place.is_slice == other.place.is_slice
        )


@dataclass(eq=False)
class ColumnPool:
    """Columns of one length, known by their numbers.

    A fixed pool is the same in every pass, and each column has one version. A pool of batches has one for every pass.
    """

    rows: tuple[int, ...]  # of each version
    columns: list[PoolColumn] = field(default_factory=list)
    versions: list[list[Array]] = field(default_factory=list)  # by column, then by pass
    tables: list[list[int]] = field(default_factory=list)  # the columns that lie side by side in the script
    powers: dict[int, list[int]] = field(default_factory=dict)  # x -> [x, x**2, x**3, ...]
    mentioned: set[int] = field(default_factory=lambda: {ONES})
    lasting: set[int] = field(default_factory=set)  # not only a helper's working copy
    layouts: dict[tuple[int, ...], Array] = field(default_factory=dict)  # a cache, by the sizes of theta's variables
    by_content: dict[int, int] = field(default_factory=dict)
    precision: float = 0.0

    def __post_init__(self) -> None:
        ones = [np.ones(n) for n in self.rows]
        self.add(PoolColumn(None), ones)

    @property
    def is_fixed(self) -> bool:
        return len(self.rows) == 1

    @property
    def is_one_example(self) -> bool:
        return self.rows == (1,)

    @property
    def held(self) -> list[int]:
        """The columns that the script holds, unlike ones and powers. Those that the loop mentions come first."""
        held = []
        for number, column in enumerate(self.columns):
            if column.place and column.base is None:
                held.append(number)
        return sorted(held, key=lambda number: number not in self.mentioned)

    @property
    def held_and_mentioned(self) -> list[int]:
        return [number for number in self.held if number in self.mentioned]

    def base_of(self, number: int) -> int:
        """The column that this one is a power of, or else itself."""
        base = self.columns[number].base
        return number if base is None else base

    def held_in(self, layout: list[int]) -> list[int]:
        """The columns that a layout needs from the script, the target last."""
        bases = [self.base_of(number) for number in layout if number != ONES]
        return list(dict.fromkeys(bases))

    def values(self, number: int) -> Array:
        """A column of a fixed pool."""
        return self.versions[number][0]

    def matrix(self, numbers: list[int], step: int = 0) -> Array:
        """These columns, side by side, as a step sees them."""
        version = 0 if self.is_fixed else step
        columns = [self.versions[number][version] for number in numbers]
        return np.array(columns).T

    @cached_property
    def products(self) -> Array:
        """The dot product of every two columns, for each version. Any gradient or cost follows from these."""
        everything = list(range(len(self.columns)))
        products = []
        for step in range(len(self.rows)):
            table = self.matrix(everything, step)
            products.append(table.T @ table)
        return np.array(products)

    def add(self, column: PoolColumn, versions: list[Array], is_mentioned: bool = False, apart: bool = False) -> int:
        """Add a column, and return its number. One with the same values as another is that other, unless `apart`."""
        vars(self).pop("products", None)  # the cache would lack the new column
        content = tuple(version.tobytes() for version in versions)
        new = len(self.columns)
        number = self.by_content.setdefault(hash(content), new)
        if is_mentioned and number != new:
            apart = apart or self.is_used_beside(number, column)
        if number == new or apart:
            number = new
            self.columns.append(column)
            self.versions.append(versions)
        if is_mentioned:
            self.mentioned.add(number)
        return number

    def is_used_beside(self, number: int, column: PoolColumn) -> bool:
        """Whether the loop uses this column of the pool as well as an equal one, as when y = x."""
        if number not in self.mentioned:
            return False
        return self.columns[number].is_beside(column)

    def add_table(self, probe: Probe, place: Place, values: list[ScriptValue], transposed: bool) -> None:
        """Add each column of a place. `values` has what the place holds for each version."""
        tables = [as_table(value.array, transposed) for value in values]
        width = tables[0].shape[1]
        own_labels = None if transposed else values[0].labels
        labels_in_code = probe.code.mentioned & set(own_labels or ())
        place_is_mentioned = probe.mentions(place)
        # In one example, or a few small batches, two columns may agree by chance.
        apart = self.is_one_example or (width > 1 and not self.is_fixed)
        series_name = None
        if width == 1 and self.is_fixed:
            series_name = getattr(values[0].raw, "name", None)

        numbers = []
        for position in range(width):
            label = label_of(place, own_labels, position, width)
            # A loop that picks some columns by name does not mention the others.
            is_picked = not labels_in_code or label in labels_in_code
            if isinstance(series_name, str):
                label = series_name
            column = PoolColumn(place, transposed, position, label)
            versions = [table[:, position].astype(float) for table in tables]
            may_be_labels = not (self.is_fixed or probe.only_least_squares) and (versions[0] == 1).all()
            number = self.add(column, versions, place_is_mentioned and is_picked, apart or may_be_labels)
            numbers.append(number)

        is_a_helpers = place.scope != probe.scope and place.scope in probe.facts
        if not is_a_helpers:
            self.lasting.update(numbers)
        if numbers not in self.tables:
            self.tables.append(numbers)
        precision = precision_of(tables[0])
        self.precision = max(self.precision, precision)

    def add_powers(self, degree: int) -> None:
        """Add x**2, x**3 and so on for the likeliest columns. A polynomial fit may never store them."""
        bases = self.held_and_mentioned
        if len(bases) > degree > HIGHEST_POWER:  # so long a theta goes with a table, and there is one
            return
        highest = min(degree, HIGHEST_POWER)
        for base in bases[:MOST_BASES]:
            self.powers[base] = [base]
            for power in range(2, highest + 1):
                number = self.add_power(base, power)
                self.powers[base].append(number)

    def add_power(self, base: int, power: int) -> int:
        column = self.columns[base].raised(power, base)
        versions = [version**power for version in self.versions[base]]
        return self.add(column, versions)


def label_of(place: Place, own_labels: list[str] | None, position: int, width: int) -> str:
    if own_labels and len(own_labels) == width:  # a record may hold arrays, and so more numbers than it has names
        return own_labels[position]
    if width == 1:
        return place.text
    return f"{place.text}[{position}]"
