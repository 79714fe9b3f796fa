"""Plain data as bytes. What a child sends is untrusted, so reading it runs no code and takes bounded memory.

A message is a header, an outline and a tail. The outline is MessagePack. Arrays and long texts stand in it
as short notes, and their bytes follow in the tail, in order. The two have separate limits because a byte of
outline can become an empty list of sixty bytes, while a byte of tail stays a byte.

>>> decode(encode({"theta": [0.5, None], "steps": 10**30}))
{'theta': [0.5, None], 'steps': 1000000000000000000000000000000}
"""

import math
import re
import struct
from collections.abc import Callable
from typing import Any

from msgspec import DecodeError, msgpack

from grader.execute.limits import MB

HEADER = struct.Struct("<4sQQ")  # the mark, then the lengths of the outline and the tail
MARK = b"gdm1"
MAX_OUTLINE = 2 * MB
MAX_TAIL = 64 * MB
MAX_DEPTH = 64
MAX_OUTLINE_TEXT = 1024  # longer text goes in the tail
MAX_AXES = 32

ARRAY, TEXT, BYTES, INTEGER = range(4)
NOTE = msgpack.Decoder(tuple[int, str, list[int]])  # the length in the tail; for an array, dtype and shape
DTYPE = re.compile(r"\|b1|[<>|][iuf]\d{1,2}")
ATOMS = {type(None), bool, int, float, str, bytes}


class BadMessage(ValueError):
    """These bytes are not a message."""


class TooLarge(BadMessage):
    """The message is past a limit of size or nesting."""


def encode(value: Any) -> bytes:
    """Plain data as one message. Tuples become lists, and NumPy's scalars Python's."""
    tail: list[bytes] = []
    outline = msgpack.encode(_outline(value, tail, MAX_DEPTH))
    tail_length = sum(len(data) for data in tail)
    header = HEADER.pack(MARK, len(outline), tail_length)
    return b"".join([header, outline, *tail])


def _outline(value: Any, tail: list[bytes], depth: int) -> Any:
    """The value with notes in place of its bulky parts, whose bytes are added to `tail`."""
    kind = type(value)
    if value is None or kind is float or kind is bool:
        return value
    if kind is str:
        if len(value) < MAX_OUTLINE_TEXT and value.isascii():
            return value
        return _note(TEXT, value.encode("utf-8", "surrogatepass"), tail)
    if kind is int:
        if value.bit_length() < 64:
            return value
        size = value.bit_length() // 8 + 1
        data = value.to_bytes(size, "little", signed=True)
        return _note(INTEGER, data, tail)
    if kind is bytes:
        return _note(BYTES, value, tail)
    if not isinstance(value, (list, tuple, dict)):
        return _outline_numpy(value, tail)
    if depth == 0:
        raise TooLarge("nested too deeply")
    if isinstance(value, dict):
        outlines = {}
        for key, item in value.items():
            outlines[_key(key)] = _outline(item, tail, depth - 1)
        return outlines
    return [_outline(item, tail, depth - 1) for item in value]


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise TypeError(f"a key of type {type(key).__name__} is not plain data")
    return key.encode("utf-8", "backslashreplace").decode()


def _outline_numpy(value: Any, tail: list[bytes]) -> Any:
    import numpy as np

    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        data = np.asarray(value).tobytes()
        return _note(ARRAY, data, tail, value.dtype.str, value.shape)
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, (np.bool_, np.integer, np.str_)):
        return _outline(value.item(), tail, 0)
    raise TypeError(f"{type(value).__name__} is not plain data")


def _note(code: int, data: bytes, tail: list[bytes], dtype: str = "", shape: tuple = ()) -> msgpack.Ext:
    tail.append(data)
    note = msgpack.encode((len(data), dtype, shape))
    return msgpack.Ext(code, note)


def length(start: bytes | bytearray) -> int:
    """The length of an untrusted message, from its header."""
    mark, outline, tail = HEADER.unpack_from(start)
    if mark != MARK:
        raise BadMessage("no header")
    if outline > MAX_OUTLINE or tail > MAX_TAIL:
        raise TooLarge("too long")
    return HEADER.size + outline + tail


def is_whole(start: bytearray) -> bool:
    """Whether all of an untrusted message has come."""
    if len(start) < HEADER.size:
        return False
    return len(start) >= length(start)


def decode(message: bytes | bytearray) -> Any:
    """The value in one whole message. Any other bytes raise BadMessage."""
    try:
        return _decode(memoryview(message))
    except (DecodeError, ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise BadMessage(str(error)) from None


def _decode(message: memoryview) -> Any:
    mark, outline_length, tail_length = HEADER.unpack_from(message)
    position = HEADER.size + outline_length
    if mark != MARK or len(message) != position + tail_length:
        raise BadMessage("the header does not fit")

    def follow_note(code: int, note: memoryview) -> Any:
        nonlocal position
        size, dtype, shape = NOTE.decode(note)
        if not 0 <= size <= len(message) - position:
            raise BadMessage("a note points outside the tail")
        data = message[position : position + size]
        position += size
        return _from_tail(code, data, dtype, shape)

    outline = message[HEADER.size : position]
    value = msgpack.decode(outline, ext_hook=follow_note)
    if position != len(message):
        raise BadMessage("bytes left over")
    _require_plain(value, MAX_DEPTH)
    return value


def _from_tail(code: int, data: memoryview, dtype: str, shape: list[int]) -> Any:
    if code == TEXT:
        return str(data, "utf-8", "surrogatepass")
    if code == BYTES:
        return bytes(data)
    if code == INTEGER:
        return int.from_bytes(data, "little", signed=True)
    if code == ARRAY:
        return _array_from(data, dtype, shape)
    raise BadMessage("an unknown note")


def _array_from(data: memoryview, dtype: str, shape: list[int]) -> Any:
    if not DTYPE.fullmatch(dtype):
        raise BadMessage("not an array of numbers")
    if len(shape) > MAX_AXES or min(shape, default=0) < 0:
        raise BadMessage("not the shape of an array")
    # An array of shape (10**12, 0) has no bytes, but a loop over its rows would never end.
    if not data and math.prod(side or 1 for side in shape) > MB:
        raise BadMessage("an empty array with too many rows")
    import numpy as np

    if dtype == "|b1":
        return np.frombuffer(data, np.uint8).astype(bool).reshape(shape)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _require_plain(value: Any, depth: int) -> None:
    """Raise BadMessage for what else MessagePack has: dates, keys that are not text, and any depth."""
    kind = type(value)
    if kind in ATOMS or kind.__name__ == "ndarray":
        return
    if kind is not list and kind is not dict:
        raise BadMessage("not plain data")
    if depth == 0:
        raise BadMessage("nested too deeply")
    items = value
    if kind is dict:
        if any(type(key) is not str for key in value):
            raise BadMessage("a key is not text")
        items = value.values()
    for item in items:
        if type(item) not in ATOMS:  # most are, and a call for each would be slow
            _require_plain(item, depth - 1)


def receive(read: Callable[[int], bytes]) -> Any:
    """The next message from a trusted sender. Raises EOFError when the sender has gone."""
    message = bytearray()
    _fill(message, HEADER.size, read)
    _, outline, tail = HEADER.unpack(message)
    _fill(message, HEADER.size + outline + tail, read)
    return decode(message)


def _fill(message: bytearray, size: int, read: Callable[[int], bytes]) -> None:
    while len(message) < size:
        missing = size - len(message)
        chunk = read(min(missing, MB))
        if not chunk:
            raise EOFError
        message += chunk
