"""Test layouts for the methods beyond plain least squares: logistic regression, a penalty, momentum and Adam."""

from dataclasses import replace

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.evidence import along_the_gradient, shows_directions
from gdlab.capture.search.gradients import LayoutGradients
from gdlab.capture.search.hints import speaks_of_a_sigmoid
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import (
    Method,
    SeenSteps,
    may_have_a_method,
    method_of,
    penalised_sums,
    penalties_at_any_rate,
)
from gdlab.capture.search.variables import Choice, names_of
from gdlab.capture.search.written import WrittenNumbers, written_numbers
from gdlab.capture.sink import EvidenceKind

MOST_TRIED = 12  # of the layouts that pass the sieve
WORK_OF_A_LAYOUT = 1500


def seen_steps(tested: LayoutGradients) -> SeenSteps:
    is_weight = tested.layouts[:, None, :-1] != ONES
    rows = np.broadcast_to(tested.rows, (tested.steps, 1))
    return SeenSteps(tested.theta, tested.move, tested.tolerance, rows, tested.gradient, tested.noise, is_weight)


def written_for(tested: LayoutGradients, choice: Choice, pools: list[ColumnPool]) -> WrittenNumbers:
    batch_size = max(tested.pool.rows)
    row_counts = [batch_size]
    if not tested.pool.is_fixed:
        row_counts = [pool.rows[0] for pool in pools if pool.is_fixed and pool.rows[0] > batch_size]
    return written_numbers(tested.probe, names_of(choice), batch_size, row_counts)


def fit_of(tested: LayoutGradients, number: int, choice: Choice, evidence: EvidenceKind, method: Method) -> MatchedFit:
    layout = tested.layouts[number].tolist()
    return MatchedFit(choice, evidence, tested.pool, layout, tested.pool, layout, method)


def fits_at_one_rate(tested: LayoutGradients, choice: Choice, pools: list[ColumnPool]) -> list[MatchedFit]:
    """A fit for each layout whose steps some method takes."""
    steps = seen_steps(tested)
    hopeful = np.flatnonzero(may_have_a_method(steps))[:MOST_TRIED].tolist()
    if len(hopeful) == 0:
        return []
    written = written_for(tested, choice, pools)
    fits = []
    for number in hopeful:
        tested.probe.effort.add(WORK_OF_A_LAYOUT)
        method = method_of(tested.model, steps.of_layout(number), written)
        if method is None or method.is_plain_least_squares:  # that has a search of its own
            continue
        evidence: EvidenceKind = "penalty-sign" if method.pull < 0 else "descent"
        fits.append(fit_of(tested, number, choice, evidence, replace(method, pull=abs(method.pull))))
    return fits


def fits_at_a_changing_rate(tested: LayoutGradients, choice: Choice, pools: list[ColumnPool]) -> list[MatchedFit]:
    """A fit for each layout whose every step is along the gradient, with or without a penalty."""
    if not shows_directions(tested):
        return []
    if tested.model == "logistic":
        # With a rate for each step there is little left to check, so the text must agree.
        names = tested.probe.code.mentioned
        if not speaks_of_a_sigmoid(names) and "e" not in names:
            return []
        passed = np.flatnonzero(along_the_gradient(tested, tested.gradient))[:MOST_TRIED].tolist()
        if len(passed):
            return [fit_of(tested, number, choice, "changing-rate", Method("logistic")) for number in passed]

    steps = seen_steps(tested)
    written = written_for(tested, choice, pools)
    fits = []
    for number in range(min(len(tested.layouts), MOST_TRIED)):
        tested.probe.effort.add(WORK_OF_A_LAYOUT // 3)
        for method in penalties_at_any_rate(tested.model, steps.of_layout(number), written):
            if along_the_gradient(tested, penalised_sums(method, steps))[number]:
                fits.append(fit_of(tested, number, choice, "changing-rate", method))
                break
    return fits
