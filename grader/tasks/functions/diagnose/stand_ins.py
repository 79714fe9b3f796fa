"""When putting the solution's function in place of a learner's shows nothing about its caller."""

from gdlab.text import listed
from grader.execute.code import Code
from grader.records.result import Diagnosis
from grader.tasks.functions.observation import Observation


def spoilt_by_stand_in(retry: Observation, as_written: Observation) -> bool:
    """Whether the retry's failure may be of gdlab's making: it dropped an option, or raised where nothing had."""
    ran_before = {trial.call.name for trial in as_written.trials if not trial.actual.failure}
    for trial in retry.failures:
        if trial.actual.option_ignored:
            return True
        failure = trial.actual.failure
        if failure and failure.kind == "exception" and trial.call.name in ran_before:
            return True
    return False


def stand_in_did_not_fit(code: Code, name: str, roots: list[str]) -> Diagnosis:
    called = [root for root in roots if code.may_call([name], [root])]
    message = (
        f"It depends on {listed(called or roots)}, which is not right yet, and uses it in a way that the solution's "
        "does not allow. So it cannot be tried alone."
    )
    return Diagnosis("stand-in", message, code.outline.line_of(name), our_limit=True)
