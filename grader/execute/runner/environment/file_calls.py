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
from grader.execute.runner.environment.on_import import set_when_imported, when_imported
from grader.execute.runner.environment.own_files import OwnFiles, is_table
from grader.execute.runner.patches import runner_patches
from grader.submission.paths import best_matches, folded_parts

WRITTEN = "written-elsewhere"  # the folder for what the code writes to a place that it cannot reach
PERSONAL_FOLDER = re.compile(r"(/(content|kaggle|home|Users|mnt)|[A-Za-z]:)([/\\][^.]*)?")

FileCall = Callable[..., Any]
Detour = Callable[[str], str | None]  # another path to try


def install(files: OwnFiles) -> None:
    detours = Detours(files)
    runner_patches.set_function(io, "open", open_with_detours(io.open, detours))
    runner_patches.set(builtins, "open", io.open)
    _patch_os(detours)
    _patch_os_path()
    _patch_libraries()


def _patch_os(detours: "Detours") -> None:
    list_folder = with_detour(os.listdir, detours.to_listing)
    replacements = {
        "stat": with_detour(os.stat, detours.to_file_or_folder),
        "lstat": with_detour(os.lstat, detours.to_file_or_folder),
        "access": true_by_detour(os.access, detours.to_file_or_folder),
        "listdir": in_order(list_folder),
        "scandir": with_detour(os.scandir, detours.to_listing),
        "mkdir": with_detour(os.mkdir, detours.to_new_file),
        "remove": with_detour(os.unlink, detours.to_file),
        "unlink": with_detour(os.unlink, detours.to_file),
        "chdir": staying_inside(os.chdir, detours.files),
    }
    for name, replacement in replacements.items():
        runner_patches.set_function(os, name, replacement)


def _patch_os_path() -> None:
    """On Windows these do not go through os.stat. glob uses lexists."""
    replacements = {
        "exists": true_by_stat(os.path.exists, bool),
        "lexists": true_by_stat(os.path.lexists, bool),
        "isfile": true_by_stat(os.path.isfile, S_ISREG),
        "isdir": true_by_stat(os.path.isdir, S_ISDIR),
    }
    for name, replacement in replacements.items():
        runner_patches.set_function(os.path, name, replacement)


def _patch_libraries() -> None:
    """np.loadtxt, and pathlib in Python 3.10 and 3.13, may already hold the calls as they were."""
    numpy_files: Any = sys.modules["numpy.lib._datasource"]
    openers = numpy_files._file_openers._file_openers
    runner_patches.set_item(openers, None, io.open)
    accessor = getattr(pathlib, "_normal_accessor", None)
    if accessor:
        runner_patches.set(accessor, "open", io.open)
        for name in ("stat", "listdir", "scandir", "mkdir"):
            runner_patches.set(accessor, name, getattr(os, name))
    if sys.version_info[:2] == (3, 13):
        when_imported("glob", _patch_globber)
    # pandas would refuse to write before it tries.
    set_when_imported("pandas.io.common", "check_parent_directory", lambda path: None)


def _patch_globber(glob: Any) -> None:
    runner_patches.set(glob._StringGlobber, "scandir", staticmethod(os.scandir))
    runner_patches.set(glob._StringGlobber, "lstat", staticmethod(os.lstat))


