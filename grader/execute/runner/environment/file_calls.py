"""Wrap the few calls through which Python, NumPy and pandas reach a file.

Each tries the path as it is written, so code that would work without us does just what it always did.
"""

import builtins
import io
import os
import pathlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from stat import S_ISDIR, S_ISREG
from typing import Any

from grader.execute.runner.environment import events
from grader.execute.runner.environment.own_files import TABLE, OwnFiles
from grader.execute.runner.environment.patching import when_imported
from grader.submission.paths import best_matches, folded_parts

WRITTEN = "written-elsewhere"  # the folder for what the code writes to a place that it cannot reach
PERSONAL_FOLDER = re.compile(r"(/(content|kaggle|home|Users|mnt)|[A-Za-z]:)([/\\][^.]*)?")

Call = Callable[..., Any]
Detour = Callable[[str], str | None]  # another path to try


def install(files: OwnFiles) -> None:
    detours = Detours(files)
    builtins.open = io.open = opening(io.open, detours)
    os.stat = with_detour(os.stat, detours.to_file_or_folder)
    os.lstat = with_detour(os.lstat, detours.to_file_or_folder)
    os.access = or_detour(os.access, detours.to_file_or_folder)
    os.listdir = in_order(with_detour(os.listdir, detours.to_listing))
    os.scandir = with_detour(os.scandir, detours.to_listing)
    os.mkdir = with_detour(os.mkdir, detours.to_new_file)
    os.remove = os.unlink = with_detour(os.unlink, detours.to_file)
    os.chdir = staying_inside(os.chdir, files)
    # On Windows these do not go through os.stat. glob uses lexists.
    os.path.exists = or_by_stat(os.path.exists, bool)
    os.path.lexists = or_by_stat(os.path.lexists, bool)
    os.path.isfile = or_by_stat(os.path.isfile, S_ISREG)
    os.path.isdir = or_by_stat(os.path.isdir, S_ISDIR)

    # np.loadtxt, and pathlib in Python 3.10 and 3.13, may already hold the calls as they were.
    numpy_files: Any = sys.modules["numpy.lib._datasource"]
    numpy_files._file_openers._file_openers[None] = io.open
    if accessor := getattr(pathlib, "_normal_accessor", None):
        vars(accessor).update(open=io.open, stat=os.stat, listdir=os.listdir, scandir=os.scandir, mkdir=os.mkdir)
    when_imported("glob", renew_globber)
    # pandas would refuse to write before it tries.
    when_imported("pandas.io.common", lambda module: setattr(module, "check_parent_directory", lambda path: None))


def renew_globber(glob: Any) -> None:
    if sys.version_info[:2] == (3, 13):
        glob._StringGlobber.scandir = staticmethod(os.scandir)
        glob._StringGlobber.lstat = staticmethod(os.lstat)


class Detours:
    def __init__(self, files: OwnFiles) -> None:
        self.files = files
        self.written: dict[str, str] = {}  # a path as the code gives it -> where that file is

    def to_file(self, path: str) -> str | None:
        return self.written.get(path) or self.files.file_meant_by(path)

    def to_file_or_folder(self, path: str) -> str | None:
        if found := self.to_file(path) or self.files.folder_meant_by(path):
            return found
        # Code may make sure of its folder on Colab or at home before it looks there for its data.
        has_tables = any(TABLE.fullmatch(own) for own in self.files.files)
        return self.files.folder if has_tables and PERSONAL_FOLDER.fullmatch(path) and not is_library(path) else None

    def to_listing(self, path: str) -> str | None:
        """A folder on Colab or at home stands for the one that was handed in."""
        return self.files.folder_meant_by(path) or (self.files.folder if self.is_elsewhere(path) else None)

    def to_new_file(self, path: str) -> str:
        """An empty folder for results is never handed in, and neither is a drive."""
        if self.is_elsewhere(path):
            names = [name.replace(":", "") for name in folded_parts(path)]
            self.written[path] = self.files.full_path(os.path.join(WRITTEN, *names))
        new_path = self.written.get(path, path)
        os.makedirs(os.path.dirname(os.path.abspath(new_path)), exist_ok=True)
        return new_path

    def is_elsewhere(self, path: str) -> bool:
        return bool(pathlib.PureWindowsPath(path).drive) or not self.files.holds(path)

    def note_if_not_handed_in(self, path: str) -> None:
        """Without confinement, the code can read a table that the grader will never see."""
        if not TABLE.fullmatch(os.path.basename(path)) or not self.is_elsewhere(path):
            return
        if not is_library(path) and not best_matches(path, self.files.files):
            events.note("not-handed-in", path)


def is_library(path: str) -> bool:
    return path.startswith((sys.prefix, sys.base_prefix)) or "-packages" in path


def with_detour(call: Call, detour: Detour) -> Call:
    def try_both(*args: Any, **kwargs: Any) -> Any:
        try:
            return call(*args, **kwargs)
        except OSError as error:
            path = text_of(args[0]) if args and kwargs.get("dir_fd") is None else None
            other_path = detour(path) if path and leads_nowhere(error) else None
            if other_path is None:
                raise
        return call(other_path, *args[1:], **kwargs)

    return try_both


def leads_nowhere(error: OSError) -> bool:
    return not isinstance(error, FileExistsError | IsADirectoryError)


def text_of(path: Any) -> str | None:
    """None for the number of an open file."""
    return None if isinstance(path, int) else os.fsdecode(path)


def opening(call: Call, detours: Detours) -> Call:
    read, write = with_detour(call, detours.to_file), with_detour(call, detours.to_new_file)

    def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if "r" not in mode:
            return write(file, mode, *args, **kwargs)
        opened = read(file, mode, *args, **kwargs)
        if path := text_of(opened.name):
            detours.note_if_not_handed_in(path)
        return opened

    return open_file


def in_order(list_folder: Call) -> Call:
    """Each file system has an order of its own."""
    return lambda path=os.curdir: sorted(list_folder(path))


def staying_inside(change_folder: Call, files: OwnFiles) -> Call:
    """A folder that was not handed in stands for the top of those that were."""

    def change_to_own_folder(path: Any) -> None:
        text = text_of(path)
        if text is None or files.holds(text):
            with suppress(OSError):
                return change_folder(path)
        return change_folder(files.folder_meant_by(text or "") or files.folder)

    return change_to_own_folder


def or_detour(test: Call, detour: Detour) -> Call:
    def test_both(path: Any, *args: Any, **kwargs: Any) -> bool:
        if test(path, *args, **kwargs):
            return True
        with suppress(FileNotFoundError):
            other_path = detour(text_of(path) or "")
            return other_path is not None and test(other_path, *args, **kwargs)
        return False

    return test_both


def or_by_stat(test: Call, fits_mode: Callable[[int], bool]) -> Call:
    def test_both(path: Any) -> bool:
        try:
            return test(path) or fits_mode(os.stat(path).st_mode)
        except (OSError, ValueError):
            return False

    return test_both
