"""Find theta, X and y in a probe: try each choice of variables with each layout, and keep what the numbers bear out."""

from collections.abc import Callable
from itertools import groupby

from gdlab.capture.search.choose import best_fit, has_stronger_evidence
from gdlab.capture.search.columns import ColumnPool
from gdlab.capture.search.evidence import Results, descent_tests, slip_tests, stale_tests
from gdlab.capture.search.gradients import LayoutGradients, may_be_descent
from gdlab.capture.search.layouts import layouts_for
from gdlab.capture.search.match import MatchedFit, Undecided, worst_precision
from gdlab.capture.search.misses import miss_of
from gdlab.capture.search.pools import pools_for
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.variables import (
    Carried,
    Choice,
    candidates,
    changes_in,
    choices,
    names_of,
    only_tallies,
    path_of,
    sizes_of,
    striding_variables,
    takes_turns,
)
from gdlab.capture.sink import Array, Miss

LIKELY = 100  # layouts to try before the long shots
LONG_SHOTS = 300_000  # layouts times their width squared
MOST_RIVALS = 20  # layouts that are kept, of those that pass one test

Tests = Callable[[LayoutGradients], Results]


def find(probe: Probe) -> MatchedFit | Miss | None:
    """The loop's fit, or why it has none. None if nothing in the loop even looks like theta."""
    variables = candidates(probe)
    fit = None
    try:
        if variables and not only_tallies(probe):
            fit = search(probe, variables, descent_tests)
        if fit is None:
            fit = search(probe, striding_variables(probe), stale_tests)
    except Undecided as undecided:
        return miss_of(probe, variables, undecided.why)
    return fit or miss_of(probe, variables, "no-data")


def search(probe: Probe, variables: list[Carried], tests: Tests) -> MatchedFit | None:
    """Try the largest choices of variables first. A slip counts only if no choice of as many does better."""
    if not variables:
        return None
    pools = pools_for(probe, variables)
    probe.effort.start_search()
    if not pools:
        return None
    largest_first = choices(probe, variables)
    for _, equally_many in groupby(largest_first, key=len):
        best_slip = None
        for choice in equally_many:
            if probe.effort.is_spent or not moves_in_steps(choice):
                continue
            fit = fit_for_choice(probe, choice, variables, pools, tests)
            if probe.effort.is_overspent:
                return None
            if fit is None:
                continue
            if fit.is_descent or fit.evidence == "stale":
                return fit
            if best_slip is None or has_stronger_evidence(fit, best_slip):
                best_slip = fit
        if best_slip:
            return best_slip
    return None


def moves_in_steps(choice: Choice) -> bool:
    changes = changes_in(path_of(choice))
    return bool(changes.any()) and not takes_turns(changes)


def fit_for_choice(
    probe: Probe, choice: Choice, variables: list[Carried], pools: list[ColumnPool], tests: Tests
) -> MatchedFit | None:
    """The best fit with this choice as theta, from the first round of tests that has one."""
    layouts = {}
    for pool in pools:
        if not probe.effort.is_overspent:
            layouts[pool] = layouts_for(probe, choice, variables, pool)

    for round_tests, part in rounds(probe, choice, tests):
        fits = []
        for pool in layouts:
            to_try = layouts[pool][part]
            fits += passing_fits(probe, choice, pool, to_try, round_tests)
        if probe.effort.is_overspent:  # a rival may have gone untried
            return None
        fit = best_fit(fits, pools)
        if fit:
            return fit
    return None


def rounds(probe: Probe, choice: Choice, tests: Tests) -> list[tuple[Tests, slice]]:
    """Which tests to run on which layouts: the likely layouts, then the long shots, then the tests for slips."""
    entries = sum(sizes_of(choice))
    most = max(LIKELY, LONG_SHOTS // entries**2)
    likely = slice(LIKELY)
    long_shots = slice(LIKELY, most)
    plan = [(tests, likely), (tests, long_shots)]
    # If an inner loop moves theta again and again, its passes are the steps, and these are only epochs.
    are_epochs = probe.moved_by_inner_loop & names_of(choice)
    if tests is descent_tests and not are_epochs:
        most_for_slips = max(LIKELY, most // 20)
        plan.append((slip_tests, slice(most_for_slips)))
    return plan


def passing_fits(probe: Probe, choice: Choice, pool: ColumnPool, layouts: Array, tests: Tests) -> list[MatchedFit]:
    """A fit for each layout that passes one of the tests."""
    if len(layouts) == 0 or probe.effort.is_overspent:
        return []
    path = path_of(choice)
    precision = worst_precision(pool, choice)
    if tests is descent_tests:
        probe.effort.add(100 + layouts.size // 20)
        layouts = layouts[may_be_descent(pool, layouts, path, precision)]
        if len(layouts) == 0:
            return []
    gradients = LayoutGradients(probe, pool, layouts, path, precision)
    if gradients.steps == 0:
        return []
    probe.effort.add(work_of(tests, gradients))

    fits = []
    for evidence, has_passed in tests(gradients):
        if evidence == "partly" and not text_vouches_for(probe, choice):
            continue
        passed = layouts[has_passed][:MOST_RIVALS]
        for layout in passed.tolist():
            fit = MatchedFit(choice, evidence, pool, layout, pool, layout)
            fits.append(fit)
    return fits


def work_of(tests: Tests, gradients: LayoutGradients) -> int:
    """About how much effort it takes to run the tests."""
    count, width = gradients.layouts.shape
    for_each_layout = 20 + width**2 * len(gradients.rows) // 20
    work = 2000 + count * for_each_layout
    if tests is slip_tests:
        work *= 3
    return work // 2


def text_vouches_for(probe: Probe, choice: Choice) -> bool:
    """Whether the text treats each variable as a parameter. On centred data the bias descends, whatever the rest is."""
    names = names_of(choice)
    partners = probe.code.partners_of(names)
    vouched_for = partners.union(probe.code.updated)
    return names <= vouched_for
