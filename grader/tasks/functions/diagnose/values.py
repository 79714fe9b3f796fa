"""What a task's results show of a mistake that nobody listed, in any exercise."""

import numpy as np

from gdlab.core.difference import Difference, Sample, describe_all
from grader.records.outcome import Failure, Value
from grader.records.result import Diagnosis
from grader.tasks.failures import failure_diagnosis
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import conformed, is_structured, structural_difference
from grader.tasks.functions.diagnose.habits import changed_argument, ignored_argument, kept_state
from grader.tasks.functions.diagnose.returned import one_array_for_all, swapped, wrong_count
from grader.tasks.functions.diagnose.typed_in import typed_in
from grader.tasks.functions.observation import Observation, Trial


def general_diagnosis(cases: Cases, observation: Observation, shown: Trial | None) -> Diagnosis:
    """Describe what is wrong. `shown` is the failing case that may be quoted. With none, every word is our own."""
    if not observation.failures:
        return changed_argument(observation)
    first = observation.failures[0]
    may_quote = shown is not None
    diagnosis = diagnosis_of_trial(cases, observation, shown or first, may_quote)
    if first.call.is_long_run:
        return late_diagnosis(first, diagnosis)
    return diagnosis


def diagnosis_of_trial(cases: Cases, observation: Observation, trial: Trial, may_quote: bool) -> Diagnosis:
    """The most telling thing that can be said of a failing trial."""
    state = kept_state(cases, observation)
    if state:
        return state
    if trial.actual.failure:
        return no_result(observation, trial, trial.actual.failure, may_quote)
    if trial.objection:
        hidden = f"It does not pass the check `{observation.kind.task.check}`."
        return Diagnosis("check", trial.objection.message if may_quote else hidden)
    if trial.actual.remark:
        return Diagnosis("formula", trial.actual.remark if may_quote else "The formula is not the gradient.")

    pattern = wrong_value(observation, trial, may_quote)
    misplaced = swapped(observation, trial) or one_array_for_all(observation, trial)
    if pattern.id in ("nan", "type", "structure"):
        return misplaced or pattern
    value = trial.actual.parts[trial.wrong[0]]
    is_all_zero = value.numeric and not np.any(value.data)  # which no argument can move
    ignored = None if is_all_zero else ignored_argument(cases, observation)
    return typed_in(cases, observation) or misplaced or ignored or pattern


def late_diagnosis(long_run: Trial, diagnosis: Diagnosis) -> Diagnosis:
    """For a loop whose first failure is the long run. gdlab made that run up, so its time is gdlab's fault."""
    if long_run.actual.stopped:
        message = "It is right on the exercise's own cases, but had to be stopped on gdlab's long run."
        return Diagnosis(diagnosis.id, message, our_limit=True)
    message = f"It is right for a few steps, but not on a long run. {diagnosis.message}"
    return Diagnosis("late", message, diagnosis.line, question="Does any line act otherwise once many steps are done?")


def no_result(observation: Observation, trial: Trial, failure: Failure, may_quote: bool) -> Diagnosis:
    """For a call that gave no values to compare."""
    if failure.kind == "returns":
        return wrong_count(observation, trial, may_quote)
    if failure.kind in ("formula", "unreadable"):
        message = failure.text if may_quote else "The formula cannot be read."
        return Diagnosis("formula", message, our_limit=failure.kind == "unreadable")
    return failure_diagnosis(failure, may_quote)


