"""What one cell holds: nothing, a number however it is written, a date or a word."""

import re
from collections.abc import Iterable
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
PLAIN_CHARACTERS = str.maketrans("−–－’\xa0\u202f\u2009．０１２３４５６７８９", "---'   .0123456789")
SWAP_MARKS = str.maketrans(".,", ",.")
# With a decimal point: 1234.5, or 1,234.5 in groups of three, or India's 1,23,456.5.
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([,' ])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?")

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}([ T].*)?|\d{{4}}[-/]\d\d|\d\d?:\d\d.*"
    rf"|(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?\d{{2,4}}( .*)?",
    re.IGNORECASE,
)
YEAR = re.compile(r"(19|20)\d\d")

# What people call a row that sums up others. An "extreme" label may also be a name or a category.
TOTAL_LABEL = re.compile(r"((grand|sub)[- ]?)?totals?|totale|sum|summe|gesamt|.+ total", re.IGNORECASE)
SUMMARY_LABEL = re.compile(rf"{TOTAL_LABEL.pattern}|average|avg|mean|median|minimum|maximum|std|stdev", re.IGNORECASE)
EXTREME_LABEL = re.compile(r"min|max|count|all", re.IGNORECASE)


class WrittenNumber(NamedTuple):
    """A number's value if its decimal mark is a point, and if it is a comma. None where that makes no sense."""

    with_point: float | None
    with_comma: float | None
    unit: str  # a currency, "%" or ""

    @property
    def proven_mark(self) -> str | None:
        """The decimal mark, if the number makes sense with only one."""
        if self.with_comma is None:
            return "."
        if self.with_point is None:
            return ","
        return None

    @property
    def is_ambiguous(self) -> bool:
        return self.proven_mark is None and self.with_point != self.with_comma

    def value(self, mark: str) -> float | None:
        return self.with_point if mark == "." else self.with_comma


@lru_cache(maxsize=2**14)  # finding the layout asks about the same cells many times
def read_number(cell: str) -> WrittenNumber | None:
    """The number in a cell, or None if it holds none.

    >>> read_number("1,234")
    WrittenNumber(with_point=1234.0, with_comma=1.234, unit='')
    >>> read_number("($1,234.50)")
    WrittenNumber(with_point=-1234.5, with_comma=None, unit='$')
    """
    parts = NUMBER.fullmatch(cell.translate(PLAIN_CHARACTERS))
    if not parts:
        return None
    sign = _sign(parts)
    has_two_units = parts["before"] and parts["after"]
    if sign is None or has_two_units:
        return None
    unit = parts["before"] or parts["after"] or ""

    digits = parts["digits"]
    if parts["exponent"]:
        # Nobody groups the digits of 1.234e5, so there either mark is the decimal one.
        digits = digits.replace(",", ".")
        swapped_digits = digits
        power = int(parts["exponent"][1:])
    else:
        swapped_digits = digits.translate(SWAP_MARKS)
        power = 0
    if unit == "%":
        power -= 2

    with_point = _value_with_point(sign, digits, power)
    with_comma = _value_with_point(sign, swapped_digits, power)
    if with_point is None and with_comma is None:
        return None
    return WrittenNumber(with_point, with_comma, unit)


def read_numbers(cells: Iterable[str]) -> dict[str, WrittenNumber]:
    """Those of the cells that hold a number, each with it. Words are sifted out first, as there may be a million."""
    likely = (cell for cell in cells if NUMBER.fullmatch(cell) or not cell.isascii())
    return {cell: number for cell in likely if (number := read_number(cell))}


def _sign(parts: re.Match[str]) -> str | None:
    """A number's sign, "-" or "". Accountants write brackets for a minus. None if the signs make no sense."""
    written = parts.group("bracket", "sign", "late_sign", "close")
    signs = "".join([sign for sign in written if sign])
    if signs in ("", "+"):
        return ""
    if signs in ("-", "()"):
        return "-"
    return None


def _value_with_point(sign: str, digits: str, power: int) -> float | None:
    if not WITH_POINT.fullmatch(digits):
        return None
    ungrouped = re.sub("[^0-9.]", "", digits)
    return float(f"{sign}{ungrouped}e{power}")


def is_word(cell: str) -> bool:
    """Whether a cell holds neither a number nor a gap."""
    return cell.lower() not in NO_NUMBER and not read_number(cell)


def has_number(cells: Iterable[str]) -> bool:
    return any(map(read_number, cells))


def count_numbers(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if read_number(cell)])


def count_words(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if is_word(cell)])


def count_years(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if YEAR.fullmatch(cell)])


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    if len(cell) > 40:
        cell = cell[:39] + "…"
    return repr(cell)


def first_few(items: list[str], most: int) -> str:
    """A list, short enough for a message."""
    shown = items[:most]
    if len(items) > most:
        shown.append("…")
    return ", ".join(shown)
