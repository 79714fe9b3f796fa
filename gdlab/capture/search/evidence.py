"""Do the numbers bear a layout out? Every test here is an equality, up to rounding, on all the steps seen.

Each of the three sets of tests yields kinds of evidence, each with the layouts that have it.
"""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.gradients import ENTRIES, STEPS, STEPS_AND_ENTRIES, LayoutGradients
from gdlab.capture.search.hints import possible_betas
from gdlab.capture.search.rates import FLOAT64_LIMIT, Mask, common_rate
from gdlab.capture.search.witnesses import cost_in_sight, error_in_sight, gradient_in_sight, rate_in_sight
from gdlab.capture.sink import Array, EvidenceKind

# Names that suggest a loop draws batches.
DRAWING = re.compile(r"^(rand|shuffle|sample$|choice|permutation|integers)|batch_?size", re.IGNORECASE)
MOST_BETAS = 2

Results = Iterator[tuple[EvidenceKind, Mask]]


def descent_tests(tested: LayoutGradients) -> Results:
    """Test whether the steps are gradient descent, downhill or up."""
    if np.count_nonzero(tested.move) < 2:
        return
    if tested.pool.is_one_example:  # so few numbers may agree by chance, unless the rate is there too
        if tested.steps > 1:
            yield "descent", tested.at_a_written_rate(tested.gradient)
        return

    is_linear = ~may_be_logistic(tested)
    yield "descent", tested.at_one_rate(tested.gradient, tested.noise) & is_linear
    if len(set(tested.rows.flat)) > 1:  # a short last batch may be averaged
        mean_gradient = tested.gradient / tested.rows
        mean_noise = tested.noise / tested.rows
        yield "descent", tested.at_one_rate(mean_gradient, mean_noise) & is_linear

    if shows_directions(tested):
        yield "changing-rate", along_the_gradient(tested, tested.gradient)


def shows_directions(tested: LayoutGradients) -> bool:
    """Whether several steps move more than one entry. A single entry is along any gradient, at some rate."""
    shows_a_direction = np.count_nonzero(tested.move, axis=1) > 1
    return bool(shows_a_direction.sum() > 2)


def may_be_logistic(tested: LayoutGradients) -> Mask:
    """The layouts that logistic regression would fit too. Near zero, only the change in the gradient tells."""
    change = np.ptp(tested.gradient, axis=STEPS)
    hardly_changes = change < 100 * tested.noise.max(axis=STEPS)
    y_is_zeros_and_ones = tested.y_sum[:, 0] == tested.yty[:, 0]  # Σy = Σy²
    return hardly_changes.all(axis=1) & y_is_zeros_and_ones


def along_the_gradient(tested: LayoutGradients, gradient: Array) -> Mask:
    """The layouts in which each step goes downhill, at a rate of its own."""
    rates, agrees = common_rate(tested.move, gradient, tested.noise, tested.tolerance, ENTRIES)
    passed = tested.in_every_update(agrees & (rates > 0))
    # On one row, the step of any model at all is along that row. And float32 blurs directions.
    needs_a_witness = tested.rows.min() == 1 or tested.rounding > FLOAT64_LIMIT
    if needs_a_witness and passed.any():
        passed &= error_in_sight(tested) | rate_in_sight(tested, gradient)
    return passed


def stale_tests(tested: LayoutGradients) -> Results:
    """Test whether the first step is descent, and the others only repeat it."""
    first_gradient = tested.gradient[:, :1]
    yield "stale", tested.at_a_written_rate(first_gradient)


def slip_tests(tested: LayoutGradients) -> Results:
    """Test whether the steps are a known slip, or the script at least works out this error, cost or gradient."""
    if not has_three_moves(tested):
        return
    if tested.pool.is_one_example:
        for late_gradient in tested.gradients_with_a_late_part():
            yield "one-by-one", tested.at_a_written_rate(late_gradient)
        return
    yield from momentum_variants(tested)
    is_following = tested.entries_following(tested.gradient)
    yield from update_slips(tested, is_following)
    yield from error_slips(tested)

    # An error on all the rows proves little if the steps may be on batches that could not be made out.
    if not may_draw_batches(tested):
        yield "error", error_in_sight(tested)
        if tested.move.any(axis=1).all():
            has_cost = cost_in_sight(tested)
            # Such steps never touch y, so only the script's cost can show which column that is.
            if tested.model == "linear":
                yield "subtracted-x", has_cost & aims_at_a_feature(tested)
            yield "cost", has_cost
    if tested.steps > 4 and tested.rounding < FLOAT64_LIMIT:
        yield "gradient", gradient_in_sight(tested)
        yield "partly", is_following.any(axis=1)


