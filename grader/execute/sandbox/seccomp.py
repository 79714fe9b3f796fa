"""seccomp: the kernel lets a process make only the system calls on a list. See seccomp(2).

Landlock decides which files can be opened. This filter closes the other doors: sockets, new processes,
signals, tracing, and changes to a file's permissions. A call that is refused fails with an ordinary error.
"""

import ctypes
import errno
import os
import struct
import sys
from typing import NamedTuple

from grader.execute.sandbox.linux import SET_SECCOMP, prctl
from grader.execute.sandbox.syscalls import ALLOWED, ARCHITECTURES, CHECKED, IGNORED, numbers

FILTER_MODE = 2
FIRST_RECENT_CALL = 424

# A filter is a program in classic BPF. An instruction is an operation, two jump lengths and a constant.
Instruction = tuple[int, int, int, int]
LOAD = 0x20
AND = 0x54
IF_EQUAL = 0x15
IF_AT_LEAST = 0x35
RETURN = 0x06

# Where LOAD finds the facts about a call.
NUMBER = 0
ARCHITECTURE = 4
ARGUMENTS = 16

ALLOW: Instruction = (RETURN, 0, 0, 0x7FFF0000)
OWN_PID = 0x7E57AB1E  # stands in until the child knows its own

CLONE_THREAD = 0x10000
UNIX = 1
STREAM = 1
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
HARMLESS_IOCTLS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]
# Duplicate, get and set flags, lock. Not F_SETOWN, which aims signals at another process.
HARMLESS_FCNTLS = [0, 1, 2, 3, 4, 5, 6, 7, 1030]


def available() -> bool:
    """Whether this is a 64-bit Python, on a processor that we know, under a kernel with seccomp."""
    if os.uname().machine not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    try:
        prctl(SET_SECCOMP, FILTER_MODE, None)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as looking for the filter
    return False


class Filter:
    """Assembled once, in the warm process; installed by each child."""

    def __init__(self) -> None:
        self._code = assemble(program(os.uname().machine))

    def install(self) -> None:
        placeholder = struct.pack("I", OWN_PID)
        pid = struct.pack("I", os.getpid())
        install(self._code.replace(placeholder, pid))


def assemble(instructions: list[Instruction]) -> bytes:
    return b"".join(struct.pack("HBBI", *instruction) for instruction in instructions)


def install(code: bytes) -> None:
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(code)).value
    instruction_count = len(code) // 8
    prctl(SET_SECCOMP, FILTER_MODE, struct.pack("HP", instruction_count, address))


def fail(number: int) -> Instruction:
    """Skip the call, and give this error number."""
    return (RETURN, 0, 0, 0x50000 | number)


def program(machine: str) -> list[Instruction]:
    """The whole filter, for this processor."""
    return [
        # A 64-bit process can also make 32-bit calls, whose numbers mean other things.
        (LOAD, 0, 0, ARCHITECTURE),
        (IF_EQUAL, 1, 0, ARCHITECTURES[machine]),
        fail(errno.ENOSYS),
        (LOAD, 0, 0, NUMBER),
        *_search(_call_ranges(machine)),
    ]


class CallRange(NamedTuple):
    """Calls with consecutive numbers that the filter treats alike."""

    first_number: int
    instructions: list[Instruction]


def _call_ranges(machine: str) -> list[CallRange]:
    listed = _listed_calls(machine)
    ranges: list[CallRange] = []
    for number in range(FIRST_RECENT_CALL + 1):
        # The C library falls back on an older call when a recent one "does not exist".
        error = errno.EPERM if number < FIRST_RECENT_CALL else errno.ENOSYS
        instructions = listed.get(number, [fail(error)])
        if not ranges or ranges[-1].instructions != instructions:
            ranges.append(CallRange(number, instructions))
    return ranges


def _listed_calls(machine: str) -> dict[int, list[Instruction]]:
    """The instructions for each call that is not simply refused, by its number."""
    calls = {}
    for number in numbers(ALLOWED, machine).values():
        calls[number] = [ALLOW]
    for number in numbers(IGNORED, machine).values():
        calls[number] = [fail(0)]  # it reports success and does nothing, so that shutil.copy works
    for name, number in numbers(CHECKED, machine).items():
        calls[number] = _CHECKS[name]
    return calls


def _search(ranges: list[CallRange]) -> list[Instruction]:
    """A binary search: the kernel tries the filter on every number when it is installed, in every child."""
    if len(ranges) == 1:
        return ranges[0].instructions
    middle = len(ranges) // 2
    lower = _search(ranges[:middle])
    upper = _search(ranges[middle:])
    jump_to_upper = (IF_AT_LEAST, len(lower), 0, ranges[middle].first_number)
    return [jump_to_upper, *lower, *upper]


def _require(argument: int, values: list[int], mask: int = 0, error: int = errno.EPERM) -> list[Instruction]:
    """Fail unless the low 32 bits of an argument, all that these calls read, are one of `values`."""
    instructions = [(LOAD, 0, 0, ARGUMENTS + 8 * argument)]
    if mask:
        instructions.append((AND, 0, 0, mask))
    for index, value in enumerate(values):
        past_the_failure = len(values) - index
        instructions.append((IF_EQUAL, past_the_failure, 0, value))
    instructions.append(fail(error))
    return instructions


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
