"""Read a file into a sheet, in the way that suits its format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gdlab.data.tables.delimited import BLANKS, find_delimiter
from gdlab.data.tables.rows import MAX_BYTES
from gdlab.data.tables.sheet import Sheet, sheet_from_rows, sheet_from_text
from gdlab.data.tables.workbook import workbook_rows
from gdlab.errors import InputError
from gdlab.text import decode

HEAD_SIZE = 256_000  # characters that decide the delimiter
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NIST_HEADER = re.compile(r"^Data:(?=[ \t]+y[ \t]+x)", re.MULTILINE)


def read_sheet(path: Path) -> Sheet:
    """The table in a workbook or a text file."""
    require_readable_size(path)
    with path.open("rb") as file:
        head = file.read(4)
    if head.startswith(WORKBOOK_SIGNATURES):
        return _from_workbook(path)
    return _from_text(path)


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error.cause}", error.remedy) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def require_readable_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**9} GB.", "Use a sample of its rows.")


def _from_workbook(path: Path) -> Sheet:
    notes: list[str] = []
    rows = workbook_rows(path, notes)
    return sheet_from_rows(rows, notes)


def checked_text(text: str) -> str:
    text = text.rstrip("\x1a\0")  # old programs end a file with these
    if not text or text.isspace() or "\0" in text:
        raise InputError("The file is empty, or is not text.", "Save the table as CSV (UTF-8) or .xlsx.")
    return text


def _from_text(path: Path) -> Sheet:
    text = checked_text(decode(path.read_bytes()))
    nist_header = NIST_HEADER.search(text, 0, HEAD_SIZE)
    if nist_header:
        return _from_nist(text, nist_header)
    delimiter = find_delimiter(text[:HEAD_SIZE])
    utf8 = text.encode()
    del text  # a large file is held once
    return sheet_from_text(utf8, delimiter, notes=[])


def _from_nist(text: str, header: re.Match[str]) -> Sheet:
    """Read one of NIST's reference files. They begin with a page of prose, and put the target first."""
    skipped = text.count("\n", 0, header.start())
    table_text = "\n" * skipped + text[header.end() :]  # blank lines keep the line numbers right
    sheet = sheet_from_text(table_text.encode(), BLANKS, notes=[f"Skipped the {skipped} lines before 'Data:'."])
    sheet.default_target = "y"
    return sheet
