"""Tokens and statements of code that is too broken for Python's own tokenizer, read alike on every Python."""

import keyword
import re
from contextlib import suppress
from dataclasses import dataclass

from gdlab.source.fstrings import STRING_OR_COMMENT, FieldScanner, NotClosed
from gdlab.source.scanner import NEVER_IN_BRACKETS

CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
CLOSERS = set(CLOSER_OF.values())
HEADERS = {"def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"}
KEYWORDS = set(keyword.kwlist) - {"True", "False", "None"}  # those three are values
MAX_LOOK_AHEAD = 100  # characters, for the true end of an f-string

PREFIX = r"(?i:rb|br|rf|fr|[rbfu])?"
TOKEN = re.compile(
    rf"""(?P<skipped>[ \t\f]+|\#.*|\\\n)
    | (?P<newline>\n)
    | (?P<string>{PREFIX}(?:
        \"\"\"(?:\\[\s\S]|[^\\])*?\"\"\" | '''(?:\\[\s\S]|[^\\])*?'''
        | "(?!"")(?:\\[\s\S]|[^\\"\n])*" | '(?!'')(?:\\[\s\S]|[^\\'\n])*'
    ))
    | (?P<unclosed>{PREFIX}(?:(?:\"\"\"|''')[\s\S]*|["'].*))
    | (?P<number>0[xob][0-9a-fA-F_]+\b|(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?:j\b)?)
    | (?P<name>[^\W\d²³¹⁰⁴-⁹¼½¾][^\W²³¹⁰⁴-⁹¼½¾]*)
    | (?P<sign>\*\*=?|//=?|->|<<=?|>>=?|[-+*/%@&|^<>=!:]=|.)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str  # "name", "keyword", "number", "string", "unclosed" (a string) or "sign"
    text: str
    start: int  # in the whole text
    end: int
    row: int  # the index of its first line
    inside: str  # the innermost bracket that is open around it, if any

    @property
    def begins_value(self) -> bool:
        return self.kind in ("name", "number", "string") or self.text in CLOSER_OF

    @property
    def ends_value(self) -> bool:
        return self.kind in ("name", "number", "string") or self.text in CLOSERS


Statement = list[Token]  # one logical line, which is never empty


def read_statements(text: str) -> list[Statement]:
    """The logical lines of a text, without comments.

    >>> [[token.text for token in statement] for statement in read_statements("x = (2y  # )\\nreturn x²")]
    [['x', '=', '(', '2', 'y'], ['return', 'x', '²']]
    """
    statements: list[Statement] = [[]]
    brackets: list[str] = []
    position = 0
    row = 0
    while match := TOKEN.match(text, position):
        kind = match.lastgroup or ""
        end = _end_of_string(text, match) if kind == "string" else match.end()
        word = text[position:end]
        if kind == "newline":
            if not brackets or NEVER_IN_BRACKETS.match(text, end):
                brackets = []
                statements.append([])
        elif kind != "skipped":
            if word in CLOSERS and brackets:
                brackets.pop()
            inside = brackets[-1] if brackets else ""
            statements[-1].append(Token("keyword" if word in KEYWORDS else kind, word, position, end, row, inside))
            if word in CLOSER_OF:
                brackets.append(word)
        row += word.count("\n")
        position = end
    return [statement for statement in statements if statement]


def _end_of_string(text: str, string: re.Match[str]) -> int:
    """Where a string ends. The fields of an f-string may hold its own kind of quote."""
    opening = STRING_OR_COMMENT.match(text, string.start())
    leaves_field_open = string[0].count("{") > string[0].count("}")
    if opening and leaves_field_open:
        rest_of_line = text[string.end() : string.end() + MAX_LOOK_AHEAD].partition("\n")[0]
        with suppress(NotClosed, RecursionError):
            return FieldScanner(text[: string.end()] + rest_of_line).read_string(opening, [])
    return string.end()
