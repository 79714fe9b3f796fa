"""The formula that a learner's cost or gradient computes, found by running it on SymPy's symbols."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.symbolic.shapes import ONE_FEATURE_SHAPES, SHAPES
from grader.execute.attempt import Attempt, Garbled
from grader.execute.executor import Stopped
from grader.records.result import Diagnosis
from grader.tasks.functions.models.objectives import TaskModel, model_of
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
    legend: str  # what its letters stand for, if the task's own are others


def formula_of_code(runs: FileRuns, name: str) -> CodeFormula | None:
    """What a cost or a gradient computes.

    None where the code cannot run on symbols, or the solution's is no objective that gdlab knows.
    """
    model = model_of(runs.cases, name)
    if model is None:
        return None
    try:
        polynomials = run_on_symbols(runs, name, model)
        if not polynomials:
            return None
        return read_formula(runs.cases.kinds[name].task.role, polynomials, model)
    except (Stopped, Garbled, InputError):
        return None


def run_on_symbols(runs: FileRuns, name: str, model: TaskModel) -> Polynomials:
    """Call the function in a child of its own. Whatever goes wrong there costs no point, so the run is not kept."""
    cases = runs.cases
    inputs = cases.calls(name).visible[0].inputs
    reading = model.reading
    parts = {reading.X: "X", reading.y: "y", reading.weights: "weights", reading.bias: "bias"}
    if reading.adds_ones:
        parts[reading.weights] = "bias and weights"
    if model.objective.l2_argument:
        parts[model.objective.l2_argument] = "l2"
    has_one_feature = np.ndim(inputs[reading.X]) == 1 or np.ndim(inputs[reading.weights]) == 0
    request: dict[str, Any] = {
        "name": name,
        "arguments": [[parts[argument], np.ndim(value)] for argument, value in inputs.items()],
        "order": list(model.order),
        "shapes": [list(shape) for shape in (ONE_FEATURE_SHAPES if has_one_feature else SHAPES)],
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


def read_formula(role: Any, polynomials: Polynomials, model: TaskModel) -> CodeFormula:
    from gdlab.symbolic import read_polynomials  # loads SymPy

    bias = model.reading.bias
    l2_argument = model.objective.l2_argument
    objective = model.objective.unpenalised
    meanings = []
    if bias:
        meanings.append(f"θ is {bias} and then {model.reading.weights}, and X has a first column of ones")
    if model.reading.adds_ones:
        meanings.append("X has had a first column of ones added")
    if l2_argument:
        objective = dataclasses.replace(objective, l2=1.0)  # any penalty at all: λ is a symbol
        meanings.append(f"λ is {l2_argument}")
    if objective.model == "logistic":
        meanings.append("σ is the sigmoid")
    formula = read_polynomials(role, polynomials, objective, model.reading.lacks_ones, model.objective.penalty_scale)
    return CodeFormula(role, formula.computes, formula.expected, formula.shapes, formula.equal, "; ".join(meanings))


def with_formula(diagnosis: Diagnosis, formula: CodeFormula | None) -> Diagnosis:
    """Put a wrong formula, and the right one, before the diagnosis's details.

    A formula can be right where the numbers are not, as with integer division. Then it would only mislead.
    """
    if formula is None or formula.equal:
        return diagnosis
    label = "The derivative is" if formula.role == "gradient" else "The cost is"
    lines = [f"Your code computes   {formula.computes}", f"{label:<21}{formula.expected}"]
    if formula.legend:
        lines.append(f"Here {formula.legend}.")
    return replace(diagnosis, details=[*lines, *diagnosis.details])
