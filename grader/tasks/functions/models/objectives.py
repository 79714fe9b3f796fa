"""The objectives that courses set, and which of them a solution's cost or gradient is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations, product
from typing import Any

import numpy as np

from gdlab.core.objective import LeastSquares, Logistic, Objective
from gdlab.core.scales import Scale, factor
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.linear import LinearData, Reading, readings

# In each of these the gradient is the cost's derivative.
UNPENALISED: list[Objective] = [
    LeastSquares("1/n", "2/n"),
    LeastSquares("1/(2n)", "1/n"),
    LeastSquares("1", "2"),
    LeastSquares("1/2", "1"),
    Logistic("1/n", "1/n"),
    Logistic("1", "1"),
]
PENALTY_SCALES: list[Scale] = ["1", "1/n", "1/(2n)", "1/2"]


@dataclass(frozen=True)
class TaskObjective:
    """An objective whose λ, if it has one, is an argument of the task. The penalty is penalty_scale·λ·Σθⱼ²."""

    unpenalised: Objective
    l2_argument: str | None = None
    penalty_scale: Scale = "1"

    def on(self, inputs: Mapping[str, Any], n: int) -> Objective:
        """The objective of one call, which has n rows."""
        if self.l2_argument is None:
            return self.unpenalised
        return replace(self.unpenalised, l2=inputs[self.l2_argument] * factor(self.penalty_scale, n))

    def suits(self, data: LinearData) -> bool:
        return self.unpenalised.model == "linear" or bool(np.isin(data.y, (0, 1)).all())


@dataclass(frozen=True)
class TaskModel:
    """How a task's solution is an objective's cost, or its gradient."""

    reading: Reading
    objective: TaskObjective
    order: tuple[int, ...]  # in which the returned values make up the gradient


def task_objectives(l2_argument: str | None) -> Iterator[TaskObjective]:
    """All those that have this argument for their λ, with a penalty on the bias and without."""
    if l2_argument is None:
        yield from map(TaskObjective, UNPENALISED)
        return
    for objective, scale, free in product(UNPENALISED, PENALTY_SCALES, (1, 0)):
        yield TaskObjective(replace(objective, free=free), l2_argument, scale)


def other_numbers(inputs: Mapping[str, Any], reading: Reading) -> list[str]:
    """The arguments that are single numbers, and no part of the data or the parameters."""
    return [name for name, value in inputs.items() if type(value) in (int, float) and name not in reading.parameters]


def model_of(cases: Cases, name: str) -> TaskModel | None:
    """The one under which the solution's results come out, on every visible case. None if several do."""
    task = cases.kinds[name].task
    if task.role not in ("cost", "gradient") or len(task.parts) > 2 or task.check:
        return None
    inputs = cases.calls(name).visible[0].inputs
    for reading in readings(inputs):
        others = other_numbers(inputs, reading)
        if len(others) > 1 or len(task.args) != 2 + len(reading.parameters) + len(others):
            continue
        calls = confirming_calls(cases, name, others)
        for order in permutations(range(len(task.parts))):
            objectives = task_objectives(others[0] if others else None)
            models = [TaskModel(reading, objective, order) for objective in objectives]
            fitting = [model for model in models if all(fits(model, cases, call) for call in calls)]
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
    return None


def confirming_calls(cases: Cases, name: str, arguments: list[str]) -> list[Call]:
    """The visible calls, and the first with each of these arguments changed. A bundle has the answers to them all."""
    calls = cases.calls(name)
    probes = [calls.probes[argument] for argument in arguments if argument in calls.probes]
    return [*calls.visible, *filter(cases.can_answer, probes)]


def fits(model: TaskModel, cases: Cases, call: Call) -> bool:
    data = model.reading.data(call.inputs)
    answers = [cases.expected(call).parts[place] for place in model.order]
    if data is None or not model.objective.suits(data) or not all(answer.numeric for answer in answers):
        return False
    l2_argument = model.objective.l2_argument
    if l2_argument and l2_argument not in other_numbers(call.inputs, model.reading):
        return False
    objective = model.objective.on(call.inputs, len(data.y))
    function = objective.cost_at if cases.kinds[call.task].task.role == "cost" else objective.gradient_at
    with np.errstate(all="ignore"):
        ours = np.ravel(function(data.X, data.y, data.theta))
    solutions = np.concatenate([answer.data.ravel() for answer in answers])
    return ours.size == solutions.size and np.allclose(solutions, ours, rtol=1e-7)
