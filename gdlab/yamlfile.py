"""Read YAML into validated records, with errors that name the file, the line and the key."""

import difflib
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
import msgspec.inspect
import yaml

from gdlab.errors import InputError
from gdlab.text import decode

MAX_BYTES = 2 * 2**20
MAX_DEPTH = 30
MAX_VALUES = 500_000  # counting each alias as a copy of what it names

USUAL_REMEDY = "Indent with spaces, and put quotes round text that holds a colon or starts with a symbol."

RecordType = TypeVar("RecordType")
Key = str | int


class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML's safe loader, without its surprises: every key is text, and none may be repeated."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        names = set()
        for key, _ in node.value:
            mark = key.start_mark
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key must be a plain name", problem_mark=mark)
            if key.value in names:  # PyYAML would quietly keep the last
                problem = f"the key `{key.value}` is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark, note="Remove or rename one.")
            names.add(key.value)
            if key.value != "<<":  # a key is a name, even `no`, `on` or `1`
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


# PyYAML reads 1e-3 as text, and 2027-01-02 as a date.
MORE_FLOATS = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$|[-+]\.\d+$")
Loader.add_implicit_resolver("tag:yaml.org,2002:float", MORE_FLOATS, list("-+.0123456789"))
Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_yaml_str)


class Dumper(yaml.SafeDumper):
    """Writes what Loader reads back the same, with a text of several lines as a block."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)

    def ignore_aliases(self, data: Any) -> bool:
        return True


Dumper.add_implicit_resolver("tag:yaml.org,2002:float", MORE_FLOATS, list("-+.0123456789"))
Dumper.add_representer(str, Dumper.represent_str)


def yaml_text(value: Any) -> str:
    """
    >>> print(yaml_text({"a": "1e3", "b": "θ"}), end="")
    a: '1e3'
    b: θ
    """
    return yaml.dump(value, Dumper=Dumper, allow_unicode=True, sort_keys=False, width=110)


class YamlFile:
    """A parsed file. It keeps PyYAML's nodes as well as the values, to know the line of each."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            cause = f"{path} is larger than {MAX_BYTES >> 20} MiB."
            raise InputError(cause, "Use seeded random inputs for big cases.")
        text = decode(path.read_bytes())
        try:
            self._check_size(text)
            loader = Loader(text)
            self.root = loader.get_single_node()
            self.value = loader.construct_document(self.root) if self.root else {}
        except InputError:
            raise
        except (yaml.YAMLError, ValueError, KeyError, IndexError) as error:
            raise self._syntax_error(error) from None

    def read(self, record: type[RecordType], *keys: Key) -> RecordType:
        """The value under `keys`, as a record."""
        value = self.value
        for key in keys:
            value = value[key]
        try:
            return msgspec.convert(value, record)
        except msgspec.ValidationError:
            raise self._explain(value, record, keys) from None

    def error(self, keys: Sequence[Key], cause: str, remedy: str = "") -> InputError:
        """An error about the value under `keys`, which says where that is."""
        place = f"{self.path}, line {self._line_of(keys)}"
        if keys:
            dotted = ".".join(map(str, keys))
            place += f", key {dotted}"
        return InputError(f"{place}: {cause}", remedy)

    def _line_of(self, keys: Sequence[Key]) -> int:
        """The line of the innermost of these keys that the file has."""
        node = self.root
        line = 0
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                entries = {name.value: (name, value) for name, value in node.value}
                if key not in entries:
                    break
                name, node = entries[key]
                line = name.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                node = node.value[key]
                line = node.start_mark.line
        return line + 1

    def _syntax_error(self, error: Exception) -> InputError:
        place = str(self.path)
        mark = getattr(error, "problem_mark", None)
        if mark:
            place += f", line {mark.line + 1}"
        problem = getattr(error, "problem", None) or error
        remedy = getattr(error, "note", None) or USUAL_REMEDY
        return InputError(f"{place}: {problem}.", remedy)

    def _explain(self, value: Any, annotation: Any, keys: Sequence[Key]) -> InputError:
        """The error for the innermost value that fails. msgspec's own paths leave out the keys of a mapping."""
        for key, child, child_type in children(value, annotation):
            child_keys = [*keys, key]
            if child_type is None:
                fields = list(field_types(annotation))
                remedy = suggest(str(key), fields)
                return self.error(child_keys, f"`{key}` is not a key here.", remedy)
            if complaint_about(child, child_type):
                child_type = intended_type(child_type, child)
                return self._explain(child, child_type, child_keys)

        complaint = complaint_about(value, annotation)
        assert complaint, "explained a value that is valid"
        return self.error(keys, complaint, remedy_for(value, annotation))

    def _check_size(self, text: str) -> None:
        """Refuse a document that is too deep or too large, before anything recurses or an alias is expanded."""
        counter = ValueCounter()
        for event in yaml.parse(text, Loader):
            problem = counter.count(event)
            if problem:
                assert event.start_mark
                line = event.start_mark.line + 1
                raise InputError(f"{self.path}, line {line}: {problem}.", "Simplify it.")


