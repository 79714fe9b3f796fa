"""Reading a script's numbers, wherever and however it keeps them, without disturbing it."""

import ast
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from numbers import Number
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from gdlab.capture.instrument.rewrite import HOOKS
from gdlab.capture.search.syntax import last_name
from gdlab.capture.sink import Array

SMALL = 2048  # numbers: up to here a value is copied at every look, and so may be theta
DEPTH = 3  # model.layer.w
ITEMS = 64  # looked at in one dict or object
LONGEST_RANGE = 10**6  # a longer one counts passes, and would fill the memory as an array
SEQUENCES = (list, tuple, deque, range)

Scope = CodeType | str  # a function's locals, or the globals of the module with this name
Namespaces = tuple[dict[str, Any], Any]  # globals and locals


class Place(NamedTuple):
    scope: Scope
    text: str  # an expression, such as self.w
    is_slice: bool = False  # taken from the source, and so perhaps just a part of another place

    @property
    def name(self) -> str:
        return name_of(self.text)

    @property
    def root(self) -> str:
        return self.text.partition(".")[0].partition("[")[0]

    def read(self, namespaces: Namespaces) -> Any:
        return eval(compiled(self.text), *namespaces)


@cache
def compiled(text: str) -> CodeType:
    return compile(text, "<gdlab>", "eval")


@cache
def name_of(text: str) -> str:
    name = text if text.isidentifier() else last_name(ast.parse(text, mode="eval").body)
    return name[name.find("__") :] if name.startswith("_") and "__" in name else name  # _Model__w is __w


class Value:
    """Something that may hold numbers. A large one is converted only if it is ever needed."""

    def __init__(self, raw: Any, size: int) -> None:
        self.raw, self.size = raw, size
        self.small = size <= SMALL and (size <= ITEMS or not is_pandas(raw, "DataFrame"))
        if self.small:
            self.array = self.array.copy()

    @cached_property
    def array(self) -> Array:
        try:
            return numbers(self.raw)
        except (TypeError, ValueError, OverflowError, LookupError):
            return np.empty(0)

    @property
    def labels(self) -> list[str] | None:
        if is_pandas(self.raw, "DataFrame"):
            return [str(label) for label in self.raw.columns]
        row = self.raw[0] if isinstance(self.raw, list) and self.raw else None
        return None if members(row) is None else [str(key) for key in members(row) or ()]


Snapshot = dict[Place, Value]


