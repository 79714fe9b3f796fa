"""Which variables might be theta: those that carry a changing value from one pass to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.values import ScriptValue, is_vector, precision_of
from gdlab.capture.sink import Array

MOST_VARIABLES = 16
MOST_CHOICES = 128
LENGTHENING = {"append", "vstack", "hstack", "column_stack", "concatenate", "r_", "c_"}
NUMBERED_ITEM = re.compile(r"\[-?\d")  # rows[0]["size"] is data, and no parameter


@dataclass(frozen=True, eq=False)
class Carried:
    """A number or vector that starts each pass as the last pass left it. Theta is one of these, or several."""

    place: Place
    path: Array  # its value before the first pass and after each, one per row
    precision: float

    @property
    def name(self) -> str:
        return self.place.name

    @property
    def size(self) -> int:
        return self.path.shape[1]

    @property
    def changes(self) -> Array:
        return changes_in(self.path)

    @property
    def has_moved(self) -> bool:
        return bool(self.changes.any())


Choice = tuple[Carried, ...]  # the variables that are taken to make up theta


def changes_in(path: Array) -> Array:
    """For each pass and entry, whether it changed."""
    return path[1:] != path[:-1]


def path_of(choice: Choice) -> Array:
    return np.hstack([variable.path for variable in choice])


def names_of(variables: Sequence[Carried]) -> set[str]:
    return {variable.name for variable in variables}


def sizes_of(variables: Sequence[Carried]) -> list[int]:
    return [variable.size for variable in variables]


def starts_of(sizes: list[int]) -> list[int]:
    """The entry of theta at which each variable starts.

    >>> starts_of([1, 3, 1])
    [0, 1, 4]
    """
    starts = []
    entries = 0
    for size in sizes:
        starts.append(entries)
        entries += size
    return starts


def carried_variables(probe: Probe) -> Iterator[Carried]:
    for place, first in probe.before[0].items():
        if not first.is_small or place not in probe.series:
            continue
        if not may_be_theta(probe, place):
            continue
        if any(place not in snapshot for snapshot in probe.before):
            continue
        values = [first, *probe.series[place]]
        if not is_always_one_vector(values):
            continue
        starts = [snapshot[place] for snapshot in probe.before]
        if all(map(are_equal, starts, values)):
            rows = [value.array.ravel() for value in values]
            precision = precision_of(values[-1].array)
            yield Carried(place, np.array(rows, float), precision)


def may_be_theta(probe: Probe, place: Place) -> bool:
    """Whether the user's pointers, or failing those the loop's text, allow it."""
    is_in_loops_scope = place.scope == probe.scope
    if probe.pointers.theta:
        return is_in_loops_scope and place.text in probe.pointers.theta
    if place.is_slice and place.text not in probe.loop.histories:
        return is_an_updated_row(probe, place) or is_a_row_of_a_history(probe, place)
    if is_in_loops_scope:
        return place.text not in probe.loop.scratch
    # Not a helper's copy, nor a global that is changed by whoever draws batches from this loop.
    is_global = isinstance(place.scope, str)
    return is_global and place.name in probe.code.mentioned


def is_an_updated_row(probe: Probe, place: Place) -> bool:
    """Whether it is like the `thetas[c]` of a script that fits one model for each class."""
    if probe.only_least_squares or place.scope != probe.scope or probe.loop.histories:
        return False
    whole = probe.after[0].get(Place(place.scope, place.text.rpartition("[")[0]))
    if whole is None or not whole.is_small or is_vector(whole.array):
        return False
    return place.name in probe.loop.updated and probe.after[0][place].size > 1


def is_a_row_of_a_history(probe: Probe, place: Place) -> bool:
    """Whether it is like the `thetas[-1]` of an array that np.vstack or np.append makes longer in each pass."""
    if probe.only_least_squares or place.scope != probe.scope:
        return False
    inputs = probe.loop.inputs.get(place.name, set())
    whole = probe.after[0].get(Place(place.scope, place.text.rpartition("[")[0]))
    is_an_array = whole is not None and isinstance(whole.raw, np.ndarray)
    return is_an_array and place.name in inputs and bool(inputs & LENGTHENING)


def is_always_one_vector(values: list[ScriptValue]) -> bool:
    """Whether they are all small vectors of one length."""
    size = values[0].array.size
    for value in values:
        if not value.is_small or value.array.size != size:
            return False
        if not is_vector(value.array):
            return False
    return size > 0


def are_equal(one: ScriptValue, other: ScriptValue) -> bool:
    if one is other:
        return True
    return one.array.tolist() == other.array.tolist()


def takes_turns(changes: Array) -> bool:
    """Whether entries change one at a time: a history being filled in, or a loop over the weights. That is no step."""
    most_in_one_pass = changes.sum(axis=1).max()
    changed_at_all = changes.any(axis=0).sum()
    return bool(most_in_one_pass <= 1 and changed_at_all > 1)


def is_counter(variable: Carried) -> bool:
    """Whether it goes in equal strides: a count, a clock, or a scan over a grid."""
    strides = np.diff(variable.path, axis=0)
    largest = np.abs(variable.path).max()
    unevenness = np.abs(strides - strides[0]).max()
    is_even = unevenness <= 2 * np.spacing(largest)
    if len(strides) == 1:  # a single stride is always even, so it must also be whole
        return bool(is_even and (strides % 1 == 0).all())
    return bool(is_even)


def candidates(probe: Probe) -> list[Carried]:
    """The variables that may be part of theta: those that move, and those that should."""
    everything = list(carried_variables(probe))
    if probe.pointers.theta:
        return in_users_order(everything, probe.pointers.theta)

    def rank(variable: Carried) -> tuple[bool, bool]:
        is_updated = variable.name in probe.code.updated
        return not is_updated, not probe.mentions(variable.place)

    likeliest = sorted(without_last_entries(everything), key=rank)
    moving = without_previous_values(moving_variables(probe, likeliest))
    moving = moving[:MOST_VARIABLES]
    chosen = moving + still_partners(probe, likeliest, names_of(moving))
    return [variable for variable in everything if variable in chosen]


def without_last_entries(variables: list[Carried]) -> list[Carried]:
    """Drop each `weights[-1]` of a list that is itself carried. Such a list is no history."""
    last_entries = {
        Place(variable.place.scope, f"{variable.place.text}[-1]") for variable in variables if variable.size > 1
    }
    return [variable for variable in variables if variable.place not in last_entries]


def in_users_order(variables: list[Carried], texts: tuple[str, ...]) -> list[Carried]:
    """The variables that the user named, if all of them are there and one has moved."""
    by_text = {variable.place.text: variable for variable in variables}
    if len(variables) != len(texts) or len(by_text) != len(texts):
        return []
    if not any(variable.has_moved for variable in variables):
        return []
    return [by_text[text] for text in texts]


def moving_variables(probe: Probe, variables: list[Carried]) -> list[Carried]:
    """Those that move as a parameter might. An array that goes by several names is taken once."""
    moving = []
    by_path: dict[bytes, list[Carried]] = {}
    for variable in variables:
        if not moves_like_a_parameter(variable):
            continue
        equals = by_path.setdefault(variable.path.tobytes(), [])
        if all(are_twins(probe, variable, other) for other in equals):
            equals.append(variable)
            moving.append(variable)
    return moving


def moves_like_a_parameter(variable: Carried) -> bool:
    first_step = variable.path[:2]
    starts_finite = np.isfinite(first_step).all()
    if not variable.has_moved or not starts_finite:
        return False
    return not is_counter(variable) and not takes_turns(variable.changes)


def are_twins(probe: Probe, one: Carried, other: Carried) -> bool:
    """Whether equal numbers are two parameters, as when w and b start at 0 and are given the same gradient."""
    if one.name == other.name or one.size != 1:
        return False
    both = {one.name, other.name}
    if both <= probe.loop.updated.keys():
        return True
    return any(both <= total.multiplied | total.added for total in probe.code.sums)


def without_previous_values(variables: list[Carried]) -> list[Carried]:
    """Drop each variable that trails another by a pass, as `previous = theta` does."""
    leading = set()
    for variable in variables:
        if len(variable.path) > 2:
            leading.add(variable.path[:-1].tobytes())
    kept = []
    for variable in variables:
        if variable.path[1:].tobytes() not in leading:
            kept.append(variable)
    return kept


def still_partners(probe: Probe, variables: list[Carried], moving_names: set[str]) -> list[Carried]:
    """The numbers that stand still but should move, such as the `b` of `w * x + b` when only w is updated."""
    partners = probe.code.partners_of(moving_names)
    if not probe.only_least_squares:
        for difference in probe.code.differences:  # the w of `y - w * x - b`
            if difference.added & moving_names and not difference.multiplied & moving_names:
                partners |= difference.multiplied
    partners -= moving_names
    by_name: dict[str, Carried] = {}
    for variable in variables:
        is_a_still_number = variable.size == 1 and not variable.has_moved
        if variable.name not in partners or not is_a_still_number:
            continue
        place = variable.place
        is_data = NUMBERED_ITEM.search(place.text)
        if probe.mentions(place) and not is_data:
            by_name.setdefault(variable.name, variable)
    return list(by_name.values())


def only_tallies(probe: Probe) -> bool:
    """Whether the loop only adds things up, as an inner loop over the rows does. Descent would read its theta."""
    if probe.pointers.theta:
        return False
    for variable in carried_variables(probe):
        if is_read(probe, variable) and variable.has_moved and not is_counter(variable):
            return False
    return True


def is_read(probe: Probe, variable: Carried) -> bool:
    """Whether the loop uses its value, and does not only add or append to it."""
    return bool({variable.name, variable.place.root} & probe.code.consulted)


def striding_variables(probe: Probe) -> list[Carried]:
    """Those that the loop updates by the same fraction in every pass, as if the gradient never changed."""
    if probe.passes <= 2:
        return []
    updated = probe.code.updated.keys() - probe.loop.scratch
    by_path = {}
    for variable in carried_variables(probe):
        if variable.name not in updated or not is_counter(variable):
            continue
        has_fractions = (variable.path % 1).any()
        if has_fractions and variable.changes.all():
            by_path[variable.path.tobytes()] = variable
    return list(by_path.values())


def bias_entry(probe: Probe, choice: Choice) -> int | None:
    """The entry of theta that the text adds and never multiplies, if there is just one."""
    names = names_of(choice)
    if len(names) <= 1:
        return None
    starts = starts_of(sizes_of(choice))
    added_to_products = probe.code.biases_of(names)
    never_multiplied = names - probe.code.multiplied
    for biases in (added_to_products, never_multiplied):
        entries = []
        for start, variable in zip(starts, choice):
            if variable.size == 1 and variable.name in biases:
                entries.append(start)
        if len(entries) == 1:
            return entries[0]
    return None


def choices(probe: Probe, variables: list[Carried], small_first: bool) -> Iterator[Choice]:
    """The sets that might be all of theta, largest first: on centred data, a part of a fit looks like a fit.

    Where most of many variables may be a rule's memory, `small_first` tries the pairs and single ones early.
    """
    if probe.pointers.theta:
        yield tuple(variables)
        return
    parameters = without_velocities(probe, variables)
    if 1 < len(parameters) < len(variables):
        yield tuple(parameters)
    if len(variables) > 5:  # too many sets to try them all, so start with what the text suggests
        updated = [variable for variable in variables if variable.name in probe.code.updated]
        yield tuple(updated or variables[:1])
        if small_first:
            yield from islice(sets_with_one_vector_at_most(variables, most=2), MOST_CHOICES)
    yield from islice(sets_with_one_vector_at_most(variables, most=len(variables)), MOST_CHOICES)


def without_velocities(probe: Probe, variables: list[Carried]) -> list[Carried]:
    """Drop each that is like the v of `v = β * v + …` and `w = w - v`: it decays, and is no part of a prediction."""
    code = probe.code
    if probe.only_least_squares:
        return variables
    updated = names_of(variables) & code.updated.keys()
    in_updates_only = code.in_updates - updated - code.partners_of(updated)
    velocities = {name for name in in_updates_only if name in code.inputs.get(name, ())}
    return [variable for variable in variables if variable.name not in velocities]


def sets_with_one_vector_at_most(variables: list[Carried], most: int) -> Iterator[Choice]:
    for count in range(most, 0, -1):
        for choice in combinations(variables, count):
            vectors = [variable for variable in choice if variable.size > 1]
            if len(vectors) <= 1:
                yield choice
