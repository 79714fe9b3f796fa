"""Write a decision into its file in review/. Once that is done it is safe, whatever happens to the server."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import to_builtins
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.yamlfile import yaml_text
from grader.classroom.decisions import GroupDecision, Override
from grader.classroom.overrides.file import keys_set_by, merged
from grader.classroom.records import StudentRecord
from grader.classroom.reports.groups import Group
from grader.classroom.results.filenames import file_stem
from grader.classroom.results.store import WORK, locked
from grader.classroom.review.forms import FormChange, changed, texts_of
from grader.classroom.review.marks import ClassMarks

SAVING_LOCK = f"{WORK}/.saving"
EACH_MEMBERS_OWN = ("bonus", "late")
HEADER = "# Saved by `gdlab review`, in the form of overrides.yaml. You may edit it, but a # comment will not last.\n"


def save_student(marks: ClassMarks, student: str, change: FormChange) -> bool:
    """Return whether there was anything to save. Saving a stale decision as it is confirms it."""
    with saving(marks):
        record = marks.records[student]
        if change.work != record.work_sha256:
            raise InputError("Other work has been graded since this page was opened.", "Open it again.")
        if not change.fields and not record.stale_override:
            return False
        refuse_typed_fields(marks.decisions.typed.students.get(student), change)
        save_entry_of(record, change, marks)
        for mate in marks.team_mates(record):
            shared = shared_with(mate, change, marks)
            if shared.fields or not change.fields:
                save_entry_of(mate, shared, marks)
    return True


def shared_with(mate: StudentRecord, change: FormChange, marks: ClassMarks) -> FormChange:
    """The changes to a team's work that reach this member. A field where they have their own value stays."""
    present = texts_of(marks.decisions.overrides.get(mate.student, Override()))
    fields = {}
    for field, (was, text) in change.fields.items():
        if field not in EACH_MEMBERS_OWN and present.get(field, "") == was:
            fields[field] = was, text
    return replace(change, fields=fields)


def save_entry_of(record: StudentRecord, change: FormChange, marks: ClassMarks) -> None:
    student = record.student
    maxima = {f"tasks.{task}": points for task, points in marks.run.tasks.items()}
    earlier = marks.decisions.saved.students.get(student, Override())
    entry = changed(earlier, change, maxima | {"score": marks.run.max_score})
    if entry.late and not marks.decisions.rules.late:
        raise InputError("There is no late policy.", "Give overrides.yaml `late: {percent: 10}`, say.")
    typed = marks.decisions.typed.students.get(student)
    if replace(entry, saved="", work="") == Override() and not typed:
        write_entry(marks, "students", student, None)
        return
    is_only_lateness = change.fields and change.fields.keys() <= {"late", "reason"} and earlier.is_about_the_work
    if entry.is_about_the_work and not is_only_lateness:
        entry = replace(entry, work=record.short_work_digest)
    together = merged({student: entry}, {student: typed} if typed else {})
    marks.roster.check_member(record.owner, together[student])
    write_entry(marks, "students", student, entry)


def save_group(marks: ClassMarks, group: Group, change: FormChange) -> bool:
    """The same. What the group has from before a regrade is saved under its present id, for all who are now in it."""
    with saving(marks):
        is_inherited = marks.decided_ids(group) not in ([], [group.id])
        is_stale = any(marks.records[student].stale_group for student in group.students)
        if not (change.fields or is_inherited or is_stale):
            return False
        refuse_typed_fields(marks.decisions.typed.groups.get(group.id), change)
        points = marks.run.tasks.get(group.task)
        earlier = marks.decisions.saved.groups.get(group.id, GroupDecision())
        if is_inherited:
            earlier = marks.decision_on(group)
        entry = changed(earlier, change, {} if points is None else {"score": points})
        write_entry(marks, "groups", group.id, replace(entry, out_of=None if entry.score is None else points))
    return True


@contextmanager
def saving(marks: ClassMarks) -> Iterator[None]:
    """Read, change and write while no other server on this folder does."""
    try:
        with locked(marks.folder / SAVING_LOCK, wait_seconds=5):
            marks.catch_up()
            yield
    except sqlite3.OperationalError as error:
        raise InputError(f"{marks.folder} cannot be locked: {error}.", "Try again.") from None
    marks.catch_up()


def refuse_typed_fields(typed: Override | GroupDecision | None, change: FormChange) -> None:
    fixed = keys_set_by(typed) if typed else set()
    for field in change.fields:
        key = field.removeprefix("tasks.")
        if key in fixed:
            raise InputError(f"overrides.yaml sets {key}, and comes first.", "Change it there.")


def write_entry(marks: ClassMarks, section: str, key: str, entry: Override | GroupDecision | None) -> None:
    """Replace or remove one entry. Any others that a person has put in its file stay."""
    decisions = marks.decisions
    path = decisions.paths.get((section, key)) or new_path(marks.files.review_folder, section, key)
    document: dict[str, dict[str, object]] = {"students": {}, "groups": {}}
    for (other_section, other), other_path in decisions.paths.items():
        if other_path is path:
            document[other_section][other] = getattr(decisions.saved, other_section)[other]
    document[section].pop(key, None)
    if entry:
        document[section][key] = entry

    sections = {name: entries for name, entries in document.items() if entries}
    if not sections:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(exist_ok=True)
    with written_whole(path) as draft, draft.open("wb") as file:
        file.write((HEADER + yaml_text({"version": 1, **to_builtins(sections)})).encode())
        file.flush()
        os.fsync(file.fileno())


def new_path(folder: Path, section: str, key: str) -> Path:
    stem = file_stem(key) if section == "students" else f"group.{file_stem(key)}"
    path = folder / f"{stem}.yaml"
    while path.exists():  # a person has used that name for something else
        path = path.with_stem(f"{path.stem}.new")
    return path
