"""A task whose answer is a typed gradient. SymPy judges it."""

from gdlab.errors import InputError
from gdlab.text import one_line
from grader.records.outcome import Failure, Outcome, Value


def judged_formula(outcome: Outcome) -> Outcome:
    """Put SymPy's verdict in place of the text, so that all spellings of a formula compare equal."""
    from gdlab.symbolic import UnreadableFormula, check_formula

    if outcome.failure:
        return outcome
    if outcome.parts[0].kind != "text":
        return Outcome(failure=Failure("formula", text="Write the formula as text, in quotes."))
    try:
        verdict = check_formula(outcome.parts[0].data)
    except UnreadableFormula as error:
        return Outcome(failure=Failure("unreadable", text=one_line(error)))
    except InputError as error:
        return Outcome(failure=Failure("formula", text=one_line(error)))
    summary = f"{verdict.kind} {verdict.factor}" if verdict.kind == "factor" else verdict.kind
    return Outcome([Value("text", summary)], remark=verdict.message)
