"""Grade one student's folder into Gradescope's results.json.

python -m grader.classroom.gradescope EXERCISE /autograder/submission /autograder/results/results.json
"""

import json
from pathlib import Path

import click

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.text import printable
from grader.classroom.grading.student import GradingPlan, prepare_request, wanted_by
from grader.classroom.intake.lms import Student
from grader.classroom.intake.students import HandIn
from grader.classroom.jobs import Jobs
from grader.classroom.records import StudentRecord
from grader.classroom.reports.gradescope import gradescope_results
from grader.exercise.load import Exercise, find_exercise
from grader.records.result import Result
from grader.submission.items import on_disk

PATIENCE = 270.0  # two tries fit in the ten minutes after which Gradescope gives a zero


def grade_one(exercise: Exercise, folder: Path, private: Path, seed: int, confined: bool) -> StudentRecord:
    hand_in = HandIn(Student("submission"), [("", on_disk(folder.resolve()))] if folder.exists() else [])
    with Jobs(GradingPlan(exercise, seed, confined, [folder, private]), 1, PATIENCE) as jobs:
        [(_, record)] = jobs.grade([prepare_request(hand_in, wanted_by(exercise))])
    return record


def write(path: Path, result: Result) -> None:
    text = json.dumps(gradescope_results(result), indent=1, allow_nan=False)
    with written_whole(path) as draft:
        draft.write_text(text, encoding="ascii")


@click.command()
@click.argument("exercise")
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
def main(exercise: str, submission: Path, results: Path, seed: int | None, unconfined: bool) -> None:
    """Grade the folder SUBMISSION. Exits with 1 if there is no mark: the grader failed, or could not judge.

    What is printed is for staff.
    """
    results.parent.mkdir(parents=True, exist_ok=True)
    write(results, Result("", "error", None, 0))  # stands if this process is killed
    try:
        found = find_exercise(exercise)
        seed = found.seed if seed is None else seed
        click.echo(f"Seed: {seed}")
        record = grade_one(found, submission, results.parent, seed, not unconfined)
    except InputError as error:
        raise click.ClickException(printable(str(error))) from None
    write(results, record)
    for remark in record.for_staff:
        click.echo(printable(f"For staff: {remark}"))
    if record.fault:
        raise click.ClickException(record.fault)
    if record.status == "unjudged":
        causes = [f"{task.name}: {task.diagnosis.message}" for task in record.unjudged if task.diagnosis]
        raise click.ClickException(printable("\n".join(["gdlab could not judge this. Mark it by hand.", *causes])))


if __name__ == "__main__":
    main()
