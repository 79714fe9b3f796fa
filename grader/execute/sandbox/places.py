"""Which files a confined child may read: Python's libraries and the system's, less the staff's.

Where one lies inside the other, the inner one decides. A virtual environment in the instructor's folder is
readable; submissions kept under /usr/lib are not.
"""

import glob
import os
import sys
from importlib.util import find_spec
from typing import NamedTuple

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
OURS = ("gdlab", "grader")


class Places(NamedTuple):
    """Every path is a real path, with no link in it."""

    libraries: set[str]  # readable, with all that is under them
    imported_from: set[str]  # those of them that Python searches for modules
    staff: set[str]  # hold answers or students' work
    hidden: set[str]  # the staff's paths, and the checkout around them
    home: str

    def grants(self) -> tuple[list[str], list[str]]:
        """The trees that may be read, and the folders that may only be listed.

        The kernel allows whole trees, so a tree with something hidden in it is allowed piece by piece.
        """
        readable, listable = [], []
        pending = sorted(self.libraries)
        seen = set(self.hidden)
        while pending:
            path = pending.pop()
            if path in seen:
                continue
            seen.add(path)
            if not any(hidden.startswith(path + os.sep) for hidden in self.hidden):
                readable.append(path)
            elif os.access(path, os.R_OK):
                pending += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
                if path in self.imported_from:
                    listable.append(path)
        return readable, listable


def find_places(private: list[str], home: str) -> Places:
    standard = os.path.dirname(os.__file__)
    numpy = find_spec("numpy")
    # Not all of sys.path: an editable install or PYTHONPATH puts people's own folders on it.
    searched = [standard, *(entry for entry in sys.path if entry.endswith(("-packages", "lib-dynload")))]
    searched += [os.path.dirname(os.path.dirname(numpy.origin))] if numpy and numpy.origin else []
    imported_from = _real(searched)

    system = SYSTEM.split() + (MACOS.split() if sys.platform == "darwin" else [])
    beside_python = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    trees = _real(system + beside_python)

    # Another Python's copy of gdlab has the same answers as this one.
    patterns = [os.path.join(glob.escape(tree), "python*", "*-packages") for tree in trees]
    installs = [PACKAGES, *imported_from, *(folder for pattern in patterns for folder in glob.glob(pattern))]
    ours = [os.path.join(folder, name) for folder in installs for name in OURS]
    checkout = _real([PACKAGES]) - imported_from
    course = [os.path.join(folder, name) for folder in checkout for name in ("exercises", "solutions")]
    staff = _real(ours + course) | set(private)
    return Places(trees | imported_from, imported_from, staff, staff | checkout, home)


def _real(paths: list[str]) -> set[str]:
    return {os.path.realpath(path) for path in paths if os.path.exists(path)}
