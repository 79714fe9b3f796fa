"""How Gradescope's export says who handed in what: a folder for each submission, and an index of their submitters."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

import yaml

from gdlab.errors import InputError
from gdlab.yamlfile import Loader
from grader.classroom.intake.student import Owner, Owners, Student
from grader.submission.items import Item, label

INDEX_FILE = "submission_metadata.yml"
ID_FIELDS = (":sid", ":email")  # the better id first
YAML_NULLS = ("", "~", "null")

# Each submitter's fields, by their folder and their place in its list of submitters.
Submitters = dict[tuple[str, str], dict[str, str]]

# Where a parser is in one collection: at a list's position, at a mapping's key, or (None) before its next key.
YamlPosition = int | str | None


def gradescope_owners(items: list[Item]) -> Owners:
    """The owners of each folder that the index lists. Every member of a group is given the group's folder."""
    indexes = [item for item in items if item.name == INDEX_FILE]
    if not indexes:
        return {}
    submitters, times = read_index(indexes[0])

    # Staff type the student id, so it can repeat. Then nothing says whose it is.
    uses: Counter[str] = Counter()
    for fields in submitters.values():
        uses.update(set(ids_in(fields)))

    owners: Owners = defaultdict(list)
    for (folder, place), fields in submitters.items():
        unique_ids = [one_id for one_id in ids_in(fields) if uses[one_id] == 1]
        student_id, *other_ids = unique_ids or [f"{folder}-{place}"]
        name = fields.get(":name", "")
        time = times.get(folder)
        student = Student(
            student_id, name, source="gradescope", other_ids=tuple(other_ids), submitted=time, team=folder
        )
        owners[folder].append(Owner(student, ""))
    return owners


def ids_in(fields: dict[str, str]) -> list[str]:
    return [fields[name] for name in ID_FIELDS if name in fields]


def read_index(index: Item) -> tuple[Submitters, dict[str, datetime | None]]:
    """The submitters, and when each folder was handed in."""
    if not index.read:
        return {}, {}
    submitters: Submitters = defaultdict(dict)
    times = {}
    try:
        for keys, value in scalars(index.read()):
            if keys[1:] == [":created_at"]:
                times[keys[0]] = time_in(value)
            if len(keys) != 4 or value in YAML_NULLS:
                continue
            folder, section, place, field = keys
            if section == ":submitters":
                submitters[folder, place][field] = label(value)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{index.name} cannot be read: {error}", "Export the submissions again.") from None
    return submitters, times


def time_in(text: str) -> datetime | None:
    """A time as Ruby writes it in YAML. One with no zone is of no use.

    >>> time_in("2027-02-03 14:05:09.120000000 -08:00").isoformat(), time_in("2027-02-03 14:05:09")
    ('2027-02-03T14:05:09.120000-08:00', None)
    """
    with suppress(yaml.YAMLError, ValueError):
        time = yaml.safe_load(text[:50])
        if isinstance(time, datetime) and time.tzinfo:
            return time
    return None


def scalars(document: bytes) -> Iterator[tuple[list[str], str]]:
    """Each plain value in a YAML document, with the keys that lead to it.

    Gradescope's index holds every result of every attempt, which is too much to build in memory.

    >>> list(scalars(b"a: [{b: 007}, x]"))
    [(['a', '0', 'b'], '007'), (['a', '1'], 'x')]
    """
    positions: list[YamlPosition] = []  # one for each collection that is open
    for event in yaml.parse(document, Loader):
        if isinstance(event, yaml.SequenceStartEvent):
            positions.append(0)
            continue
        if isinstance(event, yaml.MappingStartEvent):
            positions.append(None)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            positions.pop()
        elif isinstance(event, yaml.ScalarEvent) and positions:
            if positions[-1] is None:
                positions[-1] = event.value
                continue
            keys = [str(position) for position in positions]
            yield keys, text_of(event)
        if positions:
            positions[-1] = after_a_value(positions[-1])


def after_a_value(position: YamlPosition) -> YamlPosition:
    if isinstance(position, int):
        return position + 1
    return None


def text_of(scalar: yaml.ScalarEvent) -> str:
    tag = scalar.tag or ""
    if tag.endswith("binary"):  # how Ruby may write a name with accents
        data = base64.b64decode(scalar.value)
        return data.decode(errors="replace")
    return scalar.value
