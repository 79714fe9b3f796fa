"""The files that gdlab writes, and which existing file each may replace: only its own, of the same kind.

A suffix cannot tell a replay from a page that somebody wrote, or a plot from a thesis. So the content decides.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from gdlab.errors import InputError

Kind = Literal["trace", "replay page", "picture"]

TRACE_MAGIC = b"GDTRACE\n"
PAGE_MARKS = (b"gdlab replay</title>", b"<gdlab-player-")
PICTURE_STARTS = (b"\x89PNG", b"GIF8", b"%PDF", b"<?xml")
PICTURE_SIGNATURE = b"Drawn by gdlab"

HEAD_BYTES = 2**16
TAIL_BYTES = 64


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield the path of a draft to write, and rename it over `path` if all goes well.

    So a reader finds the old file or the new one, and never half of one.
    """
    unique = os.urandom(4).hex()  # two processes may be writing the same file
    draft = path.with_name(f".gdlab-{unique}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_replaceable(path: Path, kind: Kind) -> None:
    """Refuse to write a `kind` over anything but an empty file, or an earlier `kind` that gdlab wrote."""
    if not path.is_file() or path.stat().st_size == 0:
        return
    existing_kind = kind_of(path)
    if existing_kind == kind:
        return
    remedy = f"Choose another name for the {kind}, or delete that file first."
    if existing_kind is None:
        raise InputError(f"{path} exists and is not a {kind} that gdlab made.", remedy)
    raise InputError(f"{path} is a {existing_kind}.", remedy)


def kind_of(path: Path) -> Kind | None:
    """Which of gdlab's outputs a file is, if any."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - TAIL_BYTES))
        tail = file.read()
    if head.startswith(TRACE_MAGIC):
        return "trace"
    has_page_marks = all(mark in head for mark in PAGE_MARKS)
    if head.startswith(b"<!doctype html>") and has_page_marks:
        return "replay page"
    if head.startswith(PICTURE_STARTS) and PICTURE_SIGNATURE in tail:
        return "picture"
    return None


def write_page(path: Path, html: str) -> None:
    require_replaceable(path, "replay page")
    path.write_text(html, encoding="utf-8")


def write_picture(path: Path, picture: bytes) -> None:
    require_replaceable(path, "picture")
    path.write_bytes(signed(picture))


def signed(picture: bytes) -> bytes:
    """A PNG, GIF, PDF or SVG with gdlab's signature as a comment near its end, where `kind_of` looks for it."""
    if picture.startswith(b"\x89PNG"):
        before = b"\0\0\0\0IEND"
        comment = png_chunk(b"tEXt", b"Comment\0" + PICTURE_SIGNATURE)
    elif picture.startswith(b"GIF8"):
        before = b";"
        comment = b"!\xfe" + bytes([len(PICTURE_SIGNATURE)]) + PICTURE_SIGNATURE + b"\0"
    elif picture.startswith(b"%PDF"):
        before = b"startxref"
        comment = b"% " + PICTURE_SIGNATURE + b"\n"
    else:
        before = b"</svg>"
        comment = b"<!-- " + PICTURE_SIGNATURE + b" -->\n"
    place = picture.rindex(before)
    return picture[:place] + comment + picture[place:]


def png_chunk(name: bytes, content: bytes) -> bytes:
    length = struct.pack(">I", len(content))
    checksum = struct.pack(">I", zlib.crc32(name + content))
    return length + name + content + checksum
