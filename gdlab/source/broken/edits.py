"""A broken block as the mends see it, and the record of one small change to it."""

from dataclasses import dataclass

from gdlab.source.broken.tokens import Statement, Token, read_statements
from gdlab.source.recovery import Span

Change = tuple[int, int, str]  # the start and end of some text, and what takes its place


@dataclass(frozen=True)
class Edit:
    """A change to try, with what it shows if the block then compiles. It adds and removes no line."""

    kind: str
    message: str
    row: int  # the index of the cause's line
    span: Span | None
    changes: list[Change]
    in_common: tuple[str, str] | None = None  # the kind and message to give instead, if a rival edit works too


class BrokenCode:
    """The text of a block, its statements, and the one at which Python stops."""

    def __init__(self, lines: list[str], error_row: int) -> None:
        self.lines = lines
        self.text = "\n".join(lines)
        self.statements = read_statements(self.text)
        self.tokens = [token for statement in self.statements for token in statement]
        begun = [statement for statement in self.statements if statement[0].row <= error_row]
        self.suspect_index = max(len(begun) - 1, 0)

    @property
    def suspect(self) -> Statement:
        return self.statements[self.suspect_index]

    @property
    def after_suspect(self) -> Statement | None:
        following = self.statements[self.suspect_index + 1 :]
        return following[0] if following else None

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def margin(self, statement: Statement) -> str:
        """The blanks and tabs before a statement."""
        start = statement[0].start
        return self.text[self.line_start(start) : start]

    def text_of(self, tokens: list[Token]) -> str:
        return self.text[tokens[0].start : tokens[-1].end]

    def edit(
        self, kind: str, message: str, place: Span, changes: list[Change], in_common: tuple[str, str] | None = None
    ) -> Edit:
        """An edit whose cause is at `place` in the whole text. Only the first line of that is underlined."""
        start, end = place
        row = self.text.count("\n", 0, start)
        line_start = self.line_start(start)
        span = (start - line_start, min(end - line_start, len(self.lines[row])))
        return Edit(kind, message, row, span, changes, in_common)

    def changed(self, changes: list[Change]) -> list[str]:
        text = self.text
        for start, end, new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        return text.split("\n")


def place_of(*tokens: Token) -> Span:
    return tokens[0].start, tokens[-1].end


def replaced(token: Token, new: str) -> Change:
    return token.start, token.end, new


def inserted(position: int, new: str) -> Change:
    return position, position, new


def quoted(text: str) -> str:
    """A piece of the learner's code, short and safe enough for a message."""
    text = " ".join(text.split())
    text = "".join(sign if sign.isprintable() else "?" for sign in text)
    return f"`{text}`" if len(text) <= 30 else f"`{text[:27]}...`"
