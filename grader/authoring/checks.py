"""The record of one check of an exercise, and the checks of its solution and its starter."""

from dataclasses import dataclass, field

from gdlab.text import counted
from grader.authoring.bench import Bench
from grader.authoring.starter import starter_in_step, starter_path
from grader.exercise.load import Exercise
from grader.records.result import RIGHT, TaskResult
from grader.tasks.functions.diagnose.algebra import model_of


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
        if task.role in ("cost", "gradient") and not model_of(bench.cases, name):
            notes.append(f"{name} is not the {task.role} of plain least squares, so its `role` adds nothing.")
    return ExerciseCheck(claim, problems, notes)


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
