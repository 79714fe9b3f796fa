"""Whether a script reaches the lab's results by a descent that was not traced.

Such a script needs a person. One that types the results in, or gets them from a solver, does not.
"""

import ast

import numpy as np

from gdlab.core.objective import Array
from gdlab.source.names import last_name
from grader.exercise.spec import Tolerance
from grader.tasks.scripts.claims import ORNAMENT, Claim, numbers_in
from grader.tasks.scripts.lab import value_of
from grader.tasks.scripts.pasted import SpoilNumbers, files_named
from grader.tasks.scripts.plot import is_cost
from grader.tasks.scripts.reported import NAMES
from grader.tasks.scripts.reruns import LowerTypedRate, edited_alike
from grader.tasks.scripts.run import Run
from grader.tasks.scripts.work import Work

NEAR = 0.02  # a descent with a small mistake ends this near to the lab's result, and has earned most of the points
FIRST_COSTS = 8
SOLVERS = {"lstsq", "solve", "inv", "pinv", "qr", "svd", "cholesky", "polyfit", "linregress", "linear_regression"}
SPOIL_ARGUMENT = ast.parse("__import__('numpy').cbrt", mode="eval").body  # no factor, which a prediction could undo


class SpoilShortcuts(SpoilNumbers):
    """Spoil the answers that are typed in, and whatever a library's least-squares solver is given."""

    def __init__(self, work: Work) -> None:
        lab = work.lab
        r2 = lab.result("r2")
        answers = np.abs(np.concatenate([lab.result("theta"), lab.result("mse"), r2, 100 * r2]))
        answers = np.append(answers, lab.costs[:FIRST_COSTS])
        super().__init__(lambda number: is_rounded_from(number, answers), files_named(work))
        own = {node.name for node in ast.walk(work.source.tree) if isinstance(node, ast.FunctionDef)}
        self.own_functions = own

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = last_name(node.func)
        is_own = name in self.own_functions and "linalg" not in ast.unparse(node.func)
        if name in SOLVERS and not is_own and node.args:
            node.args[0] = ast.Call(SPOIL_ARGUMENT, [node.args[0]], [])
        return node


def is_rounded_from(number: float, answers: Array) -> bool:
    """A whole number of one digit is more likely to be a count or a power.

    >>> [is_rounded_from(number, np.array([60.686, 2.01])) for number in (60.7, 61, 60.2, 2)]
    [True, True, False, False]
    """
    if number < 10 and number == int(number):
        return False
    decimals = len(f"{number:.12f}".rstrip("0").partition(".")[2])
    allowed = np.minimum(10.0**-decimals + 1e-4 * answers, NEAR * answers)
    return bool((np.abs(answers - number) <= allowed).any())


def untraced_results(work: Work) -> list[str]:
    """The lab's results that the script works out in some way that may be a descent."""
    results = results_in(work, work.run)
    if not results:
        return []
    # What changes with the learning rate comes from a descent.
    slower = edited_alike(work.run, LowerTypedRate([work.lab.alpha], work.lab.slowing))
    if slower and set(results) - set(results_in(work, work.run_edited(slower))):
        return results
    # The rate may be given in another way, or an optimizer may need none.
    spoilt = edited_alike(work.run, SpoilShortcuts(work))
    return results_in(work, work.run_edited(spoilt)) if spoilt else results


def results_in(work: Work, run: Run) -> list[str]:
    """Those of the lab's results that a run prints, keeps or draws, and that no traced descent accounts for."""
    # A wrong descent often ends near the right numbers. But one on data of another shape may be only a part of it.
    partly_traced = work.seen is not None and work.seen.fit.X.shape != work.lab.X.shape
    measures = [measure for measure in NAMES if not work.seen or (partly_traced and is_far_off(work, measure))]
    found = [NAMES[measure] for measure in measures if gives(work, run, measure)]
    for curve in run.report.curves:
        heights = curve.heights.data
        traced = any(is_cost(heights, fit.costs, work.lab.tolerance) for fit in work.fits_of(run))
        if not traced and is_cost(heights, work.lab.costs, work.lab.tolerance):
            return [*found, "cost curve"]
    return found


def is_far_off(work: Work, measure: str) -> bool:
    """Whether the traced descent's own result is not near the lab's."""
    assert work.seen
    fit = work.seen.fit
    own = value_of(measure, fit.X, fit.y, fit.thetas[-1])
    return not is_near(work, Claim(own, np.zeros(len(own))), measure)


def gives(work: Work, run: Run, measure: str) -> bool:
    due = work.lab.result(measure)
    shown = numbers_in(ORNAMENT.sub(" ", "\n".join([run.printed_from(0), *run.report.captions])))
    variables = [value.data.ravel() for value in run.report.variables.values() if value.data.size <= len(due)]
    kept = np.concatenate([[], *variables])
    values, rounding = np.append(shown.values, kept), np.append(shown.rounding, np.zeros(len(kept)))
    # Counts and data may lie near a result by chance.
    worked_out = (values % 1 != 0) | ~np.isin(np.abs(values), run.script.literals)
    return is_near(work, Claim(values[worked_out], rounding[worked_out]), measure)


def is_near(work: Work, claim: Claim, measure: str) -> bool:
    due = work.lab.result(measure)
    if measure == "r2":  # it is near 1 for any fair fit, so what counts is how far from 1
        return claim.or_in_percent().holds(due, Tolerance(0, NEAR * float(1 - due[0])), size=1.0)
    return claim.holds(due, Tolerance(NEAR))
