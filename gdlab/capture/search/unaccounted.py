"""What goes into an update besides theta, the data and a rate. Such an update may be right, for all gdlab knows.

Each function that returns text gives a sentence on what was seen, or "" if nothing was.
"""

import ast
import math
from collections.abc import Iterator

import numpy as np

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.hints import PENALTY, feeding, is_named_like_a_rate
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Place
from gdlab.capture.search.pools import are_all_the_same
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rows import as_table
from gdlab.capture.search.syntax import names_of_terms
from gdlab.capture.search.variables import names_of, sizes_of
from gdlab.capture.sink import Array
from gdlab.source.names import last_name, unpacked

IN_ANY_FORMULA = (0, 0.5, 1, 2, math.e)
LARGEST_GUARD = 1e-6  # a smaller number only keeps a logarithm or a divisor from 0
LEAST_COUNT = 20  # a whole number from here up counts rows or passes


def unaccounted_input(probe: Probe, fit: MatchedFit) -> str:
    """An array or a named number in the update that has no part in the fit, such as a weight for each row."""
    inputs = list(constant_inputs(probe, fit))
    spare = [place for place, array in inputs if array.size > 1 and not is_data(fit, array)]
    spare += spare_numbers(fit, {place: abs(float(array.item())) for place, array in inputs if array.size == 1})
    if not spare:
        return ""
    return f"Its update also uses {spare[0].text}, which gdlab cannot account for."


def constant_inputs(probe: Probe, fit: MatchedFit) -> Iterator[tuple[Place, Array]]:
    """What the update is worked out from, and the loop never changes."""
    theta_names = names_of(fit.variables)
    names = feeding(probe, theta_names) - theta_names - probe.code.assigned.keys() - probe.code.scratch
    for place, values in probe.series.items():
        is_a_part = place.is_slice or (place.text.endswith("]") and not place.text.endswith("']"))
        if is_a_part or place.name not in names or not probe.mentions(place):
            continue
        arrays = [value.array for value in values]
        if arrays[0].size and arrays[0].ndim <= 2 and are_all_the_same(arrays):
            yield place, arrays[0]


def is_data(fit: MatchedFit, array: Array) -> bool:
    """Whether the array holds a column of the fit, in any order, or only numbers its rows."""
    is_whole = (array == np.floor(array)).all()
    if is_whole and array.size > len(fit.order) and len(set(array.flat)) == array.size:
        return True
    columns = [fit.data.values(fit.data.base_of(number)) for number in fit.data_layout if number != ONES]
    for transposed in (False, True):
        table = as_table(array, transposed)
        if len(table) != fit.data.rows[0]:
            continue
        if (table == 1).all():
            return True
        sorted_table = np.sort(table, axis=0)
        for column in columns:
            if (sorted_table == np.sort(column)[:, None]).all(axis=0).any():
                return True
    return False


def spare_numbers(fit: MatchedFit, numbers: dict[Place, float]) -> list[Place]:
    """Those that are neither the rate, nor a penalty's strength, nor a size, nor a part of the usual formulas."""
    entries = len(fit.order)
    sizes = {*fit.pool.rows, *fit.data.rows, *sizes_of(fit.variables), entries}
    usual = {*IN_ANY_FORMULA, *sizes, *(two / size for size in sizes for two in (0.5, 1, 2))}
    labels = " ".join(fit.data.columns[number].label for number in fit.data_layout)
    spare = []
    for place, number in numbers.items():
        is_a_count = number % 1 == 0 and number >= LEAST_COUNT
        has_a_part = is_named_like_a_rate(place.name) or PENALTY.search(place.name) or f"/ {place.text}" in labels
        if number > LARGEST_GUARD and number not in usual and not is_a_count and not has_a_part:
            spare.append(place)
    if any(is_named_like_a_rate(place.name) for place in numbers):
        return spare
    rate = min((numbers[place] for place in spare if numbers[place] < 1), default=None)
    return [place for place in spare if numbers[place] != rate]


def reset_of_theta(probe: Probe, fit: MatchedFit) -> str:
    """A statement that sets theta only now and then, as `if worse: w = best` and `w[w < 0] = 0` do."""
    theta_names = names_of(fit.variables)
    for statement in conditional_assignments(probe.loop.node):
        assigned = {last_name(item) for item in unpacked(statement.targets[0])}
        if assigned & theta_names - names_of_terms(statement.value):
            return f"The loop may also set theta, by {ast.unparse(statement)}."
    return ""


def conditional_assignments(loop: ast.stmt) -> Iterator[ast.Assign]:
    for node in ast.walk(loop):
        if isinstance(node, ast.If):
            yield from (part for part in ast.walk(node) if isinstance(part, ast.Assign))
        elif isinstance(node, ast.Assign) and any(isinstance(part, ast.Compare) for part in ast.walk(node.targets[0])):
            yield node
