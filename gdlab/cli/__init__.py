"""The `gdlab` command. Each command's module imports the heavy libraries only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from gdlab.cli.output import say
from gdlab.errors import InputError
from gdlab.text import SPELL_OUT, command_line

STAFF_LIBRARIES = ("flask", "pandas")  # the extra of that name in pyproject.toml
NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's own few hundred spend a tenth of a command on finding no garbage

# Command -> its module in this package, in the order that --help lists them.
COMMANDS = {
    "demo": "demo",
    "run": "run",
    "predict": "predict",
    "sweep": "sweep",
    "trace": "trace",
    "replay": "replay",
    "plot": "replay",
    "diff": "replay",
    "derive": "derive",
    "serve": "site",
    "start": "student",
    "check": "student",
    "hint": "student",
    "grade": "grade",
    "review": "review",
    "new": "authoring",
    "validate": "authoring",
    "release": "authoring",
    "site": "site",
    "schema": "authoring",
}


class Commands(click.Group):
    """A group that imports a command's module only when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module = import_module(f"gdlab.cli.{COMMANDS[name]}")
        return getattr(module, name)


HELP_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@click.group(cls=Commands, context_settings=HELP_SETTINGS)
@click.version_option(package_name="gdlab")
def gdlab() -> None:
    """Learn linear regression by gradient descent. New here? Run `gdlab demo`."""


def main() -> None:
    """Run the command line. Exit with 0 when done, 1 for a negative answer and 2 for bad input."""
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS)
    prepare_output()
    try:
        gdlab(arguments(), prog_name="gdlab")
    except InputError as error:
        say(f"Error: {error}", err=True)
        sys.exit(2)
    except ModuleNotFoundError as error:
        if error.name not in STAFF_LIBRARIES:
            raise
        remedy = command_line(sys.executable, "-m", "pip", "install", error.name)
        say(f"Error: This needs {error.name}, which a student's install leaves out.\nInstall it: {remedy}", err=True)
        sys.exit(2)
    except OSError as error:
        say(f"Error: {cause_and_remedy(error)}", err=True)
        sys.exit(2)


def cause_and_remedy(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.filename:
        cause = f"{error.filename}: {cause}"
    remedy = "Check the path, its permissions and the disk."
    if sys.platform == "win32" and isinstance(error, PermissionError):
        remedy = f"If another program has the file open, close it there. {remedy}"
    return f"{cause}.\n{remedy}"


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
    words = sys.argv[1:]
    if sys.platform != "win32":
        return words
    return [with_home_folder(word) for word in words]


def with_home_folder(word: str) -> str:
    if word == "~" or word.startswith(("~/", "~\\")):
        return os.path.expanduser(word)
    return word
