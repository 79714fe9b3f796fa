"""Ordinary values, into a learner's function and out of it."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.execute.messages import decode, encode
from grader.exercise.spec import Tolerance
from grader.exercise.stored_key import for_json, from_json
from grader.records.structures import NotOrdinary, packed, unpacked
from grader.tasks.functions.structures import first_difference

SPEC = """
    tasks:
      f: {args: [value]}
    cases:
      one: {inputs: {value: %s}}
"""


def returning(expression):
    return (
        f"import numpy as np\nimport pandas as pd\ndef f(value):\n    return {expression}\n"
        if "pd" in expression
        else f"def f(value):\n    return {expression}\n"
    )


@pytest.mark.parametrize(
    ("literal", "solution", "right", "wrong", "fact"),
    [
        (
            "[(1, 'a'), (2, 'b')]",
            "dict(value)",
            "{b: a for a, b in [(y, x) for x, y in value[::-1]]}",
            "dict(value[:1])",
            "lacks the key 2",
        ),
        ("(3, 1, 3)", "set(value)", "frozenset(value + ())", "sorted(value)", "is a list, and should be a set"),
        (
            "{'a': [1.0, 2.0]}",
            "{k: sum(v) / 3 for k, v in value.items()}",
            "{'a': sum(value['a']) / 3 + 1e-12}",
            "{'a': 1.1}",
            "result['a'] is 1.1",
        ),
        (
            "'to be or'",
            "value.split()",
            "(word for word in value.split())",
            "value.split()[::-1]",
            "result[0] is 'or', and should be 'to'",
        ),
        (
            "3",
            "(k * k for k in range(value))",
            "[k**2 for k in range(value)]",
            "iter(int, 1)",
            "more than 50,000 items",
        ),
        ("'ab'", "value * 2000 + 'x'", "2000 * value + 'x'", "value * 2000 + 'y'", "result is 'abab"),
        ("30", "3**value * 7**value", "21**value", "21**value + 1", "and should be"),
        ("7", "10**value", "float(10**value)", "10**value + 1", "is 10000001, and should be 10000000"),
        (
            "[1, 2]",
            "[value, None, ['a']]",
            "(tuple(value), None, ('a',))",
            "[value, 0, ['a']]",
            "is a number, and should be None",
        ),
    ],
)
def test_values_are_compared_part_by_part(write_exercise, grader_of, literal, solution, right, wrong, fact):
    grade = grader_of(write_exercise(SPEC % json.dumps({"literal": literal}), returning(solution)))
    graded = grade(returning(wrong))
    assert (grade(returning(right)).score, graded.score) == (1, 0) and fact in graded.text


def test_a_literal_arrives_as_it_is_written(write_exercise, grader_of):
    grade = grader_of(write_exercise(SPEC % '{literal: "[(), [1], {2}]"}', returning("repr(value)")))
    assert grade(returning("repr(value) if value == [(), [1], {2}] else 0")).score == 1


def test_none_is_right_where_the_solution_gives_it(write_exercise, grader_of):
    spec = SPEC % '{literal: "[4, 2]"}' + '      empty: {inputs: {value: {literal: "[]"}}}\n'
    grade = grader_of(write_exercise(spec, returning("max(value, default=None)")))
    answers = ["sorted(value)[-1] if value else None", "max(value, default=0)", "None"]
    assert [grade(returning(answer)).score for answer in answers] == [1, 0, 0]


def test_tables_go_by_their_labels(write_exercise, grader_of):
    table = "{table: {town: [b, a, b], price: [1.0, 5.0, null]}}"
    grade = grader_of(write_exercise(SPEC % table, returning("value.groupby('town').price.sum()")))
    answers = [
        "pd.Series({t: value[value.town == t].price.sum() for t in 'ab'})",
        "pd.Series([5.0, 1.0])",
        "[5.0, 1.0]",
    ]
    assert [grade(returning(answer)).score for answer in answers] == [1, 0, 0]


def test_a_column_of_a_table_arrives_as_a_series(write_exercise, grader_of):
    table = "{table: {town: [b, a], price: [1, 5]}, index: town, column: price}"
    grade = grader_of(write_exercise(SPEC % table, returning("value.idxmax()")))
    assert grade(returning("value.sort_values().index[-1]")).score == 1


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbftown,price\r\nK\xc3\xb6ln,1.5\r\nUlm,2\r\n\r\n",
        "town;price\nKöln;1,5\nUlm;2\n".encode(),
        "town\tprice\nKöln\t1.5\nUlm\t2\n".encode("utf-16"),
    ],
)
def test_a_table_is_read_as_it_was_saved(write_exercise, grader_of, content):
    spec = SPEC.replace("%s}", """{table: t.csv}}, expect: {f: {literal: "{'Köln': 1.5, 'Ulm': 2}"}}""")
    solution = returning("dict(zip(value.town, value.price))")
    folder = write_exercise(spec, solution)
    (folder / "t.csv").write_bytes(content)
    assert grader_of(folder)(solution).score == 1


KEYS = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.binary(max_size=3)
VALUES = st.recursive(
    KEYS | st.floats(allow_nan=False),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(KEYS, max_size=3)
        | st.dictionaries(KEYS, inner, max_size=3)
    ),
    max_leaves=12,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_a_value_survives_a_message_and_a_key_file(value):
    sent = unpacked(decode(encode(packed(value))))
    stored = unpacked(from_json(json.loads(json.dumps(for_json(packed(value))))))
    assert sent == stored == value and type(sent) is type(value)
    assert first_difference(sent, value, Tolerance()) is None


FORGED = st.recursive(
    st.sampled_from(["dict", "table", "array", "set", "list", "tuple", 0, 1, None, True, -1]),
    lambda inner: st.lists(inner, max_size=7),
    max_leaves=15,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(FORGED)
def test_a_forged_value_is_refused_or_can_be_compared(plain):
    try:
        value = unpacked(plain, as_pandas=False)
    except ValueError:
        return
    assert first_difference(value, {"never": "equal"}, Tolerance())


def test_a_data_frame_survives():
    frame = pd.DataFrame(
        {
            "n": [1, 2],
            "x": [0.5, np.nan],
            "t": ["a", None],
            "c": pd.Categorical(["u", "v"]),
            "d": pd.to_datetime(["2027-01-02", "2027-03-04"]),
        },
        index=pd.MultiIndex.from_tuples([("p", 1), ("q", 2)], names=["k", "j"]),
    )
    pd.testing.assert_frame_equal(unpacked(decode(encode(packed(frame)))), frame)


def test_values_past_the_limits_are_refused():
    circular = []
    circular.append(circular)
    doubling = [0]
    for _ in range(18):
        doubling = [doubling, doubling]
    for value in (circular, doubling, ["x" * 600_000] * 2, [np.zeros(200_000), {1: np.zeros(200_000)}], [object()]):
        with pytest.raises(NotOrdinary):
            packed(value)
