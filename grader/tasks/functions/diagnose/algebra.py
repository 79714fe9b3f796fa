"""The formula that a learner's cost or gradient computes, found by running it on SymPy's symbols."""

import ast
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdlab.core.objective import LeastSquares, Objective
from gdlab.errors import InputError
from gdlab.symbolic.shapes import SHAPES
from grader.execute.attempt import Attempt, Garbled
from grader.execute.code import Code
from grader.execute.executor import Executor, Stopped
from grader.exercise import roles
from grader.records.result import Diagnosis
from grader.tasks.functions.cases import Cases

SECONDS = 1.0
# For each shape of X: its rows, its columns, and each entry of the result as the terms of a polynomial.
Polynomials = list[tuple[int, int, list[list[tuple[int, int, list[int]]]]]]


@dataclass(frozen=True)
class CodeFormula:
    role: str
    computes: str
    expected: str
    shapes: str  # of X, for which this was shown
    equal: bool


def formula_of_code(
    executor: Executor, cases: Cases, code: Code, name: str, skip: list[ast.stmt]
) -> CodeFormula | None:
    """None where the code cannot run on symbols, or the exercise is not about the mean squared error."""
    task = cases.kinds[name].task
    objective = LeastSquares()
    if task.role not in ("cost", "gradient") or len(task.args) != 3 or not is_about(objective, cases, name):
        return None
    inputs = cases.calls(name).visible[0].inputs
    request: dict[str, Any] = {
        "name": name,
        "arguments": task.args,
        "columns": [argument for argument in (roles.Y, roles.THETA) if np.ndim(inputs[argument]) == 2],
        "shapes": [list(shape) for shape in SHAPES],
    }
    try:
        with Attempt(executor, cases.exercise, code, skip=skip, preload=["grader.execute.runner.symbols"]) as attempt:
            attempt.load()
            polynomials = attempt.ask("on_symbols", Polynomials, SECONDS, **request)
        return read_formula(task.role, polynomials) if polynomials else None
    except (Stopped, Garbled, InputError):
        return None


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
        if ours.size != answer.data.size or not np.allclose(answer.data.ravel(), ours):
            return False
    return True


def with_formula(diagnosis: Diagnosis, formula: CodeFormula | None) -> Diagnosis:
    """A formula can be right where the numbers are not, as with integer division. Then it would only mislead."""
    if formula is None or formula.equal:
        return diagnosis
    label = "The derivative is" if formula.role == "gradient" else "The cost is"
    lines = [f"Your code computes   {formula.computes}", f"{label:<21}{formula.expected}"]
    return replace(diagnosis, details=[*lines, *diagnosis.details])
