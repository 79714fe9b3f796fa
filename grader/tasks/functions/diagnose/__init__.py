"""Why a function or a variable is wrong.

absent, unset       there is no answer to judge
obstacles, slowness one of gdlab's own limits was in the way
values, habits      what the results show, and what calling it again shows
typed_in            results that were copied from the exercise
returned            results that are missing, or in the wrong order
updates, first_step how many updates a loop makes, and where it first goes wrong
lookalikes          the known mistakes that behave in the same way
algebra             the formula that the code computes
stand_ins, causes   what is said about other tasks
evidence            a failing case, written out

Two things are never quoted to a student: a hidden case, and anything that the learner's code produced while part of
the solution was in its process.
"""

from msgspec.structs import replace

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.records.outcome import Failure
from grader.records.result import Diagnosis
from grader.tasks.examiner import Explanation
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.diagnose.absent import why_absent
from grader.tasks.functions.diagnose.evidence import worked_case
from grader.tasks.functions.diagnose.first_step import first_wrong_step
from grader.tasks.functions.diagnose.lookalikes import lookalikes
from grader.tasks.functions.diagnose.updates import wrong_number_of_updates
from grader.tasks.functions.diagnose.values import general_diagnosis
from grader.tasks.functions.observation import Observation, Trial

ONLY_HIDDEN = "Only hidden cases failed: your code is right on the visible ones, but must work for any data."
SEPARATE = "This is a separate mistake. Its numbers can be shown only once the others are fixed."


def explain_failure(cases: Cases, as_written: Attempt, observation: Observation, may_quote: bool) -> Explanation:
    """Say why a task is wrong.

    `as_written` is the run of the file with nothing standing in. `observation` may come from a later one.
    """
    absence = why_absent(as_written, observation)
    if absence:
        return Explanation(absence)

    code = as_written.code
    shown = None  # the failing case that is quoted to the student
    if may_quote and observation.visible_failures:
        shown = observation.visible_failures[0]
    diagnosis = general_diagnosis(cases, observation, shown)
    if observation.failures:
        trial = shown or observation.failures[0]
        failure = trial.actual.failure
        if failure:
            other_tasks = set(cases.kinds) - {observation.name}
            diagnosis = at_own_line(diagnosis, failure, code, other_tasks)
    if shown:
        diagnosis = with_details(diagnosis, *worked_case(observation, shown, with_results=diagnosis.id != "returns"))
    if shown and not observation.kind.task.check:
        diagnosis = with_loop_findings(diagnosis, cases, observation, shown)
    diagnosis = with_closing_remarks(diagnosis, observation, shown)

    diagnosis = replace(diagnosis, line=diagnosis.line or heading_line(code, observation))
    alike = lookalikes(cases, observation, diagnosis.id)
    return Explanation(diagnosis, observation.share, alike)


def with_details(diagnosis: Diagnosis, *details: str) -> Diagnosis:
    return replace(diagnosis, details=[*diagnosis.details, *details])


def heading_line(code: Code, observation: Observation) -> int | None:
    """Where the task is, which blames no line of it. Variables are made all over a file, and have no such place."""
    if observation.kind.task.kind == "variables":
        return None
    return code.outline.line_of(observation.kind.names[0])


def with_loop_findings(diagnosis: Diagnosis, cases: Cases, observation: Observation, shown: Trial) -> Diagnosis:
    """Add the number of updates if only that is wrong, or else the first step that is."""
    count = wrong_number_of_updates(cases, observation, shown)
    if count and diagnosis.id in ("entry", "shape"):
        return replace(diagnosis, id="updates", message=count)
    if count:
        return replace(diagnosis, details=[count, *diagnosis.details])
    departure = first_wrong_step(cases, observation)
    if departure is None:
        return diagnosis
    details = [f"First wrong step: {departure.text}", *diagnosis.details]
    diagnosis_id = departure.kind if diagnosis.id == "entry" else diagnosis.id  # the step may show a pattern
    return replace(diagnosis, id=diagnosis_id, details=details, wrong_step=departure.replay)


def with_closing_remarks(diagnosis: Diagnosis, observation: Observation, shown: Trial | None) -> Diagnosis:
    """Say what else is wrong, and why no case is shown if none is."""
    if not observation.failures:
        return diagnosis
    if observation.pays_for_change:
        arguments = " and ".join(observation.changed)
        diagnosis = with_details(diagnosis, f"It also changes its argument {arguments}. Work on a copy.")
    if shown:
        return diagnosis
    if observation.visible_failures:
        return with_details(diagnosis, SEPARATE)
    diagnosis = replace(diagnosis, line=None)  # even the number of a line could be made to spell out a hidden input
    return with_details(diagnosis, ONLY_HIDDEN)


def at_own_line(diagnosis: Diagnosis, failure: Failure, code: Code, other_tasks: set[str]) -> Diagnosis:
    """Point at the task's own line. An error inside another task's function, which is right, lies with the call."""
    if failure.line is None:
        return diagnosis
    stack = [*failure.callers, failure.line]
    own_lines = stack[:1]
    for line in stack[1:]:
        if code.outline.function_at(line) in other_tasks:
            break
        own_lines.append(line)

    if failure.kind == "cpu":  # the clock ran out at any old line, but the `while` round it says more
        for line in reversed(own_lines):
            loop = code.outline.while_around(line)
            if loop:
                message = f"{diagnosis.message} It was in this loop when it was stopped."
                return replace(diagnosis, line=loop, message=message)
        return replace(diagnosis, line=own_lines[-1])
    if own_lines == stack:
        return diagnosis
    first_line_inside = stack[len(own_lines)]
    called = code.outline.function_at(first_line_inside)
    inside = f"That happens inside {called}, when this line calls it."
    details = [inside, *diagnosis.details]
    return replace(diagnosis, line=own_lines[-1], details=details)
