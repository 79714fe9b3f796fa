"""Take the user's word for theta, X and y, when the numbers bear nothing out."""

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.hints import feeding, speaks_of_a_sigmoid
from gdlab.capture.search.layouts import layouts_for
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import Method
from gdlab.capture.search.models import are_labels
from gdlab.capture.search.pools import pools_for
from gdlab.capture.search.probe import Pointers, Probe
from gdlab.capture.search.variables import bias_entry, candidates, names_of, path_of, takes_turns


def fit_as_told(probe: Probe, is_outermost: bool) -> MatchedFit | None:
    """The fit that the user's pointers spell out, if they name all three and the sizes agree."""
    if not probe.pointers.is_complete or probe.passes == 0:
        return None
    choice = tuple(candidates(probe))
    if not choice:
        return None
    changes = np.diff(path_of(choice), axis=0) != 0
    if not is_outermost and takes_turns(changes):  # the steps are the passes of a loop around this one
        return None

    for pool in pools_for(probe, choice):
        if not pool.is_fixed:
            continue
        layouts = layouts_for(probe, choice, choice, pool).tolist()
        named = []
        for layout in layouts:
            if is_as_named(pool, layout, probe.pointers):
                named.append(layout)
        if named:
            layout = with_bias_at(bias_entry(probe, choice), named)
            has_sigmoid = speaks_of_a_sigmoid(feeding(probe, names_of(choice)))
            is_logistic = has_sigmoid and are_labels(pool.values(layout[-1]))
            method = Method("logistic" if is_logistic else "linear")
            return MatchedFit(choice, "told", pool, layout, pool, layout, method)
    return None


def is_as_named(pool: ColumnPool, layout: list[int], pointers: Pointers) -> bool:
    """Whether the layout has every column that the user named and no other, and y is a single column."""
    named = set()
    targets = 0
    for number in pool.held:
        place = pool.columns[number].place
        if place and place.text in pointers.data:
            named.add(number)
            if place.text == pointers.y:
                targets += 1
    return targets == 1 and named == set(pool.held_in(layout))


def with_bias_at(entry: int | None, layouts: list[list[int]]) -> list[int]:
    """The first layout that has the bias where the loop's text shows it, or else the first of all."""
    if entry is not None:
        for layout in layouts:
            if layout[entry] == ONES:
                return layout
    return layouts[0]
