"""Landlock: the kernel lets a process open only the files on a list. See landlock(7)."""

import os
import stat
import struct

from grader.execute.sandbox.linux import syscall

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every processor
ASK_VERSION = PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_FILE, MAKE_LINK = 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 12
MOVE, TRUNCATE = 1 << 13, 1 << 14

READ = READ_FILE | READ_DIR
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_LINK | MOVE | TRUNCATE
ON_FILES = READ_FILE | WRITE_FILE | TRUNCATE

CHILDREN_PER_RULESET = 200


def version() -> int:
    """0 if this kernel has no Landlock."""
    try:
        return syscall(CREATE_RULESET, None, 0, ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Made once and shared with each child, which is much quicker than one ruleset for each."""

    def __init__(self, readable: list[str], listable: list[str], home: str) -> None:
        self._grants = [(path, READ) for path in readable] + [(path, READ_DIR) for path in listable]
        self._grants += [(home, READ | WRITE), (os.devnull, ON_FILES)]
        # A right that the ruleset does not name stays allowed, so it names all that this kernel knows.
        self._known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
        self._make()

    def _make(self) -> None:
        self._descriptor = syscall(CREATE_RULESET, struct.pack("Q", self._known), 8, 0)
        self._children = 0
        for path, rights in self._grants:
            self._allow(path, rights)

    def _allow(self, path: str, rights: int) -> None:
        try:
            file = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except (FileNotFoundError, PermissionError):
            return
        if not stat.S_ISDIR(os.fstat(file).st_mode):
            rights &= ON_FILES
        syscall(ADD_RULE, self._descriptor, PATH_BENEATH, struct.pack("=Qi", rights & self._known, file), 0)
        os.close(file)

    def before_fork(self) -> None:
        """Each child leaves a dead rule behind. Start afresh before they slow the next ones down."""
        self._children += 1
        if self._children > CHILDREN_PER_RULESET:
            self.close()
            self._make()

    def restrict(self) -> None:
        self._allow("/proc/self/maps", READ_FILE)  # scikit-learn looks there for its libraries
        syscall(RESTRICT_SELF, self._descriptor, 0)
        self.close()  # or the learner's code could add rules for later children

    def close(self) -> None:
        os.close(self._descriptor)
