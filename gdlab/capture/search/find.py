"""Find theta, X and y in a probe: try each choice of variables with each layout, and keep what the numbers bear out."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gdlab.capture.search.choose import best_fit, has_stronger_evidence
from gdlab.capture.search.columns import ColumnPool
from gdlab.capture.search.evidence import Results, descent_tests, slip_tests, stale_tests
from gdlab.capture.search.gradients import LayoutGradients, may_be_descent
from gdlab.capture.search.hints import speaks_of_a_sigmoid
from gdlab.capture.search.layouts import layouts_for
from gdlab.capture.search.logistic import LogisticGradients, label_columns, layouts_with_labels
from gdlab.capture.search.match import MatchedFit, Undecided, worst_precision
from gdlab.capture.search.method_fits import fit_of, fits_at_a_changing_rate, fits_at_one_rate
from gdlab.capture.search.methods import Method
from gdlab.capture.search.misses import miss_about, miss_of
from gdlab.capture.search.models import Model
from gdlab.capture.search.own_rates import own_pulls, with_own_rates
from gdlab.capture.search.pools import pools_for
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rates import Mask
from gdlab.capture.search.unaccounted import unaccounted_input
from gdlab.capture.search.unfamiliar import SIGMOID_SLOPE, has_sigmoid_slope, other_cost, other_rule
from gdlab.capture.search.variables import (
    Carried,
    Choice,
    candidates,
    changes_in,
    choices,
    is_read,
    names_of,
    only_tallies,
    path_of,
    sizes_of,
    striding_variables,
    takes_turns,
)
from gdlab.capture.search.witnesses import gradient_in_sight
from gdlab.capture.sink import Array, Miss

LIKELY = 100  # layouts to try before the long shots
LONG_SHOTS = 300_000  # layouts times their width squared
MOST_RIVALS = 20  # layouts that are kept, of those that pass one test

LONG_SHOTS_OF_A_METHOD = 600  # layouts
LOGISTIC_SLIPS = 30  # layouts
SHOWN_BY_A_WITNESS = ("error", "cost", "gradient", "partly")  # evidence of the data, but not of what the update does

Tests = Callable[[LayoutGradients], Results]
FitsOf = Callable[[LayoutGradients, Choice, list[ColumnPool]], list[MatchedFit]]


class Round(NamedTuple):
    """Some tests, and the layouts to run them on."""

    model: Model
    fits_of: FitsOf
    layouts: slice
    weight: int = 1  # how much work the tests are, beside those for plain descent


Plan = Callable[[Probe, Choice], list[Round]]


def find(probe: Probe) -> MatchedFit | Miss | None:
    """The loop's fit, or why it has none. None if nothing in the loop even looks like theta."""
    variables = candidates(probe)
    fit = None
    try:
        if variables and not only_tallies(probe):
            fit = search_each_plan(probe, variables)
        if fit is None:
            striding = striding_variables(probe)
            fit = search(probe, striding, pools_for(probe, striding) if striding else [], stale_plan)
    except Undecided as undecided:
        return miss_of(probe, variables, undecided.why)
    if fit is None:
        return miss_of(probe, variables, "no-data")
    if fit.evidence in SHOWN_BY_A_WITNESS and not probe.only_least_squares:
        fit = with_own_rates(probe, fit)
    seen = why_not_to_trace(probe, fit)
    if not seen:
        return fit
    if fit.method.model == "linear" and speaks_of_a_sigmoid(probe.code.called):  # then even the data is in doubt
        return miss_of(probe, variables, "no-data")
    return miss_about(probe, list(fit.variables), "unfamiliar", seen)


def search_each_plan(probe: Probe, variables: list[Carried]) -> MatchedFit | None:
    """The first fit that is descent at one rate. Failing that, the one with the strongest evidence."""
    plans: list[Plan] = [least_squares_plan, methods_plan, logistic_slips_plan]
    if probe.only_least_squares:
        plans = [least_squares_plan]
    elif speaks_of_a_sigmoid(probe.code.mentioned):
        plans = [methods_plan, logistic_slips_plan, least_squares_plan]

    pools = pools_for(probe, variables)
    best = None
    doubt = None
    for plan in plans:
        if plan is logistic_slips_plan and not any(map(label_columns, pools)):
            continue
        try:
            fit = search(probe, variables, pools, plan)
        except Undecided as undecided:
            if undecided.why != "ambiguous":
                raise
            doubt = undecided
            continue
        if fit and fit.evidence == "descent":
            return fit
        if fit and (best is None or has_stronger_evidence(fit, best) or adds_a_penalty(fit, best)):
            best = fit
    if doubt and not best:
        raise doubt
    return best


