"""A failing case written out: what went in, what came back, and what should have."""

from grader.records.outcome import Outcome
from grader.records.result import Evidence
from grader.records.structures import Table
from grader.tasks.functions.observation import Observation, Trial
from grader.tasks.showing import BRIEF, FULL, compared, written_value


def worked_case(observation: Observation, trial: Trial, with_results: bool = True) -> list[str]:
    """For the student: the inputs, and the first wrong value beside the right one."""
    lines: list[str] = []
    for text in trial.call.input_texts(BRIEF):
        margin = "" if lines else "With"
        lines.append(f"{margin:<10}{text}")
    for number, text in enumerate(observation.kind.task.call.strip().splitlines()):
        lines.append(f"{'' if number else 'running':<10}{text}")
    if trial.actual.failure or not with_results:
        return lines

    names = observation.parts if len(observation.parts) > 1 else [""]
    if trial.objection:  # there is no one right result to show beside it
        for number, (name, value) in enumerate(zip(names, trial.actual.parts)):
            lines.append(f"{'' if number else 'you get':<10}{name and name + ' = '}{written_value(value)}")
        return lines
    part = trial.wrong[0]
    actual = trial.actual.parts[part]
    expected = trial.expected.parts[part]
    if isinstance(expected.as_python(as_pandas=False), Table):  # the diagnosis names the one cell or label that differs
        return lines
    if actual.kind != "other" and (observation.kind.task.kind in ("function", "variables") or expected.numeric):
        lines += compared(names[part], actual.as_python(as_pandas=False), expected.as_python(as_pandas=False))
    return lines


def staff_evidence(observation: Observation, most: int | None) -> list[Evidence]:
    """The first failing cases in full, hidden ones included."""
    evidence = []
    for trial in observation.failures[:most]:
        inputs = trial.call.inputs_in_full
        expected = outcome_text(trial.expected, observation.parts)
        if trial.objection:
            expected = f"a result that passes `{observation.kind.task.check}`, which says: {trial.objection.message}"
        actual = outcome_text(trial.actual, observation.parts)
        call = trial.call
        evidence.append(Evidence(call.name, call.hidden, inputs, expected, actual))
    return evidence


def outcome_text(outcome: Outcome, names: list[str]) -> str:
    failure = outcome.failure
    if failure:
        place = f" at line {failure.line}" if failure.line else ""
        return f"{failure.name or failure.kind}{place}: {failure.text}".removesuffix(": ")
    lines = [f"{name} = {written_value(value, FULL)}" for name, value in zip(names, outcome.parts)]
    return "\n".join(lines)
