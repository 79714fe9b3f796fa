"""Sort a folder or an LMS's download into a hand-in for each student. No student's file is read here."""

import os
from pathlib import Path

from msgspec import Struct

from gdlab.errors import InputError
from grader.classroom.intake.names import code_stem, is_code, is_paperwork
from grader.classroom.intake.owners import lms_owners, pattern_owners, student_ids, usual_owners
from grader.classroom.intake.student import HandIn, Owners
from grader.submission.items import Item, on_disk

STATE_FILE = "gdlab-state.db"  # marks a folder of gdlab's own results
MAX_WRAPPERS = 3  # folders or zips that hold nothing but the class


class Download(Struct):
    """A batch of submissions, sorted by student."""

    hand_ins: list[HandIn]
    skipped: list[str]  # what belongs to nobody


def find_students(submissions: Path, file: str, pattern: str | None = None, out: Path | None = None) -> Download:
    """Sort the top level of `submissions` by student.

    `file` is the name that they were asked to use. `out` is the results folder, which may lie among the submissions.
    """
    if not submissions.exists():
        raise InputError(f"There is no {submissions}.", "Give a folder of submissions, or the LMS's zip.")
    root = on_disk(submissions.resolve())
    items = root.children() if root.has_children else [root]
    if out:
        results = out.resolve()
        items = [item for item in items if not is_results_folder(item, results)]
    earlier_results = [item.name for item in items if holds_results(item)]
    items = [item for item in items if item.name not in earlier_results]

    stem = Path(file).stem.casefold()
    inside = class_inside(items, stem, root.is_zip)
    items = inside or download_among_strays(items) or items
    owners = pattern_owners(items, pattern) if pattern else usual_owners(items)
    hand_ins = gather_hand_ins(items, owners)
    if not hand_ins:
        remedy = "It should hold a file, folder or zip for each student."
        raise InputError(f"{submissions} holds no submissions.", remedy)
    unowned = [item.name for item in items if item.name not in owners]
    return Download(hand_ins, earlier_results + unowned)


def gather_hand_ins(items: list[Item], owners: Owners) -> list[HandIn]:
    """Each student's items, in the order of the students' ids."""
    hand_ins: dict[str, HandIn] = {}
    for item in items:
        for student, own_name, attachment in owners.get(item.name, []):
            if student.id not in hand_ins:
                hand_ins[student.id] = HandIn(student, [])
            hand_ins[student.id].items.append((own_name, item))
            if attachment.strip("0"):  # 0 stands in the name of work that came by email
                hand_ins[student.id].attachments[own_name] = attachment
    return [hand_ins[student_id] for student_id in sorted(hand_ins)]


def is_results_folder(item: Item, out: Path) -> bool:
    """Whether this is the folder for the results, or one that was made only to hold it."""
    if item.path in out.parents:
        return all(is_results_folder(child, out) for child in item.children())
    if item.path != out or not item.listing:
        return False
    if holds_results(item):
        return True
    if any(is_code(child) for child in item.children()):
        raise InputError(f"{out} looks like a student's folder.", "Give --out a folder of its own.")
    return True


def holds_results(item: Item) -> bool:
    if item.path is None:
        return False
    return os.path.exists(item.path / STATE_FILE)


def class_inside(items: list[Item], stem: str, is_zipped: bool, depth: int = 0) -> list[Item] | None:
    """The students inside a lone folder or zip. None if there is no such wrapper, or it is itself the only student.

    A zip given as the submissions is more surely a class than a folder is, so it needs less evidence.
    """
    others = [item for item in items if not is_paperwork(item)]
    if len(others) != 1 or depth == MAX_WRAPPERS:
        return None
    wrapper = others[0]
    if not wrapper.has_children or lms_owners(items):
        return None

    try:
        inside = wrapper.children()
        if lms_owners(inside):
            return inside
        code_stems = {code_stem(item.name) for item in inside if is_code(item)}
        if stem in code_stems:
            return None
        required_name = "" if is_zipped else stem
        folders = [item for item in inside if may_hold_answer(item, required_name)]
    except InputError:
        return None

    most_files_of_one_student = 1 if is_zipped else 2
    if len(folders) > 1 or len(code_stems) > most_files_of_one_student:
        return inside
    return class_inside(inside, stem, is_zipped, depth + 1)


def may_hold_answer(item: Item, required_name: str) -> bool:
    """Whether this is a zip, or a folder that holds more folders or code with that in its name."""
    if not item.listing:
        return item.is_zip
    for child in item.children():
        if child.has_children:
            return True
        if is_code(child) and required_name in child.name.casefold():
            return True
    return False


def download_among_strays(items: list[Item]) -> list[Item] | None:
    """Open the only folder or zip if it is an LMS's download of a class, and keep the loose files beside it."""
    containers = [item for item in items if item.has_children]
    if len(containers) != 1 or lms_owners(items):
        return None
    try:
        inside = containers[0].children()
        students = student_ids(lms_owners(inside))
    except InputError:
        return None
    if len(students) < 2:
        return None
    strays = [item for item in items if not item.has_children]
    return inside + strays
