"""Whether the heights of a curve are a descent's costs, in any of the ways that people plot them."""

from collections.abc import Iterator

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.spec import Tolerance
from grader.records.outcome import HUGE
from grader.tasks.scripts.numerals import COARSEST

FEWEST_POINTS = 5
MOST_SKIPPED = 100  # steps at the start, whose costs would dwarf the rest
MOST_CHOSEN = 200  # points of a curve whose steps are unevenly spaced
MOST_DECIMALS = 6  # of a curve that counts as rounded


def is_cost_curve(heights: Array, costs: Array, tolerance: Tolerance) -> bool:
    """Whether the heights are these costs, or their logarithms."""
    if len(heights) > len(costs):
        # Passes after the last update only repeat the last cost.
        from_last_cost = heights[len(costs) - 1 :]
        if np.ptp(from_last_cost) == 0:
            heights = heights[: len(costs)]
    readings = [heights, np.exp(heights), 10.0**heights]
    return any(matches_costs(reading, costs, tolerance) for reading in readings)


def matches_costs(heights: Array, costs: Array, tolerance: Tolerance) -> bool:
    """Whether the heights are the costs at some sensible choice of steps."""
    first_cost = costs[0]
    rounding = min(rounding_of(heights), COARSEST * first_cost)
    noise = 1e-9 * first_cost  # near a perfect fit, the cost is nothing but this
    overflow = HUGE * max(first_cost, 1)
    for sample in samples(costs, heights):
        is_judged = sample < overflow
        allowed = tolerance.relative * (sample + noise) + rounding
        is_near = np.abs(heights - sample) <= allowed
        if is_judged.any() and is_near[is_judged].all():
            return True
    return False


def rounding_of(heights: Array) -> float:
    """A unit in the last decimal that the heights use, or 0 if they are not rounded."""
    for decimals in range(MOST_DECIMALS + 1):
        if np.array_equal(heights, heights.round(decimals)):
            return 10.0**-decimals
    return 0.0


def samples(costs: Array, heights: Array) -> Iterator[Array]:
    """Each choice of as many costs as there are heights: evenly spaced, a close-up, or at steps such as 1, 2, 5, 10."""
    count = len(heights)
    fewest = min(FEWEST_POINTS, len(costs) - 1)
    if count == 0 or count < fewest:
        return
    yield from evenly_spaced(costs, count)

    early_costs = np.nan_to_num(costs[: MOST_SKIPPED + 2], nan=np.inf)
    gaps = np.abs(early_costs - heights[0])
    first = int(gaps.argmin())
    close_up = costs[first : first + count]
    if len(close_up) == count:
        yield close_up

    if count <= MOST_CHOSEN:
        steps = nearest_steps(costs, heights, first)
        if len(steps) == count:
            yield costs[steps]


def evenly_spaced(costs: Array, count: int) -> Iterator[Array]:
    """The costs at every so many steps, noted before or after the update."""
    spacings = set()
    for intervals in (count, max(count - 1, 1)):
        spacing = round(len(costs) / intervals)
        spacings.add(max(1, spacing))
    for spacing in spacings:
        for first in {0, 1, spacing - 1, spacing}:
            sample = costs[first::spacing]
            if len(sample) in (count, count + 1):
                yield sample[:count]


def nearest_steps(costs: Array, heights: Array, first: int) -> list[int]:
    """For each height, the step whose cost is nearest, among those after the step for the height before."""
    steps = [first]
    for height in heights[1:]:
        next_step = steps[-1] + 1
        if next_step >= len(costs):
            break
        gaps = np.abs(costs[next_step:] - height)
        gaps = np.nan_to_num(gaps, nan=np.inf)
        steps.append(next_step + int(gaps.argmin()))
    return steps