def adds_a_penalty(fit: MatchedFit, other: MatchedFit) -> bool:
    """With one standardized feature, a penalised step is along the plain gradient too."""
    return fit.evidence == other.evidence and bool(fit.method.pull) and not other.method.pull


def why_not_to_trace(probe: Probe, fit: MatchedFit) -> str:
    """What was seen, if the fit's cost may not be the one that the script descends on."""
    if probe.only_least_squares:
        return ""
    if fit.evidence == "changing-rate":  # on single rows, the sigmoid's slope would pass for a rate
        return SIGMOID_SLOPE if has_sigmoid_slope(fit) else ""
    if fit.evidence == "nearly":  # as a weak L1 penalty is too
        return other_cost(probe, fit)
    if fit.evidence not in SHOWN_BY_A_WITNESS:
        return ""
    seen = other_cost(probe, fit)
    if seen:
        return seen
    if own_pulls(probe, fit) is not None:
        return "Its penalty is not the same for every weight."
    seen = other_rule(probe, fit.variables) or unaccounted_input(probe, fit)
    if not seen:
        return ""
    tested = gradients_of(fit.method.model)(probe, fit.pool, np.array([fit.layout]), fit.path, fit.precision)
    return "" if gradient_in_sight(tested).any() else seen


def search(probe: Probe, variables: list[Carried], pools: list[ColumnPool], plan: Plan) -> MatchedFit | None:
    """Try the largest choices of variables first. A slip counts only if no choice of as many does better."""
    probe.effort.start_search(is_for_methods=plan is methods_plan)
    if not pools:
        return None
    largest_first = choices(probe, variables, small_first=plan is methods_plan)
    for _, equally_many in groupby(largest_first, key=len):
        best_slip = None
        for choice in equally_many:
            if probe.effort.is_spent or not moves_in_steps(choice):
                continue
            fit = fit_for_choice(probe, choice, variables, pools, plan)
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
    probe: Probe, choice: Choice, variables: list[Carried], pools: list[ColumnPool], plan: Plan
) -> MatchedFit | None:
    """The best fit with this choice as theta, from the first round of tests that has one."""
    layouts = {}
    for pool in pools:
        if not probe.effort.is_overspent:
            layouts[pool] = layouts_for(probe, choice, variables, pool)

    for test_round in plan(probe, choice):
        fits = []
        for pool in layouts:
            tested = layouts_to_test(probe, choice, pool, layouts[pool], test_round)
            if tested:
                fits += test_round.fits_of(tested, choice, pools)
        if probe.effort.is_overspent:  # a rival may have gone untried
            return None
        fit = best_fit(fits, pools)
        if fit:
            return fit
    return None


