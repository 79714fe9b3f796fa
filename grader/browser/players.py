"""The learner's own descent, beside the right one wherever that comparison is true, and otherwise alone."""

from typing import TYPE_CHECKING, Any

import numpy as np

from gdlab.core.difference import close
from gdlab.errors import InputError
from gdlab.trace import Run, Trace, trace_of
from gdlab.trace.compare import diff
from grader.browser.replies import Player
from grader.execute.code import Code
from grader.marking.grader import Grader
from grader.records.result import Result, Submission, TaskResult, WrongStep
from grader.tasks.functions.diagnose.first_step import is_late_to_start, replay_of
from grader.tasks.functions.models.descents import descent_of
from grader.tasks.functions.models.paths import path_of, solution_loop
from grader.tasks.functions.reference import FunctionReference
from grader.tasks.functions.runs import FileRuns
from grader.tasks.wrong_step import traces

if TYPE_CHECKING:
    from grader.tasks.scripts.lab import LabDescent

STOPPED_IDS = ("timeout", "memory", "output", "crash")  # of diagnoses. Such code is not run yet again
NEARLY = 1e-4  # runs that are this close differ by an epsilon or the like, which is no mistake
RIGHT_NAME = "expected"


def player_after_check(grader: Grader, submission: Submission, result: Result) -> Player | None:
    """The first steps of a loop task: the first that is not right, or else the last."""
    if any(task.diagnosis and task.diagnosis.id in STOPPED_IDS for task in result.tasks):
        return None
    tasks = grader.exercise.spec.tasks
    written = [task for task in result.tasks if task.name in tasks and task.status not in ("todo", "unjudged")]
    loops = [task for task in written if tasks[task.name].role == "loop" or tasks[task.name].measure == "steps"]
    wrong = [task for task in loops if task.status != "passed"]
    for task in [*wrong, *reversed(loops)]:
        steps = (task.diagnosis and task.diagnosis.wrong_step) or first_steps_of(grader, submission, task.name)
        if steps:
            return loop_player(task, steps)
    return None


def loop_player(task: TaskResult, steps: WrongStep) -> Player | None:
    own, right = traces(steps, task.name)
    caption = f"The first steps of your {task.name}"
    agree = diff(own, right) is None
    if agree != (task.status == "passed"):  # the fault lies elsewhere, or the gap is too small to be one
        return player(caption, own, None)
    return player(caption, own, right)


def first_steps_of(grader: Grader, submission: Submission, name: str) -> WrongStep | None:
    """A loop's first steps as the learner wrote it, with the right ones. None if they cannot be replayed."""
    if not isinstance(grader.reference, FunctionReference):
        return None
    cases = grader.reference.cases
    loop = solution_loop(cases, name)
    descent = descent_of(cases, loop) if loop else None
    if loop is None or descent is None:
        return None
    runs = FileRuns(grader.executor, cases, Code(submission))
    with runs.new_attempt(skip=runs.demo_statements([name])) as attempt:
        outcomes = cases.kinds[name].observe(attempt, cases.calls(name).steps)
    actual = path_of([*outcomes], loop.path.thetas[0], loop.places)
    if actual is None or is_late_to_start(actual, loop.path):
        return None
    return replay_of(descent, actual, loop.path, step=0, quantity="next_theta", message="")


def player_for_run(own: list[Trace], right: list[Trace]) -> Player | None:
    """The first of a run's descents that differs from the right one, or else its first."""
    different = (place for place, pair in enumerate(zip(own, right)) if diff(*pair))
    place = next(different, 0)
    caption = "Your descent" if len(own) == 1 else f"Descent {place + 1} of the {len(own)} that were traced"
    if right and is_comparable(own[place], right[place]):
        return player(caption, own[place], right[place])
    return player(caption, own[place], None)


@np.errstate(all="ignore")
def is_comparable(own: Trace, right: Trace) -> bool:
    """Whether two runs set out on the same problem, and either agree or differ by more than a hair."""
    if own.X.shape != right.X.shape or not np.array_equal(own.y, right.y):
        return False
    if not np.array_equal(own.theta_at(0), right.theta_at(0)):
        return False
    if own.run.update != right.run.update or own.run.model != right.run.model:  # a slip can mislead the tracer
        return False
    is_nearly_right = len(own) == len(right) and close(own.thetas, right.thetas, NEARLY).all()
    return not is_nearly_right or diff(own, right) is None


def lab_trace(lab: "LabDescent", own: Trace) -> list[Trace]:
    """A script exercise's descent, if the learner's is on the same data in the same order."""
    if own.X.shape != lab.X.shape or not np.allclose(own.X, lab.X, rtol=1e-9) or not own.run.is_least_squares:
        return []
    settings: dict[str, Any] = {"features": own.run.features, "bias": own.run.bias}
    run = Run(name=RIGHT_NAME, alpha=lab.rule.alpha, convention=lab.objective.gradient_scale, **settings)
    return [trace_of(run, lab.X, lab.y, lab.thetas)]


def player(caption: str, own: Trace, right: Trace | None) -> Player | None:
    from gdlab.replay.page import player_html  # slow to import, and not needed until there is a descent

    try:
        html = player_html(own, right)
    except InputError:
        return None
    if right is None:
        return Player(f"{caption}.", html, is_compared=False)
    return Player(f"{caption}, beside the right run.", html, is_compared=True)
