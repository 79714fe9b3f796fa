"""Decide whether a folder's results are this exercise's. A corrected exercise may regrade there; another may not."""

import hashlib
import os
from pathlib import Path

from msgspec import Struct, json
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.classroom.results.store import ResultsStore
from grader.exercise.load import SPEC_FILE, Exercise

BUILT_IN = "built-in"  # the place of an exercise that ships with gdlab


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


def claim_folder(store: ResultsStore, exercise: Exercise, staff_say_same: bool) -> None:
    """Make the folder this exercise's. Refuse if it holds another's results, unless staff say that it is the same."""
    new = identity_of(exercise, store.folder)
    stored = store.setting("identity")
    if stored and store.student_ids() and not staff_say_same:
        old = json.decode(stored, type=ExerciseIdentity)
        difference = how_they_differ(old, new, store.folder)
        if difference:
            raise InputError(
                f"{store.folder} holds the results of {old.name} ({old.title}), and {difference}.",
                "Give each exercise its own --out. If this is the same one, corrected, add --same-exercise once.",
            )
        if is_copy(old, new, store.folder):  # an exact one, which may yet be edited into another exercise
            new = replace(new, places=old.places)
    remember_identity(store, new)


def remember_identity(store: ResultsStore, identity: ExerciseIdentity) -> None:
    text = json.encode(identity).decode()
    store.remember("identity", text)


def identity_of(exercise: Exercise, results: Path) -> ExerciseIdentity:
    readme = exercise.folder / "README.md"
    readme_sha256 = ""
    if readme.is_file():
        readme_sha256 = hashlib.sha256(readme.read_bytes()).hexdigest()
    return ExerciseIdentity(
        name=exercise.name,
        title=exercise.title,
        tasks=sorted(exercise.spec.tasks),
        sha256=exercise.digest,
        id=exercise.spec.id,
        readme_sha256=readme_sha256,
        places=places_of(exercise, results.resolve()),
    )


def places_of(exercise: Exercise, results: Path) -> list[str]:
    if exercise.built_in:
        return [BUILT_IN]
    folder = exercise.folder.resolve()
    places = [str(folder)]
    if folder.drive == results.drive:
        places.append(os.path.relpath(folder, results))
    return places


def is_in_same_place(old: ExerciseIdentity, new: ExerciseIdentity) -> bool:
    return any(place in old.places for place in new.places)


def is_copy(old: ExerciseIdentity, new: ExerciseIdentity, results: Path) -> bool:
    """Whether the exercise that made the results is still where it was, and this one is elsewhere."""
    if is_in_same_place(old, new):
        return False
    if BUILT_IN in old.places:
        return True
    old_specs = [results / place / SPEC_FILE for place in old.places]
    return any(spec.exists() for spec in old_specs)


def how_they_differ(old: ExerciseIdentity, new: ExerciseIdentity, results: Path) -> str:
    """Why these may be two exercises, or "" if they are one."""
    has_same_readme = old.readme_sha256 in ("", new.readme_sha256)
    if old.sha256 == new.sha256 and has_same_readme:
        return ""
    both_have_ids = bool(old.id and new.id)
    if both_have_ids and old.id != new.id:
        return "this exercise has another id"
    if is_copy(old, new, results):
        return f"this is not that exercise ({old.places[0]}) but another, or a changed copy"
    if both_have_ids:
        return ""
    return how_they_differ_without_ids(old, new)


def how_they_differ_without_ids(old: ExerciseIdentity, new: ExerciseIdentity) -> str:
    """The same, where there are only the name, the place, the title and the tasks to go by."""
    if old.name != new.name:
        return f"this exercise is {new.name}"
    has_moved = not is_in_same_place(old, new)
    if has_moved and old.id != new.id:
        return "only one of the two exercises has an id"
    same_title = old.title == new.title
    same_tasks = old.tasks == new.tasks
    if same_title and same_tasks:
        return ""
    if not has_moved and (same_title or same_tasks):  # a correction changes one or the other; a new lab, both
        return ""
    if same_title:
        return "this exercise has other tasks"
    return f"this exercise's title is {new.title}"
