"""Describe how a wrong array differs from the right one. The pattern usually points at the mistake.

A pattern is reported only if it explains every sample, so more samples mean fewer coincidences.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gdlab.core.factors import CLOSE, legend_for, simple_fraction, size_formula
from gdlab.core.objective import Array


@dataclass(frozen=True)
class Sample:
    """A value beside what it should be."""

    actual: Array
    expected: Array
    n: int | None = None  # rows and columns of the data, for factors that go with them
    d: int | None = None


@dataclass(frozen=True)
class Difference:
    """The pattern in a wrong value."""

    kind: str  # shape, nan, sign, factor, offset, shift, permutation, truncation, rounding, transform or entry
    message: str  # a sentence about "it", the wrong value
    outline: str  # the same, with no number that was taken from the wrong value
    factor: float | None = None


def allowance(expected: Array, relative: float = CLOSE, absolute: float = 0.0) -> Array:
    """How far each entry may be from its expected value.

    An entry may be small only by cancellation, so none is held to less than the median entry's size.
    """
    with np.errstate(all="ignore"):
        sizes = np.where(np.isfinite(expected), np.abs(expected), 0.0)
        if sizes.size > 1:
            middle = sizes.size // 2
            median = np.partition(sizes, middle, axis=None)[middle]
            sizes = np.maximum(sizes, median)
        return np.asarray(absolute + relative * sizes)


def close(actual: Array, expected: Array, relative: float = CLOSE, absolute: float = 0.0) -> Array:
    """For each entry, whether it is near enough to its expected value."""
    allowed = allowance(expected, relative, absolute)
    with np.errstate(all="ignore"):
        is_near = np.abs(actual - expected) <= allowed
    both_nan = np.isnan(actual) & np.isnan(expected)
    return is_near | (actual == expected) | both_nan


def describe(actual: Array, expected: Array) -> Difference:
    """The pattern in one wrong value.

    >>> describe(np.array([1.0, 4.0]), np.array([2.0, 8.0])).message
    'Every entry is exactly half of what it should be.'
    """
    actual = np.asarray(actual, float)
    expected = np.asarray(expected, float)
    return describe_all([Sample(actual, expected)])


def describe_all(samples: Sequence[Sample]) -> Difference:
    """The first pattern that explains all the samples. The first sample is the one to quote, and must be wrong."""
    patterns = (wrong_shape, not_finite, scaled, shifted, reordered, cut_short, transformed, offset)
    with np.errstate(all="ignore"):
        for pattern in patterns:
            difference = pattern(samples)
            if difference is not None:
                return difference
    return one_entry(samples[0])


def all_close(actual: Array, expected: Array) -> bool:
    return bool(close(actual, expected).all())


def explains(change: Callable[[Array], Array], samples: Sequence[Sample]) -> bool:
    """Whether this change turns every expected value into the actual one."""
    for sample in samples:
        changed = change(sample.expected)
        if not all_close(sample.actual, changed):
            return False
    return True


def unquoted(kind: str, message: str, factor: float | None = None) -> Difference:
    """A difference whose message quotes nothing from the wrong value, and so is its own outline."""
    return Difference(kind, message, message, factor)


def subject(sample: Sample) -> str:
    """How a sentence about this sample starts."""
    return "Every entry is" if sample.expected.size > 1 else "It is"


def shape_text(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def wrong_shape(samples: Sequence[Sample]) -> Difference | None:
    misshapen = [sample for sample in samples if sample.actual.shape != sample.expected.shape]
    if not misshapen:
        return None
    remark = remark_on_layout(misshapen) or remark_on_summary(misshapen)
    message = f"It is {shapes_text(misshapen[0])}. {remark}"
    outline = f"It has the wrong shape. {remark}"
    return Difference("shape", message.strip(), outline.strip())


def shapes_text(sample: Sample) -> str:
    return f"{shape_text(sample.actual.shape)}, and should be {shape_text(sample.expected.shape)}"


def remark_on_layout(samples: Sequence[Sample]) -> str:
    """How the entries of every sample are laid out wrongly, or nothing."""
    remarks = {layout_of(sample.actual, sample.expected) for sample in samples}
    return remarks.pop() if len(remarks) == 1 else ""


def layout_of(actual: Array, expected: Array) -> str:
    if expected.ndim == 0 and actual.size == 1:
        return "That is one number inside an array; .item() takes it out."
    if actual.shape == (*expected.shape, 1):
        return (
            "That is a column. Put .ravel() after it just where it must be flat. "
            "Do not store that under the same name, if other lines need the column."
        )
    if expected.shape == (*actual.shape, 1):
        return (
            "That is flat. Put .reshape(-1, 1) after it just where it must be a column. "
            "Do not store that under the same name, if other lines need it flat."
        )
    if actual.T.shape == expected.shape and all_close(actual.T, expected):
        return "Rows and columns are exchanged."
    return ""


def remark_on_summary(samples: Sequence[Sample]) -> str:
    """That one of the two arrays is a summary of the other in every sample, or nothing."""
    summary = summary_that_gives([(sample.expected, sample.actual) for sample in samples])
    if summary:
        return f"Its {summary} would be right."
    summary = summary_that_gives([(sample.actual, sample.expected) for sample in samples])
    if summary:
        return f"It equals the right array's {summary}."
    return ""


SUMMARIES: dict[str, Callable[..., Array]] = {
    "sum": np.sum,
    "mean": np.mean,
    "largest entry": np.max,
    "smallest entry": np.min,
}
AXES = {None: "", 0: " in each column", 1: " in each row"}


def summary_that_gives(pairs: list[tuple[Array, Array]]) -> str | None:
    """The name of a summary, whole or along one axis, that turns the second array of every pair into the first."""
    if not any(small.any() for small, _ in pairs):
        return None
    different_arrays = {large.tobytes() for _, large in pairs}
    for name, summary in SUMMARIES.items():
        if summary in (np.max, np.min) and len(different_arrays) < 2:  # one entry of one array may be right by chance
            continue
        for axis, words in AXES.items():
            if all(is_summary(small, large, summary, axis) for small, large in pairs):
                return name + words
    return None


def is_summary(small: Array, large: Array, summary: Callable[..., Array], axis: int | None) -> bool:
    if large.ndim <= small.ndim or large.size == 0 or (axis is not None and large.ndim != 2):
        return False
    values = np.asarray(summary(large, axis=axis))
    return values.shape == small.shape and all_close(values, small)


def not_finite(samples: Sequence[Sample]) -> Difference | None:
    actual = samples[0].actual
    expected = samples[0].expected
    wrongly_infinite = np.isinf(actual) & np.isfinite(expected)
    if wrongly_infinite.any():
        return unquoted("nan", "It holds infinity.")
    wrongly_nan = np.isnan(actual) & ~np.isnan(expected)
    if wrongly_nan.any():
        return unquoted("nan", "It holds NaN, which stands for a result that is not a number.")
    return None


def ratio(sample: Sample) -> float:
    """The one number that turns expected into actual, or NaN."""
    largest = np.abs(sample.expected).argmax()
    factor = sample.actual.flat[largest] / sample.expected.flat[largest]
    if all_close(sample.actual, factor * sample.expected):
        return float(factor)
    return math.nan


def scaled(samples: Sequence[Sample]) -> Difference | None:
    """The pattern of a value that is some factor times the right one."""
    telling = []
    for sample in samples:
        if sample.expected.any():
            telling.append(sample)
        elif sample.actual.any():
            return None  # no factor makes something of nothing
    ratios = np.array([ratio(sample) for sample in telling])
    if len(ratios) == 0 or not np.isfinite(ratios).all():
        return None
    if not ratios.any():
        return unquoted("factor", f"{subject(telling[0])} zero.", 0.0)

    factor = float(ratios[0])
    if not np.allclose(ratios, factor, rtol=CLOSE, atol=0):
        return scaled_by_size(telling, ratios)
    # A factor that never changes is given as a number: with five rows every time, nothing tells 5 from n.
    return negated_doubled_or_halved(telling, factor) or scaled_by_constant(telling, factor)


def negated_doubled_or_halved(samples: Sequence[Sample], factor: float) -> Difference | None:
    start = subject(samples[0])
    fraction = simple_fraction(factor)
    if fraction == -1:
        return unquoted("sign", f"{start} the right size, with the wrong sign.", factor)
    if fraction == 2:
        return unquoted("factor", f"{start} exactly twice what it should be.", factor)
    if fraction == Fraction(1, 2):
        return unquoted("factor", f"{start} exactly half of what it should be.", factor)
    return None


def scaled_by_size(samples: Sequence[Sample], ratios: Array) -> Difference | None:
    sizes = [(sample.n, sample.d) for sample in samples]
    formula = size_formula(ratios, sizes)
    if formula is None:
        return None
    start = subject(samples[0])
    message = f"{start} {formula} times what it should be, where {legend_for(formula)}."
    return unquoted("factor", message, float(ratios[0]))


def scaled_by_constant(samples: Sequence[Sample], factor: float) -> Difference | None:
    start = subject(samples[0])
    fraction = simple_fraction(factor)
    if fraction:
        return unquoted("factor", f"{start} exactly {fraction} times what it should be.", factor)
    for base in (2, 10):
        if np.isclose(factor, 1 / np.log(base), rtol=CLOSE):
            message = f"{start} what a logarithm to base {base} gives in place of the natural one."
            return unquoted("factor", message, factor)
    entries = sum(np.count_nonzero(sample.expected) for sample in samples)
    if entries <= 1:
        return None  # any one number is some multiple of any other
    message = f"{start} {factor:.6g} times what it should be."
    return Difference("factor", message, f"{start} off by a constant factor.", factor)


def shifted(samples: Sequence[Sample]) -> Difference | None:
    """The pattern of a series whose entries are all one place early or late."""
    series = [sample for sample in samples if is_series(sample.expected)]
    variety = [len(np.unique(sample.expected)) for sample in series]
    if max(variety, default=0) <= 2 or reordered(samples):  # so few values could line up by chance
        return None
    if all(is_ahead(sample) for sample in series):
        return unquoted("shift", "It is one step ahead: each entry holds what belongs in the next.")
    if all(is_behind(sample) for sample in series):
        return unquoted("shift", "It is one step behind: each entry holds what belongs in the one before.")
    return None


def is_series(values: Array) -> bool:
    return values.ndim > 0 and len(values) > 1


def is_ahead(sample: Sample) -> bool:
    return all_close(sample.actual[:-1], sample.expected[1:])


def is_behind(sample: Sample) -> bool:
    return all_close(sample.actual[1:], sample.expected[:-1])


def reordered(samples: Sequence[Sample]) -> Difference | None:
    for sample in samples:
        actual = np.sort(sample.actual, axis=None)
        expected = np.sort(sample.expected, axis=None)
        if not all_close(actual, expected):
            return None
    order = "reverse" if explains(in_reverse, samples) else "another"
    return unquoted("permutation", f"It has the right numbers in {order} order.")


def in_reverse(values: Array) -> Array:
    return values[::-1] if values.ndim else values


def cut_short(samples: Sequence[Sample]) -> Difference | None:
    """The pattern of a value that has lost digits."""
    wrong = [sample for sample in samples if not all_close(sample.actual, sample.expected)]
    if is_one_digit(wrong):  # an R² of 1 in place of 0.97 need not have been rounded
        return None
    if explains(np.trunc, wrong) or explains(np.floor, wrong):
        return unquoted("truncation", "Its fractions are cut off, as by //, int() or an array of integers.")
    for decimals in range(7):
        if all(is_rounded(sample, decimals) for sample in samples):
            return unquoted("rounding", "It is rounded. Keep every digit, and round only when you print.")
    return None


def is_one_digit(samples: Sequence[Sample]) -> bool:
    """Whether all the wrong values are one and the same whole number, below ten."""
    numbers = {float(number) for sample in samples for number in np.unique(sample.actual)}
    return len(numbers) == 1 and abs(numbers.pop()) in range(10)


def is_rounded(sample: Sample, decimals: int) -> bool:
    rounded = sample.expected.round(decimals)
    return np.allclose(sample.actual, rounded, rtol=1e-12, atol=0)


TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "1 minus": lambda expected: 1 - expected,
    "the square of": np.square,
    "the square root of": np.sqrt,
    "1 divided by": lambda expected: 1 / expected,
    "the absolute value of": np.abs,
}


def transformed(samples: Sequence[Sample]) -> Difference | None:
    """The pattern of a value that is a simple function of the right one."""
    if not all(np.isfinite(sample.actual).all() for sample in samples):
        return None
    for words, transform in TRANSFORMS.items():
        if explains(transform, samples):
            return unquoted("transform", f"{subject(samples[0])} {words} what it should be.")
    return None


def offset(samples: Sequence[Sample]) -> Difference | None:
    """The pattern of a value whose entries are all off by the same amount."""
    gaps = [first_gap(sample) for sample in samples]
    for sample, gap in zip(samples, gaps):
        if not all_close(sample.actual, sample.expected + gap):
            return None
    gap = gaps[0]
    samples_agree = len(gaps) > 1 and np.allclose(gaps, gap, rtol=1e-4, atol=0)
    has_several_entries = any(sample.expected.size > 1 for sample in samples)
    if not samples_agree and not has_several_entries:
        return None  # any one number is some distance from any other
    start = subject(samples[0])
    side = "high" if gap > 0 else "low"
    message = f"{start} too {side} by {abs(gap):.6g}."
    return Difference("offset", message, f"{start} off by the same amount.")


def first_gap(sample: Sample) -> float:
    if sample.expected.size == 0:
        return 0.0
    gaps = sample.actual - sample.expected
    return float(gaps.flat[0])


def one_entry(sample: Sample) -> Difference:
    """Where there is no pattern: the first entry that is wrong."""
    actual = sample.actual
    expected = sample.expected
    wrong = ~close(actual, expected)
    if not wrong.any():
        wrong = actual != expected
    index = np.unravel_index(wrong.argmax(), wrong.shape)
    place = "It"
    if index:
        positions = ", ".join(map(str, index))
        place = f"Entry [{positions}]"
    message = f"{place} is {actual[index]:.10g}, and should be {expected[index]:.10g}."
    if wrong.size > 1:
        message += f" {wrong.sum()} of {wrong.size} entries are wrong."
    return Difference("entry", message, "Its value is wrong.")
