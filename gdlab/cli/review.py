"""`gdlab review`: from automatic marks to final ones."""

import getpass
from contextlib import suppress
from pathlib import Path

import click

from gdlab.cli.output import open_in_browser, say


@click.command(short_help="Mark a graded class by hand, in a browser.")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--name", metavar="NAME", help="Who is marking.  [default: your login]")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: 8731, or any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--update", is_flag=True, help="Apply your edits of overrides.yaml and review/ to the outputs, and exit.")
def review(folder: Path, name: str | None, port: int | None, no_browser: bool, update: bool) -> None:
    """Mark manual tasks, comment and change marks, for one student or a whole group. Nothing is regraded.

    DIR is the folder that `gdlab grade` wrote. The page can be reached from this machine only.
    """
    if update:
        update_and_exit(folder)
    from grader.classroom.review.server import Review, listening

    session = Review(folder, name or login())
    server, address = listening(session, port)
    session.updater.request()  # the last server may have been killed between a save and its update
    say(f"Marking {session.marks.run.title} at {address}\nEach save is kept at once. Ctrl-C stops this.")
    with suppress(KeyboardInterrupt):
        if not no_browser:
            open_in_browser(address)
        server.serve_forever()
    session.updater.wait()
    if session.updater.fault:
        say(f"The outputs are out of date: {session.updater.fault}", err=True)
        raise SystemExit(1)
    say(f"\nThe reports and uploads in {folder} are up to date.")


def update_and_exit(folder: Path) -> None:
    from grader.classroom.reports.terminal import class_text
    from grader.classroom.review.update import update_outputs

    run, overview = update_outputs(folder)
    say(class_text(run, overview, graded_count=None))
    raise SystemExit(1 if overview.needs_staff else 0)


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