def least_squares_plan(probe: Probe, choice: Choice) -> list[Round]:
    """The likely layouts, then the long shots, then the tests for slips."""
    most = most_layouts(choice)
    plan = [Round("linear", descent_fits, slice(LIKELY)), Round("linear", descent_fits, slice(LIKELY, most))]
    if not are_epochs(probe, choice):
        plan.append(Round("linear", slip_fits, slice(max(LIKELY, most // 20)), weight=3))
    return plan


def stale_plan(probe: Probe, choice: Choice) -> list[Round]:
    parts = slice(LIKELY), slice(LIKELY, most_layouts(choice))
    return [Round("linear", partial(passing_fits, stale_tests), part) for part in parts]


def methods_plan(probe: Probe, choice: Choice) -> list[Round]:
    """Each model with any penalty and rule: the likely layouts, then the long shots, then at a changing rate."""
    if not all(is_read(probe, variable) for variable in choice):  # such as two histories of scores
        return []
    models: tuple[Model, ...] = ("logistic", "linear")
    long_shots = slice(LIKELY, min(most_layouts(choice), LONG_SHOTS_OF_A_METHOD))
    plan = []
    for part in (slice(LIKELY), long_shots):
        plan += [Round(model, fits_at_one_rate, part, weight=3) for model in models]
    return plan + [Round(model, fits_at_a_changing_rate, slice(LIKELY), weight=3) for model in models]


def logistic_slips_plan(probe: Probe, choice: Choice) -> list[Round]:
    if are_epochs(probe, choice) or not all(is_read(probe, variable) for variable in choice):
        return []
    return [Round("logistic", slip_fits, slice(LOGISTIC_SLIPS), weight=6)]


def most_layouts(choice: Choice) -> int:
    entries = sum(sizes_of(choice))
    return max(LIKELY, LONG_SHOTS // entries**2)


def are_epochs(probe: Probe, choice: Choice) -> bool:
    """If an inner loop moves theta again and again, its passes are the steps, and this loop's are only epochs."""
    return bool(probe.moved_by_inner_loop & names_of(choice))


def gradients_of(model: Model) -> type[LayoutGradients]:
    return LogisticGradients if model == "logistic" else LayoutGradients


def layouts_to_test(
    probe: Probe, choice: Choice, pool: ColumnPool, layouts: Array, test_round: Round
) -> LayoutGradients | None:
    """The gradients of a round's layouts, less those that a quick look rules out. None if that leaves none."""
    is_for_a_method = test_round.fits_of in (fits_at_one_rate, fits_at_a_changing_rate)
    if probe.effort.is_overspent or (pool.is_one_example and is_for_a_method):
        return None
    if test_round.model == "logistic":
        layouts = layouts_with_labels(pool, layouts, probe.passes)
    layouts = layouts[test_round.layouts]
    if len(layouts) == 0:
        return None
    path = path_of(choice)
    precision = worst_precision(pool, choice)
    if test_round.fits_of is descent_fits:
        probe.effort.add(100 + layouts.size // 20)
        layouts = layouts[may_be_descent(pool, layouts, path, precision)]
        if len(layouts) == 0:
            return None
    tested = gradients_of(test_round.model)(probe, pool, layouts, path, precision)
    if tested.steps == 0:
        return None
    probe.effort.add(test_round.weight * work_of(tested) // 2)
    return tested


def passing_fits(tests: Tests, tested: LayoutGradients, choice: Choice, pools: list[ColumnPool]) -> list[MatchedFit]:
    """A fit for each layout that passes one of the tests."""
    fits = []
    for evidence, has_passed in tests(tested):
        if evidence == "partly" and not text_vouches_for(tested.probe, choice):
            continue
        if tests is slip_tests:
            has_passed = has_passed & ~moves_a_weight_of_zeros(tested)
        for number in np.flatnonzero(has_passed)[:MOST_RIVALS].tolist():
            fits.append(fit_of(tested, number, choice, evidence, Method(tested.model)))
    return fits


def moves_a_weight_of_zeros(tested: LayoutGradients) -> Mask:
    """A column of zeros changes no prediction, so any variable at all would pass for its weight."""
    is_zeros = ~tested.x_lengths.any(axis=1)
    return (is_zeros & tested.move.any(axis=0)).any(axis=1)


descent_fits = partial(passing_fits, descent_tests)
slip_fits = partial(passing_fits, slip_tests)


def work_of(tested: LayoutGradients) -> int:
    """About how much effort it takes to test these layouts for plain descent."""
    count, width = tested.layouts.shape
    for_each_layout = 20 + width**2 * len(tested.rows) // 20
    if tested.model == "logistic":
        for_each_layout += tested.steps * max(tested.pool.rows) // 50
    return 2000 + count * for_each_layout


def text_vouches_for(probe: Probe, choice: Choice) -> bool:
    """Whether the text treats each variable as a parameter. On centred data the bias descends, whatever the rest is."""
    names = names_of(choice)
    partners = probe.code.partners_of(names)
    vouched_for = partners.union(probe.code.updated)
    return names <= vouched_for
