"""A failing case written out: what went in, what came back, and what should have."""

from grader.records.outcome import Outcome
from grader.records.result import Evidence
from grader.tasks.functions.observation import Observation, Trial, is_integers
from grader.tasks.showing import BRIEF, FULL, compared, written


def worked_case(observation: Observation, trial: Trial, with_results: bool = True) -> list[str]:
    """For the student: the inputs, and the first wrong value beside the right one."""
    lines: list[str] = []
    for text in input_texts(trial, BRIEF):
        margin = "" if lines else "With"
        lines.append(f"{margin:<10}{text}")
    if trial.actual.failure or not with_results:
        return lines

    part = trial.wrong[0]
    actual = trial.actual.parts[part]
    expected = trial.expected.parts[part]
    if actual.numeric and expected.numeric:
        name = observation.parts[part] if len(observation.parts) > 1 else ""
        lines += compared(name, actual.data, expected.data)
    return lines


def staff_evidence(observation: Observation) -> list[Evidence]:
    """Every failing case in full, hidden ones included."""
    evidence = []
    for trial in observation.failures:
        inputs = "\n".join(input_texts(trial, FULL))
        expected = outcome_text(trial.expected, observation.parts)
        actual = outcome_text(trial.actual, observation.parts)
        call = trial.call
        evidence.append(Evidence(call.name, call.hidden, inputs, expected, actual))
    return evidence


def input_texts(trial: Trial, most: int) -> list[str]:
    texts = []
    for name, value in trial.call.inputs.items():
        note = " (integers)" if is_integers(value) else ""
        texts.append(f"{name} = {written(value, most)}{note}")
    return texts


def outcome_text(outcome: Outcome, names: list[str]) -> str:
    failure = outcome.failure
    if failure:
        place = f" at line {failure.line}" if failure.line else ""
        return f"{failure.name or failure.kind}{place}: {failure.text}".removesuffix(": ")
    lines = [f"{name} = {written(value.data, FULL)}" for name, value in zip(names, outcome.parts)]
    return "\n".join(lines)
