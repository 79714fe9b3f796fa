"""The formula that a learner's cost or gradient computes, found by running it on SymPy's symbols."""

import ast
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.symbolic.shapes import SHAPES
from grader.execute.attempt import Attempt, Garbled
from grader.execute.code import Code
from grader.execute.executor import Executor, Stopped
from grader.exercise.key import Key
from grader.records.result import Diagnosis

SECONDS = 1.0
Runs = list[tuple[int, int, list[list[tuple[int, int, list[int]]]]]]


@dataclass(frozen=True)
class Reading:
    role: str
    computes: str
    expected: str
    shapes: str
    equal: bool


def read_code(executor: Executor, key: Key, code: Code, name: str, skip: list[ast.stmt]) -> Reading | None:
    """None where the code cannot run on symbols, or the exercise is not about the mean squared error."""
    task, call = key.exercise.spec.tasks[name], key.calls(name).visible[0]
    if task.role not in ("cost", "gradient") or len(task.args) != 3 or not is_mean_squared_error(key, name):
        return None
    columns = [arg for arg in ("y", "theta") if np.ndim(call.inputs[arg]) == 2]
    request: dict[str, Any] = {
        "name": name,
        "arguments": task.args,
        "columns": columns,
        "shapes": [list(s) for s in SHAPES],
    }
    attempt = Attempt(executor, key, code, skip=skip, preload=["grader.execute.runner.symbols"])
    with attempt, ThreadPoolExecutor(1) as meanwhile:
        # Both processes need SymPy, which is slow to import, so they do it side by side.
        reader = meanwhile.submit(lambda: import_module("gdlab.symbolic").read_polynomials)
        try:
            attempt.load()
            runs = attempt.ask("on_symbols", Runs, SECONDS, **request)
            formula = reader.result()(task.role, runs) if runs else None
        except (Stopped, Garbled, InputError):
            return None
    return Reading(task.role, formula.computes, formula.expected, formula.shapes, formula.equal) if formula else None


def is_mean_squared_error(key: Key, name: str) -> bool:
    """Whether this task's answers are the cost, or the gradient, that gdlab derives."""
    from gdlab import model

    function = model.cost if key.exercise.spec.tasks[name].role == "cost" else model.gradient
    for call in key.calls(name).visible:
        X, y, theta = (np.asarray(call.inputs[arg], dtype=float) for arg in ("X", "y", "theta"))
        answer = key.expected(call).parts[0]
        if X.shape != (y.size, theta.size) or not answer.numeric:
            return False
        ours = np.ravel(function(X, y.ravel(), theta.ravel()))
        if ours.size != answer.data.size or not np.allclose(answer.data.ravel(), ours):
            return False
    return True


def with_formula(diagnosis: Diagnosis, reading: Reading | None) -> Diagnosis:
    """A formula can be right where the numbers are not, as with integer division. Then it would only mislead."""
    if reading is None or reading.equal:
        return diagnosis
    right = "The derivative is" if reading.role == "gradient" else "The cost is"
    formulas = [f"Your code computes   {reading.computes}", f"{right:<21}{reading.expected}"]
    return replace(diagnosis, details=[*formulas, *diagnosis.details])
