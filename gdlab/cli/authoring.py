"""`gdlab new`, `validate`, `release` and `schema`: the instructor's kit."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from gdlab.cli.output import say

if TYPE_CHECKING:
    from grader.authoring.validate import Check


def show(checks: Iterable["Check"]) -> bool:
    """Print each check as it is made. Returns whether all hold."""
    held = True
    for check in checks:
        say(f"✗ Not so: {check.claim}" if check.problems else f"✓ {check.claim}")
        for line in [*(f"✗ {problem}" for problem in check.problems), *check.notes]:
            say(f"    {line}")
        held &= not check.problems
    return held


@click.command(short_help="Prove that an exercise grades as you mean it to.")
@click.argument("exercise")
@click.option("--write-starter", is_flag=True, help="First replace the starter with one made from the solution.")
@click.option("--seeds", type=click.IntRange(1, 10_000), default=20, show_default=True, metavar="N", help="To try.")
@click.option("--mutants/--no-mutants", default=True, help="List mechanical changes that no case catches.")
def validate(exercise: str, write_starter: bool, seeds: int, mutants: bool) -> None:
    """Grade the solution, the starter, each known mistake and mutants of EXERCISE, a built-in name or a path.

    Exits with 1 if a check fails. Mutants that survive are listed, and fail nothing.
    """
    from grader.authoring import starter
    from grader.authoring.validate import checks_of
    from grader.exercise import find_exercise

    found = find_exercise(exercise)
    if write_starter:
        starter.write_starter(found)
        say(f"Wrote {starter.starter_path(found)}.")
    valid = show(checks_of(found, seeds, mutants))
    say(f"\n{found.name} is {'valid' if valid else 'not valid yet'}.")
    raise SystemExit(int(not valid))
