"""A learner's file as a submission. What lies around it on disk stands in for the hand-in."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from gdlab.source import read_up_to_limit
from grader.records.result import Submission
from grader.submission.beside import files_beside, is_environment
from grader.submission.items import DEBRIS, Item
from grader.submission.mentions import Mentions

MAX_ENTRIES = 5000  # the file may lie in a home folder, so the search below it must end


def read_submission(path: Path) -> Submission:
    """A file on disk, with the files around it that it mentions."""
    code = read_up_to_limit(path)
    return submission_of(path.name, code, path.absolute().parent)


def submission_of(name: str, code: bytes, folder: Path) -> Submission:
    """This code, as if it lay in a folder, with the files around it that it mentions."""
    mentions = Mentions()
    mentions.read_code(name, code)
    paths = set(paths_below(folder))
    paths.update(paths_above(folder, mentions))
    paths.update(paths_as_written(mentions))

    offered = {}
    for path in paths:
        file = folder / path
        if os.path.isfile(file):
            size = file.stat().st_size
            offered[path] = Item(file.name, size, file.read_bytes)
    beside = files_beside(name, code, offered)
    return Submission(folder.name, name, {name: code, **beside})


def paths_below(folder: Path) -> Iterator[str]:
    """The files in a folder and its subfolders, the nearest first."""
    waiting = deque([""])
    count = 0
    while waiting and count < MAX_ENTRIES:
        subfolder = waiting.popleft()
        entries = listing_of(folder / subfolder)
        if subfolder and is_environment(entry.name for entry in entries):
            continue
        count += len(entries)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                waiting.append(f"{subfolder}{entry.name}/")
            else:
                yield subfolder + entry.name


def paths_above(folder: Path, mentions: Mentions) -> Iterator[str]:
    """What the code names one level up, where a project's data often lies. The rest may not be the learner's."""
    for entry in listing_of(folder.parent):
        name = entry.name
        if name in mentions.modules:
            yield f"../{name}"
        elif name.casefold() in mentions.names or f"{name}/__init__.py" in mentions.modules:
            yield f"../{name}"
            if name != folder.name:
                for path in paths_below(Path(entry.path)):
                    yield f"../{name}/{path}"


def paths_as_written(mentions: Mentions) -> Iterator[str]:
    """The relative paths in the code. These reach what the search does not: a linked folder, or one far up."""
    for text in mentions.paths:
        normalised = os.path.normpath(text.replace("\\", "/"))
        path = PurePosixPath(normalised.replace(os.sep, "/"))
        if not path.is_absolute() and ":" not in text:
            yield str(path)


def listing_of(folder: Path) -> list[os.DirEntry[str]]:
    """What a folder holds, in order, less what operating systems and editors leave behind."""
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return []
    kept = [entry for entry in entries if not DEBRIS.fullmatch(entry.name)]
    return sorted(kept, key=lambda entry: entry.name)
