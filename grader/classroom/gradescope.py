"""Grade one student's folder into Gradescope's results.json.

python -m grader.classroom.gradescope EXERCISE /autograder/submission /autograder/results/results.json
"""

import json
from pathlib import Path

import click

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.text import printable
from grader.classroom.grading.student import GradingPlan, prepare_request
from grader.classroom.intake.student import HandIn, Student
from grader.classroom.intake.wanted import wanted_by
from grader.classroom.jobs import Jobs
from grader.classroom.records import StudentRecord
from grader.classroom.reports.gradescope import gradescope_results
from grader.exercise.load import find_exercise
from grader.records.result import Result
from grader.submission.items import on_disk

PATIENCE = 270.0  # two tries fit in the ten minutes after which Gradescope gives a zero
PLACEHOLDER_RESULT = Result(student="", status="error", score=None, max_score=0)


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("submission", type=click.Path(path_type=Path))
@click.argument("results", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--seed",
    type=click.IntRange(0),
    envvar="GDLAB_SEED",
    show_envvar=True,
    help="For the hidden inputs.  [default: the exercise's own]",
)
@click.option("--unconfined", is_flag=True, help="Let the code read and write whatever this user can.")
def main(exercise_name: str, submission: Path, results: Path, seed: int | None, unconfined: bool) -> None:
    """Grade the folder SUBMISSION. Exits with 1 if there is no mark: the grader failed, or could not judge.

    What is printed is for staff.
    """
    results.parent.mkdir(parents=True, exist_ok=True)
    write_result(results, PLACEHOLDER_RESULT)  # stands if this process is killed
    try:
        exercise = find_exercise(exercise_name).automatic_part  # Gradescope has manual questions of its own
        if seed is None:
            seed = exercise.seed
        click.echo(f"Seed: {seed}")
        private = [submission, results.parent]
        plan = GradingPlan(exercise, seed, confined=not unconfined, private=private)
        record = grade_folder(submission, plan)
    except InputError as error:
        raise click.ClickException(printable(str(error))) from None
    write_result(results, record)

    for remark in record.for_staff:
        click.echo(printable(f"For staff: {remark}"))
    if record.fault:
        raise click.ClickException(record.fault)
    if record.status == "unjudged":
        raise click.ClickException(request_for_hand_marking(record))


def grade_folder(folder: Path, plan: GradingPlan) -> StudentRecord:
    """Grade what is in the folder, in a job of its own so that a grader that hangs can be stopped."""
    hand_in = HandIn(Student("submission"), items=[])
    if folder.exists():
        item = on_disk(folder.resolve())
        hand_in.items.append(("" if item.has_children else item.name, item))
    request = prepare_request(hand_in, wanted_by(plan.exercise))
    with Jobs(plan, 1, PATIENCE) as jobs:
        [(_, record)] = jobs.grade([request])
    return record


def write_result(path: Path, result: Result) -> None:
    text = json.dumps(gradescope_results(result), indent=1, allow_nan=False)
    with written_whole(path) as draft:
        draft.write_text(text, encoding="ascii")


def request_for_hand_marking(record: StudentRecord) -> str:
    lines = ["gdlab could not judge this. Mark it by hand."]
    for task in record.unjudged:
        if task.diagnosis:
            lines.append(f"{task.name}: {task.diagnosis.message}")
    return printable("\n".join(lines))


if __name__ == "__main__":
    main()
