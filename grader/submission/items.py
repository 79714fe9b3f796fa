"""Folders and zips as one kind of tree. Zips are read in place, so nothing is ever unpacked to disk."""

import io
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from gdlab.errors import InputError
from gdlab.text import printable

MB = 2**20
MAX_ZIP_BYTES = 100 * MB  # for a zip inside a zip, which is held in memory
MAX_INDEX_BYTES = 12 * MB  # a zip's list of its files: room for about 100,000

DEBRIS = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|site-packages|node_modules|thumbs\.db|desktop\.ini", re.IGNORECASE
)
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

Member = tuple[list[str], zipfile.ZipInfo]


class Item(Struct, frozen=True):
    """A file, a folder, or neither: a link or a device, which is never opened."""

    name: str
    size: int = 0
    read: Callable[[], bytes] | None = None
    listing: "Callable[[], list[Item]] | None" = None
    path: Path | None = None  # None inside a zip

    @property
    def is_zip(self) -> bool:
        return self.read is not None and self.name.lower().endswith(".zip")

    @property
    def has_children(self) -> bool:
        return self.listing is not None or self.is_zip

    def children(self) -> "list[Item]":
        """What a folder or zip holds, in order, less what operating systems and editors leave behind."""
        items = self.listing() if self.listing else open_zip(self)
        return sorted((item for item in items if not DEBRIS.fullmatch(item.name)), key=lambda item: item.name)


def label(name: str) -> str:
    """A name as one line of plain text, whatever bytes it was made of."""
    return printable(name).replace("\n", "\\n")


def on_disk(path: Path) -> Item:
    name, status = label(path.name), path.lstat()  # a link could lead to the solution
    if stat.S_ISDIR(status.st_mode):
        return Item(name, listing=lambda: [on_disk(path / child) for child in os.listdir(path)], path=path)
    if stat.S_ISREG(status.st_mode):
        return Item(name, status.st_size, path.read_bytes, path=path)
    return Item(name)


def files_in(items: list[Item], most: int) -> list[Item]:
    """The files among the first `most` things in these items and their folders. Zips stay closed."""
    seen = list(items)
    for item in seen:  # the list grows as folders are opened
        if item.listing and len(seen) < most:
            seen += item.children()
    return [item for item in seen[:most] if item.read]


class ZipStream(io.BufferedReader):
    """zipfile takes in a zip's whole index at one read, so this is the place to refuse a huge one."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_INDEX_BYTES:
            raise zipfile.BadZipFile("it lists too many files")
        return super().read(size)

    def __del__(self) -> None:
        self.close()


def open_zip(item: Item) -> list[Item]:
    assert item.read
    if not item.path and item.size > MAX_ZIP_BYTES:
        raise InputError(f"{item.name} is larger than {MAX_ZIP_BYTES // MB} MB.", "Unzip it first.")
    raw = io.FileIO(item.path) if item.path else io.BytesIO(item.read())
    try:
        archive = zipfile.ZipFile(ZipStream(raw))
    except ZIP_ERRORS as error:
        raise InputError(f"{item.name} cannot be opened: {error}.", "Zip or download it again.") from None
    return zip_folder(archive, [(parts_of(info), info) for info in archive.infolist()])


def parts_of(info: zipfile.ZipInfo) -> list[str]:
    """A member's path, less anything that would lead out of the zip."""
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:", "", name))
    return [label(part) for part in parts if part not in ("", ".", "..")]


def zip_folder(archive: zipfile.ZipFile, members: list[Member]) -> list[Item]:
    items = []
    folders: dict[str, list[Member]] = defaultdict(list)
    for parts, info in members:
        if not parts:
            continue
        if parts[1:] or info.filename.endswith(("/", "\\")):
            folders[parts[0]].append((parts[1:], info))
        elif stat.S_ISLNK(info.external_attr >> 16):
            items.append(Item(parts[0]))
        else:
            items.append(Item(parts[0], info.file_size, partial(read_member, archive, info)))
    return items + [Item(name, listing=partial(zip_folder, archive, inner)) for name, inner in folders.items()]


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """Never more than the size that the zip declares, whatever is really there."""
    name = parts_of(info)[-1]
    if info.flag_bits & 1:
        raise InputError(f"{name} is in a zip with a password.", "Zip it again without one.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others have no bound
        raise InputError(f"{name} is compressed in an unusual way.", "Zip it again with the usual settings.")
    data = io.BytesIO()
    try:
        with archive.open(info) as member:
            shutil.copyfileobj(member, data)
    except ZIP_ERRORS as error:
        raise InputError(f"{name} is damaged in its zip: {error}.", "Zip or download it again.") from None
    return data.getvalue()
