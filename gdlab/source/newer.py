"""Tell syntax that is right in a newer Python, or in a notebook, from a mistake.

The evidence is that the code compiles once the new forms are spelt the old way. That code is never run.
"""

import re
import sys
from collections.abc import Iterator

# The version that brought each form, its pattern, and an older form that is allowed in the same places.
FORMS = [
    ((3, 11), r"(?m)^(\s*except)\s*\*", r"\1 "),
    ((3, 11), r"(?<=[\w\])])\[([^\[\]\n]*?(?:(?<=\[)|,)\s*)\*(?=[\w(\[])", r"[\1"),  # X[*index]
    ((3, 12), r"(?m)^(\s*(?:async\s+)?(?:def|class)\s+\w+)\[(?:[^\[\]\n]|\[[^\[\]\n]*\])+\](?=\s*[(:])", r"\1"),
    ((3, 12), r"(?m)^(\s*)type\s+(\w+)(?:\[[^=\n]+\])?\s*=", r"\1\2 ="),
    ((3, 14), r"(?m)^(\s*except)\s+([\w.]+(?:\s*,\s*[\w.]+)+)\s*:", r"\1 (\2):"),
    ((3, 14), r"""(?i)\b(?:t(r?)|(r)t)(?=["'])""", r"f\1\2"),
    ((3, 15), r"(?m)^lazy\s+(?=import\s|from\s)", ""),
]
TOP_LEVEL_AWAIT = re.compile(r"\bawait\s+|\basync\s+(?=for|with)")


def older_spellings(text: str, in_notebook: bool) -> Iterator[tuple[str, str]]:
    """The text with more and more of its new forms replaced, each time with what the last of them needs."""
    for version, pattern, older in FORMS:
        if sys.version_info >= version:
            continue
        text, count = re.subn(pattern, older, text)
        if count:
            major, minor = version
            yield f"Python {major}.{minor}", text
    if in_notebook and TOP_LEVEL_AWAIT.search(text):
        yield "a running notebook", TOP_LEVEL_AWAIT.sub("", text)
