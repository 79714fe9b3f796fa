"""`gdlab start`, `gdlab check` and `gdlab hint`."""

from pathlib import Path

import click

from gdlab.cli.output import say_json

FILE = click.argument("file", required=False, type=click.Path(path_type=Path))
EXERCISE = click.option(
    "--exercise", metavar="EXERCISE", help="A built-in name or a folder.  [default: found from FILE or the folder]"
)


@click.command(short_help="Copy the course into a folder.")
def start() -> None:
    """Copy the course into a folder."""


@click.command(short_help="Check your work, and show what to fix next.")
@FILE
@EXERCISE
@click.option("--prove", is_flag=True, help="Have SymPy prove a passing cost or gradient right.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def check(file: Path | None, exercise: str | None, prove: bool, as_json: bool) -> None:
    """Check a script or notebook."""
    from grader.student.checker import Check, Checker
    from grader.student.report import check_text, coloured, public_record

    with Checker(file, exercise, prove) as checker:
        found = checker.check()
    if as_json and isinstance(found, Check):
        say_json(public_record(found.result))
    else:
        click.echo(coloured(check_text(found)))
    raise SystemExit(int(isinstance(found, Check) and not found.result.passed))


@click.command(short_help="Get a hint for the next thing to fix.")
def hint() -> None:
    """Get a hint."""
