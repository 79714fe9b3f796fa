"""What was learnt by putting the solution's function in place of a learner's, and when that shows nothing."""

from grader.execute.code import Code
from grader.records.result import Diagnosis, TaskResult
from grader.records.wording import listed
from grader.tasks.functions.diagnose.findings import Findings


def spoilt_by_stand_in(retry: Findings, first: Findings) -> bool:
    """Whether the retry's failure may be of gdlab's making: it dropped an option, or raised where nothing had."""
    ran_before = {trial.call.name for trial in first.trials if not trial.actual.failure}
    for trial in retry.judgement.failures:
        failure = trial.actual.failure
        if trial.actual.option_ignored:
            return True
        if failure and failure.kind == "exception" and trial.call.name in ran_before:
            return True
    return False


def stand_in_did_not_fit(code: Code, name: str, roots: list[str]) -> Diagnosis:
    called = listed([root for root in roots if code.may_call([name], [root])] or roots)
    message = (
        f"It depends on {called}, which is not right yet, and uses it in a way that the solution's does not allow. "
        "So it cannot be tried alone."
    )
    return Diagnosis("stand-in", message, code.outline.line_of(name), our_limit=True)


def fails_in_use(code: Code, culprit: str, caller: TaskResult) -> Diagnosis:
    assert caller.diagnosis
    message = (
        f"It is right on its own cases, but not as {caller.name} uses it: "
        f"{caller.name} fails with your {culprit}, and passes with the solution's."
    )
    details = [f"In {caller.name}: {caller.diagnosis.message}", *caller.diagnosis.details]
    return Diagnosis("fails-in-use", message, code.outline.line_of(culprit), details=details)
