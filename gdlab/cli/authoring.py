"""`gdlab new`, `validate`, `release` and `schema`: the instructor's kit."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gdlab.cli.output import say
from gdlab.text import command_line

if TYPE_CHECKING:
    from grader.authoring.checks import ExerciseCheck
    from grader.exercise.load import Exercise

FOLDER = click.Path(file_okay=False, path_type=Path)


def show_checks(checks: Iterable["ExerciseCheck"]) -> bool:
    """Print each check as it is made. Returns whether all hold."""
    all_hold = True
    for check in checks:
        if check.problems:
            all_hold = False
            say(f"✗ Not so: {check.claim}")
        else:
            say(f"✓ {check.claim}")
        for problem in check.problems:
            say(f"    ✗ {problem}")
        for note in check.notes:
            say(f"    {note}")
    return all_hold


@click.command(short_help="Start an exercise of your own.")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--from", "original", metavar="SOURCE", help="An exercise to copy, or your solution as .py or .ipynb.")
def new(folder: Path, original: str | None) -> None:
    """Write a small working exercise into DIR, for you to change."""
    from grader.authoring.drafting import draft_from
    from grader.authoring.scaffold import module_name, scaffold
    from grader.exercise.load import find_exercise

    draft = None
    if original and original.lower().endswith((".py", ".ipynb")):
        draft = draft_from(Path(original), module_name(folder.resolve().name))
    for name in scaffold(folder, draft or (find_exercise(original) if original else None)):
        say(str(folder / name))
    command = command_line("gdlab", "validate", folder / "exercise.yaml", "--write-starter")
    if draft:
        say("\n".join(["\nLeft to do:", *(f"  {item}" for item in draft.left_to_do), f"\nThen:  {command}"]))
    else:
        say(f"\nEdit exercise.yaml, README.md and the files in solution/. Then:  {command}")


@click.command(short_help="Prove that an exercise grades as you mean it to.")
@click.argument("name", metavar="EXERCISE")
@click.option("--write-starter", is_flag=True, help="First replace the starter with one made from the solution.")
@click.option("--write-pictures", is_flag=True, help="First draw the PNG of each of the lesson's live pictures.")
@click.option("--seeds", type=click.IntRange(1, 10_000), default=20, show_default=True, metavar="N", help="To try.")
@click.option("--mutants/--no-mutants", default=True, help="List mechanical changes that no case catches.")
def validate(name: str, write_starter: bool, write_pictures: bool, seeds: int, mutants: bool) -> None:
    """Grade the solution, the starter, each known mistake and mutants of EXERCISE, a built-in name or a path.

    Exits with 1 if a check fails. Mutants that survive are listed, and fail nothing.
    """
    from grader.authoring import lesson_pictures, starter
    from grader.authoring.validate import checks_of
    from grader.exercise.load import find_exercise

    exercise = find_exercise(name)
    if write_starter:
        starter.write_starter(exercise)
        say(f"Wrote {starter.starter_path(exercise)}.")
    if write_pictures:
        for path in lesson_pictures.write_pictures(exercise):
            say(f"Wrote {path}.")
    checks = checks_of(exercise, seeds, mutants)
    if not show_checks(checks):
        say(f"\n{exercise.name} is not valid yet.")
        raise SystemExit(1)
    say(f"\n{exercise.name} is valid.")


@click.command(short_help="Write the students' bundle, or Gradescope's autograder.")
@click.argument("name", metavar="EXERCISE")
@click.option("--out", required=True, metavar="DIR", type=FOLDER, help="The folder to write into.")
@click.option("--gradescope", is_flag=True, help="Write the autograder zip instead. It is for staff alone.")
def release(name: str, out: Path, gradescope: bool) -> None:
    """Write the folder that students get: it checks itself, with no solution or hidden case in it.

    EXERCISE is a built-in name or a path. Exits with 1, writing nothing, if its solution, starter or lesson is faulty.
    """
    from grader.authoring.autograder import write_autograder
    from grader.authoring.bundle import write_bundle
    from grader.authoring.public import public_warnings
    from grader.exercise.load import find_exercise

    exercise = find_exercise(name)
    require_fit_for_students(exercise)
    if gradescope:
        path = write_autograder(exercise, out)
        say(f"\nUpload {path} to Gradescope, and set {exercise.automatic_part.max_score:g} points.")
        if exercise.manual:
            say(f"Add these as manually graded questions there: {', '.join(exercise.manual)}.")
        say("It holds the solution: keep it from students.")
    else:
        files = ", ".join(write_bundle(exercise, out))
        say(f"\nWrote {files}.\nGive students the whole of {out}.")
    for warning in public_warnings(exercise):
        say(warning)


def require_fit_for_students(exercise: "Exercise") -> None:
    """Exit with 1 if its solution, starter or lesson is faulty."""
    from grader.authoring.bench import Bench
    from grader.authoring.soundness import require_full_marks
    from grader.authoring.validate import basic_checks

    with Bench(exercise) as bench:
        if not show_checks(basic_checks(bench)):
            say("\nNothing was released.")
            raise SystemExit(1)
        require_full_marks(bench)


@click.command(short_help="Print the JSON Schema of an exercise's YAML.")
@click.argument("file", type=click.Choice(["exercise", "hidden", "mistakes"]), default="exercise")
def schema(file: str) -> None:
    """Print the JSON Schema of exercise.yaml, hidden.yaml or mistakes.yaml, for an editor."""
    from grader.authoring.schema import schema_text

    click.echo(schema_text(file), nl=False)
