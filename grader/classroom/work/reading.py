"""Turn what a student handed in into pieces to show: code, prose, printed text and pictures."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gdlab.errors import InputError
from gdlab.source import MAX_CODE
from gdlab.source.cells import is_notebook, notebook_cells, script_cell
from gdlab.text import decode, with_plain_newlines
from grader.classroom.work.pieces import Code, Picture, Piece, Printed, Prose, WorkFile
from grader.classroom.work.prose import prose_html

MOST_SHOWN = 8_000_000  # characters of one student's prose, outputs and pictures
MOST_FORMATTED = 200_000  # characters of their prose. Formatting is slow, so any more is shown as it was typed
LONGEST_OUTPUT = 3_000  # characters
TOO_MUCH = Printed("… (too large to show)")

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
# How Colab writes a picture that was pasted into a text cell. Jupyter makes it an attachment.
PASTED_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\((data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+)\)")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class Markdown(NamedTuple):
    text: str


def work_files(files: Mapping[str, bytes]) -> list[WorkFile]:
    """Each file's pieces. Past the limit only code is kept."""
    room = MOST_SHOWN
    room_to_format = MOST_FORMATTED
    shown = []
    for name, content in files.items():
        pieces: list[Piece] = []
        for piece in pieces_of(name, content):
            if isinstance(piece, Markdown):
                room_to_format -= len(piece.text)
                piece = Prose(prose_html(piece.text)) if room_to_format >= 0 else Printed(piece.text)
            size = size_of(piece)
            if size <= room:
                room -= size
                pieces.append(piece)
            elif pieces[-1:] != [TOO_MUCH]:
                pieces.append(TOO_MUCH)
        shown.append(WorkFile(name, pieces))
    return shown


def size_of(piece: Piece) -> int:
    if isinstance(piece, Code):
        return 0
    if isinstance(piece, Prose):
        return len(piece.html)
    return len(piece.address if isinstance(piece, Picture) else piece.text)


def pieces_of(name: str, content: bytes) -> Iterator[Piece | Markdown]:
    if is_notebook(name, content):
        yield from notebook_pieces(name, content)
    elif len(content) > MAX_CODE:
        yield TOO_MUCH
    elif name.lower().endswith(".md"):
        yield from prose_pieces(with_plain_newlines(decode(content)))
    elif name.lower().endswith((".txt", ".html")):
        yield Printed(with_plain_newlines(decode(content)))
    else:
        yield Code(script_cell(content).lines)


def notebook_pieces(name: str, content: bytes) -> Iterator[Piece | Markdown]:
    """The cells in order, with the outputs that were saved in the file."""
    try:
        cells = notebook_cells(name, content)
    except InputError as error:
        yield Printed(error.cause)
        return
    if sum(len(line) + 1 for cell in cells if cell.is_code for line in cell.lines) > MAX_CODE:
        yield TOO_MUCH
        return
    lines_before = 0
    for cell, saved in zip(cells, json.loads(content, strict=False)["cells"]):
        if cell.is_code:
            yield Code(cell.lines, lines_before, cell.number)
            lines_before += len(cell.lines)
        else:
            yield from prose_pieces("\n".join(cell.lines))
        for bundle in mappings_in(saved.get("attachments")):
            yield from bundle_pieces(bundle)
        for output in mappings_in(saved.get("outputs")):
            yield from output_pieces(output)


def prose_pieces(text: str) -> Iterator[Picture | Markdown]:
    for position, part in enumerate(PASTED_PICTURE.split(text)):
        if position % 2:  # the pattern's group comes between each two stretches of text
            yield Picture(part)
        elif part.strip():
            yield Markdown(part)


def output_pieces(output: dict[str, Any]) -> Iterator[Piece]:
    if isinstance(output.get("data"), dict):
        yield from bundle_pieces(output["data"])
    elif "ename" in output:
        yield printed(f"{text_in(output['ename'])}: {text_in(output.get('evalue'))}")
    elif text_in(output.get("text")).strip():
        yield printed(text_in(output["text"]))


def bundle_pieces(bundle: dict[str, Any]) -> Iterator[Piece]:
    """One form of an output that has several: a picture, or else plain text. HTML is only ever shown as text."""
    for media_type in PICTURE_TYPES:
        data = "".join(text_in(bundle.get(media_type)).split())
        if BASE64.fullmatch(data):
            yield Picture(f"data:{media_type};base64,{data}")
            return
    drawing = text_in(bundle.get("image/svg+xml"))
    text = text_in(bundle.get("text/plain")) or text_in(bundle.get("text/html"))
    if drawing:  # in an <img>, a browser runs none of its scripts and follows none of its links
        yield Picture(f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}")
    elif text:
        yield printed(text)


def printed(text: str) -> Printed:
    """An output, less its middle if it is long."""
    text = with_plain_newlines(COLOUR_CODE.sub("", text)).rstrip()
    if len(text) > LONGEST_OUTPUT:
        half = LONGEST_OUTPUT // 2
        text = f"{text[:half]}\n…\n{text[-half:]}"
    return Printed(text)


def mappings_in(value: Any) -> list[dict[str, Any]]:
    """The mappings in a list, or among a mapping's values. A notebook may hold anything anywhere."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def text_in(value: Any) -> str:
    """A notebook writes a text whole, or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
