"""Which exercise a learner means, and which file holds their work on it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source import read_source
from gdlab.source.names import bound_names
from gdlab.source.outline import has_loop
from grader.exercise.load import (
    COURSE,
    SPEC_FILE,
    Exercise,
    built_in_names,
    find_exercise,
    load_exercise,
    read_document,
)
from grader.exercise.spec import Spec

MARKER = ".gdlab-course"  # at the top of a folder that `gdlab start` made
UNWRITTEN = re.compile(r"^\s*raise NotImplementedError|= \.\.\.$")


@dataclass(frozen=True)
class Lesson:
    """An exercise's folder, read only as far as is needed to find one's way."""

    folder: Path
    spec: Spec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def script(self) -> Path:
        return self.folder / f"{self.name}.py"

    @property
    def notebook(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    def load(self) -> Exercise:
        return load_exercise(self.folder / SPEC_FILE)


def read_lesson(folder: Path) -> Lesson:
    return Lesson(folder, read_document(folder / SPEC_FILE, Spec)[1])


def lessons_in(folder: Path) -> list[Lesson]:
    """In teaching order. Those with no place in it come last."""
    lessons = [read_lesson(each) for each in folder.iterdir() if os.path.isfile(each / SPEC_FILE)]
    return sorted(lessons, key=lambda lesson: (not lesson.spec.order, lesson.spec.order, lesson.folder))


def built_in_lessons() -> list[Lesson]:
    return lessons_in(COURSE / "exercises")


def nearest(start: Path, marker: str) -> Path | None:
    return next((folder for folder in (start, *start.parents) if os.path.isfile(folder / marker)), None)


def lesson_around(folder: Path) -> Lesson | None:
    found = nearest(folder, SPEC_FILE)
    return read_lesson(found) if found else None


def course_around(folder: Path) -> list[Lesson]:
    """The whole course, or the one exercise of a bundle, or else the exercises in this very folder."""
    root, own = nearest(folder, MARKER), nearest(folder, SPEC_FILE)
    if own and own.parent != root:
        return [read_lesson(own)]
    return lessons_in(root or folder)


def work_file(lesson: Lesson, folder: Path | None = None) -> Path:
    """The script or the notebook: the one that has been worked on, or else the one saved last."""
    script, notebook = ((folder or lesson.folder) / path.name for path in (lesson.script, lesson.notebook))
    present = [path for path in (script, notebook) if path.is_file()]
    if not present:
        raise InputError(
            f"There is no {script.name} or {notebook.name} in {script.parent}.",
            "Name your file, as in `gdlab check FILE`. In a course, `gdlab start` puts back what is missing.",
        )
    if len(present) == 1:
        return present[0]
    gaps = {path: left_to_write(path, lesson) for path in present}
    untouched = max(*gaps.values(), starter_gaps(lesson))
    worked_on = [path for path in present if gaps[path] < untouched]
    return max(worked_on or present, key=lambda path: path.stat().st_mtime)


def left_to_write(path: Path, lesson: Lesson) -> int:
    """How many of a starter's placeholders are still there. If the file is damaged, checking it will say so."""
    with suppress(InputError):
        source = read_source(path)
        if lesson.spec.is_script:  # its starter has no placeholders, and no loop
            return int(not has_loop(source.tree))
        return sum(1 for line in source.lines if UNWRITTEN.search(line))
    return 0


def starter_gaps(lesson: Lesson) -> int:
    """Only a built-in exercise has its starter to compare with."""
    starter = COURSE / "exercises" / lesson.name / lesson.script.name
    return left_to_write(starter, lesson) if starter.is_file() else 0


def is_started(lesson: Lesson) -> bool:
    files = [path for path in (lesson.script, lesson.notebook) if path.is_file()]
    return any(left_to_write(path, lesson) < starter_gaps(lesson) for path in files)


def exercise_for(path: Path) -> Exercise:
    """By the folder that the file is in, then by its name, then by what it defines."""
    folder = path.absolute().parent
    if own := lesson_around(folder):
        return own.load()
    nearby = [lesson for place in {folder, Path.cwd()} for lesson in lessons_near(place)]
    names = [name for name in (*(lesson.name for lesson in nearby), *built_in_names()) if is_named(path, name)]
    if not names:
        names = closest_to(path, [*nearby, *built_in_lessons()])
    if len(set(names)) != 1:
        raise InputError(
            f"It is not clear which exercise {path.name} answers.",
            f"Add --exercise with its folder, or one of: {', '.join(built_in_names())}.",
        )
    return next((lesson.load() for lesson in nearby if lesson.name == names[0]), None) or find_exercise(names[0])


def lessons_near(folder: Path) -> list[Lesson]:
    return course_around(folder) if nearest(folder, MARKER) or nearest(folder, SPEC_FILE) else []


def is_named(path: Path, name: str) -> bool:
    """
    >>> is_named(Path("Copy of First-Steps (2).ipynb"), "first_steps"), is_named(Path("linear.py"), "line")
    (True, False)
    """
    words = r"[\W_]*".join(name.lower().split("_"))
    return re.search(rf"(?<![a-z]){words}(?![a-z])", path.stem.lower()) is not None


def closest_to(path: Path, lessons: list[Lesson]) -> list[str]:
    """The exercises with the most answers in this file, if that is more than half of theirs."""
    defined = set().union(*map(bound_names, read_source(path).tree.body))
    answered = {}
    for lesson in lessons:
        tasks = lesson.spec.tasks
        count = sum(set(task.variables or [name]) <= defined for name, task in tasks.items())
        if count > len(tasks) / 2:
            answered[lesson.name] = (count / len(tasks), count)
    return [name for name, share in answered.items() if share == max(answered.values())]
