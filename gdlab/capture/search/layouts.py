"""The ways in which theta might line up with a pool's columns.

A layout is a list of column numbers: one for each entry of theta, and then the target's. An array of layouts has one
in each row.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import perm

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.variables import Carried, Choice, bias_entry, names_of, path_of, sizes_of, starts_of
from gdlab.capture.sink import Array

MOST_SHUFFLES = 3000
MOST_NUMBERS = 500_000  # in all the layouts of one pool

Features = tuple[int, ...]  # a layout without its target


def layouts_for(probe: Probe, choice: Choice, variables: Sequence[Carried], pool: ColumnPool) -> Array:
    """The layouts to try for this choice among the variables, the likeliest first."""
    sizes = sizes_of(choice)
    key = tuple(sizes)
    if key not in pool.layouts:
        targets = possible_targets(probe, pool)
        pool.layouts[key] = all_layouts(pool, sizes, targets)
        count = len(pool.layouts[key])
        probe.effort.add(200 + count // 2)
    layouts = pool.layouts[key]
    probe.effort.add(50)

    all_have_moved = all(variable.has_moved for variable in choice)
    if pool.is_one_example and not all_have_moved:
        return layouts[:0]  # a number that stands still beside one example is that example
    return with_the_bias_in_place(probe, choice, variables, layouts)


def possible_targets(probe: Probe, pool: ColumnPool) -> list[int]:
    if not (probe.pointers.y and pool.is_fixed):
        return pool.held
    targets = []
    for number in pool.held:
        place = pool.columns[number].place
        if place and place.text == probe.pointers.y:
            targets.append(number)
    return targets


def with_the_bias_in_place(probe: Probe, choice: Choice, variables: Sequence[Carried], layouts: Array) -> Array:
    """Where the numbers cannot show which entry is the bias, keep the layouts that agree with the loop's text."""
    biases = probe.code.biases_of(names_of(choice))

    # A weight that stays at zero would fit any column.
    starts = starts_of(sizes_of(choice))
    for variable, entry in zip(choice, starts):
        is_always_zero = variable.size == 1 and not variable.path.any()
        if variable.name in biases and is_always_zero:
            layouts = layouts[layouts[:, entry] == ONES]

    # Entries that move as one could be swapped.
    bias = bias_entry(probe, choice)
    if bias is not None and has_a_twin(path_of(choice), bias):
        is_in_place = layouts[:, bias] == ONES
        has_no_bias = (layouts != ONES).all(axis=1)
        layouts = layouts[is_in_place | has_no_bias]

    # On centred data, a fit would not miss a bias that was left out of the choice.
    left_out = [variable for variable in variables if variable not in choice]
    moving = [variable for variable in left_out if variable.has_moved]
    if biases & names_of(moving):
        has_a_bias = (layouts == ONES).any(axis=1)
        layouts = layouts[has_a_bias]
    return layouts


def has_a_twin(path: Array, entry: int) -> bool:
    """Whether another entry of theta has had just the same values as this one."""
    is_equal = path == path[:, [entry]]
    always_equal = is_equal.all(axis=0)
    return bool(always_equal.sum() > 1)


def all_layouts(pool: ColumnPool, sizes: list[int], targets: list[int]) -> Array:
    """Each set of features with each target. `sizes` are those of the variables that make up theta."""
    entries = sum(sizes)
    widest_with_bias = max(len(table) + 1 for table in pool.tables)
    if entries > max(len(pool.columns), widest_with_bias):
        return np.empty((0, entries + 1), int)

    most = MOST_NUMBERS // (entries * len(targets) + 1)
    usable = feature_sets(pool, sizes)[:most]
    features = np.array(usable, int)
    features = features.reshape(-1, entries)
    repeated_features = np.repeat(features, len(targets), axis=0)
    repeated_targets = np.tile(targets, len(features))
    layouts = np.column_stack([repeated_features, repeated_targets]).astype(int)

    is_the_target = repeated_features == repeated_targets[:, None]
    layouts = layouts[~is_the_target.any(axis=1)]
    order = np.argsort(count_unmentioned(pool, layouts), kind="stable")
    return layouts[order]


def feature_sets(pool: ColumnPool, sizes: list[int]) -> list[Features]:
    entries = sum(sizes)
    sets = list(stretches(pool, entries))
    positions = bias_positions(sizes)
    for stretch in stretches(pool, entries - 1):
        for position in positions:
            features = list(stretch)
            features.insert(position, ONES)
            sets.append(tuple(features))
    if entries <= 4 or max(sizes) == 1:
        sets += shuffles(pool, entries)
    distinct = dict.fromkeys(sets)
    return [features for features in distinct if set(features) != {ONES}]


def bias_positions(sizes: list[int]) -> list[int]:
    """A bias inside a vector is first or last. One with a variable of its own may stand anywhere."""
    if len(sizes) == 1:
        return [0, sizes[0] - 1]
    starts = starts_of(sizes)
    positions = []
    for start, size in zip(starts, sizes):
        if size == 1:
            positions.append(start)
    return positions


def count_unmentioned(pool: ColumnPool, layouts: Array) -> Array:
    """How many columns of each layout the loop never mentions."""
    numbers = range(len(pool.columns))
    is_unmentioned = [number not in pool.mentioned for number in numbers]
    return np.array(is_unmentioned)[layouts].sum(axis=-1)


def stretches(pool: ColumnPool, width: int) -> Iterator[Features]:
    """So many columns in the script's own order: a table, a part of one, one without its target, or powers."""
    if width == 0:
        return
    for table in [*pool.tables, pool.held_and_mentioned]:
        for first in range(len(table) - width + 1):
            yield tuple(table[first : first + width])
        if len(table) == width + 1:
            for target in range(1, width):
                features = list(table)
                del features[target]
                yield tuple(features)
    for powers in pool.powers.values():
        if len(powers) >= width:
            rising = tuple(powers[:width])
            yield rising
            yield rising[::-1]


def shuffles(pool: ColumnPool, entries: int) -> Iterator[Features]:
    """The likeliest columns in every order. Separate weights may go with any of them."""
    columns = [ONES, *pool.held]
    while perm(len(columns), entries) > MOST_SHUFFLES:
        columns.pop()
    yield from permutations(columns, entries)
    if entries <= 5:
        degree = max(2, entries - 1)
        for powers in pool.powers.values():
            yield from permutations([ONES, *powers[:degree]], entries)
