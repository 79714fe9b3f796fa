"""Which variables might be theta: those that carry a changing value from one pass to the next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from gdlab.capture.search.probe import Probe
from gdlab.capture.search.values import Place
from gdlab.capture.sink import Array

MOST_VARIABLES = 16
MOST_CHOICES = 128


@dataclass(frozen=True, eq=False)
class Parameter:
    place: Place
    path: Array  # its value before the first pass and after each, one per row
    precision: float

    @property
    def size(self) -> int:
        return self.path.shape[1]

    @property
    def moves(self) -> Array:
        return self.path[1:] != self.path[:-1]


def precision_of(array: Array) -> float:
    return float(np.finfo(np.float32 if array.dtype == np.float32 else float).eps)


def carried(probe: Probe) -> Iterator[Parameter]:
    """Every vector or number that starts each pass as the last one left it."""
    for place, first in probe.before[0].items():
        if not first.small or place not in probe.series or any(place not in shot for shot in probe.before):
            continue
        if probe.pointers.theta:
            if place.scope != probe.scope or place.text not in probe.pointers.theta:
                continue
        elif (place.is_slice and place.text not in probe.loop.histories) or (
            place.scope == probe.scope and place.text in probe.loop.scratch
        ):
            continue
        elif place.scope != probe.scope and not (isinstance(place.scope, str) and place.name in probe.spoken):
            continue  # a helper's copy, or a global that is changed by whoever draws batches from this loop
        values = [first, *probe.series[place]]
        size = first.array.size
        if not all(v.small and v.array.size == size == max(v.array.shape, default=1) > 0 for v in values):
            continue
        if all(
            shot[place] is value or shot[place].array.tolist() == value.array.tolist()
            for shot, value in zip(probe.before, values)
        ):
            path = np.array([value.array.ravel() for value in values], float)
            yield Parameter(place, path, precision_of(values[-1].array))


def takes_turns(moves: Array) -> bool:
    """One entry at a time: a history being filled in, or a loop over the weights. Neither is a step."""
    return bool(moves.sum(axis=1).max() <= 1 < moves.any(axis=0).sum())


def is_counter(parameter: Parameter) -> bool:
    """Equal strides: a count, a clock, or a scan over a grid."""
    strides = np.diff(parameter.path, axis=0)
    even = np.abs(strides - strides[0]).max() <= 2 * np.spacing(np.abs(parameter.path).max())
    return bool(even and (len(strides) > 1 or (strides % 1 == 0).all()))


def candidates(probe: Probe) -> list[Parameter]:
    """Those that move, and those that should: a `b` that stands still in `w * x + b`."""
    everything = list(carried(probe))
    if probe.pointers.theta:
        everything.sort(key=lambda parameter: probe.pointers.theta.index(parameter.place.text))
        complete = len(everything) == len(probe.pointers.theta)
        return everything if complete and any(p.moves.any() for p in everything) else []

    updated = probe.named("updated")
    likeliest = sorted(everything, key=lambda p: (p.place.name not in updated, not probe.mentions(p.place)))
    moving: list[Parameter] = []
    namesakes: dict[bytes, list[Parameter]] = {}  # by value, since one array may go by several names
    for p in likeliest:
        if p.moves.any() and np.isfinite(p.path[:2]).all() and not is_counter(p) and not takes_turns(p.moves):
            equals = namesakes.setdefault(p.path.tobytes(), [])
            if all(are_twins(probe, p, other) for other in equals):
                equals.append(p)
                moving.append(p)
    leading = {p.path[:-1].tobytes() for p in moving if len(p.path) > 2}
    # One that trails another by a pass is only its previous value.
    chosen = [p for p in moving if p.path[1:].tobytes() not in leading][:MOST_VARIABLES]
    names = {p.place.name for p in chosen}
    idle = (biases_of(probe, names) | weights_of(probe, names)) - names
    still = {
        p.place.name: p
        for p in reversed(likeliest)
        if p.place.name in idle and p.size == 1 and not p.moves.any() and probe.mentions(p.place)
        if not re.search(r"\[-?\d", p.place.text)  # rows[0]["size"] is data
    }
    return [p for p in everything if p in chosen or p in still.values()]


def are_twins(probe: Probe, one: Parameter, other: Parameter) -> bool:
    """Whether equal numbers are two parameters, as when w and b start at 0 and are given the same gradient."""
    names = {one.place.name, other.place.name}
    in_one_sum = (factors | bare for facts in probe.facts.values() for factors, bare in facts.sums)
    return len(names) == 2 and one.size == 1 and any(names <= some for some in ({*probe.loop.updated}, *in_one_sum))


def only_tallies(probe: Probe) -> bool:
    """Whether the loop only adds things up, as an inner loop over the rows does. Descent would read its theta."""
    consulted = probe.named("consulted")
    read = (p for p in carried(probe) if {p.place.name, p.place.root} & consulted)
    return not probe.pointers.theta and not any(p.moves.any() and not is_counter(p) for p in read)


def striding(probe: Probe) -> list[Parameter]:
    """Those that the loop updates by the same fraction in every pass, as if the gradient never changed."""
    updated = probe.named("updated") - probe.loop.scratch
    even = (p for p in carried(probe) if p.place.name in updated and is_counter(p) and len(probe) > 2)
    return [*{p.path.tobytes(): p for p in even if (p.path % 1).any() and p.moves.all()}.values()]


def biases_of(probe: Probe, weights: set[str]) -> set[str]:
    sums = (pair for facts in probe.facts.values() for pair in facts.sums)
    return set().union(*(bare for factors, bare in sums if factors & weights))


def weights_of(probe: Probe, biases: set[str]) -> set[str]:
    sums = (pair for facts in probe.facts.values() for pair in facts.sums)
    return set().union(*(factors for factors, bare in sums if bare & biases))


def bias_among(probe: Probe, chosen: tuple[Parameter, ...]) -> int | None:
    """The entry of theta that the text adds and never multiplies, if there is just one."""
    names = {parameter.place.name for parameter in chosen}
    starts = np.cumsum([0, *(parameter.size for parameter in chosen)])
    for biases in (biases_of(probe, names), names - probe.named("multiplied")) if len(names) > 1 else ():
        entries = [int(j) for j, p in zip(starts, chosen) if p.size == 1 and p.place.name in biases]
        if len(entries) == 1:
            return entries[0]
    return None


def choices(probe: Probe, parameters: list[Parameter]) -> Iterator[tuple[Parameter, ...]]:
    """The sets that might be all of theta, largest first: on centred data, a part of a fit looks like a fit."""
    if probe.pointers.theta:
        yield tuple(parameters)
        return
    if len(parameters) > 5:  # too many sets to try them all, so start with what the text suggests
        updated = probe.named("updated")
        yield tuple(p for p in parameters if p.place.name in updated) or (parameters[0],)
    sets = (chosen for count in range(len(parameters), 0, -1) for chosen in combinations(parameters, count))
    yield from islice((chosen for chosen in sets if sum(p.size > 1 for p in chosen) <= 1), MOST_CHOICES)
