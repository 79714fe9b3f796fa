"""How Canvas, Moodle and Gradescope say who handed in what."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator

import yaml
from msgspec import Struct

from gdlab.errors import InputError
from gdlab.yamlfile import Loader
from grader.intake.items import Item, label

# quillnora_LATE_4102_990017_descent.py, or fennida_4104_text.html for a text entry
CANVAS = re.compile(
    r"(?P<name>.*?)(?P<late>_LATE|_late)?_"
    r"(?!\d\d?_\d{3,}_\d{3,}_)"  # a short number before both ids belongs to the name, as in group_7
    r"(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})(?P<name>)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# Nora Quill_3107_assignsubmission_file, as a folder or in front of a file's name
MOODLE = re.compile(r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d*))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
GRADESCOPE_INDEX = "submission_metadata.yml"


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    late: bool = False
    moodle_prefix: str = ""  # how Moodle wants this student's feedback named


Claim = tuple[Student, str]  # whose an item is, and what they called it: "" for a folder that the LMS made


def lms_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """The owners of each item that an LMS named, by the item's name."""
    return {**canvas_claims(items), **moodle_claims(items), **gradescope_claims(items)}


def canvas_claims(items: list[Item]) -> dict[str, list[Claim]]:
    by_id = defaultdict(list)
    for item in items:
        if item.read and (found := CANVAS_ANONYMOUS.fullmatch(item.name) or CANVAS.fullmatch(item.name)):
            by_id[found["id"]].append(found)
    # ada_2027_02_lab.py and bo_2027_02_lab.py only look like Canvas's names: 2027 is not one student.
    for names in by_id.values():
        if len({found["name"] for found in names}) > 1 or len({found["file"] for found in names}) < len(names):
            return {}
    return {
        found.string: [(Student(found["id"], found["name"], bool(found["late"])), found["file"])]
        for names in by_id.values()
        for found in names
    }


def moodle_claims(items: list[Item]) -> dict[str, list[Claim]]:
    claims = {}
    for item in items:
        if found := MOODLE.fullmatch(item.name):
            student = Student(found["id"] or found["name"], found["name"], moodle_prefix=found["prefix"])
            claims[item.name] = [(student, found["file"] or "")]
    return claims


def gradescope_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """Every member of a group is given the group's folder."""
    index = next((item for item in items if item.name == GRADESCOPE_INDEX), None)
    if not index or not index.read:
        return {}
    submitters: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    try:
        for keys, value in scalars(index.read()):
            if len(keys) == 4 and keys[1] == ":submitters" and value not in ("", "~", "null"):
                submitters[keys[0], keys[2]][keys[3]] = label(value)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{index.name} cannot be read: {error}", "Export the submissions again.") from None
    claims: dict[str, list[Claim]] = defaultdict(list)
    taken = set()
    for (folder, place), who in submitters.items():
        ids = (who.get(":sid"), who.get(":email"), f"{folder}-{place}")  # staff type the sid: it can repeat
        student = next(each for each in ids if each and each not in taken)
        taken.add(student)
        claims[folder].append((Student(student, who.get(":name", "")), ""))
    return claims


def scalars(document: bytes) -> Iterator[tuple[list[str], str]]:
    """Each plain value in a YAML document, with the keys that lead to it.

    Gradescope's index holds every result of every attempt, which is too much to build in memory.

    >>> list(scalars(b"a: [{b: 007}, x]"))
    [(['a', '0', 'b'], '007'), (['a', '1'], 'x')]
    """
    keys: list[str | int | None] = []  # for each open collection: a position, a key, or None before a key
    for event in yaml.parse(document, Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            keys.pop()
        elif isinstance(event, yaml.ScalarEvent) and keys:
            if keys[-1] is None:
                keys[-1] = event.value
                continue
            binary = (event.tag or "").endswith("binary")  # how Ruby may write a name with accents
            value = base64.b64decode(event.value).decode(errors="replace") if binary else event.value
            yield list(map(str, keys)), value
        if keys:
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else None
