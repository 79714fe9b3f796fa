"""The one folder that a child can write in. Whatever it leaves there is untrusted.

A sandbox keeps one home folder, so that the rules that name it are made once. Each child gets a new
scratch folder inside it, and all else there is removed before its first request.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

BLOCK = 16 * 1024  # the least that an entry counts for, so that a limit on size also limits their number


def folder(home: str) -> str:
    return os.path.join(home, "scratch")


def fill(home: str, files: Mapping[str, bytes]) -> None:
    """Make the scratch folder, with these files in it."""
    scratch = folder(home)
    os.mkdir(scratch)
    for name, content in files.items():
        path = os.path.normpath(os.path.join(scratch, name))
        if not path.startswith(scratch + os.sep):
            raise ValueError(f"{name!r} is not a path inside the scratch folder")
        if os.path.dirname(path) != scratch:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)


def size_of(files: Mapping[str, bytes]) -> int:
    """The most that these files count for."""
    return sum(len(content) + BLOCK for content in files.values())


def holds_more_than(home: str, limit: int) -> bool:
    """Whether all that is in the home folder counts for more than `limit` bytes."""
    total = 0
    folders = [home]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size = entry.stat(follow_symlinks=False).st_size
                    total += max(BLOCK, size)
                    if total > limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the child is still at work
        except OSError:
            return True  # a folder too deep or too closed to measure could hold anything
    return False


def set_aside(home: str) -> None:
    """Make way for a new scratch folder. That is quick, whereas removing a folder can wait on the disk."""
    with suppress(FileNotFoundError):
        os.rename(folder(home), _spare_path(home))


def _spare_path(home: str) -> str:
    return os.path.join(home, os.urandom(12).hex())


def empty(home: str, but: str = "") -> None:
    """Remove all but one folder. Unlike shutil.rmtree, this copes with any depth and with folders of mode 000."""
    folders = [path for path in _remove_files(home) if path != but]
    while folders:
        current = folders.pop()
        for inner in _remove_files(current):
            # Moved to the top, so that no path grows long.
            moved = _spare_path(home)
            os.rename(inner, moved)
            folders.append(moved)
        os.rmdir(current)


def _remove_files(parent: str) -> list[str]:
    """Remove the files and links in a folder. Return its folders, unlocked."""
    folders = []
    for entry in list(os.scandir(parent)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            folders.append(entry.path)
        else:
            os.unlink(entry.path)
    return folders


def remove(home: str) -> None:
    with suppress(OSError):  # a leftover in the temporary folder is no reason to lose a run's results
        empty(home)
        os.rmdir(home)
