"""The `gdlab` command. Each command's module imports the heavy libraries only when it runs."""

import io
import sys
from importlib import import_module

import click

from gdlab.cli.output import say
from gdlab.errors import InputError
from gdlab.text import SPELL_OUT

# Command -> its module in this package, in the order that --help lists them.
COMMANDS = {
    "demo": "demo",
    "run": "run",
    "sweep": "sweep",
    "trace": "trace",
    "replay": "replay",
    "plot": "replay",
    "diff": "replay",
    "derive": "derive",
    "start": "student",
    "check": "student",
    "hint": "student",
    "grade": "grade",
    "new": "authoring",
    "validate": "authoring",
    "release": "authoring",
    "schema": "authoring",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"gdlab.cli.{COMMANDS[name]}"), name) if name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gdlab")
def gdlab() -> None:
    """Learn linear regression by gradient descent. New here? Run `gdlab demo`."""


def main() -> None:
    """Exit with 0 when done, 1 for a negative answer and 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    try:
        gdlab(prog_name="gdlab")
    except InputError as error:
        say(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        say(f"Error: {where}{error.strerror or error}.\nCheck the path, its permissions and the disk.", err=True)
        sys.exit(2)
