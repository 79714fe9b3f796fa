"""An exercise as files: those that students may have, and those that staff keep."""

import re
from collections.abc import Mapping
from pathlib import Path

from grader.authoring.starter import solution_of, starter_of
from grader.exercise.load import SPEC_FILE, STAFF_YAML, Exercise
from grader.exercise.spec import Case
from grader.exercise.supplied import CHECKS_FILE
from grader.student.lesson_source import LESSON_FILE, read_lesson_source

TEMPLATES = Path(__file__).with_name("templates")
REQUIREMENTS = "requirements.txt"
BLANK = re.compile(r"\{\{(\w+)\}\}")  # in a template


def student_files(exercise: Exercise) -> dict[str, bytes]:
    """What students may have. The files are named one by one, so that a draft in the folder is never handed out."""
    files = read_existing(exercise.folder, SPEC_FILE, LESSON_FILE, REQUIREMENTS)
    files |= read_lesson_source(exercise.folder).pictures
    files |= exercise.supplied | tables_of(exercise, exercise.spec.cases)
    if exercise.checks:
        files[CHECKS_FILE] = exercise.checks.encode()
    files[exercise.file] = starter_of(exercise).encode()
    return files


def tables_of(exercise: Exercise, cases: dict[str, Case]) -> dict[str, bytes]:
    """The files that these cases read."""
    names = [getattr(value, "table", None) for case in cases.values() for value in case.inputs.values()]
    return {name: exercise.tables[name] for name in names if isinstance(name, str)}


def all_files(exercise: Exercise) -> dict[str, bytes]:
    """The whole exercise, with the staff's files in solution/."""
    staff_folder = solution_of(exercise).path.parent
    staff_files = read_existing(staff_folder, exercise.file, *STAFF_YAML)
    staff_files |= tables_of(exercise, exercise.hidden)
    files = student_files(exercise)
    for name, content in staff_files.items():
        files[f"solution/{name}"] = content
    return files


def read_existing(folder: Path, *names: str) -> dict[str, bytes]:
    """The content of those of these files that exist."""
    files = {}
    for name in names:
        path = folder / name
        if path.is_file():
            files[name] = path.read_bytes()
    return files


def template(file: str, **words: str) -> bytes:
    """A template with each {{word}} filled in, and with Unix line ends however it was checked out."""
    text = (TEMPLATES / file).read_text(encoding="utf-8")
    filled = BLANK.sub(lambda blank: words[blank[1]], text)
    return filled.encode()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
