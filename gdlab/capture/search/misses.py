"""Work out why a loop has no fit."""

import numpy as np

from gdlab.capture.search.probe import Probe
from gdlab.capture.search.variables import Carried, sizes_of, striding_variables
from gdlab.capture.sink import Miss, MissReason


def miss_of(probe: Probe, variables: list[Carried], why: MissReason) -> Miss | None:
    """Say what is odd about a variable that the loop updates. If nothing is, give the search's own reason."""
    spoiled = spoiled_in_first_pass(probe)
    if spoiled:
        return spoiled
    striding = striding_variables(probe)
    if sum(sizes_of(striding)) > 1:
        return miss_about(probe, striding, "steady")
    moving = [variable for variable in variables if variable.has_moved]
    if moving:
        return miss_about(probe, moving, why)
    return None


def miss_about(probe: Probe, variables: list[Carried], why: MissReason) -> Miss:
    names = [variable.place.text for variable in variables]
    loop = probe.loop.where
    return Miss(loop=loop, why=why, names=names, shapes=[])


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
            return Miss(loop=loop, why="shape", names=names, shapes=shapes)
        was_finite = np.isfinite(before).all()
        is_finite = np.isfinite(after).all()
        if was_finite and not is_finite:
            return Miss(loop=loop, why="not-finite", names=names, shapes=[])
    return None
