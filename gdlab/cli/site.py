"""`gdlab site` and `gdlab serve`: the course in a browser."""

from contextlib import suppress
from pathlib import Path

import click

from gdlab.cli.authoring import FOLDER, require_fit_for_students
from gdlab.cli.output import open_in_browser, say
from gdlab.text import counted


@click.command(short_help="Write the course as a static site, for any web host.")
@click.argument("names", metavar="[EXERCISE]...", nargs=-1)
@click.option("--out", required=True, metavar="DIR", type=FOLDER, help="The folder to write into.")
def site(names: tuple[str, ...], out: Path) -> None:
    """Write pages on which a learner reads, codes and is checked, with nothing to install.

    Each EXERCISE is a built-in name or a path. With none, the site has the built-in course. Of your own exercises it
    holds no more than a bundle does. The first build needs npm and the network.
    """
    from grader.exercise.load import find_exercise
    from grader.site.build import write_site
    from grader.student.course import built_in_course

    exercises = [find_exercise(name) for name in names or [entry.name for entry in built_in_course()]]
    for exercise in exercises:
        if not exercise.built_in:
            say(f"{exercise.name}:")
            require_fit_for_students(exercise)
    size = write_site(exercises, out, say)
    say(f"Wrote {counted(len(exercises), 'exercise')} to {out}, {size / 1e6:.0f} MB in all.")
    say("Copy that folder to any web host. To see it here, give it to `gdlab serve`.")


@click.command(short_help="Open the course, or another site, in your browser.")
@click.argument("folder", metavar="[DIR]", required=False, type=FOLDER)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: 8730]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Serve a site to this machine alone. DIR is one that `gdlab site` wrote. With none, it is the built-in course."""
    from grader.site.serve import PORT, server_for

    with server_for(folder or built_course(), PORT if port is None else port) as server:
        say(f"Open {server.address}\nYour work is kept in the browser. Ctrl-C stops this.")
        with suppress(KeyboardInterrupt):
            if not no_browser:
                open_in_browser(server.address)
            server.serve_forever()


def built_course() -> Path:
    """The built-in course's site, which is kept in the user's cache until gdlab changes."""
    from grader.exercise.load import find_exercise
    from grader.site.build import write_site
    from grader.site.parts import cached
    from grader.student.course import built_in_course
    from grader.student.wheel import package_files

    def build(folder: Path) -> None:
        say("Building the course.")
        write_site([find_exercise(entry.name) for entry in built_in_course()], folder, say)

    return cached("course", b"".join(package_files(with_solutions=True).values()), build)
