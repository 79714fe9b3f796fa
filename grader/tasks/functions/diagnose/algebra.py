"""The formula that a learner's cost or gradient computes, found by running it on SymPy's symbols."""

from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdlab.core.objective import LeastSquares
from gdlab.core.scales import Scale
from gdlab.errors import InputError
from gdlab.symbolic.shapes import ONE_FEATURE_SHAPES, SHAPES
from grader.execute.attempt import Attempt, Garbled
from grader.execute.executor import Stopped
from grader.records.result import Diagnosis
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.diagnose.linear import Reading, readings
from grader.tasks.functions.runs import FileRuns

SECONDS = 1.0
SYMBOLS_MODULE = "grader.execute.runner.symbols"  # the part of the runner that loads SymPy
COST_SCALES: dict[Scale, Scale] = {"1/n": "2/n", "1/(2n)": "1/n", "1": "2", "1/2": "1"}  # each with its gradient's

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


@dataclass(frozen=True)
class Model:
    """How a task's solution is the cost of least squares, or its gradient."""

    reading: Reading
    scale: Scale  # of the cost
    order: tuple[int, ...]  # in which the returned values make up the gradient


def formula_of_code(runs: FileRuns, name: str) -> CodeFormula | None:
    """What a cost or a gradient computes.

    None where the code cannot run on symbols, or the exercise is not about least squares.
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


def run_on_symbols(runs: FileRuns, name: str, model: Model) -> Polynomials:
    """Call the function in a child of its own. Whatever goes wrong there costs no point, so the run is not kept."""
    cases = runs.cases
    inputs = cases.calls(name).visible[0].inputs
    reading = model.reading
    parts = {reading.X: "X", reading.y: "y", reading.weights: "weights", reading.bias: "bias"}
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


def read_formula(role: Any, polynomials: Polynomials, model: Model) -> CodeFormula:
    from gdlab.symbolic import read_polynomials  # loads SymPy

    bias = model.reading.bias
    formula = read_polynomials(role, polynomials, LeastSquares(cost_scale=model.scale), has_ones=bool(bias))
    legend = f"θ is {bias} and then {model.reading.weights}, and X has a first column of ones" if bias else ""
    return CodeFormula(role, formula.computes, formula.expected, formula.shapes, formula.equal, legend)


def model_of(cases: Cases, name: str) -> Model | None:
    """The one under which the solution's results come out, on every visible case."""
    task = cases.kinds[name].task
    if task.role not in ("cost", "gradient") or len(task.parts) > 2 or task.check:
        return None
    calls = cases.calls(name).visible
    for reading in readings(calls[0].inputs):
        for scale, order in product(COST_SCALES, permutations(range(len(task.parts)))):
            model = Model(reading, scale, order)
            if len(task.args) == 2 + len(reading.parameters) and all(fits(model, cases, call) for call in calls):
                return model
    return None


def fits(model: Model, cases: Cases, call: Call) -> bool:
    data = model.reading.data(call.inputs)
    answers = [cases.expected(call).parts[place] for place in model.order]
    if data is None or not all(answer.numeric for answer in answers):
        return False
    objective = LeastSquares(cost_scale=model.scale, gradient_scale=COST_SCALES[model.scale])
    function = objective.cost_at if cases.kinds[call.task].task.role == "cost" else objective.gradient_at
    ours = np.ravel(function(data.X, data.y, data.theta))
    solutions = np.concatenate([answer.data.ravel() for answer in answers])
    return ours.size == solutions.size and np.allclose(solutions, ours)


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
