"""List one student's files, those in zips included, and read their code. Limits keep a huge hand-in from the class."""

import codecs
import io
import re
import zipfile

from gdlab.errors import InputError
from gdlab.source import MAX_FILE
from gdlab.text import one_line
from grader.classroom.intake.names import is_code
from grader.submission.beside import is_environment
from grader.submission.items import MAX_ZIP_BYTES, MB, Item

# For each student.
MAX_ITEMS = 5000
MAX_DEPTH = 16
MAX_ZIP_DEPTH = 3
MAX_CODE_FILES = 300
MAX_CODE_BYTES = 2 * MAX_FILE  # a notebook's pictures count; any one file that `check` reads must fit

REPEAT_FOLDER = "again"  # put in front of a path that comes a second time
OTHER_ARCHIVE = re.compile(r".*\.(7z|rar|tar|tgz|tar\.\w+)", re.IGNORECASE)


class HandInFiles:
    """A student's files by path, and notes on those that could not be used."""

    def __init__(self) -> None:
        self.files: dict[str, Item] = {}
        self.zips: dict[str, Item] = {}  # their contents are among the files
        self.notes: list[str] = []
        self.has_unread = False  # whether something that could hold the answer was not looked into
        self._item_count = 0
        self._inner_zip_bytes = 0

    def add(self, path: str, item: Item, zip_depth: int = 0) -> None:
        """List a file, or all that a folder or zip holds. `zip_depth` is how many zips it lies in."""
        self._count(item)
        if item.is_zip:
            zip_depth += 1
        if path.count("/") > MAX_DEPTH or zip_depth > MAX_ZIP_DEPTH:
            self._note_unread(f"{path} is nested too deeply to be read.")
        elif item.has_children:
            self._add_contents(path, item, zip_depth)
        elif item.read:
            self._add_file(path, item)
        else:
            self._note_unread(f"{path or item.name} is a link or a special file, so it was not read.")

    def read_code(self) -> dict[str, bytes]:
        """Each script and notebook that is not empty, by path."""
        items = {path: item for path, item in self.files.items() if is_code(item)}
        size = sum(item.size for item in items.values())
        if len(items) > MAX_CODE_FILES or size > MAX_CODE_BYTES:
            raise past_limit(f"{MAX_CODE_FILES} scripts and notebooks, or {MAX_CODE_BYTES // 10**6} MB of them")
        code = {}
        for path, item in items.items():
            assert item.read
            data = item.read()
            if comparable(data):
                code[path] = data
            elif item.name != "__init__.py":
                self.notes.append(f"{path} is empty.")
        return code

    def _count(self, item: Item) -> None:
        self._item_count += 1
        if item.is_zip and not item.path:
            self._inner_zip_bytes += item.size
        if self._item_count > MAX_ITEMS or self._inner_zip_bytes > MAX_ZIP_BYTES:
            raise past_limit(f"{MAX_ITEMS:,} files, or {MAX_ZIP_BYTES // MB} MB of zips inside zips")

    def _add_contents(self, path: str, item: Item, zip_depth: int) -> None:
        if item.is_zip and path:
            self.zips[path] = item
        try:
            children = item.children()
        except InputError as error:
            self.notes.append(one_line(error))
            if not is_broken_zip(item):
                self.has_unread = True
            return
        if is_environment(child.name for child in children):
            return
        for child in children:
            child_path = f"{path}/{child.name}".lstrip("/")
            self.add(child_path, child, zip_depth)

    def _add_file(self, path: str, item: Item) -> None:
        while path in self.files:  # ada.zip and ada/ may both hold it, and so may one zip twice
            path = f"{REPEAT_FOLDER}/{path}"
        self.files[path] = item
        if OTHER_ARCHIVE.fullmatch(item.name):
            self._note_unread(f"{path} was not opened: of archives, gdlab reads only zips.")

    def _note_unread(self, note: str) -> None:
        self.notes.append(note)
        self.has_unread = True


def is_broken_zip(item: Item) -> bool:
    """Whether it is cut short, or no zip at all. Nobody else could open it either."""
    assert item.read
    if item.size > MAX_ZIP_BYTES:
        return False
    try:
        data = item.read()
    except InputError:
        return False
    return not zipfile.is_zipfile(io.BytesIO(data))


def comparable(data: bytes) -> bytes:
    """A file's content, less what differs when two editors save the same text."""
    data = data.removeprefix(codecs.BOM_UTF8)
    data = data.replace(b"\r\n", b"\n")
    return data.strip()


def past_limit(limit: str) -> InputError:
    return InputError(f"The submission holds more than {limit}.", "Hand in only the answer and what it uses.")
