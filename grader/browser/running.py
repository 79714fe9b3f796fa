"""Run: the learner's file as Python would run it, and the descent that it takes."""

import ast
import random

from gdlab.source import Problem
from gdlab.source.names import bound_names, is_import
from gdlab.trace import Trace
from grader.browser.checking import grader_for
from grader.browser.course import exercise_named, submission_of
from grader.browser.players import RIGHT_NAME, lab_trace, player_for_run
from grader.browser.replies import Note, Player, RunReply, span_in
from grader.browser.whole_runs import SECONDS, WholeRun, missing_packages, run_whole
from grader.execute.code import Code
from grader.execute.obstacles import NO_MODULE, USES_A_LEFTOVER
from grader.execute.runner.stand_ins import HELPER_PREFIX
from grader.exercise.load import Exercise
from grader.records.outcome import Failure
from grader.tasks.failures import top_level_text
from grader.tasks.scripts.reference import ScriptReference

NO_PLOTS = "Plots are not drawn here. To see yours, download your file, and run it on a computer that has matplotlib."
NO_PACKAGE = "The browser's Python has no `{}`. If that is spelt rightly, download your file, and run it on a computer."
ENDLESS = f"It was stopped after {SECONDS:g} seconds. If a loop should have ended by then, look at what ends it."
TOO_DEEP = "Functions called each other, or themselves, too many times over without returning."


def run(exercise: str, code: str) -> RunReply:
    loaded = exercise_named(exercise)
    file = Code(submission_of(loaded, code))
    lines = file.source.lines
    if file.source.problems:
        return RunReply("", syntax_note(file.source.problems[0], lines), [], None)

    seed = random.SystemRandom().getrandbits(32)  # a random start differs each time, and the right run shares it
    own = run_whole(loaded, file, file.source.tree, seed, "your run")
    notices = [Note(NO_PLOTS)] if own.drew else []
    failure = failure_note(own.failure, loaded, file) if own.failure else None
    return RunReply(own.printed, failure, notices, player_of(own, loaded, file, seed))


def syntax_note(problem: Problem, lines: list[str]) -> Note:
    """Python runs none of a file that it cannot read."""
    message = f"Nothing was run. {problem.message}"
    line = problem.line
    if problem.span is None or problem.span[0] >= problem.span[1]:
        return Note(message, span_in(lines, line))
    text = lines[line - 1]
    margin = len(text) - len(text.lstrip())
    start, end = problem.span
    return Note(message, span_in(lines, line, start - margin, end - margin))


def failure_note(failure: Failure, exercise: Exercise, file: Code) -> Note:
    lines = file.source.lines
    if failure.kind == "todo":
        message = "It stops at `raise NotImplementedError`. Your code replaces that line."
        return Note(message, span_in(lines, failure.line, end=0))
    if failure.kind == "cpu":  # the clock ran out at any old line, but the `while` round it says more
        stack = [failure.line or 0, *reversed(failure.callers)]
        loop = next(filter(None, map(file.outline.while_around, stack)), failure.line)
        return Note(ENDLESS, span_in(lines, loop))
    return Note(failure_text(failure, exercise, file), span_in(lines, failure.line))


def failure_text(failure: Failure, exercise: Exercise, file: Code) -> str:
    module = NO_MODULE.search(failure.text)
    if module:
        return NO_PACKAGE.format(module[1])
    missing = missing_packages(exercise, file)
    if missing and "Missing" in failure.text and USES_A_LEFTOVER.search(failure.text):
        return NO_PACKAGE.format(missing[0])
    if failure.name == "RecursionError":
        return TOO_DEEP
    return top_level_text(failure)


def player_of(own: WholeRun, exercise: Exercise, file: Code, seed: int) -> Player | None:
    if not own.traces:
        return None
    return player_for_run(own.traces, right_traces(own, exercise, file, seed))


def right_traces(own: WholeRun, exercise: Exercise, file: Code, seed: int) -> list[Trace]:
    """The right run for each of the learner's descents, or none at all if it is not sure which goes with which."""
    if exercise.spec.is_script:
        return lab_traces(own, exercise)
    if not exercise.solution:
        return []
    right = run_whole(exercise, file, with_right_functions(exercise, file.source.tree), seed, RIGHT_NAME)
    ended_early = own.failure is not None and not own.has_misses and len(own.traces) < len(right.traces)
    if right.failure or not (ended_early or len(own.traces) == len(right.traces)):
        return []
    return right.traces


def lab_traces(own: WholeRun, exercise: Exercise) -> list[Trace]:
    """The descent that a script exercise asks for, if the script takes just one."""
    reference = grader_for(exercise.name).grader.reference
    assert isinstance(reference, ScriptReference)
    return lab_trace(reference.lab, own.traces[0]) if len(own.traces) == 1 else []


def with_right_functions(exercise: Exercise, tree: ast.Module) -> ast.Module:
    """The learner's script with the solution's functions. It keeps whatever data and settings they chose to try."""
    assert exercise.solution
    tasks = exercise.spec.tasks
    names = [name for name, task in tasks.items() if task.is_function]
    right = exercise.solution.stand_ins(names, [], tasks, HELPER_PREFIX).body
    replaced = bound_names(*[node for node in right if not is_import(node)])
    kept = [node for node in tree.body if not (isinstance(node, ast.FunctionDef) and node.name in replaced)]
    return ast.Module([*right, *kept], type_ignores=[])
