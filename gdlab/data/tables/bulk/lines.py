"""Reach any line of a large file by its number, without splitting the others."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.delimited import text_rows
from gdlab.data.tables.rows import Row

PIECE_BYTES = 4_000_000  # small enough to share out among threads


class Stretch(NamedTuple):
    """Consecutive lines of a file."""

    pieces: list[memoryview]  # each of whole lines
    lines: Array  # the numbers of those that are not blank
    delimiter: str


class Lines:
    def __init__(self, content: bytes, delimiter: str) -> None:
        self.content = content
        self.delimiter = delimiter
        # Line k, counted from 1, runs from bounds[k - 1] to bounds[k].
        self.bounds = np.concatenate([[0], *_after_each_line_feed(content), [len(content)]])

    @cached_property
    def filled(self) -> Array:
        """The numbers of the lines that have more than a line end."""
        lengths = np.diff(self.bounds)
        is_filled = lengths > len(b"\r\n")  # a row of two cells is longer, unless both are empty
        for index in np.flatnonzero(~is_filled).tolist():
            is_filled[index] = bool(self._line(index + 1).strip())
        return np.flatnonzero(is_filled) + 1

    def rows(self, lines: Sequence[int]) -> list[Row]:
        """These lines, in rising order, as the careful route splits them."""
        text = b"".join(map(self._line, lines))
        if b"\r" in text.replace(b"\r\n", b""):
            raise ValueError("a carriage return alone ends a line too")
        return [Row(int(lines[row.line - 1]), row.cells) for row in text_rows(text, self.delimiter)]

    def between(self, first_line: int, last_line: int) -> Stretch:
        bounds = self.bounds[first_line - 1 : last_line + 1]
        places = np.searchsorted(bounds, np.arange(bounds[0], bounds[-1], PIECE_BYTES))
        cuts = np.unique([*bounds[places], bounds[-1]]).tolist()
        pieces = [memoryview(self.content)[start:end] for start, end in zip(cuts, cuts[1:])]
        first, end = np.searchsorted(self.filled, [first_line, last_line + 1])
        return Stretch(pieces, self.filled[first:end], self.delimiter)

    def _line(self, line: int) -> bytes:
        return self.content[self.bounds[line - 1] : self.bounds[line]]


def _after_each_line_feed(content: bytes) -> Iterator[Array]:
    codes = np.frombuffer(content, np.uint8)
    for start in range(0, len(codes), PIECE_BYTES):  # piece by piece, so that no mask as large as the file is made
        yield np.flatnonzero(codes[start : start + PIECE_BYTES] == ord("\n")) + (start + 1)
