"""The student's loop: `gdlab start`, `gdlab check` and `gdlab hint`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from gdlab.cli.output import say, say_json
from gdlab.errors import InputError

FILE = click.argument("file", required=False, type=click.Path(path_type=Path))
EXERCISE = click.option(
    "--exercise", metavar="EXERCISE", help="A built-in name or a folder.  [default: found from FILE or the folder]"
)


@contextmanager
def sandbox_faults_as_errors() -> Iterator[None]:
    """Report a failure of the sandbox as an error. It says nothing about the learner's code, so it gets no score."""
    from grader.execute.executor import ExecutorFault
    from grader.student.report import fault_text

    try:
        yield
    except ExecutorFault as fault:
        raise InputError(fault_text(fault), "Try again. If it happens again, show this to your instructor.") from None


@click.command(short_help="Copy the course into a folder.")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--colab", is_flag=True, help="Add a wheel of gdlab to upload to Colab. Like gdlab, it holds the solutions."
)
def start(folder: Path, colab: bool) -> None:
    """Lay out the course in DIR: a lesson, a script and a notebook for each exercise.

    Nothing is ever overwritten. Run it again to put back what is missing.
    """
    from grader.student.start import start_course

    say(start_course(folder, colab))


@click.command(short_help="Check your work, and show what to fix next.")
@FILE
@EXERCISE
@click.option("--watch", is_flag=True, help="Check again whenever you save.")
@click.option("--prove", is_flag=True, help="Have SymPy prove that a passing cost or gradient is right.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def check(file: Path | None, exercise: str | None, watch: bool, prove: bool, as_json: bool) -> None:
    """Check a script or notebook. With no FILE: the exercise whose folder you are in, or else the first unfinished one.

    Exits with 1 unless every required task passes.
    """
    from grader.student import report
    from grader.student.checker import Checker, FinishedCourse

    if watch and as_json:
        raise InputError("--json prints one result, and --watch never ends.", "Give one of them.")
    algebra = "always" if prove else "failures"
    with sandbox_faults_as_errors(), Checker(file, exercise, algebra) as checker:
        if watch:
            from grader.student.watch import check_on_each_save

            passed = check_on_each_save(checker)
            raise SystemExit(0 if passed else 1)
        checked = checker.check()
        if as_json:
            if isinstance(checked, FinishedCourse):  # JSON needs a result, so it gets the last exercise's
                course = checked.course
                checked = checker.check_entry(course[-1], course)
            say_json(report.public_record(checked.result))
        else:
            text = report.check_text(checked)
            click.echo(report.coloured(text))
    raise SystemExit(0 if checked.passed else 1)


@click.command(short_help="Get a hint for the next thing to fix.")
@FILE
@EXERCISE
def hint(file: Path | None, exercise: str | None) -> None:
    """Get a hint for the one thing to fix next. Each call gives away a little more."""
    from grader.student.checker import Checker
    from grader.student.report import coloured, hint_for

    with sandbox_faults_as_errors(), Checker(file, exercise, algebra="unnamed") as checker:
        checked = checker.check()
    text = hint_for(checked)
    click.echo(coloured(text))
