"""Put a name to the factor by which a value is wrong: a simple fraction, or something that follows the data's size."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from gdlab.core.objective import Array

CLOSE = 1e-6  # the relative gap within which two numbers count as the same
MULTIPLES = (1, -1, 2, 0.5, -2, -0.5)  # what may stand in front of a size factor
SIZES = {"n": "rows", "d": "columns"}

DataSize = tuple[int | None, int | None]  # n and d, where they are known


def simple_fraction(value: float) -> Fraction | None:
    """The value as a fraction of whole numbers up to 12, if it is one.

    >>> simple_fraction(3 / 7), simple_fraction(1.2345)
    (Fraction(3, 7), None)
    """
    fraction = Fraction(value).limit_denominator(12)
    is_close = abs(fraction - value) <= CLOSE * abs(value)
    if is_close and abs(fraction.numerator) <= 12:
        return fraction
    return None


def size_factors(rows: int | None, columns: int | None) -> dict[str, float]:
    """The factors that go with the size of the data, by their formulas. NaN where the size is not known."""
    n = rows or math.nan
    d = columns or math.nan
    n_less_one = (n - 1) or math.nan
    return {
        "·n": n,
        "/n": 1 / n,
        "·d": d,
        "/d": 1 / d,
        "·n/d": n / d,
        "·d/n": d / n,
        "·n/(n − 1)": n / n_less_one,
        "·(n − 1)/n": n_less_one / n,
        "·n/(n + 1)": n / (n + 1),
        "·√(n/(n − 1))": (n / n_less_one) ** 0.5,
        "·√((n − 1)/n)": (n_less_one / n) ** 0.5,
        "·√n": n**0.5,
        "/√n": n**-0.5,
        "·n²": n * n,
        "/n²": 1 / (n * n),
    }


def size_formula(ratios: Array, sizes: Sequence[DataSize]) -> str | None:
    """A formula in n and d that gives each ratio from its size of data, if there is one.

    >>> size_formula(np.array([0.4, 0.25]), [(5, 3), (8, 3)])
    '2/n'
    """
    tables = [size_factors(n, d) for n, d in sizes]
    for multiple in MULTIPLES:
        for formula in tables[0]:
            values = [multiple * table[formula] for table in tables]
            if np.allclose(ratios, values, rtol=CLOSE, atol=0) and has_varied(formula, sizes):
                text = f"{multiple:g}{formula}"
                return text.replace("1·", "").replace("-", "−")
    return None


def has_varied(formula: str, sizes: Sequence[DataSize]) -> bool:
    """Whether each letter in a formula has had more than one value. If not, it could as well be a number."""
    rows, columns = zip(*sizes)
    values = {"n": set(rows), "d": set(columns)}
    return all(len(values[letter]) > 1 for letter in SIZES if letter in formula)


def legend_for(formula: str) -> str:
    """What the letters in a size formula stand for."""
    meanings = []
    for letter, noun in SIZES.items():
        if letter in formula:
            meanings.append(f"{letter} is the number of {noun}")
    return " and ".join(meanings)
