"""Open and remove log files so that an open Trace keeps its steps when a new run takes its file's name.

Linux and macOS work like that by themselves. On Windows, a file opened in the usual way cannot be removed.
"""

import os
import sys
from pathlib import Path
from typing import IO, Literal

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
        access = GENERIC_READ if mode == "rb" else GENERIC_READ | GENERIC_WRITE
        creation = OPEN_EXISTING if mode == "rb" else CREATE_ALWAYS
        handle = create_file(str(path), wintypes.DWORD(access), SHARE_READ_WRITE_DELETE, None, creation, 0, None)
        if handle == INVALID_HANDLE:
            error = ctypes.WinError(ctypes.get_last_error())
            error.filename = str(path)
            raise error
        return open(msvcrt.open_osfhandle(handle, os.O_NOINHERIT), mode)

    def remove_log(path: Path) -> None:
        """Rename it first: on some disks, a removed file keeps its name until its last reader has closed it."""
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