class Detours:
    """For a path that leads nowhere, another to try. Each `to_` method serves one sort of call."""

    def __init__(self, files: OwnFiles) -> None:
        self.files = files
        self.written: dict[str, str] = {}  # a path as the code gives it -> where that file is

    def to_file(self, path: str) -> str | None:
        if path in self.written:
            return self.written[path]
        return self.files.file_meant_by(path)

    def to_file_or_folder(self, path: str) -> str | None:
        meant = self.to_file(path) or self.files.folder_meant_by(path)
        if meant:
            return meant
        # Code may make sure of its folder on Colab or at home before it looks there for its data.
        has_tables = any(is_table(own) for own in self.files.files)
        if has_tables and is_personal_folder(path):
            return self.files.folder
        return None

    def to_listing(self, path: str) -> str | None:
        meant = self.files.folder_meant_by(path)
        if meant is None and self.is_elsewhere(path):
            return self.files.folder  # a folder on Colab or at home stands for the one that was handed in
        return meant

    def to_new_file(self, path: str) -> str:
        """Make a place for the file. An empty folder for results is never handed in, and neither is a drive."""
        if self.is_elsewhere(path):
            names = [name.replace(":", "") for name in folded_parts(path)]
            own = os.path.join(WRITTEN, *names)
            self.written[path] = self.files.full_path(own)
        new_path = self.written.get(path, path)
        folder = os.path.dirname(os.path.abspath(new_path))
        os.makedirs(folder, exist_ok=True)
        return new_path

    def is_elsewhere(self, path: str) -> bool:
        if pathlib.PureWindowsPath(path).drive:
            return True
        return not self.files.holds(path)

    def note_if_not_handed_in(self, path: str) -> None:
        """Note a table that the grader will never see. Without confinement, the code can read one."""
        if not is_table(os.path.basename(path)):
            return
        if is_library(path) or not self.is_elsewhere(path):
            return
        if not best_matches(path, self.files.files):
            events.note("not-handed-in", path)


def is_library(path: str) -> bool:
    in_python = path.startswith((sys.prefix, sys.base_prefix))
    return in_python or "-packages" in path


def is_personal_folder(path: str) -> bool:
    if is_library(path):
        return False
    return PERSONAL_FOLDER.fullmatch(path) is not None


def text_of(path: Any) -> str | None:
    """A path as text, or None for the number of an open file."""
    if isinstance(path, int):
        return None
    return os.fsdecode(path)


def with_detour(call: FileCall, detour: Detour) -> FileCall:
    """`call`, tried once more on the detour's path if its own leads nowhere."""

    def try_both(*args: Any, **kwargs: Any) -> Any:
        try:
            return call(*args, **kwargs)
        except (FileExistsError, IsADirectoryError):
            raise  # the path does lead somewhere
        except OSError:
            if not args or kwargs.get("dir_fd") is not None:
                raise
            path = text_of(args[0])
            other_path = detour(path) if path else None
            if other_path is None:
                raise
        return call(other_path, *args[1:], **kwargs)

    return try_both


def open_with_detours(call: FileCall, detours: Detours) -> FileCall:
    open_to_read = with_detour(call, detours.to_file)
    open_to_write = with_detour(call, detours.to_new_file)

    def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if "r" not in mode:
            return open_to_write(file, mode, *args, **kwargs)
        opened = open_to_read(file, mode, *args, **kwargs)
        path = text_of(opened.name)
        if path:
            detours.note_if_not_handed_in(path)
        return opened

    return open_file


def in_order(list_folder: FileCall) -> FileCall:
    """`list_folder`, sorted. Each file system has an order of its own."""

    def list_in_order(path: Any = os.curdir) -> list[Any]:
        return sorted(list_folder(path))

    return list_in_order


def staying_inside(change_folder: FileCall, files: OwnFiles) -> FileCall:
    """`change_folder`, for which a folder that was not handed in stands for the top of those that were."""

    def change_to_own_folder(path: Any) -> None:
        text = text_of(path)
        if text is None or files.holds(text):
            with suppress(OSError):
                return change_folder(path)
        meant = files.folder_meant_by(text or "")
        return change_folder(meant or files.folder)

    return change_to_own_folder


def true_by_detour(test: FileCall, detour: Detour) -> FileCall:
    """A test of a path, which also passes if it does for the detour's path."""

    def test_both(path: Any, *args: Any, **kwargs: Any) -> bool:
        if test(path, *args, **kwargs):
            return True
        with suppress(FileNotFoundError):
            other_path = detour(text_of(path) or "")
            if other_path is not None:
                return test(other_path, *args, **kwargs)
        return False

    return test_both


def true_by_stat(test: FileCall, fits_mode: Callable[[int], bool]) -> FileCall:
    """A test of a path, which also passes if os.stat, with its detour, finds the right sort of thing."""

    def test_both(path: Any) -> bool:
        try:
            return test(path) or fits_mode(os.stat(path).st_mode)
        except (OSError, ValueError):
            return False

    return test_both
