"""What one cell holds: nothing, a number however it is written, a date or a word."""

import re
from functools import lru_cache
from typing import NamedTuple

# In any column these mean "no value". The second set does so only among numbers: None may be a category.
MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"}
NO_NUMBER = MISSING | {"none", "missing", "n.a.", ".", "..", "-", "--", "–", "—", "#div/0!", "#value!"}

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₽₩₺]|USD|EUR|GBP|CHF|INR|JPY|Rs\.?|kr\.?|zł)"
NUMBER = re.compile(
    rf"""(?P<bracket>\()? (?P<sign>[-+])? (?:(?P<before>{CURRENCY})\ *)? (?P<late_sign>[-+(])?
    (?P<digits>[.,]?[0-9](?:[0-9.,' ]{{0,400}}[0-9])?\.?) (?P<exponent>[eE][-+]?[0-9]{{1,4}})?
    \ ?(?P<after>%|{CURRENCY})? (?P<close>[-)])?""",
    re.VERBOSE,
)
TYPOGRAPHY = str.maketrans("−–－’\xa0\u202f\u2009．０１２３４５６７８９", "---'   .0123456789")
SWAP_MARKS = str.maketrans(".,", ",.")
# With a decimal point: 1234.5, or 1,234.5 in groups of three, or India's 1,23,456.5.
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([,' ])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?")

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}([ T].*)?|\d{{4}}[-/]\d\d|\d\d?:\d\d.*"
    rf"|(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?\d{{2,4}}( .*)?",
    re.IGNORECASE,
)


class Number(NamedTuple):
    """Both readings of a number; None where that reading makes no sense."""

    with_point: float | None
    with_comma: float | None
    unit: str  # a currency, "%" or ""


@lru_cache(maxsize=2**14)  # finding the layout asks about the same cells many times
def number(cell: str) -> Number | None:
    """
    >>> number("1,234")
    Number(with_point=1234.0, with_comma=1.234, unit='')
    >>> number("($1,234.50)")
    Number(with_point=-1234.5, with_comma=None, unit='$')
    """
    found = NUMBER.fullmatch(cell.translate(TYPOGRAPHY))
    if not found:
        return None
    signs = "".join(found[part] or "" for part in ("bracket", "sign", "late_sign", "close"))
    if signs not in ("", "+", "-", "()") or (found["before"] and found["after"]):
        return None
    digits, exponent, unit = found["digits"], found["exponent"], found["before"] or found["after"] or ""
    # Nobody groups the digits of 1.234e5, so there either mark is the decimal one.
    spellings = [digits.replace(",", ".")] * 2 if exponent else [digits, digits.translate(SWAP_MARKS)]
    sign = "-" if signs in ("-", "()") else ""
    power = int(exponent[1:] if exponent else 0) - 2 * (unit == "%")
    point, comma = (
        float(f"{sign}{re.sub('[^0-9.]', '', text)}e{power}") if WITH_POINT.fullmatch(text) else None
        for text in spellings
    )
    return None if point is None and comma is None else Number(point, comma, unit)


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not number(cell)


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")
