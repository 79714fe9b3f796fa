"""Find theta, X and y in a probe: try the choices, and keep the one that the numbers bear out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

import numpy as np

from gdlab.capture.search.columns import ONES, Pool, pools_of
from gdlab.capture.search.evidence import Mask, Trial, maybe_parallel
from gdlab.capture.search.layouts import layouts, strangers
from gdlab.capture.search.parameters import (
    Parameter,
    bias_among,
    biases_of,
    candidates,
    choices,
    only_tallies,
    striding,
    takes_turns,
    weights_of,
)
from gdlab.capture.search.probe import Pointers, Probe
from gdlab.capture.search.sources import source_of
from gdlab.capture.sink import Array, Evidence, Miss

LIKELY = 100  # layouts to try before the long shots
LONG_SHOTS = 300_000  # layouts times their width squared
SOUND = ("descent", "changing-rate")
EVIDENCE = get_args(Evidence)

Tests = Callable[[Trial], Iterator[tuple[Evidence, Mask]]]
Passed = tuple[Evidence, Trial, Mask]


@dataclass(frozen=True)
class Fit:
    parameters: tuple[Parameter, ...]
    evidence: Evidence
    pool: Pool  # what the steps see: all the data, or batches
    layout: list[int]
    data: Pool  # all the data
    data_layout: list[int]

    @property
    def path(self) -> Array:
        return path_of(self.parameters)

    @property
    def names(self) -> set[str]:
        return {parameter.place.text for parameter in self.parameters}

    @property
    def precision(self) -> float:
        return precision_in(self.pool, self.parameters)

    @property
    def order(self) -> list[int]:
        """Theta's entries with the bias first."""
        return sorted(range(len(self.layout) - 1), key=lambda j: self.data_layout[j] != ONES)


class Undecided(Exception):
    """The steps fit, but do not single out one set of data. The argument is the miss's `why`."""


def find(probe: Probe) -> Fit | Miss | None:
    """None if nothing in the loop even looks like theta."""
    parameters = candidates(probe)
    why = "no-data"
    try:
        if parameters and not only_tallies(probe) and (fit := search(probe, parameters, Trial.sound, Trial.faulty)):
            return fit
        if fit := search(probe, striding(probe), Trial.stale):
            return fit
    except Undecided as doubt:
        [why] = doubt.args
    return miss_of(probe, parameters, why)


