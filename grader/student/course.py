"""Find the exercises around a folder: a whole course, or the one of a bundle."""

import os
from dataclasses import dataclass
from pathlib import Path

from grader.exercise.load import COURSE, SPEC_FILE, Exercise, load_exercise, read_document
from grader.exercise.spec import Spec

COURSE_MARKER = ".gdlab-course"  # at the top of a folder that `gdlab start` made


@dataclass(frozen=True)
class CourseEntry:
    """An exercise's folder and its exercise.yaml: enough to find one's way, and far quicker to read than all of it."""

    folder: Path
    spec: Spec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def title(self) -> str:
        return self.spec.title or self.name

    @property
    def script(self) -> Path:
        return self.folder / f"{self.name}.py"

    @property
    def notebook(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    @property
    def lesson(self) -> Path:
        return self.folder / "README.md"

    def files_in(self, folder: Path) -> list[Path]:
        """Those of its script and its notebook that are in a folder."""
        paths = [folder / self.script.name, folder / self.notebook.name]
        return [path for path in paths if path.is_file()]

    def load(self) -> Exercise:
        return load_exercise(self.folder / SPEC_FILE)


def read_entry(folder: Path) -> CourseEntry:
    _, spec = read_document(folder / SPEC_FILE, Spec)
    return CourseEntry(folder, spec.automatic_part)


def entries_in(folder: Path) -> list[CourseEntry]:
    """The exercises directly inside a folder, in teaching order."""
    entries = []
    for child in folder.iterdir():
        if os.path.isfile(child / SPEC_FILE):
            entries.append(read_entry(child))
    return sorted(entries, key=teaching_order)


def teaching_order(entry: CourseEntry) -> tuple[bool, int, Path]:
    """The key to sort by. An exercise with no place in the course comes last."""
    has_no_place = entry.spec.order == 0
    return has_no_place, entry.spec.order, entry.folder


def built_in_course() -> list[CourseEntry]:
    return entries_in(COURSE / "exercises")


def nearest_folder_with(name: str, start: Path) -> Path | None:
    """`start`, or the nearest folder above it, that holds a file of this name."""
    for folder in (start, *start.parents):
        if os.path.isfile(folder / name):
            return folder
    return None


def entry_around(folder: Path) -> CourseEntry | None:
    """The exercise that this folder belongs to, if any."""
    exercise_folder = nearest_folder_with(SPEC_FILE, folder)
    return read_entry(exercise_folder) if exercise_folder else None


def course_around(folder: Path) -> list[CourseEntry]:
    """The whole course that this folder belongs to, or the one exercise of a bundle. Empty if it is in neither."""
    course_folder = nearest_folder_with(COURSE_MARKER, folder)
    exercise_folder = nearest_folder_with(SPEC_FILE, folder)
    if exercise_folder and exercise_folder.parent != course_folder:
        return [read_entry(exercise_folder)]
    return entries_in(course_folder) if course_folder else []


def entry_named(name: str, course: list[CourseEntry]) -> CourseEntry | None:
    for entry in course:
        if entry.name == name:
            return entry
    return None
