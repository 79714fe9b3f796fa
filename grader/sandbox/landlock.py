"""Landlock: the kernel lets a process open only the files on a list. See landlock(7)."""

import os
import stat
import struct

from grader.sandbox.linux import syscall

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every processor
ASK_VERSION = PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_FILE, MAKE_LINK = 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 12
MOVE, TRUNCATE = 1 << 13, 1 << 14

READ = READ_FILE | READ_DIR
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_LINK | MOVE | TRUNCATE
ON_FILES = READ_FILE | WRITE_FILE | TRUNCATE


def version() -> int:
    """0 if this kernel has no Landlock."""
    try:
        return syscall(CREATE_RULESET, None, 0, ASK_VERSION)
    except OSError:
        return 0


def make_ruleset(readable: list[str], listable: list[str], home: str) -> int:
    # A right that the ruleset does not name stays allowed, so it names all that this kernel knows.
    known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    ruleset = syscall(CREATE_RULESET, struct.pack("Q", known), 8, 0)
    grants = [(path, READ) for path in readable] + [(path, READ_DIR) for path in listable]
    for path, rights in [*grants, (home, READ | WRITE), (os.devnull, ON_FILES)]:
        try:
            descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except (FileNotFoundError, PermissionError):
            continue
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= ON_FILES
        syscall(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights & known, descriptor), 0)
        os.close(descriptor)
    return ruleset


def restrict(ruleset: int) -> None:
    syscall(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)  # it is shared with the warm process: a rule added here would hold for later children
