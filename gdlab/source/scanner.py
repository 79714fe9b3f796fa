"""Where a statement ends, in code that may be too broken for Python's own tokenizer."""

import re

MARK = re.compile(r"""\"\"\"|'''|["'#()\[\]{}]|\\.?""")
NEVER_IN_BRACKETS = re.compile(r"\s*(def|class|import|return|while)\b")


def statement_end(lines: list[str], start: int) -> tuple[int, bool]:
    """The index after the logical line that begins at `start`, and whether it closes all that it opens.

    >>> statement_end(["x = (1,  # )", "     2)", "y = 3"], 0)
    (2, True)
    """
    depth = 0  # how many brackets are open
    quote = ""  # that began the string which is open
    for index in range(start, len(lines)):
        line = lines[index]
        if depth and not quote and NEVER_IN_BRACKETS.match(line):
            return index, False
        mark = ""
        for mark in MARK.findall(line):
            if quote:
                if mark.startswith(quote):
                    quote = ""
            elif mark == "#":
                break
            elif mark[0] in "\"'":
                quote = mark
            elif mark in "([{":
                depth += 1
            elif mark in ")]}":
                depth = max(depth - 1, 0)
        if mark == "\\":  # the line is continued
            continue
        if len(quote) == 1:  # only a string in triple quotes can go on
            return index + 1, False
        if not depth and not quote:
            return index + 1, True
    return len(lines), False


def indent(line: str) -> str:
    """The blanks and tabs that a line begins with."""
    width = len(line) - len(line.lstrip(" \t"))
    return line[:width]


def is_blank(line: str) -> bool:
    """Whether a line is blank to Python, for which a comment is nothing."""
    text = line.lstrip()
    return not text or text.startswith("#")


def size_of(lines: list[str]) -> int:
    """How many characters these lines hold, with their line ends."""
    return sum(map(len, lines)) + len(lines)
