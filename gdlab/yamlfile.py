"""YAML -> validated records, with errors that name the file, the line and the key."""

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

Record = TypeVar("Record")
Key = str | int


class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML's safe loader, less its surprises."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key must be a plain name", problem_mark=key.start_mark)
            if key.value in seen:  # PyYAML would quietly keep the last
                problem = f"the key `{key.value}` is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark, note="Remove or rename one.")
            seen.add(key.value)
            if key.value != "<<":  # a key is a name, even `no`, `on` or `1`
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


# PyYAML reads 1e-3 as text, and 2027-01-02 as a date.
Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$|[-+]\.\d+$"), list("-+.0123456789")
)
Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_yaml_str)


class YamlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MiB.", "Use seeded random inputs for big cases.")
        text = decode(path.read_bytes())
        try:
            self._check_size(text)
            loader = Loader(text)
            self.root = loader.get_single_node()
            self.value = loader.construct_document(self.root) if self.root else {}
        except InputError:
            raise
        except (yaml.YAMLError, ValueError, KeyError, IndexError) as error:
            mark = getattr(error, "problem_mark", None)
            usual = "Indent with spaces, and put quotes round text that holds a colon or starts with a symbol."
            raise InputError(
                f"{path}{f', line {mark.line + 1}' if mark else ''}: {getattr(error, 'problem', None) or error}.",
                getattr(error, "note", None) or usual,
            ) from None

    def read(self, record: type[Record], *keys: Key) -> Record:
        """The value under `keys`, as a record."""
        value = self.value
        for key in keys:
            value = value[key]
        try:
            return msgspec.convert(value, record)
        except msgspec.ValidationError:
            raise self._explain(value, msgspec.inspect.type_info(record), record, keys) from None

    def error(self, keys: Sequence[Key], cause: str, remedy: str = "") -> InputError:
        node, line = self.root, 0
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                name, node = next(((k, v) for k, v in reversed(node.value) if k.value == key), (None, None))
                line = name.start_mark.line if name else line
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                node = node.value[key]
                line = node.start_mark.line
        where = f", key {'.'.join(map(str, keys))}" if keys else ""
        return InputError(f"{self.path}, line {line + 1}{where}: {cause}", remedy)

    def _explain(self, value: Any, info: Any, record: Any, keys: Sequence[Key]) -> InputError:
        """msgspec's paths leave out the keys of a mapping, so go down to the innermost value that fails."""
        for key, inner, inner_type in children(value, record):
            if inner_type is None:
                fields = [field.encode_name for field in info.fields]
                return self.error([*keys, key], f"`{key}` is not a key here.", suggest(str(key), fields))
            try:
                msgspec.convert(inner, inner_type)
            except msgspec.ValidationError:
                inner_type = record_in(inner_type, inner)
                return self._explain(inner, msgspec.inspect.type_info(inner_type), inner_type, [*keys, key])
        try:
            msgspec.convert(value, record)
        except msgspec.ValidationError as error:
            cause = str(error).replace("`object`", "keys and values").replace("`array`", "a list")
            options = getattr(info, "values", None)
            remedy = suggest(str(value), list(map(str, options))) if options else "Correct that line."
            return self.error(keys, cause.replace("Object missing required field", "missing key") + ".", remedy)
        raise AssertionError("explained a value that is valid")

    def _check_size(self, text: str) -> None:
        """Count in one flat pass, before anything recurses or an alias is expanded."""
        sizes: dict[str | None, int] = {}
        open_collections: list[tuple[str | None, int]] = []
        total = 0
        for event in yaml.parse(text, Loader):
            problem = None
            if isinstance(event, yaml.CollectionStartEvent):
                open_collections.append((event.anchor, total))
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = open_collections.pop()
                sizes[anchor] = total - before
            if isinstance(event, yaml.AliasEvent):
                total += sizes.get(event.anchor, 0)
                if any(event.anchor == anchor for anchor, _ in open_collections):
                    problem = "an alias names the value that it stands in"
            total += 1
            if len(open_collections) > MAX_DEPTH:
                problem = f"values are nested more than {MAX_DEPTH} deep"
            elif total > MAX_VALUES:
                problem = f"with its aliases written out, this holds more than {MAX_VALUES:,} values"
            if problem:
                assert event.start_mark
                raise InputError(f"{self.path}, line {event.start_mark.line + 1}: {problem}.", "Simplify it.")


def record_in(annotation: Any, value: Any) -> Any:
    """Of a union's members, the one that a mapping or list was meant to be."""
    if get_origin(annotation) is Annotated and isinstance(value, dict | list):
        inner = record_in(get_args(annotation)[0], value)
        return inner if value else annotation
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    for member in get_args(annotation):
        kind = get_origin(member) or member
        if isinstance(kind, type) and issubclass(
            kind, (dict, msgspec.Struct) if isinstance(value, dict) else type(value)
        ):
            return member
    return annotation


def children(value: Any, record: Any) -> list[tuple[Key, Any, Any]]:
    """Each value inside this one, with the type it should have: None if it should not be there."""
    if isinstance(value, dict) and isinstance(record, type) and issubclass(record, msgspec.Struct):
        types = {field.encode_name: field.type for field in msgspec.structs.fields(record)}
        return [(key, inner, types.get(key)) for key, inner in value.items()]
    if isinstance(value, dict | list) and get_origin(record) is type(value):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [(key, inner, get_args(record)[-1]) for key, inner in items]
    return []


def suggest(name: str, choices: Sequence[str]) -> str:
    near = difflib.get_close_matches(name, choices, n=1)
    return f"Did you mean `{near[0]}`?" if near else f"Choose from: {', '.join(choices)}."
