"""Run: the learner's file as Python would run it, and the descent that it takes."""

import ast
import random
from functools import lru_cache

from gdlab.source.names import bound_names, is_import
from gdlab.trace import Trace
from grader.browser.checking import grader_for
from grader.browser.course import exercise_named, submission_of
from grader.browser.players import RIGHT_NAME, lab_trace, player_for_run
from grader.browser.replies import Note, Player, RunReply
from grader.browser.run_errors import failure_note, syntax_note
from grader.browser.whole_runs import WholeRun, run_whole
from grader.execute.code import Code
from grader.execute.runner.stand_ins import HELPER_PREFIX
from grader.exercise.load import Exercise
from grader.tasks.scripts.reference import ScriptReference

NO_PLOTS = "Plots are not drawn here. To see yours, download your file, and run it on a computer that has matplotlib."


def run(exercise: str, code: str) -> RunReply:
    loaded = exercise_named(exercise)
    file = Code(submission_of(loaded, code))
    if file.source.problems:
        return RunReply("", syntax_note(file.source.problems[0], file.source.lines), [], None)

    # A random start differs each time, and the right run shares it.
    seed = random.SystemRandom().getrandbits(32) if "random" in code else 0
    own = run_whole(loaded, file, seed, "your run")
    notices = [Note(NO_PLOTS)] if own.drew else []
    failure = failure_note(own.failure, loaded, file) if own.failure else None
    return RunReply(own.printed, failure, notices, player_of(own, loaded, file, seed))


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
    right = right_run(exercise.name, with_right_functions(exercise, file.source.tree), seed)
    ended_early = own.failure is not None and not own.has_misses and len(own.traces) < len(right.traces)
    if right.failure or not (ended_early or len(own.traces) == len(right.traces)):
        return []
    return right.traces


@lru_cache(maxsize=1)  # a learner mostly changes only their functions
def right_run(exercise: str, code: str, seed: int) -> WholeRun:
    loaded = exercise_named(exercise)
    return run_whole(loaded, Code(submission_of(loaded, code)), seed, RIGHT_NAME)


def lab_traces(own: WholeRun, exercise: Exercise) -> list[Trace]:
    """The descent that a script exercise asks for, if the script takes just one."""
    reference = grader_for(exercise.name).grader.reference
    assert isinstance(reference, ScriptReference)
    return lab_trace(reference.lab, own.traces[0]) if len(own.traces) == 1 else []


def with_right_functions(exercise: Exercise, tree: ast.Module) -> str:
    """The learner's script with the solution's functions. It keeps whatever data and settings they chose to try."""
    assert exercise.solution
    tasks = exercise.spec.tasks
    names = [name for name, task in tasks.items() if task.is_function]
    right = exercise.solution.stand_ins(names, [], tasks, HELPER_PREFIX).body
    replaced = bound_names(*[node for node in right if not is_import(node)])
    kept = [node for node in tree.body if not (isinstance(node, ast.FunctionDef) and node.name in replaced)]
    return ast.unparse(ast.Module([*right, *kept], type_ignores=[]))