def is_pandas(raw: Any, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(raw, tuple(getattr(pandas, kind, ()) for kind in kinds))


def is_number(raw: Any) -> bool:
    return isinstance(raw, int | float | Number) and not isinstance(raw, complex)


def numbers(raw: Any) -> Array:
    """A number, array, table or list of records as an array of at most two dimensions. Text becomes NaN."""
    if is_pandas(raw, "DataFrame") and any(kind.kind != "f" for kind in raw.dtypes):
        return np.array([column_numbers(column) for _, column in raw.items()]).T
    if isinstance(raw, dict | set):
        raw = list(raw.items() if isinstance(raw, dict) else raw)
    elif isinstance(raw, SEQUENCES) and raw and members(raw[0]) is not None:
        raw = [list((members(row) or {}).values()) for row in raw]
    try:
        array = np.asarray(raw)
    except ValueError:  # rows such as (features, target)
        array = np.array([np.hstack(row) for row in raw])
    if array.dtype.kind not in "fiub":
        array = np.array([as_float(cell) for cell in array.flat]).reshape(array.shape)
    return array.squeeze() if array.ndim > 2 else array


def column_numbers(column: Any) -> Array:
    is_text = len(column) and isinstance(column.iloc[0], str)
    return np.full(len(column), np.nan) if is_text else numbers(column)


def as_float(cell: Any) -> float:
    try:
        return float(cell) if is_number(cell) or isinstance(cell, str) else np.nan
    except ValueError:
        return np.nan


def size_of(raw: Any) -> int:
    """About how many numbers this holds; 0 if it is not an array of some kind."""
    if isinstance(raw, np.ndarray):
        return raw.size if raw.dtype.kind != "c" else 0
    if is_number(raw):
        return 1
    if isinstance(raw, range):
        return len(raw) * (len(raw) <= LONGEST_RANGE)
    if isinstance(raw, SEQUENCES) and raw:
        first = raw[0]
        if isinstance(first, SEQUENCES):
            return len(raw) * (len(first) + sum(a.size for a in islice(first, 4) if isinstance(a, np.ndarray)))
        if isinstance(first, str):
            return len(raw) * (not np.isnan(as_float(first)))
        return len(raw) * (len(members(first) or ()) or size_of(first))
    if isinstance(raw, set) and raw:
        return len(raw) * size_of(next(iter(raw)))
    if isinstance(raw, dict):
        return 2 * len(raw) * is_number(next(iter(raw), None))
    return raw.size if is_pandas(raw, "DataFrame", "Series", "Index") else 0


def members(raw: Any) -> dict[Any, Any] | None:
    """The items of a dict, or the attributes of one of the script's own objects. No property is run."""
    if isinstance(raw, dict):
        return raw
    kind = raw if isinstance(raw, type) else type(raw)
    own = kind.__module__ == "__main__" or HOOKS in getattr(sys.modules.get(kind.__module__), "__dict__", ())
    if isinstance(raw, (*SEQUENCES, ModuleType)) or not (own or kind is SimpleNamespace):
        return None
    slots = {name: getattr(raw, name, None) for name in vars(kind).get("__slots__", ())}
    defaults = {name: value for name, value in vars(kind).items() if is_variable(name) and size_of(value)}
    return {**defaults, **slots, **getattr(raw, "__dict__", {})}


def parts(text: str, raw: Any, depth: int = 0) -> Iterator[tuple[str, Any, int]]:
    """Each expression that leads from a variable to numbers, with its value and size."""
    size = size_of(raw)
    if size:
        yield text, raw, size
    if depth == DEPTH or isinstance(raw, np.ndarray | float | int | str):
        return
    inner: list[tuple[str, Any]] = []
    if isinstance(raw, SEQUENCES):
        if len(raw) <= 4 and not all(map(is_number, raw)):  # [weights, bias]
            inner = [(f"{text}[{k}]", item) for k, item in enumerate(raw)]
        if raw and isinstance(raw, list):  # the latest entry of a history
            inner.append((f"{text}[-1]", raw[-1]))
    elif isinstance(raw, dict):
        inner = [(f"{text}[{k!r}]", item) for k, item in islice(raw.items(), ITEMS) if type(k) in (str, int)]
    elif found := members(raw):
        inner = [(f"{text}.{k}", item) for k, item in islice(found.items(), ITEMS) if is_variable(k)]
    for inner_text, item in inner:
        yield from parts(inner_text, item, depth + 1)


def numbers_in(raw: Any) -> list[Array]:
    """Flat copies of each small array or number in a value, such as a tuple that a function returns."""
    items = list(raw[:ITEMS]) if isinstance(raw, tuple | list) else []
    found = [part for item in [raw, *items] for _, part, size in parts("", item) if size <= SMALL]
    return [Value(part, size_of(part)).array.astype(float).ravel() for part in found]


def lambdas_in(scopes: Iterable[Namespaces]) -> list[FunctionType]:
    """Unlike other helpers, they do not announce their calls."""
    in_sight = (raw for _, variables in scopes for raw in list(variables.values()))
    return [raw for raw in in_sight if type(raw) is FunctionType and raw.__name__ == "<lambda>"]


def closures_in(lambdas: list[FunctionType]) -> dict[Scope, Namespaces]:
    """What they have kept."""
    found: dict[Scope, Namespaces] = {}
    for raw in lambdas:
        if raw.__closure__:
            with suppress(ValueError):  # a cell may still be empty
                kept = zip(raw.__code__.co_freevars, (cell.cell_contents for cell in raw.__closure__))
                found[raw.__code__] = raw.__globals__, dict(kept)
    return found


def is_variable(name: Any) -> bool:
    return isinstance(name, str) and name.isidentifier() and not name.startswith("__")


def is_plain(node: ast.AST, namespaces: Namespaces) -> bool:
    """Whether working this slice out would run none of the script's code, and use up or add to nothing."""
    if not all(is_plain(child, namespaces) for child in ast.iter_child_nodes(node)):
        return False
    if isinstance(node, ast.Name):
        return not isinstance(eval(compiled(node.id), *namespaces), Iterator)
    if isinstance(node, ast.Call):
        return not isinstance(eval(compiled(text_of(node.func)), *namespaces), FunctionType)
    if not isinstance(node, ast.Subscript | ast.Attribute):
        return True
    owner = eval(compiled(text_of(node.value)), *namespaces)
    if isinstance(node, ast.Attribute) and node.attr in (members(owner) or ()):
        return True
    return owner is np or type(owner) in (list, tuple, dict) or type(owner).__module__.startswith(("numpy", "pandas"))


text_of = cache(ast.unparse)
tree_of = cache(ast.parse)


def snapshot(scopes: dict[Scope, Namespaces], slices: dict[Scope, list[str]], large: dict[int, Value]) -> Snapshot:
    """Every number in sight. `large` lets several snapshots share what is too big to copy."""
    found: Snapshot = {}
    seen = dict(large)

    def keep(place: Place, raw: Any, size: int) -> None:
        if id(raw) not in seen:
            seen[id(raw)] = Value(raw, size)
            if not seen[id(raw)].small:
                large[id(raw)] = seen[id(raw)]
        found[place] = seen[id(raw)]

    for scope, namespaces in scopes.items():
        for name, variable in list(namespaces[1].items()):
            with suppress(Exception):  # one odd object, such as a list that holds itself, must not hide the rest
                for text, raw, size in parts(name, variable) if is_variable(name) else ():
                    keep(Place(scope, text), raw, size)
        for text in slices.get(scope, ()):
            with suppress(Exception):  # its index may be unset or out of range just now
                if Place(scope, text) not in found and is_plain(tree_of(text), namespaces):
                    raw = eval(compiled(text), *namespaces)
                    if size := size_of(raw):
                        keep(Place(scope, text, is_slice=True), raw, size)
    return found
