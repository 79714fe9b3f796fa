"""The contour lines of the cost, for the page and the figures alike.

A grid would need to be very fine to show a narrow valley. So we walk outwards from the best theta along rays, and
note how far each ray goes before the cost reaches each level. That finds the contours of any cost that keeps rising
away from its optimum, as every convex cost does. Where there is no optimum, the rays start from the run's lowest cost,
and find the contours above that.

The rays are spread evenly in the valley's own axes, with the flat axis stretched until the valley looks about round.
A few of them then give a smooth line, however narrow the valley is.

All lengths here are in chart units: the chart is 1 wide and 1 high.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gdlab.core.landscape import Landscape
from gdlab.core.landscape.basin import Basin
from gdlab.core.objective import Array
from gdlab.replay.framing import PathView, Range
from gdlab.replay.logistic_surface import LogisticSurface

Pair = tuple[int, int]  # the parameter across the chart, and the one up it

RAY_LENGTH = 2.6  # far enough to pass every corner, wherever in the chart the best theta is
MOST_STRETCH = 300  # a valley that is longer than this looks like two straight walls anyway

# The levels, outermost first, by the share of the steepest ray at which each lies. They crowd near the optimum.
LEVEL_SHARES = 0.5 * (np.arange(13, 0, -1) / 13) ** 1.7

# The cost is measured at some points on each ray: at many if there are few rays, as in a chart of one pair.
MOST_MEASUREMENTS = 8000
FEWEST_ON_A_RAY = 5
MOST_ON_A_RAY = 40

# A logistic cost is lopsided, so it needs more points on a ray. Each takes a pass through the rows, or a sample.
FEWEST_ON_A_LOGISTIC_RAY = 20
MOST_LOSSES = 30_000_000  # measurements times rows
FEWEST_ROWS = 1000


class Surface(Protocol):
    """What contours need of a cost. A `Landscape` has both."""

    def curvature(self, parameters: Sequence[int]) -> Array: ...

    def excess_along(self, parameters: Sequence[int], offsets: Array) -> Array: ...


@dataclass(frozen=True)
class ContourLines:
    """The contours of one pair of parameters, with the others held at the centre."""

    angle: float  # of the steep axis, in radians
    stretch: float  # of the flat axis
    distances: Array  # for each level and ray, how far along the ray the level lies

    def offsets(self) -> Array:
        """For each level and ray, the point where they meet, as (across, up) from the centre."""
        ray_count = self.distances.shape[1]
        angles = np.array([self.angle])
        stretches = np.array([self.stretch])
        directions = ray_directions(angles, stretches, ray_count)
        return self.distances[..., np.newaxis] * directions


def contours_in_view(
    landscape: Landscape, view: PathView, pairs: Sequence[Pair], ray_count: int
) -> tuple[dict[Pair, ContourLines], str]:
    """The contours of each pair, and a note if they are estimated from some of the rows."""
    if not isinstance(landscape, Basin):
        stops = stops_on_a_ray(len(pairs) * ray_count, FEWEST_ON_A_RAY)
        return contours_of(landscape, view.ranges, pairs, ray_count, stops), ""

    stops = stops_on_a_ray(len(pairs) * ray_count, FEWEST_ON_A_LOGISTIC_RAY)
    measurements = len(pairs) * ray_count * len(stops)
    surface = LogisticSurface(landscape, view.centre, max(FEWEST_ROWS, MOST_LOSSES // measurements))
    note = ""
    if surface.row_count < landscape.rows:
        note = f"contours estimated from {surface.row_count:,} of {landscape.rows:,} rows"
    return contours_of(surface, view.ranges, pairs, ray_count, stops), note


def contours_of(
    surface: Surface, ranges: Sequence[Range], pairs: Sequence[Pair], ray_count: int, stops: Array
) -> dict[Pair, ContourLines]:
    """The contours of each pair. `ranges` is what the chart takes in, for every parameter.

    The cost is measured at `stops` along each ray. A pair is left out if its cost is flat, or overflows.
    """
    widths = np.array([high - low for low, high in ranges])
    angles, stretches = valley_axes(surface, widths, pairs)
    directions = ray_directions(angles, stretches, ray_count)
    heights = heights_along(surface, widths, pairs, directions, stops)

    levels = levels_of(heights, stops)
    distances = distances_to(levels, heights, stops)
    is_finite = np.isfinite(distances).all(axis=(1, 2))
    is_drawable = is_finite & (levels[:, -1] > 0)

    contours = {}
    for place in np.flatnonzero(is_drawable).tolist():
        pair = pairs[place]
        angle = float(angles[place])
        stretch = float(stretches[place])
        contours[pair] = ContourLines(angle, stretch, distances[place])
    return contours


def levels_of(heights: Array, stops: Array) -> Array:
    """For each pair, the heights of its contours. They are set along the steep axis, on its higher side."""
    opposite_ray = heights.shape[-1] // 2
    steepest = np.maximum(heights[:, :, 0], heights[:, :, opposite_ray])
    return np.array([np.interp(RAY_LENGTH * LEVEL_SHARES, [0, *stops], [0, *on_ray]) for on_ray in steepest.T])


def valley_axes(surface: Surface, widths: Array, pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """For each pair, the angle of its steep axis on the chart, and how many times longer the valley is than wide."""
    shares = widths / widths.max()  # the widths themselves could overflow when squared
    all_parameters = range(len(widths))
    curvature = surface.curvature(all_parameters)
    curvature = curvature * np.outer(shares, shares)
    i, j = np.transpose(pairs)
    across = curvature[i, i]
    up = curvature[j, j]
    mixed = curvature[i, j]

    # The eigenvalues of a symmetric 2×2 matrix, and the direction of the larger one.
    middle = (across + up) / 2
    half_gap = np.hypot((across - up) / 2, mixed)
    steep = middle + half_gap
    flat = np.maximum(middle - half_gap, steep / MOST_STRETCH**2)
    angles = np.arctan2(2 * mixed, across - up) / 2
    return angles, np.sqrt(steep / flat)


def ray_directions(angles: Array, stretches: Array, ray_count: int) -> Array:
    """For each pair and ray, its direction as (across, up). The first ray runs along the steep axis."""
    turns = np.linspace(0, 2 * np.pi, ray_count, endpoint=False)
    along_steep = np.cos(turns)
    along_flat = np.outer(stretches, np.sin(turns))
    cos = np.cos(angles)[:, np.newaxis]
    sin = np.sin(angles)[:, np.newaxis]
    across = cos * along_steep - sin * along_flat
    up = sin * along_steep + cos * along_flat
    return np.stack([across, up], axis=-1)


def stops_on_a_ray(rays_in_all: int, fewest: int) -> Array:
    """The distances at which to measure the cost. They crowd near the optimum, as the levels do."""
    affordable = MOST_MEASUREMENTS // rays_in_all
    count = int(np.clip(affordable, fewest, MOST_ON_A_RAY))
    shares = np.arange(1, count + 1) / count
    return RAY_LENGTH * shares**2


def heights_along(surface: Surface, widths: Array, pairs: Sequence[Pair], directions: Array, stops: Array) -> Array:
    """For each stop, pair and ray, the height: the square root of how far the cost is above the best.

    Near an optimum this root grows in proportion to the distance, so a straight line between stops follows it well.
    """
    pair_widths = widths[np.array(pairs)]
    in_theta_units = directions * pair_widths[:, np.newaxis]
    offsets = np.multiply.outer(stops, in_theta_units)
    excess = np.empty(offsets.shape[:-1])
    for place, pair in enumerate(pairs):
        points = offsets[:, place].reshape(-1, 2)
        measured = surface.excess_along(pair, points)
        excess[:, place] = measured.reshape(len(stops), -1)
    return np.sqrt(excess.clip(min=0))


def distances_to(levels: Array, heights: Array, stops: Array) -> Array:
    """For each pair, level and ray, where the ray reaches the level. One that never does ends off the chart.

    Each leg of a ray, from one stop to the next, adds the share of its length that lies below the level.
    """
    leg_lengths = np.diff(stops, prepend=0)
    rises = np.diff(heights, axis=0, prepend=0)
    starts = heights - rises
    least_rise = np.finfo(float).tiny
    rises = rises.clip(min=least_rise)  # along a flat floor there is no rise to divide by

    ray_count = heights.shape[-1]
    distances = np.zeros((*levels.shape, ray_count))
    for length, start, rise in zip(leg_lengths, starts, rises):
        still_to_climb = levels[:, :, np.newaxis] - start[:, np.newaxis]
        share = still_to_climb / rise[:, np.newaxis]
        distances += length * share.clip(0, 1)
    return distances
