"""The `gdlab` command. Each command's module imports the heavy libraries only when it runs."""

import io
import os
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
    prepare_output()
    try:
        gdlab(arguments(), prog_name="gdlab")
    except InputError as error:
        say(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the disk."
        if sys.platform == "win32" and isinstance(error, PermissionError):
            remedy = f"If another program has the file open, close it there. {remedy}"
        say(f"Error: {where}{error.strerror or error}.\n{remedy}", err=True)
        sys.exit(2)


def prepare_output() -> None:
    """Make any text printable, and colours visible."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # or the older console window shows colour codes as text


def arguments() -> list[str]:
    """The command line as it was typed, with ~ for the home folder where the shell leaves that to the program.

    On Windows, Click would also expand patterns, and so take lab[1].py to mean lab1.py.
    """
    if sys.platform != "win32":
        return sys.argv[1:]
    return [os.path.expanduser(word) if word[:2] in ("~", "~/", "~\\") else word for word in sys.argv[1:]]
