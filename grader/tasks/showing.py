"""A case written out: what went in, what came back, what was due."""

from typing import Any

import numpy as np

from grader.execute.runner.arguments import generator_seed, is_generator_input
from grader.records.outcome import Outcome
from grader.records.result import Evidence
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.judge import Trial

BRIEF = 8  # entries along an axis, in a student's feedback
FULL = 1_000


def written(value: Any, most: int = BRIEF) -> str:
    """
    >>> written(np.arange(20.0) / 2)
    '[0, 0.5, 1, 1.5, … 16 more]'
    """
    if is_generator_input(value):
        return f"np.random.default_rng({generator_seed(value)})"
    if isinstance(value, np.ndarray) and value.ndim:
        shown = len(value) if len(value) <= most else most // 2
        rest = [f"… {len(value) - shown} more"] if shown < len(value) else []
        return f"[{', '.join([written(item, most) for item in value[:shown]] + rest)}]"
    if isinstance(value, np.ndarray | np.number | float):
        return format(value, ".8g" if most <= BRIEF else "")
    return repr(value)[:200]


def inputs_text(trial: Trial, most: int = BRIEF) -> list[str]:
    def kind(value: Any) -> str:
        return " (integers)" if isinstance(value, np.ndarray) and value.dtype.kind == "i" else ""

    return [f"{name} = {written(value, most)}{kind(value)}" for name, value in trial.call.inputs.items()]


def worked_case(found: Findings, trial: Trial) -> list[str]:
    """The smallest visible case that fails."""
    lines = [f"{'With' if k == 0 else '':<10}{text}" for k, text in enumerate(inputs_text(trial))]
    if trial.actual.failure or found.task.role == "formula":
        return lines
    part = trial.wrong[0]
    label = f"{found.task.parts[part]} = " if len(found.task.parts) > 1 else ""
    actual, expected = trial.actual.parts[part], trial.expected.parts[part]
    if actual.numeric and expected.numeric:
        lines += [f"you get   {label}{written(actual.data)}", f"expected  {label}{written(expected.data)}"]
    return lines


def outcome_text(outcome: Outcome, names: list[str]) -> str:
    if failure := outcome.failure:
        line = f" at line {failure.line}" if failure.line else ""
        return f"{failure.name or failure.kind}{line}: {failure.text}".removesuffix(": ")
    return "\n".join(f"{name} = {written(value.data, FULL)}" for name, value in zip(names, outcome.parts))


def staff_evidence(found: Findings) -> list[Evidence]:
    return [
        Evidence(
            trial.call.name,
            trial.call.hidden,
            "\n".join(inputs_text(trial, FULL)),
            outcome_text(trial.expected, found.task.parts),
            outcome_text(trial.actual, found.task.parts),
        )
        for trial in found.judgement.failures
    ]
