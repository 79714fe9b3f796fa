"""Long names, made short enough for a column or a menu and still told apart."""

import re
import unicodedata
from collections import Counter
from os.path import commonprefix

MAY_BE_WIDE_OR_COMBINING = re.compile("[^ -\u02ff\u0370-\u0482\u2000-\u20cf\u2190-\u22ff]")


def cells_wide(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if not MAY_BE_WIDE_OR_COMBINING.search(text):
        return len(text)
    return sum((unicodedata.east_asian_width(c) in "WF") + (not unicodedata.combining(c)) for c in text)


def short_name(name: str, most: int, ellipsis: str = "…") -> str:
    """The name in `most` cells. It loses its middle, since names often differ only at the end.

    >>> short_name("region=southeast", 14)
    'region=so…east'
    """
    short, keep = name, most
    while cells_wide(short) > most:
        keep -= 1
        tail = keep // 3
        short = name[: keep - tail] + ellipsis + name[len(name) - tail :]
    return short


def short_names(names: list[str], most: int, ellipsis: str = "…") -> list[str]:
    """A short form of each name. Names that would look alike keep the part where they differ, or get a number.

    >>> short_names(["temperature_inside_celsius", "temperature_outside_celsius", "wind"], 14)
    ['…inside_c…sius', '…outside_…sius', 'wind']
    """
    shorts = [short_name(name, most, ellipsis) for name in names]
    for group in look_alikes(shorts):
        shared = len(commonprefix([names[j] for j in group]))
        for j in group:
            if shorts[j] != names[j]:
                shorts[j] = ellipsis + short_name(names[j][shared:], most - len(ellipsis), ellipsis)
    for group in look_alikes(shorts):
        for j in group:
            number = f" #{j}"
            shorts[j] = short_name(names[j], most - len(number), ellipsis) + number
    return shorts


def look_alikes(texts: list[str]) -> list[list[int]]:
    """For each text that occurs more than once, its places."""
    repeated = [text for text, count in Counter(texts).items() if count > 1]
    return [[j for j, other in enumerate(texts) if other == text] for text in repeated]
