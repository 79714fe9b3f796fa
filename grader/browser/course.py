"""The site's exercises. One of the built-in course has its solution, and any other is a bundle."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from gdlab.errors import InputError
from gdlab.source import MAX_CODE
from grader.exercise.load import SPEC_FILE, Exercise, load_exercise
from grader.exercise.spec import Task
from grader.records.result import Submission

EXERCISES = "site-exercises"  # a folder beside the packages
FOLDER = Path(__file__).parents[2] / EXERCISES
COMMAND = re.compile(r"`(gdlab|pip3?|python3?) ")
SENTENCE_END = re.compile(r"(?<=[.?!])\s+")


@cache
def exercise_named(name: str) -> Exercise:
    path = FOLDER / name / SPEC_FILE
    if not name.isidentifier() or not path.is_file():
        raise InputError(f"This site has no exercise called {name!r}.", "Reload the page.")
    exercise = load_exercise(path)
    tasks = {name: without_commands(task) for name, task in exercise.spec.tasks.items()}
    return with_tasks(exercise, tasks)


def with_tasks(exercise: Exercise, tasks: dict[str, Task]) -> Exercise:
    return replace(exercise, spec=msgspec.structs.replace(exercise.spec, tasks=tasks))


def without_commands(task: Task) -> Task:
    """The task, less the sentences of its hints that need a terminal.

    >>> without_commands(Task(hints=["Run `gdlab derive`.", "Subtract it. `gdlab trace` shows how."])).hints
    ['Subtract it.']
    """
    hints = []
    for hint in task.hints:
        sentences = [sentence for sentence in SENTENCE_END.split(hint) if not COMMAND.search(sentence)]
        if sentences:
            hints.append(" ".join(sentences))
    return msgspec.structs.replace(task, hints=hints)


def submission_of(exercise: Exercise, code: str) -> Submission:
    """The editor's text, as the file that Download gives."""
    if len(code) > MAX_CODE:
        raise InputError(f"The editor holds more than {MAX_CODE // 10**6} MB of code.", "Delete what is not needed.")
    return Submission("learner", exercise.file, {exercise.file: code.encode(errors="replace")})
