"""Work out why a loop has no fit."""

import numpy as np

from gdlab.capture.search.probe import Probe
from gdlab.capture.search.unfamiliar import OTHER_COSTS, other_rule, telling_call
from gdlab.capture.search.values import is_vector
from gdlab.capture.search.variables import Carried, sizes_of, striding_variables
from gdlab.capture.sink import Miss, MissReason


def miss_of(probe: Probe, variables: list[Carried], why: MissReason) -> Miss | None:
    """Say what is odd about a variable that the loop updates. If nothing is, give the search's own reason."""
    spoiled = spoiled_in_first_pass(probe)
    if spoiled:
        return spoiled
    striding = striding_variables(probe)
    if sum(sizes_of(striding)) > 1:
        return miss_about(probe, striding, "steady", other_rule(probe, tuple(striding)))
    moving = [variable for variable in variables if variable.has_moved]
    if why == "no-data" and not probe.only_least_squares:
        return matrix_miss(probe) or unmatched_miss(probe, moving)
    if moving:
        return miss_about(probe, moving, why)
    return None


def unmatched_miss(probe: Probe, moving: list[Carried]) -> Miss | None:
    if not moving:
        return None
    if not reads_a_table(probe):
        return miss_about(probe, moving, "no-table")
    updated = tuple(variable for variable in moving if variable.name in probe.code.updated) or tuple(moving)
    seen = telling_call(probe, updated, OTHER_COSTS) or other_rule(probe, updated)
    return miss_about(probe, moving, "no-match", seen)


def reads_a_table(probe: Probe) -> bool:
    """Whether the loop speaks of any array that it does not make itself, or draws its rows from one."""
    for place, values in probe.series.items():
        is_made_here = place.name in probe.code.assigned
        if values[0].size > 1 and probe.mentions(place) and not is_made_here:
            return True
    return False


def matrix_miss(probe: Probe) -> Miss | None:
    """A miss for the first matrix that the loop updates as a whole, pass after pass."""
    for place, values in probe.series.items():
        if place.is_slice or place.name not in probe.code.updated or place.name in probe.code.scratch:
            continue
        first = values[0].array
        last = values[-1].array
        if is_vector(first) or first.ndim != 2 or first.shape != last.shape:
            continue
        has_changed = first != last
        if has_changed.any(axis=1).mean() > 0.5 and has_changed.any(axis=0).mean() > 0.5:
            return Miss(loop=probe.loop.where, why="matrix", names=[place.text], shapes=[list(first.shape)], seen="")
    return None


def miss_about(probe: Probe, variables: list[Carried], why: MissReason, seen: str = "") -> Miss:
    names = [variable.place.text for variable in variables]
    loop = probe.loop.where
    return Miss(loop=loop, why=why, names=names, shapes=[], seen=seen)


def spoiled_in_first_pass(probe: Probe) -> Miss | None:
    """A miss for the first updated variable that at once grows in shape, or stops being finite."""
    loop = probe.loop.where
    updated = probe.code.updated.keys() - probe.loop.scratch
    for place, first in probe.before[0].items():
        if place.is_slice or place.name not in updated:
            continue
        if not first.is_small or not probe.mentions(place):
            continue
        second = probe.after[0].get(place, first)
        if isinstance(second.raw, list):  # a history is meant to grow
            continue
        before = first.array
        after = second.array
        if not 0 < before.size <= after.size:
            continue
        names = [place.text]
        if after.size > before.size:
            shapes = [list(before.shape), list(after.shape)]
            return Miss(loop=loop, why="shape", names=names, shapes=shapes, seen="")
        was_finite = np.isfinite(before).all()
        is_finite = np.isfinite(after).all()
        if was_finite and not is_finite:
            return Miss(loop=loop, why="not-finite", names=names, shapes=[], seen="")
    return None
