"""Trust no mechanism unseen: before any learner code runs, a child must fail to read the staff's files."""

import os
import shlex
from contextlib import AbstractContextManager
from importlib.util import find_spec

from gdlab.errors import InputError
from grader.execute.executor import Stopped
from grader.execute.sandbox.child import Child
from grader.execute.sandbox.places import Places
from grader.execute.sandbox.records import PROBE, CannotConfine

ROUTES = (
    "Grade on Linux 5.13 or later with Landlock on (current Ubuntu, Debian and Fedora have it; a virtual "
    "machine will do), or pass --unconfined to run the students' code with all your own rights."
)


def require_confinement(start: AbstractContextManager[Child], places: Places, level: str) -> None:
    # Another user is kept out by permissions, which differ from file to file: the folder itself must be shut.
    targets = sorted(places.staff) if level == "user" else _one_file_from_each(places)
    # The reverse matters too: a child that could not import would fail correct code.
    needed = [spec.origin for spec in map(find_spec, ["json", "numpy"]) if spec and spec.origin]
    try:
        with start as child:
            reached = child.ask(PROBE, {"paths": targets + needed}, seconds=10)
    except (CannotConfine, Stopped) as error:
        raise InputError(f"Submissions cannot be confined here: {error}", ROUTES) from None

    if exposed := [path for path in targets if path in reached]:
        shut = f"Make the staff's files root-only (chmod go= {shlex.join(exposed)}), or: "
        cause = f"Submissions cannot be confined here: a trial process could read {exposed[0]}."
        raise InputError(cause, shut + ROUTES if level == "user" else ROUTES)
    if missing := [path for path in needed if path not in reached]:
        cause = f"Submissions cannot be confined here: they could not read Python's own {missing[0]}."
        raise InputError(cause, f"Install Python and gdlab where every user can read them, or: {ROUTES}")


def _one_file_from_each(places: Places) -> list[str]:
    open_to_child = places.libraries | {places.home}
    files = [_first_file(path, open_to_child) for path in sorted(places.staff)]
    return [file for file in files if file]


def _first_file(top: str, skipped: set[str]) -> str | None:
    if os.path.isfile(top):
        return top
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if os.path.join(folder, name) not in skipped]
        for name in names:
            path = os.path.join(folder, name)
            if os.path.isfile(path) and not os.path.islink(path):
                return path
    return None
