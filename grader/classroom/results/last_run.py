"""What the last `gdlab grade` knew of the class as a whole. With it, marks can change without the exercise."""

from pathlib import Path

from msgspec import DecodeError, Struct, json

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.records import ClassRun
from grader.classroom.results.store import WORK

LAST_RUN_FILE = f"{WORK}/.class.json"  # no student's file starts with a dot
LAST_RUN_VERSION = 1


class LastRun(Struct):
    run: ClassRun
    exercise: str  # a built-in name, or the path of its folder
    sheet: Gradebook | None = None  # the last that was given. It goes on supplying the names
    fills_sheet: bool = False  # whether the last run itself was given it
    version: int = LAST_RUN_VERSION


def read_last_run(results: Path) -> LastRun | None:
    path = results / LAST_RUN_FILE
    if not path.exists():
        return None
    try:
        return json.decode(path.read_bytes(), type=LastRun)
    except DecodeError as error:
        raise InputError(f"{path} cannot be read: {error}.", "Delete it, and run `gdlab grade` again.") from None


def write_last_run(results: Path, last_run: LastRun) -> None:
    with written_whole(results / LAST_RUN_FILE) as draft:
        draft.write_bytes(json.encode(last_run))
