"""The words for code that gave no result: it raised an exception, or had to be stopped."""

import builtins
import re

from grader.records.outcome import Failure
from grader.records.result import Diagnosis

# For each way of not returning: the diagnosis's id, and what to say.
STOPS = {
    "cpu": ("timeout", "Timed out: it used up its processor time. Does every loop end?"),
    "wall": ("timeout", "Timed out: it was waiting, not computing. Take out any sleep or wait."),
    "memory": ("memory", "It ran out of memory. Is an array or list growing without end?"),
    "output": ("output", "It printed without end, and was stopped."),
    "crash": ("crash", "It brought Python itself down."),
    "garbled": ("crash", "It interfered with the program that was testing it, and was stopped."),
    "untried": ("timeout", "It calls a function that had to be stopped."),
    "no-plot": ("no-plot", "It draws no curve with matplotlib."),
}

# Errors that beginners meet, and the question that usually gets them unstuck.
QUESTIONS = {
    "could not be broadcast|not aligned|core dimension": "Print the shape of each side. Which two sizes should agree?",
    "Cannot cast ufunc": "-= and /= write into the array they are given. Can an array of integers hold the result?",
    "positional argument": "Does the def line still have the parameters that the starter gave it?",
    "is not defined|referenced before|not associated": "Is the name spelt as where it is set, and set before this?",
    "out of bounds|out of range": "Which index counts rows, which counts columns, and where does each stop?",
    "arrays can be converted to Python scalars": "Does a function from math need its NumPy twin, which takes arrays?",
    "'(builtin_function_or_)?method'|'function'": "Does a call lack its brackets, as in y.mean for y.mean()?",
    "'NoneType'": "What is None here? .append returns None, and so does a function with no return.",
    "same number of dimensions": "One array is flat and the other is a table. Could np.column_stack join them?",
    "^BdbQuit": "Is there a breakpoint() left in?",
    "EOF when reading": "Nobody can answer input() here. Can the function use its arguments instead?",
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
        message = exception_text(failure, 300)
        question = question_about(failure)
        return Diagnosis("exception", message, failure.line, question=question)

    is_built_in = isinstance(getattr(builtins, failure.name, None), type)
    name = failure.name if is_built_in else "an exception"
    return Diagnosis("exception", f"It raises {name}.", failure.line)


def question_about(failure: Failure) -> str:
    for pattern, question in QUESTIONS.items():
        if re.search(pattern, f"{failure.name} {failure.text}"):
            return question
    return ""


def top_level_text(failure: Failure) -> str:
    """Why a statement outside any function failed."""
    if failure.kind in STOPS:
        _, message = STOPS[failure.kind]
        return message
    if failure.kind == "forbidden":
        return f"It uses {failure.text[:100]}, which this exercise forbids."
    if failure.kind == "todo":
        return "It reaches a `raise NotImplementedError`. Delete that line if its TODO is done."
    if failure.name == "EOFError":
        return "It waits for input(), which nobody can answer here."
    if failure.name == "SystemExit":
        return "It ends the program."
    return exception_text(failure, 200)


def exception_text(failure: Failure, most: int) -> str:
    """Python's own words, on one line and cut to `most` characters."""
    text = " ".join(failure.text.split())
    return f"{failure.name}: {text[:most]}".removesuffix(": ")


def is_call_of_gdlab(failure: Failure) -> bool:
    """Whether the code was refused gdlab itself. A notebook's own check cells import it, so that is no mistake."""
    return failure.kind == "forbidden" and failure.text.startswith(("gdlab", "grader"))
