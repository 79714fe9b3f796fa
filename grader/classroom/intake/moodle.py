"""How Moodle names a student's work: Nora Quill_3107_assignsubmission_file, as a folder or before a file's name."""

import re
from collections import defaultdict

from grader.classroom.intake.student import Owner, Owners, Student
from grader.submission.items import Item

MOODLE_NAME = re.compile(r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d*))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def moodle_owners(items: list[Item]) -> Owners:
    """The owner of each file or folder that Moodle named."""
    matches = []
    names_by_id = defaultdict(set)
    for item in items:
        match = MOODLE_NAME.fullmatch(item.name)
        if match:
            matches.append(match)
            names_by_id[id_in(match)].add(match["name"])

    owners = {}
    for match in matches:
        prefix = match["prefix"]
        student_id = id_in(match)
        if len(names_by_id[student_id]) > 1:  # a group and a participant, from two downloads
            student_id = prefix
        student = Student(student_id, match["name"], moodle_prefix=prefix, source="moodle")
        own_name = match["file"] or ""
        owners[match.string] = [Owner(student, own_name)]
    return owners


def id_in(match: re.Match[str]) -> str:
    """The number in a name. The default group has none, and so goes by its name."""
    return match["id"] or match["name"]
