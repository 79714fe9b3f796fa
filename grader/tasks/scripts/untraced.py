"""Whether a script reaches the lab's results by a descent that was not traced.

Such a script needs a person. One that types the results in, or gets them from a solver, does not.
"""

import ast

import numpy as np

from gdlab.core.measures import RESULTS, FitResult
from gdlab.core.objective import Array
from gdlab.source.names import last_name
from grader.exercise.spec import Tolerance
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.curves import is_cost_curve
from grader.tasks.scripts.edits import LowerTypedRate, edited_script
from grader.tasks.scripts.lab import LabDescent
from grader.tasks.scripts.numerals import Claim, exact_numbers, numbers_in, without_ornaments
from grader.tasks.scripts.pasted import ChangeNumbers, mentioned_files
from grader.tasks.scripts.run import ScriptRun
from grader.tasks.scripts.signatures import FIRST_STEPS

NEAR = 0.02  # a descent with a small mistake ends this near to the lab's result, and has earned most of the points
SOLVERS = {"lstsq", "solve", "inv", "pinv", "qr", "svd", "cholesky", "polyfit", "linregress", "linear_regression"}
# To change what a solver is given. A mere factor would not do, since a prediction could undo it.
CUBE_ROOT = ast.parse("__import__('numpy').cbrt", mode="eval").body


class BreakShortcuts(ChangeNumbers):
    """Change the answers that are typed in, and whatever a library's least-squares solver is given."""

    def __init__(self, runs: ScriptRuns) -> None:
        answers = answers_of(runs.lab)
        files = mentioned_files(runs)
        super().__init__(lambda number: is_rounded_from(number, answers), files)
        self.own_functions = set()
        for node in ast.walk(runs.source.tree):
            if isinstance(node, ast.FunctionDef):
                self.own_functions.add(node.name)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if node.args and self.is_solver(node.func):
            argument = node.args[0]
            node.args[0] = ast.Call(CUBE_ROOT, [argument], [])
        return node

    def is_solver(self, function: ast.expr) -> bool:
        name = last_name(function)
        if name not in SOLVERS:
            return False
        return name not in self.own_functions or "linalg" in ast.unparse(function)


def answers_of(lab: LabDescent) -> Array:
    """The sizes of the numbers that a script might type in as its answers."""
    answers = [lab.costs[:FIRST_STEPS]]
    for result in RESULTS.values():
        value = lab.value_of(result)
        answers.append(value)
        if result.may_be_percentage:
            answers.append(100 * value)
    return np.asarray(np.abs(np.concatenate(answers)))


def is_rounded_from(number: float, answers: Array) -> bool:
    """Whether a typed number is one of the answers, rounded. A single digit is more likely a count or a power.

    >>> [is_rounded_from(number, np.array([60.686, 2.01])) for number in (60.7, 61, 60.2, 2)]
    [True, True, False, False]
    """
    if number < 10 and number == int(number):
        return False
    digits = f"{number:.12f}".rstrip("0")
    _, _, decimals = digits.partition(".")
    last_place = 10.0 ** -len(decimals)
    allowed = np.minimum(last_place + 1e-4 * answers, NEAR * answers)
    is_near = np.abs(answers - number) <= allowed
    return bool(is_near.any())


def untraced_results(runs: ScriptRuns) -> list[str]:
    """The names of the lab's results that the script works out in some way that may be a descent."""
    original = runs.original
    names = results_in(runs, original)
    if not names:
        return []

    # What changes with the learning rate comes from a descent.
    lab = runs.lab
    lower_rate = LowerTypedRate([lab.rule.alpha], lab.slowing_factor)
    slower = edited_script(original, lower_rate)
    if slower:
        still_there = results_in(runs, runs.run_edited(slower))
        if set(names) - set(still_there):
            return names

    # The rate may be given in another way, or an optimizer may need none.
    without_shortcuts = edited_script(original, BreakShortcuts(runs))
    if not without_shortcuts:
        return names
    return results_in(runs, runs.run_edited(without_shortcuts))


def results_in(runs: ScriptRuns, run: ScriptRun) -> list[str]:
    """The names of the lab's results that a run prints, keeps or draws, and that no traced descent accounts for."""
    names = []
    for result in RESULTS.values():
        if not is_accounted_for(runs, result) and gives(run, runs.lab, result):
            names.append(result.name)
    if draws_untraced_costs(runs, run):
        names.append("cost curve")
    return names


def is_accounted_for(runs: ScriptRuns, result: FitResult) -> bool:
    """Whether the traced descent could be where a number near the lab's result comes from."""
    chosen = runs.chosen
    if not chosen:
        return False
    # A wrong descent often ends near the right numbers. But one on data of another shape may be only a part of it.
    if chosen.descent.X.shape == runs.lab.X.shape:
        return True
    own = exact_numbers([chosen.value_of(result)])
    return is_near_lab(own, runs.lab, result)


def draws_untraced_costs(runs: ScriptRuns, run: ScriptRun) -> bool:
    """Whether a curve shows the lab's costs, and not those of any traced descent."""
    lab = runs.lab
    descents = runs.descents_of(run)
    for curve in run.report.curves:
        heights = curve.heights.data
        if any(is_cost_curve(heights, descent.costs, lab.tolerance) for descent in descents):
            continue
        if is_cost_curve(heights, lab.costs, lab.tolerance):
            return True
    return False


def gives(run: ScriptRun, lab: LabDescent, result: FitResult) -> bool:
    """Whether a run shows or keeps numbers near the lab's result, anywhere at all."""
    text = "\n".join([run.printed(), *run.report.captions])
    shown = numbers_in(without_ornaments(text))

    most_entries = len(lab.value_of(result))
    arrays = [value.data for value in run.report.variables.values()]
    small_arrays = [array for array in arrays if array.size <= most_entries]
    claim = shown.joined(exact_numbers(small_arrays))

    # Counts and data may lie near a result by chance.
    is_whole = claim.values % 1 == 0
    is_typed = np.isin(np.abs(claim.values), run.script.literals)
    worked_out = claim.only(~(is_whole & is_typed))
    return is_near_lab(worked_out, lab, result)


def is_near_lab(claim: Claim, lab: LabDescent, result: FitResult) -> bool:
    expected = lab.value_of(result)
    if result.may_be_percentage:
        claim = claim.or_in_percent()
    if not result.is_near_one:
        return claim.includes(expected, Tolerance(relative=NEAR))
    short_of_one = float(1 - expected[0])
    tolerance = Tolerance(relative=0, absolute=NEAR * short_of_one)
    return claim.includes(expected, tolerance, usual_size=1.0)
