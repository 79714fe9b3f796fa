"""The formula that a learner's cost or gradient computes, found by running it on SymPy's symbols."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdlab.core.objective import LeastSquares, Objective
from gdlab.errors import InputError
from gdlab.symbolic.shapes import SHAPES
from grader.execute.attempt import Attempt, Garbled
from grader.execute.executor import Stopped
from grader.exercise import roles
from grader.records.result import Diagnosis
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.runs import FileRuns

SECONDS = 1.0
SYMBOLS_MODULE = "grader.execute.runner.symbols"  # the part of the runner that loads SymPy

Term = tuple[int, int, list[int]]  # a numerator, a denominator, and each symbol's exponent
Polynomial = list[Term]
Polynomials = list[tuple[int, int, list[Polynomial]]]  # for each shape of X: rows, columns, and the result's entries


@dataclass(frozen=True)
class CodeFormula:
    """What a function computes, beside what it should."""

    role: str
    computes: str
    expected: str
    shapes: str  # of X, for which this was shown
    equal: bool


def formula_of_code(runs: FileRuns, name: str) -> CodeFormula | None:
    """What a cost or a gradient computes.

    None where the code cannot run on symbols, or the exercise is not about the mean squared error.
    """
    task = runs.cases.kinds[name].task
    if task.role not in ("cost", "gradient") or len(task.args) != 3:
        return None
    if not is_about(LeastSquares(), runs.cases, name):
        return None
    try:
        polynomials = run_on_symbols(runs, name)
        if not polynomials:
            return None
        return read_formula(task.role, polynomials)
    except (Stopped, Garbled, InputError):
        return None


def run_on_symbols(runs: FileRuns, name: str) -> Polynomials:
    """Call the function in a child of its own. Whatever goes wrong there costs no point, so the run is not kept."""
    cases = runs.cases
    inputs = cases.calls(name).visible[0].inputs
    columns = []
    for argument in (roles.Y, roles.THETA):
        if np.ndim(inputs[argument]) == 2:
            columns.append(argument)
    request: dict[str, Any] = {
        "name": name,
        "arguments": cases.kinds[name].task.args,
        "columns": columns,
        "shapes": [list(shape) for shape in SHAPES],
    }

    attempt = Attempt(
        runs.executor,
        cases.exercise,
        runs.code,
        skip=[*runs.demo_statements([name]), *runs.first.skip],
        preload=[SYMBOLS_MODULE],
        meanwhile=import_sympy,
    )
    with attempt:
        attempt.load()
        return attempt.ask("on_symbols", Polynomials, SECONDS, **request)


def import_sympy() -> None:
    """Load what read_formula needs. The child needs SymPy too, and it is slow to import, so both do it at once."""
    from gdlab.symbolic import read_polynomials  # noqa: F401


def read_formula(role: Any, polynomials: Polynomials) -> CodeFormula | None:
    from gdlab.symbolic import read_polynomials  # loads SymPy

    formula = read_polynomials(role, polynomials)
    if formula is None:
        return None
    return CodeFormula(role, formula.computes, formula.expected, formula.shapes, formula.equal)


def is_about(objective: Objective, cases: Cases, name: str) -> bool:
    """Whether the right answers to this task are the objective's cost, or its gradient, on every visible case."""
    is_cost = cases.kinds[name].task.role == "cost"
    function = objective.cost_at if is_cost else objective.gradient_at
    for call in cases.calls(name).visible:
        data = roles.linear_data(call.inputs)
        answer = cases.expected(call).parts[0]
        if data is None or not answer.numeric:
            return False
        ours = np.ravel(function(data.X, data.y, data.theta))
        solutions = answer.data.ravel()
        if ours.size != solutions.size or not np.allclose(solutions, ours):
            return False
    return True


def with_formula(diagnosis: Diagnosis, formula: CodeFormula | None) -> Diagnosis:
    """Put a wrong formula, and the right one, before the diagnosis's details.

    A formula can be right where the numbers are not, as with integer division. Then it would only mislead.
    """
    if formula is None or formula.equal:
        return diagnosis
    label = "The derivative is" if formula.role == "gradient" else "The cost is"
    lines = [f"Your code computes   {formula.computes}", f"{label:<21}{formula.expected}"]
    return replace(diagnosis, details=[*lines, *diagnosis.details])
