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
    return [part for part in re.split(r"[/\\]", text) if part not in ("", ".", "..")]


def best_matches(path: str, own_paths: Collection[str]) -> list[str]:
    """Of the paths with the same last name, those that share the most folders before it.

    >>> best_matches("/content/Data/a.csv", ["a.csv", "data/a.csv", "data/b.csv"])
    ['data/a.csv']
    """
    backwards = folded_parts(path)[::-1]
    shared = {own: len(os.path.commonprefix([backwards, folded_parts(own)[::-1]])) for own in own_paths}
    most = max(shared.values(), default=0)
    return sorted(own for own in own_paths if shared[own] == most > 0)
