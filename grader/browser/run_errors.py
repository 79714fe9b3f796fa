"""Why a run ended early, in a beginner's words."""

import re

from gdlab.source import Problem
from grader.browser.replies import Note, span_in
from grader.browser.whole_runs import missing_packages, seconds_for
from grader.execute.code import Code
from grader.execute.obstacles import NO_MODULE
from grader.exercise.load import Exercise
from grader.records.outcome import Failure
from grader.tasks.failures import STOPS_AT_TODO, top_level_text
from grader.tasks.first_failures import undefined_name
from grader.tasks.functions.locate.errors import unknown_name_text
from grader.tasks.functions.locate.syntax import place_of

NO_PACKAGE = "The browser's Python has no `{}`. If that is spelt rightly, download your file, and run it on a computer."
TOO_LONG = "It was stopped after {:g} seconds. If a loop should have ended by then, look at what ends it."
TOO_MUCH_PRINTED = "It printed more than gdlab allows, and was stopped."

# A pattern in Python's words, and what is true whenever it says them. Check knows the values, and can say more.
MEANINGS = {
    r"^ValueError.*(not aligned|core dimension)": "In a matrix product, the last size of the left side must be the "
    "first size of the right.",
    r"^ValueError.*broadcast": "The shapes of two arrays do not fit. Print the `.shape` of each.",
    r"^(Type|Attribute)Error.*NoneType": "A value here is None. A function gives None if it reaches no `return`.",
    r"^TypeError.*object is not callable": "This is not a function, but Python takes the bracket after it for a call.",
    r"^ValueError.*to unpack": "The number of names on the left is not the number of values on the right.",
    r"^IndexError.*out of": "An index is past the end. Indexes start at 0.",
    r"^IndexError.*too many indices": "An array is given more indexes than it has axes.",
    r"^UnboundLocalError": "A function uses one of its variables before any of its lines has set it.",
    r"^ZeroDivisionError": "This divides by zero.",
    r"^RecursionError": "Too many calls are waiting at once, as when a function calls itself with no end.",
    r"Cannot cast ufunc.*float.*int": "This writes fractions into an array of integers, which cannot hold them.",
}


def syntax_note(problem: Problem, lines: list[str]) -> Note:
    """Python runs none of a file that it cannot read."""
    place = place_of(problem, lines, message="")
    end = place.end if place.end > place.start else None
    return Note(f"Nothing was run. {problem.message}", span_in(lines, problem.line, place.start if end else 0, end))


def failure_note(failure: Failure, exercise: Exercise, file: Code) -> Note:
    lines = file.source.lines
    if failure.kind == "todo":
        return Note(STOPS_AT_TODO, span_in(lines, failure.line, end=0))
    if failure.kind == "cpu":  # the clock ran out at any old line, but the `while` round it says more
        stack = [failure.line or 0, *reversed(failure.callers)]
        loop = next(filter(None, map(file.outline.while_around, stack)), failure.line)
        return Note(TOO_LONG.format(seconds_for(exercise)), span_in(lines, loop))
    line = failure.line
    if failure.name == "RecursionError" and failure.callers:  # the last call may not have reached a line of its own
        line = failure.callers[-1]
    return Note(failure_text(failure, exercise, file), span_in(lines, line))


def failure_text(failure: Failure, exercise: Exercise, file: Code) -> str:
    if failure.kind == "output":
        return TOO_MUCH_PRINTED
    module = NO_MODULE.search(failure.text)
    if module:
        return NO_PACKAGE.format(module[1])
    missing = missing_packages(exercise, file)
    if len(missing) == 1 and "'Missing'" in failure.text:  # its stand-in was used, though not called
        return NO_PACKAGE.format(missing[0])
    pythons = top_level_text(failure)
    meaning = meaning_of(failure, pythons)
    return f"{meaning}\nPython's words: {pythons}" if meaning else pythons


def meaning_of(failure: Failure, pythons: str) -> str | None:
    name = undefined_name(failure)
    if name:
        return unknown_name_text(name, [])
    return next((meaning for pattern, meaning in MEANINGS.items() if re.search(pattern, pythons)), None)
