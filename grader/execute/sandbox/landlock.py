"""Landlock: the kernel lets a process open only the files on a list. See landlock(7)."""

import os
import stat
import struct

from grader.execute.sandbox.linux import syscall

# The system calls. Their numbers are the same on every processor.
CREATE_RULESET = 444
ADD_RULE = 445
RESTRICT_SELF = 446

ASK_VERSION = 1  # a flag of CREATE_RULESET
PATH_BENEATH = 1  # a kind of rule

# Each right is one bit.
WRITE_FILE = 1 << 1
READ_FILE = 1 << 2
READ_DIR = 1 << 3
REMOVE_DIR = 1 << 4
REMOVE_FILE = 1 << 5
MAKE_DIR = 1 << 7
MAKE_FILE = 1 << 8
MAKE_LINK = 1 << 12
MOVE = 1 << 13
TRUNCATE = 1 << 14

READ = READ_FILE | READ_DIR
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_LINK | MOVE | TRUNCATE
ON_FILES = READ_FILE | WRITE_FILE | TRUNCATE

CHILDREN_PER_RULESET = 200


def version() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    try:
        return syscall(CREATE_RULESET, None, 0, ASK_VERSION)
    except OSError:
        return 0


def known_rights() -> int:
    """All the rights on files that this kernel knows. Versions 2 and 3 each added one."""
    counts = {1: 13, 2: 14}
    count = counts.get(version(), 15)
    return (1 << count) - 1


class Ruleset:
    """The list of files. It is made once and shared with each child, which is much quicker than one for each."""

    def __init__(self, readable: list[str], listable: list[str], home: str) -> None:
        self._grants = [(path, READ) for path in readable]
        self._grants += [(path, READ_DIR) for path in listable]
        self._grants += [(home, READ | WRITE), (os.devnull, ON_FILES)]
        # A right that the ruleset does not name stays allowed, so it names all that this kernel knows.
        self._known = known_rights()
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
        rule = struct.pack("=Qi", rights & self._known, file)
        syscall(ADD_RULE, self._descriptor, PATH_BENEATH, rule, 0)
        os.close(file)

    def before_fork(self) -> None:
        """Start afresh now and then. Each child leaves a dead rule behind, and these slow the next ones down."""
        self._children += 1
        if self._children > CHILDREN_PER_RULESET:
            self.close()
            self._make()

    def restrict(self) -> None:
        """Hold this process to the list."""
        self._allow("/proc/self/maps", READ_FILE)  # scikit-learn looks there for its libraries
        syscall(RESTRICT_SELF, self._descriptor, 0)
        self.close()  # or the learner's code could add rules for later children

    def close(self) -> None:
        os.close(self._descriptor)
