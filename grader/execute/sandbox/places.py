"""Which files a confined child may read: Python's libraries and the system's, less the staff's.

Where one lies inside the other, the inner one decides. A virtual environment in the instructor's folder is
readable; submissions kept under /usr/lib are not.
"""

import glob
import os
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from grader.execute.executor import OUR_PACKAGES
from grader.execute.sandbox.launch import PACKAGES

SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache
    /etc/localtime /usr/share/zoneinfo /usr/share/locale /etc/mime.types
    /usr/share/fonts /usr/local/share/fonts /usr/share/matplotlib /etc/matplotlibrc
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""
MACOS = """
    /System/Library /System/Volumes/Preboot/Cryptexes /Library/Fonts /private/var/db/timezone
    /opt/homebrew/Cellar /usr/local/Cellar
"""


class Places(NamedTuple):
    """The folders that matter to confinement. Every path is a real path, with no link in it."""

    libraries: set[str]  # readable, with all that is under them
    imported_from: set[str]  # those of them that Python searches for modules
    staff: set[str]  # hold answers or students' work
    hidden: set[str]  # the staff's paths, and the checkout around them
    home: str

    def grants(self) -> tuple[list[str], list[str]]:
        """The trees that may be read, and the folders that may only be listed.

        The kernel allows whole trees, so a tree with something hidden in it is allowed piece by piece.
        """
        readable = []
        listable = []
        pending = sorted(self.libraries)
        decided = set(self.hidden)
        while pending:
            path = pending.pop()
            if path in decided:
                continue
            decided.add(path)
            if not self._holds_hidden(path):
                readable.append(path)
            elif os.access(path, os.R_OK):
                pending += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
                if path in self.imported_from:
                    listable.append(path)
        return readable, listable

    def _holds_hidden(self, folder: str) -> bool:
        return any(path.startswith(folder + os.sep) for path in self.hidden)


def find_places(private: list[str], home: str) -> Places:
    """The places on this machine, for a sandbox that keeps these paths private."""
    imported_from = _library_folders()
    trees = _system_trees()
    installs = [PACKAGES, *imported_from]
    # Another Python's copy of gdlab has the same answers as this one.
    for tree in trees:
        pattern = os.path.join(glob.escape(tree), "python*", "*-packages")
        installs += glob.glob(pattern)
    checkout = _real([PACKAGES]) - imported_from
    our_packages = _inside_each(installs, OUR_PACKAGES)
    course = _inside_each(checkout, ["exercises", "solutions"])
    staff = our_packages | course | set(private)
    return Places(
        libraries=trees | imported_from,
        imported_from=imported_from,
        staff=staff,
        hidden=staff | checkout,
        home=home,
    )


def _library_folders() -> set[str]:
    """Where Python finds libraries. Not all of sys.path: an editable install or PYTHONPATH puts people's own there."""
    folders = [os.path.dirname(os.__file__)]
    for entry in sys.path:
        if entry.endswith(("-packages", "lib-dynload")):
            folders.append(entry)
    numpy = find_spec("numpy")
    if numpy and numpy.origin:
        package = os.path.dirname(numpy.origin)
        folders.append(os.path.dirname(package))
    return _real(folders)


def _system_trees() -> set[str]:
    paths = SYSTEM.split()
    if sys.platform == "darwin":
        paths += MACOS.split()
    for prefix in (sys.prefix, sys.base_prefix):
        paths.append(os.path.join(prefix, "lib"))
    return _real(paths)


def _inside_each(folders: Iterable[str], names: Sequence[str]) -> set[str]:
    paths = []
    for folder in folders:
        paths += [os.path.join(folder, name) for name in names]
    return _real(paths)


def _real(paths: list[str]) -> set[str]:
    """The real paths of those that exist."""
    return {os.path.realpath(path) for path in paths if os.path.exists(path)}
