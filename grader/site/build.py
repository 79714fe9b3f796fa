"""Write a site into a folder, in place of any earlier one there."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import msgspec

from gdlab.errors import InputError, require_readable_format
from gdlab.outputs import written_whole
from grader.exercise.load import Exercise
from grader.site.offline import digests_of
from grader.site.pages import page_files
from grader.site.parts import fetched_parts
from grader.site.python_files import python_files

CONTENTS_FILE = "gdlab-site.json"
VERSION = 1


class Contents(msgspec.Struct):
    """Which files a site has, and the digest of each. A later build replaces these, and no others."""

    version: int
    files: dict[str, str]


def write_site(exercises: list[Exercise], folder: Path, tell: Callable[[str], None]) -> int:
    """Returns the site's size in bytes. `tell` is given a line before each long wait."""
    require_distinct_names(exercises)
    earlier = earlier_files(folder)
    parts = fetched_parts(tell)
    files = python_files(exercises, parts)
    files |= page_files(exercises, parts, files)
    for name in files.keys() - earlier.keys():
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name} is not part of a site that gdlab made.", "Name a new folder with --out.")
    files[".nojekyll"] = b""  # or GitHub Pages would leave some files out. The folder may have one already

    digests = digests_of(files)
    write_contents(folder, digests | earlier)  # so a build that is interrupted can be run again
    for name, content in files.items():
        write_file(folder / name, content)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
    write_contents(folder, digests)
    return sum(map(len, files.values()))


def require_distinct_names(exercises: list[Exercise]) -> None:
    for name, count in Counter(exercise.name.lower() for exercise in exercises).items():
        if count > 1:
            raise InputError(f"{count} of the exercises are called {name}.", "Give each once, under its own `name`.")


def earlier_files(folder: Path) -> dict[str, str]:
    """The files of the site that is in this folder. A folder with no site may hold only such as .git or CNAME."""
    path = folder / CONTENTS_FILE
    if not path.is_file():
        for other in folder.glob("[!.]*"):
            if other.name != "CNAME":
                cause = f"{folder} holds {other.name}, which would be published with the site."
                raise InputError(cause, "Name a new folder with --out.")
        return {}
    try:
        contents = msgspec.json.decode(path.read_bytes(), type=Contents)
    except msgspec.MsgspecError:
        raise InputError(f"{path} is damaged.", "Name a new folder with --out.") from None
    require_readable_format(path, contents.version, VERSION)
    root = folder.resolve()
    return {name: old for name, old in contents.files.items() if (root / name).resolve().is_relative_to(root)}


def write_contents(folder: Path, digests: dict[str, str]) -> None:
    text = msgspec.json.encode(Contents(VERSION, digests))
    write_file(folder / CONTENTS_FILE, msgspec.json.format(text, indent=1))


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as draft:
        draft.write_bytes(content)
