"""Paths as learners write them: on any system, and in any case."""

import os
import re
import unicodedata
from collections.abc import Collection

COPY_MARK = re.compile(r"( ?\(\d+\)|-\d+|-[0-9a-f-]{36})+$")  # what browsers and Canvas add to a name


def folded_parts(path: str) -> list[str]:
    r"""A path's names, with no trace of the system that it was written on.

    >>> folded_parts("C:\\Labs/./Houses.CSV")
    ['c:', 'labs', 'houses.csv']
    """
    text = unicodedata.normalize("NFC", path).casefold()
    parts = re.split(r"[/\\]", text)
    return [part for part in parts if part not in ("", ".", "..")]


def best_matches(path: str, own_paths: Collection[str]) -> list[str]:
    """Of the paths with the same last name, those that share the most folders before it.

    >>> best_matches("/content/Data/a.csv", ["a.csv", "data/a.csv", "data/b.csv"])
    ['data/a.csv']
    """
    backwards = folded_parts(path)[::-1]
    names_in_common = {}
    for own_path in own_paths:
        own_backwards = folded_parts(own_path)[::-1]
        common = os.path.commonprefix([backwards, own_backwards])
        names_in_common[own_path] = len(common)
    most = max(names_in_common.values(), default=0)
    if most == 0:
        return []
    return sorted(own for own in own_paths if names_in_common[own] == most)
