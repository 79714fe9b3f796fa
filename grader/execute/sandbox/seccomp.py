"""seccomp: the kernel lets a process make only the system calls on a list. See seccomp(2).

Landlock decides which files can be opened. This filter closes the other doors: sockets, new processes,
signals, tracing, and changes to a file's permissions. A call that is refused fails with an ordinary error.
"""

import ctypes
import errno
import os
import struct
import sys

from grader.execute.sandbox.linux import SET_SECCOMP, prctl
from grader.execute.sandbox.syscalls import ALLOWED, ARCHITECTURES, CHECKED, IGNORED, numbers

FILTER_MODE = 2
FIRST_RECENT_CALL = 424

# A filter is a program in classic BPF. An instruction is an operation, two jump lengths and a constant.
Instruction = tuple[int, int, int, int]
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER, ARCHITECTURE, ARGUMENTS = 0, 4, 16  # where LOAD finds the facts about a call
ALLOW: Instruction = (RETURN, 0, 0, 0x7FFF0000)
OWN_PID = 0x7E57AB1E  # stands in until the child knows its own

CLONE_THREAD = 0x10000
UNIX, STREAM = 1, 1
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
HARMLESS_IOCTLS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]
# Duplicate, get and set flags, lock. Not F_SETOWN, which aims signals at another process.
HARMLESS_FCNTLS = [0, 1, 2, 3, 4, 5, 6, 7, 1030]


def available() -> bool:
    if os.uname().machine not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    try:
        prctl(SET_SECCOMP, FILTER_MODE, None)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as looking for the filter
    return False


class Filter:
    def __init__(self) -> None:
        self._code = assemble(program(os.uname().machine))

    def install(self) -> None:
        install(self._code.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid())))


def assemble(instructions: list[Instruction]) -> bytes:
    return b"".join(struct.pack("HBBI", *instruction) for instruction in instructions)


def install(code: bytes) -> None:
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(code)).value
    prctl(SET_SECCOMP, FILTER_MODE, struct.pack("HP", len(code) // 8, address))


def fail(number: int) -> Instruction:
    return (RETURN, 0, 0, 0x50000 | number)


def program(machine: str) -> list[Instruction]:
    verdicts = {number: [ALLOW] for number in numbers(ALLOWED, machine).values()}
    # These report success and do nothing, so that shutil.copy works in the scratch folder.
    verdicts |= {number: [fail(0)] for number in numbers(IGNORED, machine).values()}
    verdicts |= {number: _CHECKS[name] for name, number in numbers(CHECKED, machine).items()}

    # Runs of numbers with one verdict. The C library falls back on an older call when one "does not exist".
    runs: list[tuple[int, list[Instruction]]] = []
    for number in range(FIRST_RECENT_CALL + 1):
        refusal = fail(errno.EPERM if number < FIRST_RECENT_CALL else errno.ENOSYS)
        verdict = verdicts.get(number, [refusal])
        if not runs or runs[-1][1] != verdict:
            runs.append((number, verdict))
    # A 64-bit process can also make 32-bit calls, whose numbers mean other things.
    native = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, ARCHITECTURES[machine]), fail(errno.ENOSYS)]
    return [*native, (LOAD, 0, 0, NUMBER), *_search(runs)]


def _search(runs: list[tuple[int, list[Instruction]]]) -> list[Instruction]:
    """A binary search: the kernel tries the filter on every number when it is installed, in every child."""
    if len(runs) == 1:
        return runs[0][1]
    middle = len(runs) // 2
    lower = _search(runs[:middle])
    return [(IF_AT_LEAST, len(lower), 0, runs[middle][0]), *lower, *_search(runs[middle:])]


def _require(argument: int, values: list[int], mask: int = 0, error: int = errno.EPERM) -> list[Instruction]:
    """Fail unless the low 32 bits of an argument, all that these calls read, are one of `values`."""
    load = [(LOAD, 0, 0, ARGUMENTS + 8 * argument), *([(AND, 0, 0, mask)] if mask else [])]
    return [*load, *[(IF_EQUAL, len(values) - i, 0, value) for i, value in enumerate(values)], fail(error)]


def _truncate_only_to_write(flags: int) -> list[Instruction]:
    """Before Linux 6.2, Landlock lets a file be emptied by opening it for reading with O_TRUNC."""
    fair = [0, 1, 2, os.O_TRUNC | os.O_WRONLY, os.O_TRUNC | os.O_RDWR]
    return [*_require(flags, fair, mask=os.O_TRUNC | 3), ALLOW]


_CHECKS = {
    "open": _truncate_only_to_write(1),
    "openat": _truncate_only_to_write(2),
    "clone": [*_require(0, [CLONE_THREAD], mask=CLONE_THREAD), ALLOW],
    "kill": [*_require(0, [OWN_PID]), ALLOW],
    "tgkill": [*_require(0, [OWN_PID]), ALLOW],
    "prlimit64": [*_require(0, [0]), ALLOW],
    "ioctl": [*_require(1, HARMLESS_IOCTLS, error=errno.ENOTTY), ALLOW],
    "fcntl": [*_require(1, HARMLESS_FCNTLS), ALLOW],
    # asyncio needs a pair of sockets. A pair of streams, unlike datagrams, can reach only each other.
    "socketpair": [*_require(0, [UNIX]), *_require(1, [STREAM], mask=0xF), ALLOW],
}