def search(probe: Probe, parameters: list[Parameter], strict: Tests, lenient: Tests | None = None) -> Fit | None:
    if not parameters:
        return None
    pools = pools_for(probe, parameters)
    probe.effort.renew()
    for _, equally_many in groupby(choices(probe, parameters) if pools else (), key=len):
        doubtful = None  # kept in case no other choice of as many variables does better
        for chosen in equally_many:
            path = path_of(chosen)
            moves = path[1:] != path[:-1]
            if not moves.any() or takes_turns(moves) or probe.effort.spent:
                continue
            affordable = (pool for pool in pools if not probe.effort.overspent)
            options = [(pool, options_for(probe, chosen, parameters, pool)) for pool in affordable]
            most = max(LIKELY, LONG_SHOTS // path.shape[1] ** 2)
            rounds = [(strict, slice(LIKELY)), (strict, slice(LIKELY, most))]
            # If an inner loop moves theta again and again, its passes are the steps, and these are only epochs.
            if lenient and not probe.restless & {parameter.place.name for parameter in chosen}:
                rounds.append((lenient, slice(max(LIKELY, most // 20))))
            for tests, part in rounds:
                passed = [each for pool, some in options for each in tried(probe, chosen, pool, some[part], tests)]
                if probe.effort.overspent:  # a rival may have gone untried
                    return None
                fit = best_fit(chosen, passed, pools)
                if fit and tests is strict:
                    return fit
                if fit and (not doubtful or EVIDENCE.index(fit.evidence) < EVIDENCE.index(doubtful.evidence)):
                    doubtful = fit
        if doubtful:
            return doubtful
    return None


def pools_for(probe: Probe, parameters: list[Parameter]) -> list[Pool]:
    sizes = [parameter.size for parameter in parameters]
    return pools_of(probe, max(sizes) + sizes.count(1) - (max(sizes) == 1))


def tried(probe: Probe, chosen: tuple[Parameter, ...], pool: Pool, some: Array, tests: Tests) -> Iterator[Passed]:
    if not len(some) or probe.effort.overspent:
        return
    path, precision = path_of(chosen), precision_in(pool, chosen)
    if tests is Trial.sound:
        probe.effort.add(100 + some.size // 20)
        some = some[maybe_parallel(pool, some, path, precision)]
    if len(some) and (trial := Trial(probe, pool, some, path, precision)).steps:
        each = 20 + some.shape[1] ** 2 * len(trial.rows) // 20
        probe.effort.add((2000 + len(some) * each) * (3 if tests is Trial.faulty else 1) // 2)
        yield from ((kind, trial, ok) for kind, ok in tests(trial) if ok.any() and credible(probe, chosen, kind))


def credible(probe: Probe, chosen: tuple[Parameter, ...], evidence: Evidence) -> bool:
    """On centred data the bias descends whatever the rest may be. So the text must vouch for the rest."""
    names = {parameter.place.name for parameter in chosen}
    vouched = probe.named("updated") | biases_of(probe, names) | weights_of(probe, names)
    return evidence != "partly" or names <= vouched


def path_of(parameters: tuple[Parameter, ...]) -> Array:
    return np.hstack([parameter.path for parameter in parameters])


def options_for(probe: Probe, chosen: tuple[Parameter, ...], parameters: list[Parameter], pool: Pool) -> Array:
    """The pool's layouts, without those that the text of the loop rules out."""
    targets = pool.plain
    if probe.pointers.y and pool.fixed:
        targets = [j for j in targets if getattr(pool.columns[j].place, "text", "") == probe.pointers.y]
    sizes = [parameter.size for parameter in chosen]
    if (key := tuple(sizes)) not in pool.layouts:
        pool.layouts[key] = layouts(pool, sizes, targets)
        probe.effort.add(200 + len(pool.layouts[key]) // 2)
    options = pool.layouts[key]
    probe.effort.add(50)
    if pool.rows == (1,) and not all(parameter.moves.any() for parameter in chosen):
        return options[:0]  # a number that stands still beside one example is that example
    biases = biases_of(probe, {parameter.place.name for parameter in chosen})
    for parameter, j in zip(chosen, np.cumsum([0, *sizes])):
        if parameter.place.name in biases and parameter.size == 1 and not parameter.path.any():
            options = options[options[:, j] == ONES]  # a weight of zero would fit any column
    path, bias = path_of(chosen), bias_among(probe, chosen)
    if bias is not None and (path == path[:, [bias]]).all(axis=0).sum() > 1:  # equal numbers cannot show which it is
        options = options[(options[:, bias] == ONES) | (options != ONES).all(axis=1)]
    if any(p.place.name in biases and p.moves.any() for p in parameters if p not in chosen):
        options = options[(options == ONES).any(axis=1)]  # on centred data, a fit would not miss its bias
    return options


def as_told(probe: Probe, outermost: bool) -> Fit | None:
    """The numbers bear nothing out, so take the user's word. The bias is first, unless the text shows another."""
    chosen = tuple(candidates(probe)) if probe.pointers.complete and len(probe) else ()
    if not chosen or (not outermost and takes_turns(np.diff(path_of(chosen), axis=0) != 0)):
        return None
    for pool in pools_for(probe, list(chosen)):
        options = options_for(probe, chosen, list(chosen), pool).tolist() if pool.fixed else []
        if some := [layout for layout in options if holds_just(pool, layout, probe.pointers)]:
            bias = bias_among(probe, chosen)
            layout = next((each for each in some if bias is not None and each[bias] == ONES), some[0])
            return Fit(chosen, "told", pool, layout, pool, layout)
    return None


def holds_just(pool: Pool, layout: list[int], pointers: Pointers) -> bool:
    """Every column that the user named, and no other."""
    texts = {j: place.text for j in pool.plain if (place := pool.columns[j].place)}
    named = {j for j, text in texts.items() if text in (*pointers.X, pointers.y)}
    return named == set(held_columns(pool, layout)) and [*texts.values()].count(pointers.y or "") == 1


def precision_in(pool: Pool, parameters: tuple[Parameter, ...]) -> float:
    """That of the least precise variable which takes part."""
    return max(pool.precision, *(parameter.precision for parameter in parameters))


def best_fit(chosen: tuple[Parameter, ...], passed: list[Passed], pools: list[Pool]) -> Fit | None:
    """The strongest evidence wins, and then the data that the loop mentions."""
    for evidence in EVIDENCE:
        rivals = [
            (remoteness(trial.pool, layout), Fit(chosen, evidence, trial.pool, layout, trial.pool, layout))
            for kind, trial, ok in passed
            if kind == evidence
            for layout in trial.layouts[ok][:20].tolist()
        ]
        rivals.sort(key=lambda rival: rival[0])
        fits = ((far, whole) for far, fit in rivals if (whole := with_all_rows(fit, pools)))
        if best := next(fits, None):
            if evidence not in SOUND and any(far == best[0] and differ(fit, best[1]) for far, fit in fits):
                raise Undecided("ambiguous")
            return best[1]
    return None


def remoteness(pool: Pool, layout: list[int]) -> tuple[int, bool]:
    """How many of the columns the loop never mentions, and whether the features are not simply one table."""
    tables = [[j for j in table if j != ONES] for table in pool.tables]
    return int(strangers(pool, np.array(layout))), [j for j in layout[:-1] if j != ONES] not in tables


def differ(one: Fit, other: Fit) -> bool:
    """Shuffled rows are the same data, and so are columns swapped between weights that move as one."""
    mine, theirs = (fit.data.products[0][np.ix_(*[twins_in_order(fit)] * 2)] for fit in (one, other))
    return not np.allclose(mine, theirs, rtol=1e-9, atol=1e-12 * np.abs(mine).max())


def twins_in_order(fit: Fit) -> list[int]:
    *features, target = fit.data_layout
    paths = [path.tobytes() if np.ptp(path) else b"%d" % j for j, path in enumerate(fit.path.T)]
    return [*(column for _, column in sorted(zip(paths, features))), target]


def with_all_rows(fit: Fit, pools: list[Pool]) -> Fit | None:
    """Trace a fit on batches back to the data that they are drawn from."""
    if fit.pool.fixed:
        return fit
    held = held_columns(fit.pool, fit.layout)
    if not (source := source_of(fit.pool, held, pools)):
        return None
    if len(np.unique(np.vstack([fit.pool.matrix(held, k) for k in range(len(fit.pool.rows))]), axis=0)) == 1:
        if fit.evidence in SOUND:
            raise Undecided("one-row")
        return None
    data, columns = source
    if set(columns[:-1]) == {ONES}:  # a number that happens to be 1 is no feature
        return None
    same = {ONES: ONES, **dict(zip(held, columns))}
    for j in fit.layout:
        if (base := fit.pool.columns[j].base) is not None:
            power, column = fit.pool.columns[j].power, data.columns[same[base]]
            raised = column._replace(label=f"{column.label}**{power}", base=same[base], power=power)
            same[j] = data.add(raised, [data.values[same[base]][0] ** power])
    vars(data).pop("products", None)
    return replace(fit, data=data, data_layout=[same[j] for j in fit.layout])


def held_columns(pool: Pool, layout: list[int]) -> list[int]:
    """The columns of a layout that are read from the script, the target last. Ones and powers are made."""
    bases = (pool.columns[j].base or j for j in layout if j != ONES)
    return list(dict.fromkeys(bases))


def miss_of(probe: Probe, parameters: list[Parameter], why: str) -> Miss | None:
    """Say what is odd about a variable that the loop updates, if anything is."""
    loop = probe.loop.where
    updated = probe.named("updated") - probe.loop.scratch
    for place, before in probe.before[0].items():
        if place.is_slice or place.name not in updated or not probe.mentions(place) or not before.small:
            continue
        after = probe.after[0].get(place, before)
        if isinstance(after.raw, list) or not 0 < before.array.size <= after.array.size:
            continue
        if after.array.size > before.array.size:
            shapes = [list(before.array.shape), list(after.array.shape)]
            return Miss(loop=loop, why="shape", names=[place.text], shapes=shapes)
        if np.isfinite(before.array).all() and not np.isfinite(after.array).all():
            return Miss(loop=loop, why="not-finite", names=[place.text], shapes=[])
    steady = striding(probe)
    if sum(parameter.size for parameter in steady) > 1:
        return Miss(loop=loop, why="steady", names=[parameter.place.text for parameter in steady], shapes=[])
    moving = [parameter.place.text for parameter in parameters if parameter.moves.any()]
    return Miss(loop=loop, why=why, names=moving, shapes=[]) if moving else None  # type: ignore[typeddict-item]