class ValueCounter:
    """Counts a document's values in one flat pass over PyYAML's events."""

    def __init__(self) -> None:
        self.total = 0
        self.sizes: dict[str | None, int] = {}  # anchor -> how many values it names
        self.open_anchors: list[str | None] = []  # of each list and mapping that has started but not ended
        self.totals_at_start: list[int] = []  # ... and what the total was then

    def count(self, event: yaml.Event) -> str | None:
        """Take in one event. Returns what is now wrong with the document, if anything."""
        is_circular = False
        if isinstance(event, yaml.CollectionStartEvent):
            self.open_anchors.append(event.anchor)
            self.totals_at_start.append(self.total)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor = self.open_anchors.pop()
            self.sizes[anchor] = self.total - self.totals_at_start.pop()
        elif isinstance(event, yaml.AliasEvent):
            self.total += self.sizes.get(event.anchor, 0)
            is_circular = event.anchor in self.open_anchors
        self.total += 1

        if len(self.open_anchors) > MAX_DEPTH:
            return f"values are nested more than {MAX_DEPTH} deep"
        if self.total > MAX_VALUES:
            return f"with its aliases written out, this holds more than {MAX_VALUES:,} values"
        if is_circular:
            return "an alias names the value that it stands in"
        return None


def complaint_about(value: Any, annotation: Any) -> str | None:
    """Why the value is not of this type, in YAML's words. None if it is."""
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        complaint = str(error)
        complaint = complaint.replace("`object`", "keys and values")
        complaint = complaint.replace("`array`", "a list")
        complaint = complaint.replace("Object missing required field", "missing key")
        return f"{complaint}."
    return None


def remedy_for(value: Any, annotation: Any) -> str:
    """The nearest choice, if the type is a set of choices."""
    description = msgspec.inspect.type_info(annotation)
    members = getattr(description, "types", [description])  # it may be optional
    choices = [choice for member in members for choice in getattr(member, "values", [])]
    if any(isinstance(member, msgspec.inspect.DateTimeType) for member in members):
        return "Write a time with its seconds and its zone, as in 2027-02-01T23:59:00+01:00."
    if not choices:
        return "Correct that line."
    return suggest(str(value), [str(choice) for choice in choices])


def intended_type(annotation: Any, value: Any) -> Any:
    """Of a union's members, the one that a mapping or list was meant to be."""
    origin = get_origin(annotation)
    members = get_args(annotation)
    if origin is Annotated and isinstance(value, dict | list):
        if not value:
            return annotation  # being empty may be just what the annotation forbids
        return intended_type(members[0], value)
    if origin not in (Union, UnionType):
        return annotation

    suitable = (dict, msgspec.Struct) if isinstance(value, dict) else type(value)
    for member in members:
        member_class = get_origin(member) or member
        if isinstance(member_class, type) and issubclass(member_class, suitable):
            return member
    return annotation


def is_record(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, msgspec.Struct)


def field_types(record: Any) -> dict[str, Any]:
    """Each key that a record has in a file, and its type."""
    fields = msgspec.structs.fields(record)
    return {field.encode_name: field.type for field in fields}


def children(value: Any, annotation: Any) -> list[tuple[Key, Any, Any]]:
    """Each value inside this one, with its key and the type it should have: None if it should not be there."""
    if isinstance(value, dict) and is_record(annotation):
        types = field_types(annotation)
        return [(key, child, types.get(key)) for key, child in value.items()]
    if isinstance(value, dict | list) and get_origin(annotation) is type(value):
        child_type = get_args(annotation)[-1]
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [(key, child, child_type) for key, child in items]
    return []


def suggest(name: str, choices: Sequence[str]) -> str:
    """A remedy for a wrong name: the nearest choice, or else all of them."""
    near = difflib.get_close_matches(name, choices, n=1)
    if near:
        return f"Did you mean `{near[0]}`?"
    return f"Choose from: {', '.join(choices)}."
