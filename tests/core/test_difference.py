import numpy as np
import pytest

from gdlab.core.difference import Sample, describe, describe_all

RIGHT = np.array([3.7, -1.24, 8.91, 5.55])


@pytest.mark.parametrize(
    ("wrong", "kind", "words"),
    [
        (-RIGHT, "sign", "wrong sign"),
        (RIGHT / 2, "factor", "half"),
        (RIGHT * 3 / 7, "factor", "3/7"),
        (RIGHT * 1.2345, "factor", "1.2345"),
        (RIGHT / np.log(10), "factor", "base 10"),
        (1 - RIGHT, "transform", "1 minus"),
        (RIGHT**2, "transform", "the square of"),
        (RIGHT + 2.5, "offset", "too high by 2.5"),
        (np.r_[RIGHT[1:], 0.1], "shift", "ahead"),
        (np.r_[0.1, RIGHT[:-1]], "shift", "behind"),
        (RIGHT[::-1], "permutation", "reverse"),
        (np.roll(RIGHT, 1), "permutation", "another order"),
        (np.trunc(RIGHT), "truncation", "cut off"),
        (RIGHT.round(1), "rounding", "rounded"),
        (RIGHT[:, None], "shape", "column"),
        (RIGHT[:, None] - RIGHT, "shape", "(4, 4)"),
        (RIGHT.sum(), "shape", "sum"),
        (RIGHT * [1, np.nan, 1, 1], "nan", "NaN"),
        (RIGHT * [1, 1, 7, 1], "entry", "Entry [2] is 62.37, and should be 8.91"),
    ],
)
def test_patterns(wrong, kind, words):
    found = describe(wrong, RIGHT)
    assert found.kind == kind
    assert words in found.message


@pytest.mark.parametrize(
    ("factor", "words"),
    [(lambda n, d: n, "is n times"), (lambda n, d: n / d / 2, "0.5·n/d"), (lambda n, d: 5, "exactly 5 times")],
)
def test_two_sizes_tell_a_constant_from_a_size(factor, words):
    samples = [Sample(RIGHT * factor(n, d), RIGHT, n, d) for n, d in [(5, 2), (8, 3)]]
    assert words in describe_all(samples).message


def test_one_wrong_number_is_no_pattern():
    assert describe(np.array(7.31), np.array(2.17)).kind == "entry"


def test_an_outline_quotes_no_number():
    for wrong in (RIGHT * 1.2345, RIGHT + 2.5, RIGHT * [1, 1, 7, 1], RIGHT[:3]):
        assert not any(letter.isdigit() for letter in describe(wrong, RIGHT).outline)


def test_one_number_in_an_array_is_no_column():
    message = describe(np.array([2.5]), np.array(2.5)).message
    assert ".item()" in message and "column" not in message


def shape_message(*pairs):
    return describe_all([Sample(np.array(actual, float), np.array(right, float)) for actual, right in pairs]).message


@pytest.mark.parametrize(
    ("pairs", "remark"),
    [
        ([([9, 4], 4)], ""),
        ([([9, 4], 4), ([9, 4], 4)], ""),
        ([([9, 4], 4), ([7, 2, 5], 3)], ""),
        ([([9, 4], 4), ([7, 2, 5], 2)], " Its smallest entry would be right."),
        ([([9, 4], 13), ([7, 2, 5], 3)], ""),
        ([([9, 4], 13), ([7, 2, 5], 14), ([0, 0], 0)], " Its sum would be right."),
        ([([4, 4], 4), ([7, 2, 6], 5)], " Its mean would be right."),
        ([([4], 4), ([7, 2], 3)], ""),
    ],
)
def test_a_remark_on_a_shape_holds_on_every_case(pairs, remark):
    assert shape_message(*pairs).endswith(f"and should be a single number.{remark}")


def test_one_digit_is_not_said_to_be_rounded_or_cut():
    assert describe(np.array(1.0), np.array(0.9712345)).kind == "entry"
    assert describe(np.array(2.0), np.array(2.4712345)).kind == "entry"
    assert describe(np.array(0.97), np.array(0.9712345)).kind == "rounding"
