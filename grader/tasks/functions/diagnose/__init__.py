"""Why a task failed: the known mistake that behaves the same way, or else what can be said in general.

Two kinds of evidence are never quoted to a student: a hidden case, and anything that the learner's
code produced while part of the solution was in its process ("guarded").
"""

from msgspec.structs import replace

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.exercise.key import Key
from grader.records.result import Diagnosis
from grader.tasks.functions.diagnose.file import at_own_line, located, why_absent
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.diagnose.general import general_diagnosis, late_diagnosis
from grader.tasks.functions.diagnose.known import known_mistake
from grader.tasks.showing import worked_case
from grader.tasks.wrong_step import first_wrong_step

ONLY_HIDDEN = "Only hidden cases failed: your code is right on the visible ones, but must work for any data."
GUARDED = "This is a separate mistake. Fix the others first, and the next check will show this one's numbers."


def diagnose(key: Key, code: Code, first: Attempt, found: Findings, guarded: bool) -> Diagnosis:
    if absent := why_absent(code, first, found):
        return located(absent, code)

    failures = found.judgement.failures
    shown = None if guarded else next((trial for trial in failures if not trial.call.hidden), None)
    diagnosis = general_diagnosis(key, found, shown)
    if failures and failures[0].call.is_long_run:
        diagnosis = late_diagnosis(failures[0], diagnosis)
    if failure := failures and (shown or failures[0]).actual.failure:
        diagnosis = at_own_line(diagnosis, failure, code, set(key.exercise.spec.tasks) - {found.name})
    details = [*diagnosis.details, *(worked_case(found, shown) if shown else [])]

    wrong_step = None
    if shown and found.task.role == "loop" and (departure := first_wrong_step(key, found)):
        wrong_step = departure.replay
        details.insert(0, f"First wrong step: {departure.text}")
        if diagnosis.id == "entry" and departure.kind != "entry":
            diagnosis = replace(diagnosis, id=departure.kind)

    if known := known_mistake(key, found, diagnosis.id):
        name, mistake = known
        # The known mistake says why. An exception's own text is still worth seeing.
        details = [diagnosis.message, *details] if diagnosis.id == "exception" and shown else details
        diagnosis = replace(diagnosis, id=name, message=mistake.message, question=mistake.question, known=True)

    if failures and found.judgement.changed:
        details.append(f"It also changes its argument {' and '.join(found.judgement.changed)}. Work on a copy.")
    if failures and not shown:
        only_hidden = all(trial.call.hidden for trial in failures)
        details.append(ONLY_HIDDEN if only_hidden else GUARDED)
        if only_hidden:  # even the number of a line could be made to spell out an input
            diagnosis = replace(diagnosis, line=None)
    line = diagnosis.line or code.outline.line_of((found.task.variables or [found.name])[0])
    return located(replace(diagnosis, line=line, details=details, wrong_step=wrong_step), code)
