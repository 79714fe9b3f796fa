"""The objective and the rule under which gdlab's own descent takes the very steps of a solution's loop."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from gdlab.core.batches import full_batches
from gdlab.core.descent import descend
from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.core.rule import RULES, Rule, RuleName
from gdlab.core.scales import SCALES
from grader.exercise.roles import RATE_NAME, count_name
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.linear import LinearData, Reading, readings
from grader.tasks.functions.models.objectives import TaskObjective, confirming_calls, other_numbers, task_objectives
from grader.tasks.functions.models.paths import SolutionLoop, path_of

CLOSE = 1e-7  # of a move
ROUNDING = 1e-13  # of theta
CONFIRMING_STEPS = 50  # a longer case would take time, and under Adam its rounding may grow
LARGEST_EPSILON = 0.01


@dataclass(frozen=True)
class TaskRule:
    """A rule whose settings are arguments of the task. One that is not has its usual value."""

    name: RuleName
    arguments: dict[str, str | None]  # by setting
    averages: bool = False

    def on(self, inputs: Mapping[str, Any]) -> Rule:
        """The rule of one call."""
        settings = {setting: inputs[name] for setting, name in self.arguments.items() if name}
        if self.averages:
            settings["averages"] = True
        return RULES[self.name](**settings)


@dataclass(frozen=True)
class Descent:
    """What the solution's loop is, on the smallest case."""

    call: Call
    reading: Reading
    data: LinearData
    task_objective: TaskObjective
    task_rule: TaskRule

    @property
    def objective(self) -> Objective:
        return self.task_objective.on(self.call.inputs, len(self.data.y))

    @property
    def rule(self) -> Rule:
        return self.task_rule.on(self.call.inputs)


def descent_of(cases: Cases, loop: SolutionLoop) -> Descent | None:
    """The simplest descent that takes the loop's first steps, and also gives its results on the other short cases."""
    inputs = loop.call.inputs
    for reading in readings(inputs):
        data = reading.data(inputs)
        if data is None or reading.parameters != list(loop.places.theta.values()):
            continue
        numbers = [name for name in other_numbers(inputs, reading) if name != count_name(inputs)]
        numbers.sort(key=lambda name: not RATE_NAME.fullmatch(name))
        with np.errstate(all="ignore"):
            for descent in fitting_descents(loop, reading, data, numbers):
                calls = confirming_calls(cases, loop.call.task, numbers)
                if all(is_confirmed(descent, loop, cases, call) for call in calls):
                    return descent
    return None


def fitting_descents(loop: SolutionLoop, reading: Reading, data: LinearData, numbers: list[str]) -> Iterator[Descent]:
    """Those that take the loop's first steps, the simplest first. `numbers` are the arguments that may be settings."""
    inputs = loop.call.inputs
    thetas = loop.path.thetas
    for l2_argument, rule_name in product([None, *numbers], RULES):
        settings = {name: inputs[name] for name in numbers if name != l2_argument}
        rules = task_rules(rule_name, settings, first_move=thetas[1] - thetas[0])
        fitting = []
        for objective in loop_objectives(l2_argument, data) if rules else []:
            gradient_at = objective.on(inputs, len(data.y)).gradient_at
            gradients = [gradient_at(data.X, data.y, theta) for theta in thetas[:-1]]
            for rule in rules:
                gap = largest_gap(rule.on(inputs), gradients, thetas)
                if gap is not None:
                    fitting.append((gap, Descent(loop.call, reading, data, objective, rule)))
        fitting.sort(key=lambda pair: pair[0])  # only ε tells Adam's steps on one scale from those on another
        yield from (descent for _, descent in fitting)


def loop_objectives(l2_argument: str | None, data: LinearData) -> list[TaskObjective]:
    objectives = [objective for objective in task_objectives(l2_argument) if objective.suits(data)]
    if l2_argument:
        return objectives
    # A loop's steps show only the gradient's scale. With no penalty to go with it, the cost is taken to be the MSE.
    linear = [TaskObjective(LeastSquares(gradient_scale=scale)) for scale in SCALES]
    return linear + [objective for objective in objectives if objective.unpenalised.model == "logistic"]


def task_rules(name: RuleName, numbers: dict[str, float], first_move: Array) -> list[TaskRule]:
    """Each way to take a rule's settings from these arguments."""
    betas = [*(argument for argument, value in numbers.items() if 0 <= value < 1), None]
    choices: dict[str, list[Any]] = {"alpha": list(numbers)}
    if name != "plain":
        choices["beta"] = betas
    if name == "adam":
        size = np.abs(first_move).max()  # Adam's is α, but for ε
        choices["alpha"] = [argument for argument, value in numbers.items() if 0.9 * value <= size <= 1.001 * value]
        choices["beta2"] = betas
        choices["epsilon"] = [*(argument for argument in numbers if numbers[argument] <= LARGEST_EPSILON), None]

    rules = []
    for arguments in product(*choices.values()):
        used = list(filter(None, arguments))
        if len(used) == len(set(used)):
            rules.append(TaskRule(name, dict(zip(choices, arguments))))
    if name == "momentum":
        rules += [TaskRule(name, rule.arguments, averages=True) for rule in rules]
    return rules


def largest_gap(rule: Rule, gradients: list[Array], thetas: Array) -> float | None:
    """How far from the next theta the rule ever lands. None if it misses one."""
    memory = rule.first_memory(thetas[0])
    largest = 0.0
    for count, gradient in enumerate(gradients, start=1):
        move, memory = rule.move(gradient, memory, count)
        gap = np.abs(thetas[count - 1] + move - thetas[count]).max()
        rounding = ROUNDING * np.abs(thetas[count]).max()
        if not gap <= CLOSE * np.abs(move).max() + rounding:
            return None
        largest = max(largest, gap)
    return largest


def is_confirmed(descent: Descent, loop: SolutionLoop, cases: Cases, call: Call) -> bool:
    """Whether the solution's result on another call lies on this descent's path. A loop may stop before its count."""
    steps = call.inputs.get(count_name(call.inputs) or "", 0)
    data = descent.reading.data(call.inputs)
    is_like_first = other_numbers(call.inputs, descent.reading) == other_numbers(loop.call.inputs, descent.reading)
    if data is None or not is_like_first or not 0 < steps <= CONFIRMING_STEPS:
        return True
    returned = path_of([cases.outcome(call)], data.theta, loop.places)
    if returned is None or not np.isfinite(returned.thetas).all():
        return True
    objective = descent.task_objective.on(call.inputs, len(data.y))
    path = descend(objective, descent.task_rule.on(call.inputs), data.theta, full_batches(data.X, data.y))
    thetas = np.array([data.theta, *(step.next_theta for step in islice(path, steps))])
    return bool(np.isclose(thetas, returned.thetas[-1]).all(axis=1).any())