def momentum_variants(tested: LayoutGradients) -> Results:
    """Test whether each move but the first is β times the one before, and a step down a gradient."""
    if tested.probe.only_least_squares or tested.steps < 5 or tested.rounding > FLOAT64_LIMIT:
        return
    move_before = np.vstack([0 * tested.move[0], tested.move[:-1]])
    tolerance = tested.tolerance[1:] + tested.tolerance[:-1]
    noise = tested.noise_for(2 * tested.error_bound)[:, 1:]
    # On one row, or with one entry, any move is along the gradient at some rate.
    may_change_rate = tested.rows.min() > 1 and tested.entries > 1
    for beta in possible_betas(tested.probe)[:MOST_BETAS]:
        coasting = beta * move_before
        push = (tested.move - coasting)[1:]
        gradients: dict[EvidenceKind, Array] = {
            "look-ahead": tested.gradient_after(coasting),
            "like-momentum": tested.gradient,
        }
        for evidence, gradient in gradients.items():
            axis = ENTRIES if may_change_rate else STEPS_AND_ENTRIES
            rates, agrees = common_rate(push, gradient[:, 1:], noise, tolerance, axis)
            yield evidence, (agrees & (rates > 0)).all(axis=STEPS_AND_ENTRIES)


def has_three_moves(tested: LayoutGradients) -> bool:
    """Whether theta moved in each of the first three steps. An array of integers soon stalls, so it needs only one."""
    if tested.steps < 3:
        return False
    has_moved: Mask = tested.move.any(axis=1)
    has_fractions = (tested.next_theta % 1).any()
    if tested.pool.is_fixed and not has_fractions:
        return bool(has_moved[0])
    return bool(has_moved[:3].all())


def may_draw_batches(tested: LayoutGradients) -> bool:
    """Whether the layouts are on all the rows, though the loop's names speak of batches."""
    names = tested.probe.code.mentioned
    speaks_of_batches = any(map(DRAWING.search, names))
    return tested.pool.is_fixed and speaks_of_batches


def update_slips(tested: LayoutGradients, is_following: Mask) -> Results:
    """The slips in which the error is right, and the update is not."""
    is_still = ~tested.move.any(axis=0)
    yield "own-rates", (is_following | is_still).all(axis=1)
    is_nearly_descent = tested.nearly_following(tested.gradient)
    yield "nearly", is_nearly_descent

    for late_gradient in chain(tested.late_gradients(), tested.gradients_with_a_late_part()):
        is_following_late = tested.entries_following(late_gradient)
        exactly = (is_following_late | is_still).all(axis=1)
        nearly = tested.nearly_following(late_gradient) & ~is_nearly_descent
        yield "one-by-one", exactly | nearly


def error_slips(tested: LayoutGradients) -> Results:
    """The slips in which the update follows the gradient of a wrong error."""
    mean_y = tested.y_sum[..., None] / tested.rows
    against_mean_y = tested.gradient + tested.Xty - tested.x_sums * mean_y
    yield "broadcast", tested.all_following(against_mean_y)

    if not tested.probe.only_least_squares:  # the square of errors may be summed the other way round
        mean_prediction = tested.prediction_sum[..., None] / tested.rows
        yield "broadcast", tested.all_following(tested.x_sums * mean_prediction - tested.Xty)

    with_y_added = tested.gradient + 2 * tested.Xty
    yield "added-y", tested.all_following(with_y_added)

    if tested.entries > 1 and tested.model == "linear":
        bias = tested.theta[:, :1]
        with_bias_twice = tested.gradient + tested.x_sums * bias
        bias_is_first = tested.layouts[:, 0] == ONES
        yield "bias-twice", tested.all_following(with_bias_twice) & bias_is_first


def aims_at_a_feature(tested: LayoutGradients) -> Mask:
    """The layouts in which the steps are descent with one of the features in place of y."""
    passed = tested.no_layouts()
    for entry in range(tested.entries):
        with_the_feature = tested.XtX[..., entry]
        gradient = tested.gradient + tested.Xty - with_the_feature
        is_a_feature = tested.layouts[:, entry] != ONES
        passed |= tested.all_following(gradient) & is_a_feature
    return passed
