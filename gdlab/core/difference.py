"""How a wrong array differs from the right one. The pattern usually points at the mistake.

A pattern is reported only if it explains every sample, so more samples mean fewer coincidences.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gdlab.core.objective import Array

CLOSE = 1e-6


@dataclass(frozen=True)
class Sample:
    actual: Array
    expected: Array
    n: int | None = None  # rows and columns of the data, for factors that go with them
    d: int | None = None


@dataclass(frozen=True)
class Difference:
    kind: str  # shape, nan, sign, factor, offset, shift, permutation, truncation, rounding, transform or entry
    message: str  # a sentence about "it", the wrong value
    outline: str  # the same, with no number that was taken from the wrong value
    factor: float | None = None


def close(actual: Array, expected: Array, relative: float = CLOSE, absolute: float = 0.0) -> Array:
    """Entry by entry, whether the gap is within its allowance."""
    with np.errstate(all="ignore"):
        near = np.abs(actual - expected) <= allowance(expected, relative, absolute)
    return near | (actual == expected) | (np.isnan(actual) & np.isnan(expected))


def allowance(expected: Array, relative: float = CLOSE, absolute: float = 0.0) -> Array:
    """How far each entry may be off. One that is small only by cancellation is held to the size of its neighbours."""
    size = np.where(np.isfinite(expected), np.abs(expected), 0.0)
    if size.size > 1:
        middle = size.size // 2
        median = np.partition(size, middle, axis=None)[middle]
        size = np.maximum(size, median)
    return np.asarray(absolute + relative * size)


def describe(actual: Array, expected: Array, n: int | None = None, d: int | None = None) -> Difference:
    """
    >>> describe(np.array([1.0, 4.0]), np.array([2.0, 8.0])).message
    'Every entry is exactly half of what it should be.'
    """
    return describe_all([Sample(np.asarray(actual, float), np.asarray(expected, float), n, d)])


def describe_all(samples: Sequence[Sample]) -> Difference:
    """The first sample is the one to quote, and must be wrong."""
    with np.errstate(all="ignore"):
        for pattern in (wrong_shape, not_finite, scaled, shifted, reordered, cut_short, transformed, offset):
            if found := pattern(samples):
                return found
    return one_entry(samples[0])


def holds(samples: Sequence[Sample], rule: Callable[[Sample], Array]) -> bool:
    return all(close(sample.actual, rule(sample)).all() for sample in samples)


def worded(kind: str, message: str, factor: float | None = None) -> Difference:
    return Difference(kind, message, message, factor)


def subject(sample: Sample) -> str:
    return "Every entry is" if sample.expected.size > 1 else "It is"


def shape_text(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def wrong_shape(samples: Sequence[Sample]) -> Difference | None:
    sample = next((s for s in samples if s.actual.shape != s.expected.shape), None)
    if sample is None:
        return None
    got, due = sample.actual.shape, sample.expected.shape
    cause = ""
    if got == (*due, 1):
        cause = " That is a column. Beside a flat array it would broadcast to a square; .ravel() flattens it."
    elif due == (*got, 1):
        cause = " That is flat. Beside a column it would broadcast to a square; .reshape(-1, 1) makes a column."
    elif len(got) == 2 and got == due[::-1]:
        cause = " Rows and columns are exchanged."
    elif len(got) == 2 and min(got) > 1 and len(due) < 2 and (got[0] == got[1] or got[1] == sample.n):
        cause = " NumPy broadcasts like this when a flat array meets a column: (n,) − (n, 1) has shape (n, n)."
    elif len(got) > len(due):
        cause = " Is a sum missing, or is * used where a matrix product needs @?"
    elif len(got) < len(due):
        cause = " A sum or mean with no axis collapses everything into one number."
    outline = f"It has the wrong shape.{cause}"
    return Difference("shape", f"It is {shape_text(got)}, and should be {shape_text(due)}.{cause}", outline)


def not_finite(samples: Sequence[Sample]) -> Difference | None:
    actual, expected = samples[0].actual, samples[0].expected
    if (np.isinf(actual) & np.isfinite(expected)).any():
        return worded("nan", "It holds infinity: something was divided by zero, or grew until it overflowed.")
    if (np.isnan(actual) & ~np.isnan(expected)).any():
        return worded(
            "nan", "It holds NaN, which comes from 0/0, from the root or log of a negative, or after overflow."
        )
    return None


def size_factors(sample: Sample) -> Iterator[tuple[str, float]]:
    """Factors that go with the size of the data, as templates for a multiple."""
    n, d = sample.n or np.nan, sample.d or np.nan
    fewer = n - 1 or np.nan
    yield from [("{}·n", n), ("{}/n", 1 / n), ("{}·d", d), ("{}/d", 1 / d), ("{}·n/d", n / d), ("{}·d/n", d / n)]
    yield from [("{}·n/(n − 1)", n / fewer), ("{}·(n − 1)/n", fewer / n), ("{}·n/(n + 1)", n / (n + 1))]
    yield from [("{}·√(n/(n − 1))", (n / fewer) ** 0.5), ("{}·√((n − 1)/n)", (fewer / n) ** 0.5)]
    yield from [("{}·√n", n**0.5), ("{}/√n", n**-0.5), ("{}·n²", n * n), ("{}/n²", 1 / (n * n))]


def ratio(sample: Sample) -> float:
    """The one number that turns expected into actual, or NaN."""
    largest = np.abs(sample.expected).argmax()
    factor = sample.actual.flat[largest] / sample.expected.flat[largest]
    return float(factor) if holds([sample], lambda s: factor * s.expected) else np.nan


def simple_fraction(value: float) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(12)
    return fraction if abs(fraction - value) <= CLOSE * abs(value) and abs(fraction.numerator) <= 12 else None


def scaled(samples: Sequence[Sample]) -> Difference | None:
    samples = [sample for sample in samples if sample.expected.any() or sample.actual.any()]
    ratios = np.array([ratio(sample) if sample.expected.any() else np.nan for sample in samples])
    if not len(ratios) or not np.isfinite(ratios).all():
        return None
    first, start = float(ratios[0]), subject(samples[0])
    if not ratios.any():
        return worded("factor", f"{start} zero.", 0.0)
    steady = np.allclose(ratios, first, rtol=CLOSE, atol=0)
    fraction = simple_fraction(first) if steady else None
    if fraction == -1:
        return worded("sign", f"{start} the right size, with the wrong sign.", first)
    if fraction in (2, Fraction(1, 2)):
        return worded("factor", f"{start} exactly {'twice' if first > 1 else 'half of'} what it should be.", first)

    # With one size of data, 5 and n look alike; then the size is the likelier story.
    if not steady or len({(sample.n, sample.d) for sample in samples}) == 1:
        for multiple in (1, -1, 2, 0.5, -2, -0.5):
            for choices in zip(*map(size_factors, samples)):
                if np.allclose(ratios, [multiple * value for _, value in choices], rtol=CLOSE, atol=0):
                    name = choices[0][0].format(f"{multiple:g}").replace("1·", "").replace("-", "−")
                    sizes = " and ".join(f"{k} is the number of {v}" for k, v in SIZES.items() if k in name)
                    return worded("factor", f"{start} {name} times what it should be, where {sizes}.", first)
    if fraction:
        return worded("factor", f"{start} exactly {fraction} times what it should be.", first)
    for base in (2, 10):
        if steady and np.isclose(first, 1 / np.log(base), rtol=CLOSE):
            return worded(
                "factor", f"{start} what a logarithm to base {base} gives in place of the natural one.", first
            )
    if steady and sum(np.count_nonzero(sample.expected) for sample in samples) > 1:
        message = f"{start} {first:.6g} times what it should be."
        return Difference("factor", message, f"{start} off by a constant factor.", first)
    return None


SIZES = {"n": "rows", "d": "columns"}


def shifted(samples: Sequence[Sample]) -> Difference | None:
    series = [s for s in samples if s.expected.ndim and len(s.expected) > 1]
    if not any(len(np.unique(s.expected)) > 2 for s in series):  # fewer could line up by chance
        return None
    if all(close(s.actual[:-1], s.expected[1:]).all() for s in series) and not reordered(samples):
        return worded("shift", "It is one step ahead: each entry holds what belongs in the next.")
    if all(close(s.actual[1:], s.expected[:-1]).all() for s in series) and not reordered(samples):
        return worded("shift", "It is one step behind: each entry holds what belongs in the one before.")
    return None


def reordered(samples: Sequence[Sample]) -> Difference | None:
    if not all(close(np.sort(s.actual, axis=None), np.sort(s.expected, axis=None)).all() for s in samples):
        return None
    order = "reverse" if holds(samples, lambda s: s.expected[::-1] if s.expected.ndim else s.expected) else "another"
    return worded("permutation", f"It has the right numbers in {order} order.")


def cut_short(samples: Sequence[Sample]) -> Difference | None:
    wrong = [s for s in samples if not close(s.actual, s.expected).all()]
    if any(holds(wrong, lambda s, cut=cut: cut(s.expected)) for cut in (np.trunc, np.floor)):  # type: ignore[misc]
        return worded("truncation", "Its fractions are cut off, as by //, int() or an array of integers.")
    for decimals in range(7):
        if all(np.allclose(s.actual, s.expected.round(decimals), rtol=1e-12, atol=0) for s in samples):
            return worded("rounding", "It is rounded. Keep every digit, and round only when you print.")
    return None


TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "1 minus": lambda right: 1 - right,
    "the square of": np.square,
    "the square root of": np.sqrt,
    "1 divided by": lambda right: 1 / right,
    "the absolute value of": np.abs,
}


def transformed(samples: Sequence[Sample]) -> Difference | None:
    for words, transform in TRANSFORMS.items():
        if all(np.isfinite(s.actual).all() and close(s.actual, transform(s.expected)).all() for s in samples):
            return worded("transform", f"{subject(samples[0])} {words} what it should be.")
    return None


def offset(samples: Sequence[Sample]) -> Difference | None:
    gaps = [float((s.actual - s.expected).flat[0]) if s.expected.size else 0.0 for s in samples]
    if not all(close(s.actual, s.expected + gap).all() for s, gap in zip(samples, gaps)):
        return None
    steady = len(gaps) > 1 and np.allclose(gaps, gaps[0], rtol=1e-4, atol=0)
    if not steady and not any(s.expected.size > 1 for s in samples):
        return None  # any one number is some distance from any other
    start, side = subject(samples[0]), "high" if gaps[0] > 0 else "low"
    return Difference("offset", f"{start} too {side} by {abs(gaps[0]):.6g}.", f"{start} off by the same amount.")


def one_entry(sample: Sample) -> Difference:
    actual, expected = sample.actual, sample.expected
    wrong = ~close(actual, expected)
    if not wrong.any():
        wrong = actual != expected
    index = np.unravel_index(wrong.argmax(), wrong.shape)
    place = f"Entry [{', '.join(map(str, index))}]" if index else "It"
    others = f" {wrong.sum()} of {wrong.size} entries are wrong." if wrong.size > 1 else ""
    message = f"{place} is {actual[index]:.10g}, and should be {expected[index]:.10g}.{others}"
    return Difference("entry", message, "Its value is wrong.")
