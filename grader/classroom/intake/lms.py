"""Who a student is, and how Moodle and Gradescope say who handed in what."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

import yaml
from msgspec import Struct

from gdlab.errors import InputError
from gdlab.yamlfile import Loader
from grader.submission.items import Item, label

# Nora Quill_3107_assignsubmission_file, as a folder or in front of a file's name
MOODLE = re.compile(r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d*))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
GRADESCOPE_INDEX = "submission_metadata.yml"

# Where an id comes from. Equal ids from two sources need not be one person.
IdSource = Literal[
    "files",  # the name of a file or folder
    "pattern",  # what --pattern found in such a name
    "canvas",
    "anonymous",  # Canvas's stand-in for a user id, under anonymous grading
    "moodle",  # a participant's number or a group's: the download does not say which
    "gradescope",
    "gradebook",  # a row of the sheet, for a student with an override and no file
    "unknown",  # a results folder of version 1 did not record it
]


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    late: bool = False
    moodle_prefix: str = ""  # how Moodle wants this student's feedback named
    source: IdSource = "files"
    other_ids: tuple[str, ...] = ()  # Gradescope's email, what else a Canvas file name could mean, or a row's id


Claim = tuple[Student, str]  # whose an item is, and what they called it: "" for a folder that the LMS made


def moodle_claims(items: list[Item]) -> dict[str, list[Claim]]:
    matches = [found for item in items if (found := MOODLE.fullmatch(item.name))]
    names_by_id = defaultdict(set)
    for found in matches:
        names_by_id[found["id"] or found["name"]].add(found["name"])
    claims = {}
    for found in matches:
        student_id = found["id"] or found["name"]  # the default group has no number
        if len(names_by_id[student_id]) > 1:  # a group and a participant, from two downloads
            student_id = found["prefix"]
        student = Student(student_id, found["name"], moodle_prefix=found["prefix"], source="moodle")
        claims[found.string] = [(student, found["file"] or "")]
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

    # Staff type the student id, so it can repeat. Then nothing says whose it is.
    uses: Counter[str | None] = Counter()
    for who in submitters.values():
        uses.update({who.get(":sid"), who.get(":email")})
    claims: dict[str, list[Claim]] = defaultdict(list)
    for (folder, place), who in submitters.items():
        ids = [who[key] for key in (":sid", ":email") if key in who and uses[who[key]] == 1]
        first, *others = ids or [f"{folder}-{place}"]
        student = Student(first, who.get(":name", ""), source="gradescope", other_ids=tuple(others))
        claims[folder].append((student, ""))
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
