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

from grader.execute.sandbox.records import MB

HEADER = struct.Struct("<4sQQ")  # the mark, then the lengths of the outline and the tail
MARK = b"gdm1"
MAX_OUTLINE = 2 * MB
MAX_TAIL = 64 * MB
MAX_DEPTH = 64

ARRAY, TEXT, BYTES, INTEGER = range(4)
NOTE = msgpack.Decoder(tuple[int, str, list[int]])  # the length in the tail; for an array, dtype and shape
DTYPE = re.compile(r"\|b1|[<>|][iuf]\d{1,2}")
ATOMS = {type(None), bool, int, float, str, bytes}


class Garbled(ValueError):
    """These bytes are not a message."""


class TooLarge(Garbled):
    """The message is past a limit of size or nesting."""


def encode(value: Any) -> bytes:
    tail: list[bytes] = []
    outline = msgpack.encode(_outline(value, tail, MAX_DEPTH))
    return b"".join([HEADER.pack(MARK, len(outline), sum(map(len, tail))), outline, *tail])


def _outline(value: Any, tail: list[bytes], depth: int) -> Any:
    kind = type(value)
    if value is None or kind is float or kind is bool:
        return value
    if kind is str:
        if len(value) < 1024 and value.isascii():
            return value
        return _note(TEXT, value.encode("utf-8", "surrogatepass"), tail)
    if kind is int:
        if value.bit_length() < 64:
            return value
        return _note(INTEGER, value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True), tail)
    if kind is bytes:
        return _note(BYTES, value, tail)
    if not isinstance(value, (list, tuple, dict)):
        return _outline_numpy(value, tail)
    if depth == 0:
        raise TooLarge("nested too deeply")
    if isinstance(value, dict):
        return {_key(key): _outline(item, tail, depth - 1) for key, item in value.items()}
    return [_outline(item, tail, depth - 1) for item in value]


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise TypeError(f"a key of type {type(key).__name__} is not plain data")
    return key.encode("utf-8", "backslashreplace").decode()


def _outline_numpy(value: Any, tail: list[bytes]) -> Any:
    import numpy as np

    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return _note(ARRAY, np.asarray(value).tobytes(), tail, value.dtype.str, value.shape)
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, (np.bool_, np.integer, np.str_)):
        return _outline(value.item(), tail, 0)
    raise TypeError(f"{type(value).__name__} is not plain data")


def _note(code: int, data: bytes, tail: list[bytes], dtype: str = "", shape: tuple = ()) -> msgpack.Ext:
    tail.append(data)
    return msgpack.Ext(code, msgpack.encode((len(data), dtype, shape)))


def length(start: bytes | bytearray) -> int:
    """The length of an untrusted message, from its header."""
    mark, outline, tail = HEADER.unpack_from(start)
    if mark != MARK:
        raise Garbled("no header")
    if outline > MAX_OUTLINE or tail > MAX_TAIL:
        raise TooLarge("too long")
    return HEADER.size + outline + tail


def decode(message: bytes | bytearray) -> Any:
    """The value in one whole message. Any other bytes raise Garbled."""
    try:
        return _decode(memoryview(message))
    except (DecodeError, ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise Garbled(str(error)) from None


def _decode(message: memoryview) -> Any:
    mark, outline_length, tail_length = HEADER.unpack_from(message)
    position = HEADER.size + outline_length
    if mark != MARK or len(message) != position + tail_length:
        raise Garbled("the header does not fit")

    def follow_note(code: int, note: memoryview) -> Any:
        nonlocal position
        size, dtype, shape = NOTE.decode(note)
        if not 0 <= size <= len(message) - position:
            raise Garbled("a note points outside the tail")
        position += size
        return _from_tail(code, message[position - size : position], dtype, shape)

    value = msgpack.decode(message[HEADER.size : position], ext_hook=follow_note)
    if position != len(message):
        raise Garbled("bytes left over")
    _require_plain(value, MAX_DEPTH)
    return value


def _from_tail(code: int, data: memoryview, dtype: str, shape: list[int]) -> Any:
    if code == TEXT:
        return str(data, "utf-8", "surrogatepass")
    if code == BYTES:
        return bytes(data)
    if code == INTEGER:
        return int.from_bytes(data, "little", signed=True)
    if code != ARRAY or not DTYPE.fullmatch(dtype) or len(shape) > 32 or min(shape, default=0) < 0:
        raise Garbled("not an array of numbers")
    # An array of shape (10**12, 0) has no bytes, but a loop over its rows would never end.
    if not data and math.prod(side or 1 for side in shape) > MB:
        raise Garbled("an empty array with too many rows")
    import numpy as np

    if dtype == "|b1":
        return np.frombuffer(data, np.uint8).astype(bool).reshape(shape)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _require_plain(value: Any, depth: int) -> None:
    """MessagePack also has dates, keys that are not text, and any depth."""
    kind = type(value)
    if kind is list or kind is dict:
        if depth == 0:
            raise Garbled("nested too deeply")
        if kind is dict and not set(map(type, value)) <= {str}:
            raise Garbled("a key is not text")
        for item in value.values() if kind is dict else value:
            if type(item) not in ATOMS:
                _require_plain(item, depth - 1)
    elif kind not in ATOMS and kind.__name__ != "ndarray":
        raise Garbled("not plain data")


def receive(read: Callable[[int], bytes]) -> Any:
    """The next message from a trusted sender. Raises EOFError when the sender has gone."""
    message = bytearray()
    _fill(message, HEADER.size, read)
    _, outline, tail = HEADER.unpack(message)
    _fill(message, HEADER.size + outline + tail, read)
    return decode(message)


def _fill(message: bytearray, size: int, read: Callable[[int], bytes]) -> None:
    while len(message) < size:
        chunk = read(min(size - len(message), MB))
        if not chunk:
            raise EOFError
        message += chunk
