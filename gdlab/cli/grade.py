"""`gdlab grade`: from the LMS's download to the gradebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdlab.cli.output import say
from gdlab.errors import InputError
from gdlab.text import command_line

if TYPE_CHECKING:
    from grader.exercise.load import Exercise

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
INTERRUPTED = 130  # the usual exit status after Ctrl-C


@click.command(short_help="Grade a class, and write feedback, a report and a gradebook.")
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=FOLDER,
    help="The folder for the results. Use it again to resume, regrade or add a late batch.",
)
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Students at a time.  [default: one a core]")
@click.option("--only", metavar="STUDENT", help="Regrade one student, and show the code and the failing cases.")
@click.option("--sheet", type=EXISTING_FILE, metavar="CSV", help="A Canvas gradebook or Moodle worksheet to fill in.")
@click.option("--column", metavar="TITLE", help="The sheet's column for this exercise, if that is not plain.")
@click.option("--id-column", metavar="TITLE", help="The sheet's column that holds the ids of these submissions.")
@click.option("--overrides", type=EXISTING_FILE, metavar="YAML", help="[default: DIR/overrides.yaml]")
@click.option("--pattern", metavar="REGEX", help="Finds (?P<student>...) in the names of another system's download.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**53),
    metavar="N",
    help="For hidden inputs.  [default: the exercise's]",
)
@click.option("--remove", multiple=True, metavar="STUDENT", help="Take this student's earlier result out of DIR.")
@click.option("--remove-absent", is_flag=True, help="Take everyone who is not in these submissions out of DIR.")
@click.option("--same-exercise", is_flag=True, help="Confirm that DIR holds the results of this very exercise.")
@click.option("--unconfined", is_flag=True, help="Accept that students' code can read and change your files.")
def grade(exercise_name: str, jobs: int | None, **other_options: Any) -> None:
    """Grade SUBMISSIONS: a folder of files, folders or zips, or a Canvas, Moodle or Gradescope download.

    EXERCISE is a built-in name or a path. Exits with 1 if a mark is missing or in doubt until a person has looked.
    """
    from grader.classroom.grading.options import GradeOptions
    from grader.classroom.reports.terminal import class_text, inspection_text
    from grader.classroom.run import grade_class
    from grader.execute.workers import processors

    options = GradeOptions(jobs=jobs or processors(), **other_options)
    if (options.column or options.id_column) and not options.sheet:
        raise InputError("--column and --id-column name columns of the --sheet.", "Give --sheet as well.")
    if options.remove_absent and options.only:
        raise InputError("--remove-absent takes the batch for the whole class, and --only grades one.", "Give one.")
    exercise = find_staff_exercise(exercise_name)
    try:
        finished = grade_class(exercise, options, progress)
    except KeyboardInterrupt:
        say("\nInterrupted. Finished results are kept: the same command carries on from here.", err=True)
        raise SystemExit(INTERRUPTED) from None

    if finished.inspected:
        request, record = finished.inspected
        inspection = inspection_text(record, request.answer.submission, finished.run)
        say(inspection + "\n")
    say(class_text(finished.run, finished.overview, finished.graded_count))
    say(f"\nIn {options.out}: {', '.join(finished.written)} and feedback/. Start with report.html.")
    say(f"To mark by hand and comment:  {command_line('gdlab', 'review', options.out)}")
    raise SystemExit(1 if finished.overview.needs_staff else 0)


def find_staff_exercise(name: str) -> "Exercise":
    """The exercise with this name or path. The bundle that was released to students will not do."""
    from grader.exercise.load import KEY_FILE, find_exercise

    exercise = find_exercise(name)
    key_file = exercise.folder / KEY_FILE
    if not exercise.solution and key_file.exists():
        raise InputError(
            f"{exercise.folder} is a students' bundle. It has no hidden cases, so typed-in answers would pass.",
            "Grade with the exercise that it was released from.",
        )
    return exercise


@contextmanager
def progress(students: int) -> Iterator[Callable[[], None]]:
    """Show a bar in a terminal. In a log, write a line at each tenth of a large class."""
    bar: Any = click.progressbar(length=students, label="Grading", show_pos=True, file=sys.stderr)
    students_per_line = max(100, students // 10)

    def advance() -> None:
        if sys.stderr.isatty():
            bar.update(1)
            return
        bar.make_step(1)
        if bar.pos % students_per_line == 0:
            say(f"{bar.pos:,} of {students:,}", err=True)

    with bar:
        yield advance
