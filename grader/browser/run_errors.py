"""Why a run ended early, in a beginner's words."""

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
from grader.tasks.meanings import meaning_of

NO_PACKAGE = "The browser's Python has no `{}`. If that is spelt rightly, download your file, and run it on a computer."
TOO_LONG = "It was stopped after {:g} seconds. If a loop should have ended by then, look at what ends it."
TOO_MUCH_PRINTED = "It printed more than gdlab allows, and was stopped."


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
    name = undefined_name(failure)
    meaning = unknown_name_text(name, []) if name else meaning_of(failure)
    return f"{meaning}\nPython's words: {pythons}" if meaning else pythons
