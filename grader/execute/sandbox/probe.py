"""See that confinement holds: before any learner code runs, a child must fail to read the staff's files."""

import os
import shlex
from contextlib import AbstractContextManager
from importlib.util import find_spec

from gdlab.errors import InputError
from grader.execute.executor import Stopped
from grader.execute.sandbox.child import SandboxChild
from grader.execute.sandbox.places import Places
from grader.execute.sandbox.protocol import PROBE, CannotConfine

ROUTES = (
    "Grade on Linux 5.13 or later with Landlock on (current Ubuntu, Debian and Fedora have it; a virtual "
    "machine will do), or pass --unconfined to run the students' code with all your own rights."
)


def require_confinement(new_child: AbstractContextManager[SandboxChild], places: Places, level: str) -> None:
    """Raise InputError, with a remedy, if the child can read the staff's files or cannot read Python's."""
    # Another user is kept out by permissions, which differ from file to file: the folder itself must be shut.
    secrets = sorted(places.staff) if level == "user" else _one_file_from_each(places)
    needed = _library_files()
    try:
        with new_child as child:
            reached = child.ask(PROBE, {"paths": secrets + needed}, seconds=10)
    except (CannotConfine, Stopped) as error:
        raise InputError(f"Submissions cannot be confined here: {error}", ROUTES) from None

    exposed = [path for path in secrets if path in reached]
    if exposed:
        cause = f"Submissions cannot be confined here: a trial process could read {exposed[0]}."
        remedy = ROUTES
        if level == "user":
            remedy = f"Make the staff's files root-only (chmod go= {shlex.join(exposed)}), or: {ROUTES}"
        raise InputError(cause, remedy)
    missing = [path for path in needed if path not in reached]
    if missing:
        cause = f"Submissions cannot be confined here: they could not read Python's own {missing[0]}."
        raise InputError(cause, f"Install Python and gdlab where every user can read them, or: {ROUTES}")


def _library_files() -> list[str]:
    """Files that a child must be able to read. One that could not import would fail correct code."""
    files = []
    for name in ("json", "numpy"):
        spec = find_spec(name)
        if spec and spec.origin:
            files.append(spec.origin)
    return files


def _one_file_from_each(places: Places) -> list[str]:
    open_to_child = places.libraries | {places.home}
    files = [_first_file(path, open_to_child) for path in sorted(places.staff)]
    return [file for file in files if file]


def _first_file(top: str, skipped: set[str]) -> str | None:
    if os.path.isfile(top):
        return top
    for folder, subfolders, names in os.walk(top):
        for name in list(subfolders):
            if os.path.join(folder, name) in skipped:
                subfolders.remove(name)  # so the walk leaves it out
        for name in names:
            path = os.path.join(folder, name)
            if os.path.isfile(path) and not os.path.islink(path):
                return path
    return None
