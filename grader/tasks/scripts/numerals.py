"""Read the numbers in printed text, each with how far it may have been rounded."""

import re
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.spec import Tolerance
from grader.records.outcome import HUGE

NUMBER = re.compile(
    r"(?<![\w.])(?:[-−]?"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))"  # the whole part: 1,250 or 1250 or none
    r"(?:\.(?P<decimals>\d*))?"
    r"(?:e(?P<power>[-+]?\d{1,3}))?"
    r"(?P<percent> ?%)?"
    r"|-?(?:nan|inf)\b)",
    re.IGNORECASE | re.ASCII,
)
WITH_DECIMAL_COMMA = re.compile(r"(?<![\w.,])-?\d+,\d+(?![.,]?\d)", re.ASCII)
ORNAMENT = re.compile(
    r"\x1b\[[\d;]*m"  # a colour code
    r"|\.{2,}"  # a row of dots
    r"|(?<=[^\W\d])(?<!\de)(?<!\.e)(?:-(?=\d)|(?=\d+\.\d))"  # a dash, or no space, between a word and its number
    r"|(?<=\bis)(?=\d)",
    re.IGNORECASE,
)
COARSEST = 0.02  # a number rounded by more than this share of itself shows nothing
TWO_DECIMALS = 0.005  # a rounding that is fine enough for any number
WHOLE = 0.5  # the rounding of a number with no decimals


@dataclass(frozen=True)
class Claim:
    """Some numbers that a script gives, among which a result may be."""

    values: Array
    rounding: Array  # how far each may be from what was printed as it
    variable: str = ""  # that holds them, if there is just one

    def includes(self, expected: Array, tolerance: Tolerance, usual_size: float = 0.0, slack: float = 0.0) -> bool:
        """Whether every entry of `expected` is here. `usual_size` is for a result that happens to be near 0 now."""
        largest = np.abs(expected).max()
        size = np.maximum(largest, usual_size)
        is_fine = self.rounding <= COARSEST * size
        is_fine |= self.rounding <= TWO_DECIMALS
        # A coarse number may still be exact, as one that Python prints as 1.0 is. A whole one is too often a count.
        is_usable = is_fine | (self.rounding < WHOLE)
        rounding = np.where(is_fine, self.rounding * 1.001, 0)
        allowed = rounding + slack + tolerance.absolute + tolerance.relative * largest

        for entry in expected:
            is_near = np.abs(self.values - entry) <= allowed
            if not (is_usable & is_near).any():
                return False
        return True

    def only(self, is_kept: Array) -> "Claim":
        """Those of its numbers for which the mask is true."""
        return Claim(self.values[is_kept], self.rounding[is_kept])

    def joined(self, other: "Claim") -> "Claim":
        values = np.append(self.values, other.values)
        rounding = np.append(self.rounding, other.rounding)
        return Claim(values, rounding)

    def or_in_percent(self) -> "Claim":
        """Also read each number over 1 as a percentage: 99.47 needs no % sign for a result that is never over 1."""
        large = self.only(np.abs(self.values) > 1)
        fractions = Claim(large.values / 100, large.rounding / 100)
        return self.joined(fractions)


def exact_numbers(arrays: list[Array], variable: str = "") -> Claim:
    """The numbers in some arrays, which no printing has rounded."""
    flat = [array.ravel() for array in arrays]
    values = np.concatenate([[], *flat])
    return Claim(values, np.zeros(len(values)), variable)


def has_overflowed(values: Array) -> bool:
    """Whether any is huge, infinite or NaN."""
    is_ordinary = np.abs(values) < HUGE
    return not is_ordinary.all()


def without_ornaments(text: str) -> str:
    """The text with a space for whatever would hide a number, or change its sign."""
    return ORNAMENT.sub(" ", text)


def numbers_in(text: str) -> Claim:
    """Every number in a text.

    >>> claim = numbers_in("x1 = [360.  6.53e+01], score: 99.5%, cost 1,250.5")
    >>> claim.values.tolist(), claim.rounding.round(4).tolist()
    ([360.0, 65.3, 0.995, 1250.5], [0.5, 0.05, 0.0005, 0.05])

    A comma may mean two things, so both count:

    >>> numbers_in("60,686").values.tolist()
    [60686.0, 60.686]
    """
    readings = [text]
    for number in WITH_DECIMAL_COMMA.findall(text):
        readings.append(number.replace(",", "."))

    values = []
    roundings = []
    for match in NUMBER.finditer(" ; ".join(readings)):
        value, rounding = read_number(match)
        values.append(value)
        roundings.append(rounding)
    return Claim(np.array(values), np.array(roundings))


def read_number(match: re.Match[str]) -> tuple[float, float]:
    """The value of a match of NUMBER, and half a unit in its last place."""
    digits = match[0].rstrip(" %")
    digits = digits.replace(",", "").replace("−", "-")
    unit = 100 if match["percent"] else 1
    value = float(digits) / unit

    decimals = match["decimals"] or ""
    may_be_whole = abs(value) * unit * COARSEST >= WHOLE
    if decimals == "0" and not match["power"] and may_be_whole:
        decimals = ""  # round(60.7, 0) prints as 61.0
    power = int(match["power"] or 0)
    last_place = power - len(decimals)
    rounding = float(f"0.5e{last_place}") / unit
    return value, rounding
