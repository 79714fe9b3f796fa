"""Where a statement ends, in code that may be too broken for Python's own tokenizer."""

import re

MARK = re.compile(r"""\"\"\"|'''|["'#()\[\]{}]|\\.?""")
NEVER_IN_BRACKETS = re.compile(r"\s*(def|class|import|return|while)\b")


def statement_end(lines: list[str], start: int) -> tuple[int, bool]:
    """The index after the logical line that begins at `start`, and whether it closes all that it opens.

    >>> statement_end(["x = (1,  # )", "     2)", "y = 3"], 0)
    (2, True)
    """
    depth, quote = 0, ""
    for index in range(start, len(lines)):
        if depth and not quote and NEVER_IN_BRACKETS.match(lines[index]):
            return index, False
        mark = ""
        for mark in MARK.findall(lines[index]):
            if quote:
                quote = "" if mark.startswith(quote) else quote
            elif mark == "#":
                break
            elif mark[0] in "\"'":
                quote = mark
            elif mark in "([{":
                depth += 1
            elif mark in ")]}":
                depth = max(depth - 1, 0)
        if mark == "\\":
            continue
        if len(quote) == 1:
            return index + 1, False
        if not depth and not quote:
            return index + 1, True
    return len(lines), False


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def is_blank(line: str) -> bool:
    """Blank to Python, for which a comment is nothing."""
    return line.lstrip()[:1] in ("", "#")
