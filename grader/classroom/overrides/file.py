"""Find, read and check overrides.yaml. Staff's decisions have a file of their own, to outlast a regrade."""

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


class OverridesDocument(Struct, forbid_unknown_fields=True):
    """What overrides.yaml holds."""

    version: Literal[1] = 1
    students: dict[str, Override] | None = None


def overrides_path(given: Path | None, store: ResultsStore) -> Path:
    """The overrides file that is in force. If there is none, an empty one is written in the results folder.

    A file named once stays in force, so that forgetting the option cannot undo a decision.
    """
    usual = store.folder / "overrides.yaml"
    if given:
        is_usual = given.resolve() == usual.resolve()
        store.remember("overrides", "" if is_usual else given.resolve())
    named = store.setting("overrides")
    if not named:
        if not usual.exists():
            usual.write_bytes(TEMPLATE.encode())
        return usual

    if not Path(named).is_file():
        raise InputError(f"The overrides were in {named}, which is gone.", "Name the file with --overrides.")
    if usual.exists() and usual.read_bytes() != TEMPLATE.encode():
        raise InputError(f"There are overrides in both {named} and {usual}.", "Keep only one of the files.")
    return Path(named)


def read_overrides(path: Path, roster: Roster, task_points: dict[str, float]) -> dict[str, Override]:
    """Each override, by its student's id. A slip here would cost someone marks, so every name must be right."""
    file = YamlFile(path)
    entries = file.read(OverridesDocument).students or {}
    overrides = {}
    for who, override in entries.items():
        keys = ["students", who]
        try:
            student = roster.find(who)
        except InputError as error:
            raise file.error(keys, error.cause, error.remedy) from None
        if student.id in overrides:
            raise file.error(keys, f"{student.id} is listed twice.", "Merge the two entries.")
        if override.file is not None and student.source == "gradebook":
            raise file.error([*keys, "file"], f"{who} has no files to choose from.", "Give `score` or `tasks`.")
        check_override(file, keys, override, task_points)
        overrides[student.id] = override
    return overrides


def check_override(file: YamlFile, keys: list[str], override: Override, task_points: dict[str, float]) -> None:
    """Refuse an override that changes nothing, names no real task, or gives too much. `keys` lead to it."""
    if override.file is None and not override.sets_a_score:
        raise file.error(keys, "this changes nothing.", "Add `tasks`, `score` or `file`.")
    for task in override.tasks:
        if task not in task_points:
            remedy = suggest(task, list(task_points))
            raise file.error([*keys, "tasks", task], "no such task has points.", remedy)
    if override.score is not None:
        total = sum(task_points.values())
        check_score(file, [*keys, "score"], override.score, total)
    for task, score in override.tasks.items():
        check_score(file, [*keys, "tasks", task], score, task_points[task])


def check_score(file: YamlFile, keys: list[str], score: float, maximum: float) -> None:
    if score > maximum:
        raise file.error(keys, f"{score:g} is above the maximum.", f"Give at most {points(maximum)}.")
