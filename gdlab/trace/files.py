"""Open, create and remove log files so that an open Trace keeps its steps when a new run takes its file's name.

Linux and macOS work like that by themselves. On Windows, a file opened in the usual way cannot be removed.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

from gdlab.outputs import require_replaceable

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    GENERIC_READ = 0x80000000
    GENERIC_WRITE = 0x40000000
    SHARE_READ_WRITE_DELETE = 7
    CREATE_ALWAYS = 2
    OPEN_EXISTING = 3
    INVALID_HANDLE = wintypes.HANDLE(-1).value

    create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create_file.restype = wintypes.HANDLE

    def open_log(path: Path, mode: Literal["rb", "w+b"]) -> IO[bytes]:
        """Like `open`, but let the file be renamed or removed meanwhile."""
        if mode == "rb":
            access = wintypes.DWORD(GENERIC_READ)
            creation = OPEN_EXISTING
        else:
            access = wintypes.DWORD(GENERIC_READ | GENERIC_WRITE)
            creation = CREATE_ALWAYS
        handle = create_file(str(path), access, SHARE_READ_WRITE_DELETE, None, creation, 0, None)
        if handle == INVALID_HANDLE:
            error = ctypes.WinError(ctypes.get_last_error())
            error.filename = str(path)
            raise error
        descriptor = msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
        return open(descriptor, mode)

    def remove_log(path: Path) -> None:
        """Remove the file, after renaming it: on some disks, a removed file keeps its name while it is open."""
        aside = path.with_name(f".{os.urandom(6).hex()}")
        path.rename(aside)
        try:
            aside.unlink()
        except OSError:  # it is read-only
            aside.rename(path)
            raise

else:

    def open_log(path: Path, mode: Literal["rb", "w+b"]) -> IO[bytes]:
        return path.open(mode)

    def remove_log(path: Path) -> None:
        path.unlink()


def create_log(path: Path) -> IO[bytes]:
    """A new, empty log file. It may replace an earlier trace, but no other file."""
    require_replaceable(path, "trace")
    if path.is_file():
        with suppress(PermissionError):  # the folder is read-only, or another program holds the file
            remove_log(path)  # rather than truncate, so that a Trace still reading it keeps its steps
    return open_log(path, "w+b")
