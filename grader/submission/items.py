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
ENCRYPTED = 0x1  # flags of a zip's member
NAME_IS_UTF8 = 0x800

Member = tuple[list[str], zipfile.ZipInfo]  # the names along its path, and its entry in the zip's index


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
        kept = [item for item in items if not DEBRIS.fullmatch(item.name)]
        return sorted(kept, key=lambda item: item.name)


def label(name: str) -> str:
    """A name as one line of plain text, whatever bytes it was made of."""
    return printable(name).replace("\n", "\\n")


def on_disk(path: Path) -> Item:
    """The item at a path. A link is not followed, since it could lead to the solution."""
    name = label(path.name)
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Item(name, listing=partial(folder_items, path), path=path)
    if stat.S_ISREG(status.st_mode):
        return Item(name, status.st_size, path.read_bytes, path=path)
    return Item(name)


def folder_items(folder: Path) -> list[Item]:
    return [on_disk(folder / name) for name in os.listdir(folder)]


def files_in(items: list[Item], most: int) -> list[Item]:
    """The files among the first `most` things in these items and their folders. Zips stay closed."""
    listed = list(items)
    for item in listed:  # the list grows as folders are opened
        if item.listing and len(listed) < most:
            listed += item.children()
    return [item for item in listed[:most] if item.read]


class ZipStream(io.BufferedReader):
    """A zip's bytes, refusing any huge read. zipfile takes in the whole index at one read, so this bounds that."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_INDEX_BYTES:
            raise zipfile.BadZipFile("it lists too many files")
        return super().read(size)

    def __del__(self) -> None:
        self.close()


def open_zip(item: Item) -> list[Item]:
    """The items at the top of a zip."""
    assert item.read
    if not item.path and item.size > MAX_ZIP_BYTES:
        raise InputError(f"{item.name} is larger than {MAX_ZIP_BYTES // MB} MB.", "Unzip it first.")
    raw = io.FileIO(item.path) if item.path else io.BytesIO(item.read())
    try:
        archive = zipfile.ZipFile(ZipStream(raw))
    except ZIP_ERRORS as error:
        raise InputError(f"{item.name} cannot be opened: {error}.", "Zip or download it again.") from None
    members = [(parts_of(info), info) for info in archive.infolist()]
    return zip_folder(archive, members)


def parts_of(info: zipfile.ZipInfo) -> list[str]:
    """A member's path, less anything that would lead out of the zip."""
    name = info.filename
    if not info.flag_bits & NAME_IS_UTF8:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    without_drive = re.sub(r"^[A-Za-z]:", "", name)
    parts = re.split(r"[/\\]", without_drive)
    return [label(part) for part in parts if part not in ("", ".", "..")]


def zip_folder(archive: zipfile.ZipFile, members: list[Member]) -> list[Item]:
    """The items in one folder of a zip. The members' paths start from that folder."""
    items = []
    folders: dict[str, list[Member]] = defaultdict(list)
    for parts, info in members:
        if not parts:
            continue
        name, *rest = parts
        if rest or info.filename.endswith(("/", "\\")):
            folders[name].append((rest, info))
        elif stat.S_ISLNK(info.external_attr >> 16):
            items.append(Item(name))
        else:
            read = partial(read_member, archive, info)
            items.append(Item(name, info.file_size, read))
    for name, inner_members in folders.items():
        listing = partial(zip_folder, archive, inner_members)
        items.append(Item(name, listing=listing))
    return items


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """A member's bytes: never more than the size that the zip declares, whatever is really there."""
    name = parts_of(info)[-1]
    if info.flag_bits & ENCRYPTED:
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
