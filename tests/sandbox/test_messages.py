import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec import msgpack

from grader.execute import messages
from grader.execute.messages import HEADER, MARK, BadMessage, TooLarge, decode, encode

DTYPES = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.unsigned_integer_dtypes()
ARRAYS = arrays.arrays(DTYPES | arrays.floating_dtypes(), arrays.array_shapes(min_dims=0, min_side=0))
ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.binary()
PLAIN = st.recursive(ATOMS | ARRAYS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def described(value):
    """Equal for equal plain data, nan included. Fails on anything that is not plain data."""
    if type(value) is np.ndarray:
        assert value.dtype.kind in "biuf"
        return value.dtype.str, value.shape, value.tobytes()
    if type(value) is list:
        return [described(item) for item in value]
    if type(value) is dict:
        assert all(type(key) is str for key in value)
        return {key: described(item) for key, item in value.items()}
    assert type(value) in (type(None), bool, int, float, str, bytes)
    return repr(value)


def framed(outline, tail=b""):
    return HEADER.pack(MARK, len(outline), len(tail)) + outline + tail


def array_note(size, dtype, shape):
    return msgpack.encode(msgpack.Ext(messages.ARRAY, msgpack.encode([size, dtype, shape])))


@seeded
@given(PLAIN)
def test_plain_data_survives(value):
    message = encode(value)
    assert messages.length(message) == len(message)
    assert described(decode(message)) == described(value)


@seeded
@given(PLAIN, st.data())
def test_a_message_cut_anywhere_is_refused(value, data):
    message = encode(value)
    with pytest.raises(BadMessage):
        decode(message[: data.draw(st.integers(0, len(message) - 1))])


@pytest.mark.parametrize("value", [2**63, -(2**63), -(2**63) - 1, 10**400, "\udc80\0é", "x" * 5000, -0.0])
def test_awkward_values_survive(value):
    assert described(decode(encode(value))) == described(value)


def test_arrays_arrive_writable_whatever_their_layout():
    X = np.arange(12.0).reshape(3, 4)
    X.flags.writeable = False
    for sent in (X.T, X[::2, ::-1]):
        arrived = decode(encode(sent))
        assert arrived.tolist() == sent.tolist()
        assert arrived.flags.writeable and arrived.flags.aligned


def test_numpy_scalars_and_tuples_become_plain():
    sent = (np.float32(0.5), np.float64(2), np.int8(3), np.True_)
    assert described(decode(encode(sent))) == described([0.5, 2.0, 3, True])


@pytest.mark.parametrize("value", [object(), {1: 2}, {3}, 1j, np.array(["a"]), np.array([None])], ids=type)
def test_other_values_cannot_be_sent(value):
    with pytest.raises(TypeError):
        encode(value)


def test_a_list_that_holds_itself_cannot_be_sent():
    loop = []
    loop.append(loop)
    with pytest.raises(TooLarge):
        encode(loop)


HOSTILE = {
    "just too deep": framed(b"\x91" * (messages.MAX_DEPTH + 1) + b"\xc0"),
    "far too deep": framed(b"\x91" * 1_000_000 + b"\xc0"),
    "lists that claim more items than they have": framed((b"\xdd\x00\x01\x00\x00") * 500 + b"\xc0" * 70_000),
    "a date": framed(b"\xd6\xff\0\0\0\0"),
    "a number as key": framed(b"\x81\x01\x02"),
    "an array of objects": framed(array_note(8, "|O", [1]), b"\1" * 8),
    "an array of text": framed(array_note(4, "<U1", [1]), b"aaaa"),
    "a shape that lies": framed(array_note(8, "<f8", [10**9]), b"\0" * 8),
    "a negative side": framed(array_note(8, "<f8", [-1]), b"\0" * 8),
    "endless empty rows": framed(array_note(0, "<f8", [10**12, 0])),
    "a tail read twice": framed(b"\x92" + array_note(8, "<f8", [1]) * 2, b"\0" * 8),
    "an unused tail": framed(b"\xc0", b"x"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_messages_are_refused_in_little_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(BadMessage):
            decode(HOSTILE[name])
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("sizes", [(messages.MAX_OUTLINE + 1, 0), (1, messages.MAX_TAIL + 1)])
def test_a_long_message_is_refused_from_its_header(sizes):
    with pytest.raises(TooLarge):
        messages.length(HEADER.pack(MARK, *sizes))


def test_damaged_messages_give_plain_data_or_are_refused():
    rng = random.Random(0)
    message = encode([1, {"X": np.eye(2), "mask": np.array([True]), "é": [b"x", "é", 10**30, 0.5, None]}])
    refused = 0
    for _ in range(5000):
        damaged = bytearray(message)
        for _ in range(rng.randint(1, 4)):
            damaged[rng.randrange(HEADER.size, len(damaged))] = rng.randrange(256)
        try:
            described(decode(damaged))
        except BadMessage:
            refused += 1
    assert 0 < refused < 5000
