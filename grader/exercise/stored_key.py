"""key.json: the part of an answer key that students may have. It holds results, and no code."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gdlab.errors import InputError, require_readable_format
from grader.exercise.spec import Mistake, Spec
from grader.records.outcome import Failure, Outcome, Value

VERSION = 1
REMEDY = "Restore it from the bundle that you were given."


class StoredValue(msgspec.Struct, array_like=True):
    kind: str
    shape: list[int]
    data: str  # numbers as text, because JSON has no NaN


class StoredOutcome(msgspec.Struct, omit_defaults=True):
    parts: list[StoredValue] = []
    failure: Failure | None = None
    changed: list[int] = []


class StoredKey(msgspec.Struct):
    version: int = VERSION
    spec: str = ""  # a digest of the cases that these outcomes answer
    mistakes: dict[str, Mistake] = {}  # with the text of their changes blanked
    builds_on: dict[str, list[str]] = {}
    outcomes: dict[str, dict[str, dict[str, StoredOutcome]]] = {}  # variant -> task -> call -> outcome
    files: dict[str, str] = {}  # digests of the bundle's other files, so that a new release overwrites no work

    def outcome(self, label: str, task: str, call: str) -> Outcome | None:
        stored = self.outcomes.get(label, {}).get(task, {}).get(call)
        if stored is None:
            return None
        try:
            return Outcome([unpacked(value) for value in stored.parts], stored.failure, stored.changed)
        except ValueError:
            raise InputError(f"key.json is damaged, at {task} on case `{call}`.", REMEDY) from None

    def add(self, label: str, task: str, call: str, outcome: Outcome, forgive: str | None = None) -> None:
        """An exception's text could quote the solution, so only the part that the case forgives is kept."""
        failure = outcome.failure
        if failure:
            failure = Failure(failure.kind, failure.name, forgive if forgive and forgive in failure.text else "")
        stored = StoredOutcome([packed(value) for value in outcome.parts], failure, outcome.changed)
        self.outcomes.setdefault(label, {}).setdefault(task, {})[call] = stored


def packed(value: Value) -> StoredValue:
    if not value.numeric:
        return StoredValue(value.kind, [], value.data)
    return StoredValue(value.kind, list(value.data.shape), " ".join(map(repr, value.data.ravel().tolist())))


def unpacked(stored: StoredValue) -> Value:
    kind: Any = stored.kind
    numeric = kind in ("array", "loose")
    return Value(kind, np.array(stored.data.split(), dtype=float).reshape(stored.shape) if numeric else stored.data)


def cases_digest(spec: Spec) -> str:
    """Of the inputs alone, as plain values, so that it outlives changes to comments, hints and our records."""
    inputs = [
        [
            name,
            case.like,
            [
                [arg, msgspec.structs.astuple(v)[:7] if isinstance(v, msgspec.Struct) else v]
                for arg, v in case.inputs.items()
            ],
        ]
        for name, case in spec.cases.items()
    ]
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


def read_key(path: Path, spec: Spec) -> StoredKey:
    try:
        document = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        require_readable_format(path, document.get("version"), VERSION)
        key = msgspec.convert(document, StoredKey)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}.", REMEDY) from None
    if key.spec != cases_digest(spec):
        raise InputError(f"The cases in exercise.yaml are not those that {path} answers.", REMEDY)
    return key
