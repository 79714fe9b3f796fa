"""What extra calls show: the same call made again, or made with one argument changed."""

from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import identical
from grader.tasks.functions.observation import Observation


def changed_argument(observation: Observation) -> Diagnosis:
    arguments = " and ".join(observation.changed)
    message = f"The result is right, but the caller's {arguments} is changed."
    return Diagnosis("changed-argument", message, question="Which line writes into an argument instead of a copy?")


def kept_state(cases: Cases, observation: Observation) -> Diagnosis | None:
    """The same arguments give another result the second time."""
    again = cases.calls(observation.name).again
    repeats = [trial for trial in observation.trials if trial.call is again]
    if not repeats:
        return None
    call = observation.trials[0].call
    first = observation.trials[0].actual
    second = repeats[0].actual
    if first.failure or second.failure or identical(first, second):
        return None

    if has_grown(first, second):
        message = "Its result grows from one call to the next: something is kept between calls."
        return Diagnosis("state", message, question="What is left over from one call when the next begins?")
    if not observation.kind.wrong_parts(second, first, call.tolerance):
        return None
    question = "What does its result depend on, besides its arguments?"
    return Diagnosis("unrepeatable", "The same arguments gave a different result the second time.", question=question)


def has_grown(first: Outcome, second: Outcome) -> bool:
    for earlier, later in zip(first.parts, second.parts):
        if earlier.numeric and later.numeric and later.data.size > earlier.data.size:
            return True
    return False


def ignored_argument(cases: Cases, observation: Observation) -> Diagnosis | None:
    """An argument whose change moves the solution's result, and leaves the learner's where it was."""
    first = observation.trials[0]
    ignored = []
    for argument, call in cases.calls(observation.name).probes.items():
        actual = observation.probes.get(call.name)
        expected = cases.outcome(call)
        if actual is None or actual.failure:
            continue
        if expected is None or expected.failure:
            continue
        should_move = observation.kind.wrong_parts(expected, first.expected, call.tolerance)
        if should_move and identical(actual, first.actual):
            ignored.append(argument)

    if not ignored:
        return None
    if len(ignored) == len(observation.kind.task.args):
        return Diagnosis("ignored-argument", "Changing any one argument a little left its result as it was.")
    names = " or ".join(ignored)
    message = f"Changing {names} a little left its result as it was."
    return Diagnosis("ignored-argument", message, question=f"Where is {names} used?")
