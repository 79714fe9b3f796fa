"""How Canvas names the files of a download: quillnora_LATE_4102_990017_descent.py.

The fields are the student's or group's name, the user id, the attachment id and the file's own name. Both names
may hold numbers and underscores, so one file name can have several readings.
"""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from msgspec import Struct

from grader.classroom.intake.lms import Claim, IdSource, Student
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
    source: IdSource = "canvas"

    @property
    def digits(self) -> tuple[int, int]:
        return len(self.id), len(self.attachment)


def canvas_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """The owner of each file that Canvas named. A doubt about one student's files leaves the others alone."""
    readings = {item.name: readings_of(item.name) for item in items if item.read}
    chosen = choose_readings(readings)
    copies = Counter((reading.id, reading.file) for reading in chosen.values())
    lookalikes = lookalike_ids(list(chosen.values()), copies)
    claims = {}
    for file_name, reading in chosen.items():
        if reading.id in lookalikes:
            continue
        other_ids = tuple(other.id for other in readings[file_name] if other.id != reading.id)
        student = Student(reading.id, reading.name, reading.late, source=reading.source, other_ids=other_ids)
        is_repeated = copies[reading.id, reading.file] > 1
        claims[file_name] = [(student, numbered_name(reading) if is_repeated else reading.file)]
    return claims


def readings_of(file_name: str) -> list[CanvasFields]:
    """Every reading, the likeliest first.

    >>> [reading.id for reading in readings_of("group_7_4114_990062_lab.py")]
    ['4114', '7']
    """
    if found := ANONYMOUS.fullmatch(file_name):
        is_late = bool(found["late"])
        return [CanvasFields("", is_late, found["id"], found["attachment"] or "", found["file"], "anonymous")]
    readings = []
    for underscore in re.finditer("_", file_name):
        if found := AFTER_NAME.fullmatch(file_name, underscore.start()):
            before = file_name[: underscore.start()]
            name = re.sub("_(LATE|late)$", "", before)
            readings.append(CanvasFields(name, name != before, found["id"], found["attachment"] or "", found["file"]))
            if name != before:  # the id always comes right after the late mark
                return readings[-1:]
    return sorted(readings, key=lambda reading: len(reading.id) < 3)  # a short number is likelier a group's


def choose_readings(readings: dict[str, list[CanvasFields]]) -> dict[str, CanvasFields]:
    """One reading for each file that has a usable one: that which agrees best with the rest of the download."""
    certain = [options[0] for options in readings.values() if len(options) == 1]
    certain_ids = {reading.id for reading in certain}
    usual_digits = {reading.digits for reading in certain}
    names_by_id, ids_by_name = defaultdict(set), defaultdict(set)
    for options in readings.values():
        if options:
            names_by_id[options[0].id].add(options[0].name)
            ids_by_name[options[0].name].add(options[0].id)

    def agreement(reading: CanvasFields) -> tuple[bool, bool, bool]:
        has_own_name = ids_by_name[reading.name] <= {reading.id}  # not so for "team" in team_101 and team_102
        return reading.id in certain_ids, reading.digits in usual_digits, has_own_name

    chosen = {}
    for file_name, options in readings.items():
        # An id that goes with several names is no student's: 2027 in ada_2027_02_lab.py and bo_2027_02_lab.py.
        usable = [reading for reading in options if names_by_id[reading.id] <= {reading.name}]
        if usable:
            chosen[file_name] = max(usable, key=agreement)
    return chosen


def lookalike_ids(readings: list[CanvasFields], copies: Counter[tuple[str, str]]) -> set[str]:
    """In lab_2_1001_answer.py and lab_2_1002_answer.py, 2 is the number of a lab and not of one student."""
    repeating = {student for (student, _), count in copies.items() if count > 1 and len(student) < 4}
    names = {reading.name for reading in readings if reading.id in repeating}
    has_other_students = any(reading.name not in names for reading in readings)
    if has_other_students:
        return set()
    return {reading.id for reading in readings}


def numbered_name(reading: CanvasFields) -> str:
    """Tell apart two attachments of one name, without favouring either."""
    path = PurePosixPath(reading.file)
    return f"{path.stem} ({reading.attachment}){path.suffix}"
