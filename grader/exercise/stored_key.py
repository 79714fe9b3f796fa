"""key.json: the part of an answer key that students may have. It holds results, and no code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gdlab.errors import InputError, require_readable_format
from grader.exercise.spec import Input, MadeInput, Mistake, Spec
from grader.records.outcome import Failure, Outcome, Value

VERSION = 1
SOLUTION = ""  # the label of the solution itself, with no mistake put in
REMEDY = "Restore it from the bundle that you were given."


@dataclass(frozen=True)
class Entry:
    """What the solution, or a variant of it, does on one case of one task."""

    label: str
    task: str
    case: str
    outcome: Outcome
    forgive: str | None = None  # the case's
    values: "KnownValues | None" = None


class StoredValue(msgspec.Struct, array_like=True, omit_defaults=True):
    """A Value as key.json has it."""

    kind: str
    shape: list[int]
    data: str  # numbers as text, because JSON has no NaN
    is_whole: bool = False
    original: Any = None  # as in for_json


class StoredOutcome(msgspec.Struct, omit_defaults=True):
    """An Outcome as key.json has it."""

    parts: list[StoredValue] = []
    failure: Failure | None = None
    changed: list[int] = []
    is_none: bool = False


class KnownValues(msgspec.Struct):
    """What the solution works out on one case, as fingerprints, which do not show how it does so."""

    whole: list[str] = []
    pieces: list[str] = []  # the entries, rows and columns of those
    lines: int = 0  # how many it executes


class StoredKey(msgspec.Struct):
    """The whole of key.json."""

    version: int = VERSION
    spec: str = ""  # a digest of the cases that these outcomes answer
    mistakes: dict[str, Mistake] = {}  # with the text of their changes blanked
    builds_on: dict[str, list[str]] = {}
    outcomes: dict[str, dict[str, dict[str, StoredOutcome]]] = {}  # by label, then task, then case
    values: dict[str, dict[str, KnownValues]] = {}  # by task, then case. They guide the search for a faulty line
    files: dict[str, str] = {}  # digests of the bundle's other files, so that a new release overwrites no work

    def outcome(self, label: str, task: str, case: str) -> Outcome | None:
        by_task = self.outcomes.get(label, {})
        by_case = by_task.get(task, {})
        stored = by_case.get(case)
        if stored is None:
            return None
        try:
            parts = [unpacked(value) for value in stored.parts]
        except (ValueError, TypeError, KeyError):
            raise InputError(f"key.json is damaged, at {task} on case `{case}`.", REMEDY) from None
        returned = [Value("structure", "None", original=[None])] if stored.is_none else []
        return Outcome(parts, stored.failure, returned, stored.changed)

    def add(self, entry: Entry) -> None:
        outcome = entry.outcome
        parts = [packed(value) for value in outcome.parts]
        failure = outcome.failure and without_secrets(outcome.failure, entry.forgive)
        by_task = self.outcomes.setdefault(entry.label, {})
        by_case = by_task.setdefault(entry.task, {})
        by_case[entry.case] = StoredOutcome(parts, failure, outcome.changed, outcome.is_none)
        if entry.values:
            self.values.setdefault(entry.task, {})[entry.case] = entry.values


def without_secrets(failure: Failure, forgive: str | None) -> Failure:
    """The failure with only the part of its text that the case forgives. The rest could quote the solution."""
    text = ""
    if forgive and forgive in failure.text:
        text = forgive
    return Failure(failure.kind, failure.name, text)


def packed(value: Value) -> StoredValue:
    original = for_json(value.original)
    if not value.numeric:
        return StoredValue(value.kind, [], value.data, original=original)
    numbers = value.data.ravel().tolist()
    text = " ".join(map(repr, numbers))
    return StoredValue(value.kind, list(value.data.shape), text, value.is_whole, original)


def unpacked(stored: StoredValue) -> Value:
    kind: Any = stored.kind
    original = from_json(stored.original)
    if kind not in ("array", "loose"):
        return Value(kind, stored.data, original=original)
    numbers = np.array(stored.data.split(), dtype=float)
    return Value(kind, numbers.reshape(stored.shape), stored.is_whole, original)


def for_json(plain: Any) -> Any:
    """A packed structure, with a mapping in place of each thing that JSON lacks."""
    if isinstance(plain, list):
        return [for_json(item) for item in plain]
    if isinstance(plain, np.ndarray):
        return {"array": for_json(plain.ravel().tolist()), "shape": plain.shape, "type": plain.dtype.name}
    if isinstance(plain, float) and not np.isfinite(plain):
        return {"float": repr(plain)}
    if isinstance(plain, int) and abs(plain) >= 2**53:
        return {"int": hex(plain)}
    return {"bytes": plain.hex()} if isinstance(plain, bytes) else plain


def from_json(stored: Any) -> Any:
    match stored:
        case list():
            return [from_json(item) for item in stored]
        case {"array": numbers, "shape": shape, "type": name}:
            return np.array(from_json(numbers), dtype=name).reshape(shape)
        case {"float": text}:
            return float(text)
        case {"int": text}:
            return int(text, 16)
        case {"bytes": text}:
            return bytes.fromhex(text)
    return stored


def cases_digest(spec: Spec) -> str:
    """A digest of the inputs alone, so that it outlives changes to comments, hints and our own records."""
    cases = []
    for name, case in spec.cases.items():
        inputs = []
        for argument, value in case.inputs.items():
            inputs.append([argument, as_plain(value)])
        cases.append([name, case.like, inputs])
    encoded = msgspec.json.encode(cases)
    return hashlib.sha256(encoded).hexdigest()


def as_plain(value: Input) -> Any:
    if not isinstance(value, MadeInput):
        return value
    if not value.random:
        return [value.literal, value.table, value.column, value.index]
    return [value.random, value.shape, value.mean, value.std, value.low, value.high, value.bias]


def read_key(path: Path, spec: Spec) -> StoredKey:
    """Read key.json. Raises InputError if it is damaged, too new, or made for other cases."""
    try:
        document = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        require_readable_format(path, document.get("version"), VERSION)
        key = msgspec.convert(document, StoredKey)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}.", REMEDY) from None
    if key.spec != cases_digest(spec):
        raise InputError(f"The cases in exercise.yaml are not those that {path} answers.", REMEDY)
    return key
