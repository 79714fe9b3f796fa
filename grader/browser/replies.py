"""What a page is told. Every text is plain, and is to be shown as text. Only a player's `html` is markup."""

from msgspec import Struct

from grader.records.result import TaskStatus
from grader.student.progress import Progress


class Span(Struct, frozen=True):
    """A place in the editor. Lines count from 1. Columns count from 0, in UTF-16 units, as JavaScript does."""

    line: int
    start: int
    end: int  # equal to `start` if the line is only where to look, and nothing in it is to be underlined


class Note(Struct, frozen=True):
    """A remark or an error, and where in the editor it belongs."""

    message: str
    span: Span | None = None


class Player(Struct, frozen=True):
    """A descent to play."""

    caption: str  # what is shown, and beside what
    html: str  # a custom element, and the script that defines it
    is_compared: bool


class TaskReport(Struct, frozen=True):
    """One task, as `gdlab check` reports it."""

    name: str
    status: TaskStatus
    symbol: str  # such as ✓
    headline: str  # what stands beside the name. It may be empty
    score: float
    max_score: float
    optional: bool
    span: Span | None = None
    sentences: list[str] = []  # what is wrong, or why it is not checked
    details: list[str] = []  # lines of arithmetic, aligned for a fixed-width font
    question: str = ""


class CheckReply(Struct, frozen=True):
    passed: bool  # every task that can be checked here is right
    score: str  # such as "Score: 7 of 10"
    advice: str  # such as "Next: fix cost."
    tasks: list[TaskReport]
    fix_next: str | None  # the name of a task
    span: Span | None  # that task's
    notices: list[Note]
    printed: str  # by the code, while a task fails
    player: Player | None


class HintReply(Struct, frozen=True):
    task: str | None  # the one that the hints are for
    span: Span | None
    hints: list[str]  # all that are revealed so far, the newest last
    ending: str  # whether there are more, or why there are none
    progress: Progress  # for the page to keep, and to send with the next request for a hint


class RunReply(Struct, frozen=True):
    printed: str
    failure: Note | None  # the error that ended the run. It is not called `error`: see requests.py
    notices: list[Note]
    player: Player | None


class WorkReply(Struct, frozen=True):
    code: str


def span_in(lines: list[str], line: int | None, start: int = 0, end: int | None = None) -> Span | None:
    """The span of some characters, counted from the end of the line's indent. With no `end`, to the line's end.

    >>> span_in(["  '𝜃' + x"], 1, 6, 7)
    Span(line=1, start=9, end=10)
    """
    if line is None or not 0 < line <= len(lines):
        return None
    text = lines[line - 1].rstrip()
    margin = len(text) - len(text.lstrip())
    before = text[: margin + start]
    up_to_end = text if end is None else text[: margin + end]
    return Span(line, utf16_length(before), utf16_length(up_to_end))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
