"""Long names, made short enough for a column or a menu and still told apart."""

import re
import unicodedata
from collections import defaultdict
from os.path import commonprefix

MAY_BE_WIDE_OR_COMBINING = re.compile("[^ -\u02ff\u0370-\u0482\u2000-\u20cf\u2190-\u22ff]")


def cells_wide(text: str) -> int:
    """How many cells of a terminal the text takes."""
    cells = len(text)
    if not MAY_BE_WIDE_OR_COMBINING.search(text):
        return cells
    for letter in text:
        if unicodedata.east_asian_width(letter) in ("W", "F"):
            cells += 1
        if unicodedata.combining(letter):
            cells -= 1
    return cells


def short_name(name: str, most: int, ellipsis: str = "…") -> str:
    """The name in `most` cells. It loses its middle, since names often differ only at the end.

    >>> short_name("region=southeast", 14)
    'region=so…east'
    """
    short = name
    letters_kept = most
    while cells_wide(short) > most:
        letters_kept -= 1
        tail_length = letters_kept // 3
        head = name[: letters_kept - tail_length]
        tail = name[len(name) - tail_length :]
        short = head + ellipsis + tail
    return short


def short_names(names: list[str], most: int, ellipsis: str = "…") -> list[str]:
    """A short form of each name. Names that would look alike keep the part where they differ, or get a number.

    >>> short_names(["temperature_inside_celsius", "temperature_outside_celsius", "wind"], 14)
    ['…inside_c…sius', '…outside_…sius', 'wind']
    """
    shorts = [short_name(name, most, ellipsis) for name in names]
    for group in look_alikes(shorts):
        shared_start = commonprefix([names[j] for j in group])
        room = most - len(ellipsis)
        for j in group:
            if shorts[j] != names[j]:
                own_part = names[j].removeprefix(shared_start)
                shorts[j] = ellipsis + short_name(own_part, room, ellipsis)
    for group in look_alikes(shorts):
        for j in group:
            suffix = f" #{j}"
            room = most - len(suffix)
            shorts[j] = short_name(names[j], room, ellipsis) + suffix
    return shorts


def look_alikes(texts: list[str]) -> list[list[int]]:
    """For each text that occurs more than once, its places."""
    places_of = defaultdict(list)
    for place, text in enumerate(texts):
        places_of[text].append(place)
    return [places for places in places_of.values() if len(places) > 1]
