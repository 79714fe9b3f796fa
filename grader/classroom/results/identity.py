"""Whether a folder's results are this exercise's. A corrected exercise may regrade there; another may not."""

import hashlib
import os
from pathlib import Path

from msgspec import Struct, json
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.classroom.results.store import ResultsStore
from grader.exercise.load import SPEC_FILE, Exercise

BUILT_IN = "built-in"


class ExerciseIdentity(Struct, frozen=True):
    """What a results folder remembers of its exercise."""

    name: str
    title: str
    tasks: list[str]
    sha256: str
    id: str = ""
    readme_sha256: str = ""
    # The exercise's folder, in full and as seen from the results, since the two may be moved together.
    places: list[str] = []


def identity_of(exercise: Exercise, results: Path) -> ExerciseIdentity:
    folder = exercise.folder.resolve()
    places = [BUILT_IN] if exercise.built_in else [str(folder)]
    if not exercise.built_in and folder.drive == results.resolve().drive:
        places.append(os.path.relpath(folder, results.resolve()))
    tasks = sorted(exercise.spec.tasks)
    readme = folder / "README.md"
    readme_sha256 = hashlib.sha256(readme.read_bytes()).hexdigest() if readme.is_file() else ""
    return ExerciseIdentity(
        exercise.name, exercise.title, tasks, exercise.digest, exercise.spec.id, readme_sha256, places
    )


def remember_identity(store: ResultsStore, identity: ExerciseIdentity) -> None:
    store.remember("identity", json.encode(identity).decode())


def claim_folder(store: ResultsStore, exercise: Exercise, is_vouched_for: bool) -> None:
    """Refuse a folder that holds another exercise's results, unless staff say that it is the same one."""
    new = identity_of(exercise, store.folder)
    stored = store.setting("identity")
    if stored and store.students() and not is_vouched_for:
        old = json.decode(stored, type=ExerciseIdentity)
        if difference := how_they_differ(old, new, store.folder):
            raise InputError(
                f"{store.folder} holds the results of {old.name} ({old.title}), and {difference}.",
                "Give each exercise its own --out. If this is the same one, corrected, add --same-exercise once.",
            )
        if is_copy(old, new, store.folder):  # an exact one, which may yet be edited into another exercise
            new = replace(new, places=old.places)
    remember_identity(store, new)


def is_copy(old: ExerciseIdentity, new: ExerciseIdentity, results: Path) -> bool:
    """Whether the exercise that made the results is still where it was, and this one is elsewhere."""
    if set(old.places) & set(new.places):
        return False
    return any(place == BUILT_IN or (results / place / SPEC_FILE).exists() for place in old.places)


def how_they_differ(old: ExerciseIdentity, new: ExerciseIdentity, results: Path) -> str:
    """Why these may be two exercises, or "" if they are one."""
    if old.sha256 == new.sha256 and old.readme_sha256 in ("", new.readme_sha256):
        return ""
    if old.id and new.id and old.id != new.id:
        return "this exercise has another id"
    if is_copy(old, new, results):
        return f"this is not that exercise ({old.places[0]}) but another, or a changed copy"
    if old.id and old.id == new.id:
        return ""

    # There is no id to go by.
    if old.name != new.name:
        return f"this exercise is {new.name}"
    has_moved = not set(old.places) & set(new.places)
    if has_moved and old.id != new.id:
        return "only one of the two exercises has an id"
    same_title, same_tasks = old.title == new.title, old.tasks == new.tasks
    if same_title and same_tasks:
        return ""
    if not has_moved and (same_title or same_tasks):  # a correction changes one or the other; a new lab, both
        return ""
    return "this exercise has other tasks" if same_title else f"this exercise's title is {new.title}"