def wrong_value(observation: Observation, trial: Trial, may_quote: bool) -> Diagnosis:
    """How the first wrong value of a trial differs from the right one."""
    part = trial.wrong[0]
    label = f"{observation.parts[part]}: " if len(observation.parts) > 1 else ""
    actual = trial.actual.parts[part]
    expected = trial.expected.parts[part]

    if observation.kind.task.kind == "plot" and not expected.numeric:
        return Diagnosis("text", label + wrong_label(actual, expected, may_quote))
    if actual.kind == "other" and not expected.numeric:
        return Diagnosis("type", f"{label}It is {type_text(actual, may_quote)}, which gdlab cannot compare.")
    if (
        not expected.numeric
        or (actual.numeric and is_structured(actual, expected))
        or is_whole_number(actual, expected)
    ):
        difference_text = structural_difference(actual, expected, trial.call.tolerance, observation.parts[part])
        message = (
            difference_text if may_quote and difference_text else f"{observation.parts[part]} is not as it should be."
        )
        return Diagnosis("text" if expected.kind == "text" else "structure", message)
    if not actual.numeric:
        return Diagnosis(
            "type", f"{label}It is {type_text(actual, may_quote)}, and should be made of ordinary numbers."
        )
    if is_boxed(actual, expected):
        subject = "Each entry is" if expected.data.ndim else "It is"
        message = f"{label}{subject} an array that holds one number, and should be the number itself."
        return Diagnosis("shape", message)

    difference = describe_all(samples_of(observation, trial, part))
    if difference.kind == "entry":
        difference = wrong_move(observation, trial, part) or difference
    message = difference.message if may_quote else difference.outline
    return Diagnosis(difference.kind, label + message)


def wrong_move(observation: Observation, trial: Trial, part: int) -> Difference | None:
    """A factor in how far a value has moved from an argument, as a step of the wrong size or sign leaves."""
    trials = [other for other in observation.failures if part in other.wrong and not other.actual.failure]
    for name, start in trial.call.inputs.items():
        if not isinstance(start, np.ndarray) or start.size < 2:
            continue
        samples = [move_of(other, part, name) for other in trials if other.actual.parts[part].numeric]
        if None in samples:
            continue
        move = describe_all([sample for sample in samples if sample])
        if move.kind in ("factor", "sign") and move.factor:
            subject = f"Its step from {name} is"
            message = move.message.replace("Every entry is", subject)
            return Difference(move.kind, message, move.outline.replace("Every entry is", subject), move.factor)
    return None


def is_whole_number(actual: Value, expected: Value) -> bool:
    """Whether only the rule that an integer must be exact tells two values apart."""
    is_comparable = actual.numeric and actual.data.shape == expected.data.shape
    return expected.is_whole and is_comparable and np.allclose(actual.data, expected.data, rtol=1e-4, atol=0)


def wrong_label(actual: Value, expected: Value, may_quote: bool) -> str:
    if not may_quote:
        return "The text is wrong."
    choices = expected.data.split("|")
    words = " or ".join(repr(word) for word in choices)
    quoted = f" It is {actual.data[:80]!r}." if actual.kind == "text" else ""
    return f"It should mention {words}.{quoted}"


def type_text(actual: Value, may_quote: bool) -> str:
    if actual.kind == "text":
        return "text"
    return actual.data if may_quote else "something else"


def is_boxed(actual: Value, expected: Value) -> bool:
    """Whether there is an array of one number wherever a number is due. That is one number, or a list of them."""
    shape = expected.data.shape
    axes = len(shape)
    is_number = axes == 0
    is_list = axes == 1 and expected.kind == "loose"
    if not (is_number or is_list):
        return False
    first_axes = actual.data.shape[:axes]
    spare_axes = actual.data.shape[axes:]
    return first_axes == shape and set(spare_axes) == {1}


def samples_of(observation: Observation, first: Trial, part: int) -> list[Sample]:
    """This value on each case where it is wrong. Hidden cases may confirm a pattern, since only the first is quoted."""
    samples = [sample_of(first, part)]
    for trial in observation.failures:
        if trial is first or part not in trial.wrong:
            continue
        if trial.actual.failure or not trial.actual.parts[part].numeric:
            continue
        sample = sample_of(trial, part)
        if has_right_shape(sample) == has_right_shape(samples[0]):
            samples.append(sample)
    return samples


def sample_of(trial: Trial, part: int) -> Sample:
    expected = trial.expected.parts[part]
    actual = conformed(trial.actual.parts[part], expected, trial.call.tolerance)
    return Sample(actual, expected.data, *trial.call.table_shape)


def move_of(trial: Trial, part: int, argument: str) -> Sample | None:
    """A value and the right one, less an argument. None unless all three have one shape."""
    sample = sample_of(trial, part)
    start = trial.call.inputs[argument]
    if not has_right_shape(sample) or np.shape(start) != sample.expected.shape:
        return None
    return Sample(sample.actual - start, sample.expected - start, sample.n, sample.d)


def has_right_shape(sample: Sample) -> bool:
    return sample.actual.shape == sample.expected.shape
