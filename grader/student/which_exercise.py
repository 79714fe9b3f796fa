"""Which exercise a file answers, when the learner does not say."""

import re
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source import read_source
from gdlab.source.names import bound_names
from grader.exercise.load import Exercise, built_in_names, find_exercise
from grader.student.course import CourseEntry, built_in_course, course_around, entry_around, entry_named


def exercise_for(path: Path) -> Exercise:
    """Find the exercise by the folder that the file is in, then by its name, then by what it defines."""
    folder = path.absolute().parent
    entry = entry_around(folder)
    if entry:
        return entry.load()

    nearby = []
    for place in {folder, Path.cwd()}:
        nearby += course_around(place)
    known_names = [entry.name for entry in nearby]
    known_names += built_in_names()
    names = {name for name in known_names if is_named_after(path, name)}
    entries = nearby + built_in_course()
    named = [entry for entry in entries if entry.name in names]
    if path.stem not in names and not most_answered(path, named):
        names = most_answered(path, entries) or names  # house_price_prediction.py need not answer `prediction`
    if len(names) != 1:
        raise InputError(
            f"It is not clear which exercise {path.name} answers.",
            f"Add --exercise with its folder, or one of: {', '.join(built_in_names())}.",
        )
    name = names.pop()
    entry = entry_named(name, nearby)
    return entry.load() if entry else find_exercise(name)


def is_named_after(path: Path, name: str) -> bool:
    """Whether a file's name holds the exercise's, as whole words.

    >>> is_named_after(Path("Copy of Week-One (2).ipynb"), "week_one"), is_named_after(Path("bridge.py"), "ridge")
    (True, False)
    """
    words = name.lower().split("_")
    pattern = r"[\W_]*".join(words)
    match = re.search(rf"(?<![a-z]){pattern}(?![a-z])", path.stem.lower())
    return match is not None


def most_answered(path: Path, entries: list[CourseEntry]) -> set[str]:
    """The names of the exercises with the most answers in this file, if that is more than half of theirs."""
    statements = read_source(path).tree.body
    defined = bound_names(*statements)
    fits = {}
    for entry in entries:
        answers = count_answers(entry, defined)
        tasks = len(entry.spec.tasks)
        if answers > tasks / 2:
            fits[entry.name] = (answers / tasks, answers)
    best_fit = max(fits.values(), default=None)
    return {name for name in fits if fits[name] == best_fit}


def count_answers(entry: CourseEntry, defined: set[str]) -> int:
    """How many of an exercise's tasks have their function, or all their variables, among these names."""
    count = 0
    for name, task in entry.spec.tasks.items():
        if defined.issuperset(task.variables or [name.partition(".")[0]]):
            count += 1
    return count
