"""How Canvas names the files of a download: quillnora_LATE_4102_990017_descent.py.

The fields are the student's or group's name, the user id, the attachment id and the file's own name. Both names
may hold numbers and underscores, so one file name can be split into these fields in several ways.
"""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from msgspec import Struct

from grader.classroom.intake.student import IdSource, Owner, Owners, Student
from grader.submission.items import Item

# A text entry or a link has no attachment id: fennida_4104_text.html
ATTACHMENT_AND_FILE = r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
AFTER_NAME = re.compile(r"_(?P<id>\d+)_" + ATTACHMENT_AND_FILE)
ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_" + ATTACHMENT_AND_FILE)


class CanvasFields(Struct, frozen=True):
    """One way to split a file name into Canvas's fields."""

    name: str
    late: bool
    id: str
    attachment: str
    file: str
    source: IdSource

    @property
    def id_lengths(self) -> tuple[int, int]:
        return len(self.id), len(self.attachment)


def canvas_owners(items: list[Item]) -> Owners:
    """The owner of each file that Canvas named. A doubt about one student's files leaves the others alone."""
    splits = {item.name: splits_of(item.name) for item in items if item.read}
    chosen = choose_splits(splits)
    copies = Counter((fields.id, fields.file) for fields in chosen.values())
    if only_look_like_canvas(list(chosen.values()), copies):
        return {}

    owners = {}
    for file_name, fields in chosen.items():
        possible_ids = [split.id for split in splits[file_name]]
        other_ids = tuple(other for other in possible_ids if other != fields.id)
        student = Student(
            id=fields.id,
            name=fields.name,
            late=fields.late,
            source=fields.source,
            other_ids=other_ids,
            flags_lateness=True,
        )
        is_repeated = copies[fields.id, fields.file] > 1
        own_name = numbered_name(fields) if is_repeated else fields.file
        owners[file_name] = [Owner(student, own_name, fields.attachment)]
    return owners


def splits_of(file_name: str) -> list[CanvasFields]:
    """Every way to split a file name, the likeliest first.

    >>> [fields.id for fields in splits_of("group_7_4114_990062_lab.py")]
    ['4114', '7']
    """
    match = ANONYMOUS.fullmatch(file_name)
    if match:
        is_late = bool(match["late"])
        return [fields_of(match, "", is_late, "anonymous")]

    splits = []
    for underscore in re.finditer("_", file_name):
        end_of_name = underscore.start()
        match = AFTER_NAME.fullmatch(file_name, end_of_name)
        if not match:
            continue
        before_id = file_name[:end_of_name]
        name = re.sub("_(LATE|late)$", "", before_id)
        is_late = name != before_id
        fields = fields_of(match, name, is_late, "canvas")
        if is_late:  # the id always comes right after the late mark
            return [fields]
        splits.append(fields)
    return sorted(splits, key=has_short_id)


def fields_of(match: re.Match[str], name: str, is_late: bool, source: IdSource) -> CanvasFields:
    attachment = match["attachment"] or ""
    return CanvasFields(name, is_late, match["id"], attachment, match["file"], source)


def has_short_id(fields: CanvasFields) -> bool:
    """Whether the id is so short that it is likelier the number in a group's name."""
    return len(fields.id) < 3


def choose_splits(splits: dict[str, list[CanvasFields]]) -> dict[str, CanvasFields]:
    """One split for each file that has a usable one: that which agrees best with the rest of the download."""
    certain_ids = set()
    usual_lengths = set()
    names_by_id = defaultdict(set)
    ids_by_name = defaultdict(set)
    for options in splits.values():
        if not options:
            continue
        likeliest = options[0]
        names_by_id[likeliest.id].add(likeliest.name)
        ids_by_name[likeliest.name].add(likeliest.id)
        if len(options) == 1:
            certain_ids.add(likeliest.id)
            usual_lengths.add(likeliest.id_lengths)

    def is_usable(fields: CanvasFields) -> bool:
        """An id that goes with several names is no student's: 2027 in ada_2027_02_lab.py and bo_2027_02_lab.py."""
        return names_by_id[fields.id] <= {fields.name}

    def agreement(fields: CanvasFields) -> tuple[bool, bool, bool]:
        has_known_id = fields.id in certain_ids
        has_usual_lengths = fields.id_lengths in usual_lengths
        has_own_name = ids_by_name[fields.name] <= {fields.id}  # not so for "team" in team_101 and team_102
        return has_known_id, has_usual_lengths, has_own_name

    chosen = {}
    for file_name, options in splits.items():
        usable = [fields for fields in options if is_usable(fields)]
        if usable:
            chosen[file_name] = max(usable, key=agreement)
    return chosen


def only_look_like_canvas(files: list[CanvasFields], copies: Counter[tuple[str, str]]) -> bool:
    """Whether all the names are like lab_2_1001_answer.py and lab_2_1002_answer.py, where 2 is no student's id."""
    doubtful_ids = set()
    for (student_id, _), count in copies.items():
        if count > 1 and len(student_id) < 4:
            doubtful_ids.add(student_id)
    doubtful_names = {fields.name for fields in files if fields.id in doubtful_ids}
    return all(fields.name in doubtful_names for fields in files)


def numbered_name(fields: CanvasFields) -> str:
    """The file's name with its attachment id. It tells apart two attachments of one name, and favours neither."""
    path = PurePosixPath(fields.file)
    return f"{path.stem} ({fields.attachment}){path.suffix}"
