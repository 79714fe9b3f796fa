"""What is kept of a student's work."""

from msgspec import Struct

from grader.records.result import Evidence

WORK_VERSION = 1


class Code(Struct, frozen=True, tag=True):
    """A script, or a notebook's code cell."""

    lines: list[str]
    lines_before: int = 0  # in earlier cells. A diagnosis counts its line through them all
    cell: int | None = None


class Prose(Struct, frozen=True, tag=True):
    html: str


class Printed(Struct, frozen=True, tag=True):
    """Plain text, such as a cell's output."""

    text: str


class Picture(Struct, frozen=True, tag=True):
    address: str  # a data: address, which holds the picture itself


Piece = Code | Prose | Printed | Picture


class WorkFile(Struct, frozen=True):
    name: str
    pieces: list[Piece]


class Work(Struct, frozen=True):
    """All that the pages need, beyond the student's record."""

    files: list[WorkFile] = []  # the graded one first
    not_shown: list[str] = []  # the names of the other files that were handed in
    cases: dict[str, list[Evidence]] = {}  # each task's first failing cases. For staff only
    fingerprints: dict[int, set[int]] = {}  # of the graded file, for finding copies
    version: int = WORK_VERSION
