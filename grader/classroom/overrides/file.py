"""Scores and files that staff have set. They live in a file of their own, so that they outlast a regrade."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile, suggest
from grader.classroom.overrides.roster import Roster
from grader.classroom.records import Override
from grader.classroom.results.store import ResultsStore
from grader.records.wording import points

TEMPLATE = """\
# Decisions that outlast a regrade. Edit this, then run `gdlab grade` again.
# Students see the score that you set, but not your reason.
version: 1
students:
#  ada:
#    tasks: {gradient: 2}        # or `score: 18`, for the total
#    reason: Right idea; agreed in office hours.
#  bo:
#    file: multivariate (1).py   # which of several files to grade
#    reason: Says this is the later one.
"""


class Overrides(Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    students: dict[str, Override] | None = None


def overrides_path(given: Path | None, store: ResultsStore) -> Path:
    """A file named once stays in force, so that forgetting the option cannot undo a decision."""
    usual = store.folder / "overrides.yaml"
    if given:
        is_usual = given.resolve() == usual.resolve()
        store.remember("overrides", "" if is_usual else given.resolve())
    if named := store.setting("overrides"):
        if not Path(named).is_file():
            raise InputError(f"The overrides were in {named}, which is gone.", "Name the file with --overrides.")
        if usual.exists() and usual.read_bytes() != TEMPLATE.encode():
            raise InputError(f"There are overrides in both {named} and {usual}.", "Keep only one of the files.")
        return Path(named)
    if not usual.exists():
        usual.write_bytes(TEMPLATE.encode())
    return usual


def read_overrides(path: Path, roster: Roster, tasks: dict[str, float]) -> dict[str, Override]:
    """By student id. A slip here would cost someone marks, so every name must be right."""
    file = YamlFile(path)
    overrides = {}
    for who, override in (file.read(Overrides).students or {}).items():
        keys = ["students", who]
        try:
            student = roster.find(who)
        except InputError as error:
            raise file.error(keys, error.cause, error.remedy) from None
        if student.id in overrides:
            raise file.error(keys, f"{student.id} is listed twice.", "Merge the two entries.")
        if override.file is not None and student.source == "gradebook":
            raise file.error([*keys, "file"], f"{who} has no files to choose from.", "Give `score` or `tasks`.")
        check_override(file, keys, override, tasks)
        overrides[student.id] = override
    return overrides


def check_override(file: YamlFile, keys: list[str], override: Override, tasks: dict[str, float]) -> None:
    if override.file is None and override.score is None and not override.tasks:
        raise file.error(keys, "this changes nothing.", "Add `tasks`, `score` or `file`.")
    limits = [([*keys, "score"], override.score or 0, sum(tasks.values()))]
    for task, score in override.tasks.items():
        if task not in tasks:
            raise file.error([*keys, "tasks", task], "no such task has points.", suggest(task, list(tasks)))
        limits.append(([*keys, "tasks", task], score, tasks[task]))
    for where, score, most in limits:
        if score > most:
            raise file.error(where, f"{score:g} is above the maximum.", f"Give at most {points(most)}.")
