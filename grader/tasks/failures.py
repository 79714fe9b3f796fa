"""The words for code that gave no result: it raised an exception, or had to be stopped."""

import builtins

from grader.records.outcome import Failure
from grader.records.result import Diagnosis

# For each way of not returning: the diagnosis's id, and what to say.
STOPS = {
    "cpu": ("timeout", "Timed out: it used up its processor time."),
    "wall": ("timeout", "Timed out by the clock, before it had used up its processor time."),
    "memory": ("memory", "It ran out of memory."),
    "output": ("output", "It printed or returned more than gdlab allows, and was stopped."),
    "crash": ("crash", "It brought Python itself down."),
    "garbled": ("crash", "It interfered with the program that was testing it, and was stopped."),
    "untried": ("timeout", "It calls a function that had to be stopped."),
    "no-plot": ("no-plot", "It draws no curve with matplotlib."),
}

STOPS_AT_TODO = "It stops at `raise NotImplementedError`. Your code replaces that line."

# Errors whose one cause is plain, though Python's words for it are not.
PLAIN_CAUSES = {
    "BdbQuit": "It stops at a breakpoint(), which nobody can answer here.",
    "EOFError": "It waits for input(), which nobody can answer here.",
    "SystemExit": "It ends the program.",
}


def failure_diagnosis(failure: Failure, may_quote: bool) -> Diagnosis:
    """Put a failure into words. Unless we `may_quote` the code's own text, every word is ours."""
    if failure.kind in STOPS:
        diagnosis_id, message = STOPS[failure.kind]
        return Diagnosis(diagnosis_id, message, failure.line)
    if failure.kind == "forbidden":
        used = failure.text if may_quote else "a library or function"
        message = f"It uses {used}, which this exercise forbids: write that part yourself."
        return Diagnosis("forbidden", message, failure.line)
    if may_quote:
        return Diagnosis("exception", exception_text(failure, 300), failure.line)

    is_built_in = isinstance(getattr(builtins, failure.name, None), type)
    name = failure.name if is_built_in else "an exception"
    return Diagnosis("exception", f"It raises {name}.", failure.line)


def top_level_text(failure: Failure) -> str:
    """Why a statement outside any function failed."""
    if failure.kind in STOPS:
        _, message = STOPS[failure.kind]
        return message
    if failure.kind == "forbidden":
        return f"It uses {failure.text[:100]}, which this exercise forbids."
    if failure.kind == "todo":
        return "It reaches a `raise NotImplementedError`. Delete that line if its TODO is done."
    return exception_text(failure, 200)


def exception_text(failure: Failure, most: int) -> str:
    """Python's own words, on one line and cut to `most` characters."""
    if failure.name in PLAIN_CAUSES and not failure.text.startswith(("Ran out", "No data")):  # as an empty file gives
        return PLAIN_CAUSES[failure.name]
    text = " ".join(failure.text.split())
    return f"{failure.name}: {text[:most]}".removesuffix(": ")


def is_call_of_gdlab(failure: Failure) -> bool:
    """Whether the code was refused gdlab itself. A notebook's own check cells import it, so that is no mistake."""
    return failure.kind == "forbidden" and failure.text.startswith(("gdlab", "grader"))
