"""The record of one check of an exercise, and the checks of its solution and its starter."""

from dataclasses import dataclass, field

from gdlab.text import counted
from grader.authoring.bench import Bench
from grader.authoring.starter import starter_in_step, starter_path
from grader.exercise.load import Exercise
from grader.records.result import RIGHT, TaskResult
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.descents import descent_of
from grader.tasks.functions.models.objectives import model_of
from grader.tasks.functions.models.paths import solution_loop


@dataclass(frozen=True)
class ExerciseCheck:
    """Something that should be true of an exercise, and what speaks against it."""

    claim: str
    problems: list[str] = field(default_factory=list)  # any of these fails validation
    notes: list[str] = field(default_factory=list)  # these fail nothing


def check_solution(bench: Bench) -> ExerciseCheck:
    """Check that the solution passes every task."""
    exercise = bench.exercise
    if exercise.spec.is_script:
        claim = "The solution earns full marks."
    else:
        visible = counted(len(exercise.spec.cases), "visible case")
        claim = f"The solution passes {visible} and {len(exercise.hidden)} hidden."
    result = bench.result(bench.solution.text, evidence=True)
    problems = [why_failed(task) for task in result.tasks if task.status not in RIGHT]
    notes = [f"{notice.where}: {notice.message}".removeprefix(": ") for notice in result.notices]
    for name, task in exercise.spec.tasks.items():
        note = note_on_role(bench.cases, name) if task.role else None
        if note:
            notes.append(note)
    return ExerciseCheck(claim, problems, notes)


def note_on_role(cases: Cases, name: str) -> str | None:
    """Why a task's `role` does less than its author expects, if it does."""
    role = cases.kinds[name].task.role
    if role in ("cost", "gradient") and not model_of(cases, name):
        return (
            f"The visible cases do not show {name} to be the {role} of one linear, ridge or logistic regression, "
            "so its `role` adds nothing. If it is, add a case with 3 or more rows, in which no parameter or λ is 0."
        )
    if role == "formula":
        [verdict] = cases.expected(cases.calls(name).visible[0]).parts
        if not str(verdict.data).startswith("equal"):
            return (
                f"The solution's {name} is not the gradient of any cost that gdlab knows, "
                "so its `role` cannot tell a right formula from a wrong one."
            )
    if role != "loop":
        return None
    loop = solution_loop(cases, name)
    if loop is None:
        return (
            f"gdlab cannot find the count of steps and the first parameters among the arguments of {name}, "
            "with the last parameters among its results, so its `role` adds nothing."
        )
    if descent_of(cases, loop) is None:
        return (
            f"The steps of {name} match no descent that gdlab knows (plain, momentum or Adam, on a regression), "
            "so its first wrong step will have no replay."
        )
    return None


def why_failed(task: TaskResult) -> str:
    if task.evidence:
        first = task.evidence[0]
        return f"{task.name} on case `{first.case}`: expected {first.expected}, but the solution gives {first.actual}."
    reason = task.diagnosis.message if task.diagnosis else task.status
    return f"{task.name}: {reason}"


def check_starter_file(exercise: Exercise) -> ExerciseCheck:
    """Check that the starter on disk is the one that the markers give."""
    problems = []
    if not starter_in_step(exercise):
        path = starter_path(exercise)
        fault = "differs from what the markers give" if path.exists() else "is missing"
        problems.append(f"{path} {fault}. `gdlab validate` with --write-starter writes it.")
    return ExerciseCheck("The starter is in step with the solution.", problems)


def check_starter_score(bench: Bench, starter: str) -> ExerciseCheck:
    """Check that the starter gives no answer away."""
    problems = []
    for task in bench.result(starter).tasks:
        if task.score or task.status in RIGHT:
            how_right = "partly right" if task.status == "failed" else "right"
            problems.append(f"{task.name} is already {how_right} in the starter. Mark its solution.")
    return ExerciseCheck("The starter scores zero.", problems)
