"""Work out why a loop has no fit."""

import numpy as np

from gdlab.capture.search.hints import feeding, is_named_like_a_rate, speaks_of_a_rate, speaks_of_a_sigmoid
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.unfamiliar import CURVE, OTHER_COSTS, other_rule, telling_call
from gdlab.capture.search.values import is_vector
from gdlab.capture.search.variables import (
    Carried,
    Choice,
    candidates,
    carried_variables,
    is_read,
    names_of,
    sizes_of,
    striding_variables,
)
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
        return matrix_miss(probe) or unmatched_miss(probe, moving) or still_miss(probe)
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
    inputs = feeding(probe, names_of(updated))
    has_a_rate = any(is_updated_at_a_rate(probe, variable) for variable in updated)
    if not seen and has_a_rate and speaks_of_a_sigmoid(inputs):
        seen = CURVE
    miss = miss_about(probe, moving, "no-match", seen)
    miss["has_a_rate"] = has_a_rate and not probe.moved_by_inner_loop & names_of(updated)
    return miss


def is_updated_at_a_rate(probe: Probe, variable: Carried) -> bool:
    """Whether the text works the variable out from its own old value and something named like a rate."""
    if variable.name not in probe.code.inputs or is_named_like_a_rate(variable.name):
        return False
    inputs = feeding(probe, {variable.name})
    return is_read(probe, variable) and speaks_of_a_rate(inputs) and not is_a_tally(probe, variable)


def is_a_tally(probe: Probe, variable: Carried) -> bool:
    """Whether it has no part in its own change. Theta has one, through the gradient."""
    sources = feeding(probe, {variable.name})
    return not any(variable.name in probe.code.inputs.get(source, ()) for source in sources)


def still_miss(probe: Probe) -> Miss | None:
    """A miss for the variables that the loop updates at a rate, if none of them ever changes."""
    updated = []
    for variable in carried_variables(probe):
        is_updated_here = variable.name in probe.loop.updated and variable.place.scope == probe.scope
        if is_updated_here and is_updated_at_a_rate(probe, variable):
            updated.append(variable)
    if not updated or any(variable.has_moved for variable in updated):
        return None
    for place, values in probe.series.items():
        is_in_the_update = place.name in probe.loop.in_updates - names_of(updated) and probe.mentions(place)
        is_zero = all(value.is_small and not value.array.any() for value in values)
        if is_in_the_update and is_zero and not place.is_slice:
            return miss_about(probe, updated, "still", f"In each of them {place.text} is 0.")
    return miss_about(probe, updated, "still")


def second_model(probe: Probe, theta: Choice) -> Miss | None:
    """A miss for what the loop updates just as it does theta, though neither is worked out from the other."""
    if probe.pointers.theta or probe.only_least_squares:
        return None
    of_this_model = feeding(probe, names_of(theta)) | names_of(theta)
    others = []
    for variable in candidates(probe):
        is_like_theta = variable.has_moved and variable.size in sizes_of(theta)
        is_apart = variable.name not in of_this_model and not feeding(probe, {variable.name}) & names_of(theta)
        if is_like_theta and is_apart and is_updated_at_a_rate(probe, variable):
            others.append(variable)
    return miss_about(probe, others, "second-model") if others else None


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
