"""Find, read and check the files of staff's decisions. They are apart from the results, to outlast a regrade.

overrides.yaml is typed. review/ has a file of the same form for each student or group that `gdlab review` has saved,
so two people never write to one file unless they mark the same work.
"""

import os
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile, suggest
from grader.classroom.decisions import ClassRules, GroupDecision, LatePolicy, Override
from grader.classroom.overrides.roster import Roster
from grader.classroom.results.store import ResultsStore
from grader.records.wording import points

REVIEW_FOLDER = "review"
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

Entry = TypeVar("Entry", Override, GroupDecision)


class OverridesDocument(Struct, forbid_unknown_fields=True):
    """What each of the files holds."""

    version: Literal[1] = 1
    late: LatePolicy | None = None
    students: dict[str, Override] | None = None
    groups: dict[str, GroupDecision] | None = None


class Entries(Struct):
    """Decisions by a student's id, and by a group's."""

    students: dict[str, Override] = {}
    groups: dict[str, GroupDecision] = {}


class Decisions(Struct):
    """All the files together."""

    overrides: dict[str, Override]
    rules: ClassRules
    typed: Entries  # those of overrides.yaml, which come before
    saved: Entries  # those of review/
    paths: dict[tuple[str, str], Path]  # the file of each saved one, by "students" or "groups" and its id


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


class DecisionFiles:
    """Reads a results folder's decisions. Asked again, it parses only the files that have changed."""

    def __init__(self, overrides_file: Path, results: Path) -> None:
        self.overrides_file = overrides_file
        self.review_folder = results / REVIEW_FOLDER
        self._parsed: dict[str, tuple[object, YamlFile, OverridesDocument]] = {}

    def stamps(self) -> dict[str, object]:
        """For each file's path, something that changes when the file does. overrides.yaml comes first."""
        paths = [str(self.overrides_file)]
        if self.review_folder.is_dir():
            names = [name for name in os.listdir(self.review_folder) if not name.startswith(".")]
            paths += [os.path.join(self.review_folder, name) for name in sorted(names) if name.endswith(".yaml")]
        statuses = {path: os.stat(path) for path in paths}
        return {path: (status.st_mtime_ns, status.st_size, status.st_ino) for path, status in statuses.items()}

    def read(self, roster: Roster, task_points: dict[str, float]) -> Decisions:
        """A slip here would cost someone marks, so every name must be right."""
        (file, document), *reviewed = [self._document(path, stamp) for path, stamp in self.stamps().items()]
        rules = ClassRules(task_points, document.late)
        typed = entries_in(file, document, roster, rules)
        saved = Entries()
        paths: dict[tuple[str, str], Path] = {}
        for file, document in reviewed:
            if document.late:
                raise file.error(["late"], "the late policy is for the whole class.", "Move it to overrides.yaml.")
            entries = entries_in(file, document, roster, rules)
            note_paths(paths, entries, file.path)
            saved.students |= entries.students
            saved.groups |= entries.groups
        rules = replace(rules, groups=merged(saved.groups, typed.groups))
        return Decisions(merged(saved.students, typed.students), rules, typed, saved, paths)

    def _document(self, path: str, stamp: object) -> tuple[YamlFile, OverridesDocument]:
        if path not in self._parsed or self._parsed[path][0] != stamp:
            file = YamlFile(Path(path))
            self._parsed[path] = stamp, file, file.read(OverridesDocument)
        return self._parsed[path][1:]


def note_paths(paths: dict[tuple[str, str], Path], entries: Entries, path: Path) -> None:
    """Refuse an entry that two files have, as after a shared folder has kept both sides of a clash."""
    keys = [("students", student) for student in entries.students] + [("groups", group) for group in entries.groups]
    for key in keys:
        if key in paths:
            raise InputError(f"Both {paths[key]} and {path} have {key[1]}.", "Merge them, and delete one.")
        paths[key] = path


def merged(saved: dict[str, Entry], typed: dict[str, Entry]) -> dict[str, Entry]:
    """Both sets of entries. Where both set one task or key, overrides.yaml wins."""
    entries = saved | typed
    for key in saved.keys() & typed.keys():
        under, over = saved[key], typed[key]
        changes = {name: getattr(over, name) for name in to_builtins(over)}
        if isinstance(under, Override):
            changes["tasks"] = under.tasks | changes.get("tasks", {})
        changes["by"] = {what: who for what, who in under.by.items() if what not in keys_set_by(over)}
        entries[key] = replace(under, **changes)
    return entries


def keys_set_by(entry: Override | GroupDecision) -> set[str]:
    """Its keys, with the name of each task in place of `tasks`."""
    values = to_builtins(entry)
    return {*values.pop("tasks", {}), *values}


def entries_in(file: YamlFile, document: OverridesDocument, roster: Roster, rules: ClassRules) -> Entries:
    entries = Entries(groups=document.groups or {})
    for who, override in (document.students or {}).items():
        keys = ["students", who]
        try:
            student = roster.find(who)
            roster.check_member(student, override)
        except InputError as error:
            raise file.error(keys, error.cause, error.remedy) from None
        if student.id in entries.students:
            raise file.error(keys, f"{student.id} is listed twice.", "Merge the two entries.")
        if override.file is not None and student.source == "gradebook":
            raise file.error([*keys, "file"], f"{who} has no files to choose from.", "Give `score` or `tasks`.")
        check_override(file, keys, override, rules)
        entries.students[student.id] = override
    for group, decision in entries.groups.items():
        task, _, _ = group.partition(":")
        if decision.score is not None:
            check_task_score(file, ["groups", group, "score"], task, decision.score, rules.task_points)
    return entries


def check_override(file: YamlFile, keys: list[str], override: Override, rules: ClassRules) -> None:
    """Refuse an override that changes nothing, names no real task, or gives too much. `keys` lead to it."""
    is_about_lateness = override.late is not None or override.due
    if not (override.is_about_the_work or is_about_lateness or override.saved):
        raise file.error(keys, "this changes nothing.", "Add `tasks`, `score`, `bonus`, `comment`, `late` or `file`.")
    if override.late and not rules.late:
        raise file.error([*keys, "late"], "there is no late policy.", "Give overrides.yaml `late: {percent: 10}`, say.")
    if override.score is not None:
        check_score(file, [*keys, "score"], override.score, sum(rules.task_points.values()))
    for task, score in override.tasks.items():
        check_task_score(file, [*keys, "tasks", task], task, score, rules.task_points)


def check_task_score(file: YamlFile, keys: list[str], task: str, score: float, task_points: dict[str, float]) -> None:
    if task not in task_points:
        raise file.error(keys, "no such task has points.", suggest(task, list(task_points)))
    check_score(file, keys, score, task_points[task])


def check_score(file: YamlFile, keys: list[str], score: float, maximum: float) -> None:
    if score > maximum:
        raise file.error(keys, f"{score:g} is above the maximum.", f"Give at most {points(maximum)}.")
