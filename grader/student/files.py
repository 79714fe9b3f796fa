"""A learner's file as a submission. What lies around it on disk stands in for the hand-in."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from gdlab.source import MAX_FILE
from grader.records.result import Submission
from grader.submission.beside import files_beside, is_environment
from grader.submission.items import DEBRIS, Item
from grader.submission.mentions import Mentions

MAX_ENTRIES = 5000  # the file may lie in a home folder, so the search below it must end


def read_submission(path: Path) -> Submission:
    with path.open("rb") as file:
        return submission_of(path.name, file.read(min(path.stat().st_size, MAX_FILE) + 1), path.absolute().parent)


def submission_of(name: str, code: bytes, folder: Path) -> Submission:
    mentions = Mentions()
    mentions.read_code(name, code)
    offered = {}
    for path in {*paths_below(folder), *paths_above(folder, mentions), *paths_as_written(mentions)}:
        file = folder / path
        if os.path.isfile(file):
            offered[path] = Item(file.name, file.stat().st_size, file.read_bytes)
    return Submission(folder.name, name, {name: code, **files_beside(name, code, offered)})


def paths_below(folder: Path) -> Iterator[str]:
    """The nearest first."""
    waiting = deque([""])
    count = 0
    while waiting and count < MAX_ENTRIES:
        inside = waiting.popleft()
        entries = entries_of(folder / inside)
        if inside and is_environment(entry.name for entry in entries):
            continue
        count += len(entries)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                waiting.append(f"{inside}{entry.name}/")
            else:
                yield inside + entry.name


def paths_above(folder: Path, mentions: Mentions) -> Iterator[str]:
    """A project's data often lies one level up. The rest of what is there may be nothing of the learner's."""
    for entry in entries_of(folder.parent):
        name = entry.name.casefold()
        if entry.name in mentions.modules:
            yield f"../{entry.name}"
        elif name in mentions.names or f"{entry.name}/__init__.py" in mentions.modules:
            yield f"../{entry.name}"
            if entry.name != folder.name:
                yield from (f"../{entry.name}/{path}" for path in paths_below(Path(entry.path)))


def paths_as_written(mentions: Mentions) -> Iterator[str]:
    """These reach what the search does not: a linked folder, or one far up."""
    for text in mentions.paths:
        path = PurePosixPath(os.path.normpath(text.replace("\\", "/")).replace(os.sep, "/"))
        if not path.is_absolute() and ":" not in text:
            yield str(path)


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError):
        entries = [entry for entry in os.scandir(folder) if not DEBRIS.fullmatch(entry.name)]
        return sorted(entries, key=lambda entry: entry.name)
    return []
