"""Which file holds a learner's work on an exercise: its script, or its notebook."""

import re
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source import read_source
from gdlab.source.outline import has_loop
from grader.exercise.load import COURSE
from grader.student.course import CourseEntry

PLACEHOLDER_LINE = re.compile(r"^\s*raise NotImplementedError|= \.\.\.$")


def work_file(entry: CourseEntry, folder: Path) -> Path:
    """Of the script and the notebook in a folder, the one that has been worked on, or else the one saved last."""
    paths = entry.files_in(folder)
    if not paths:
        raise InputError(
            f"There is no {entry.script.name} or {entry.notebook.name} in {folder}.",
            "Name your file, as in `gdlab check FILE`. In a course, `gdlab start` puts back what is missing.",
        )
    if len(paths) == 1:
        return paths[0]
    gaps = {path: gaps_left(path, entry) for path in paths}
    gaps_if_untouched = max(*gaps.values(), starter_gaps(entry))
    worked_on = [path for path in paths if gaps[path] < gaps_if_untouched]
    return max(worked_on or paths, key=time_saved)


def time_saved(path: Path) -> float:
    return path.stat().st_mtime


def gaps_left(path: Path, entry: CourseEntry) -> int:
    """How many of the starter's placeholders a file still has."""
    try:
        source = read_source(path)
    except InputError:  # checking the file will say what is wrong with it
        return 0
    if entry.spec.is_script:  # its starter has no placeholders, and no loop
        return 0 if has_loop(source.tree) else 1
    placeholders = [line for line in source.lines if PLACEHOLDER_LINE.search(line)]
    return len(placeholders)


def starter_gaps(entry: CourseEntry) -> int:
    """How many placeholders the starter has. Only a built-in exercise has its starter to compare with."""
    starter = COURSE / "exercises" / entry.name / entry.script.name
    return gaps_left(starter, entry) if starter.is_file() else 0


def is_started(entry: CourseEntry) -> bool:
    """Whether the learner has filled in any placeholder of this exercise."""
    paths = entry.files_in(entry.folder)
    return any(gaps_left(path, entry) < starter_gaps(entry) for path in paths)
