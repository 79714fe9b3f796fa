"""The few Linux calls that Python has no function for."""

import ctypes
import os
import struct
from functools import cache

SET_PARENT_DEATH_SIGNAL = 1
SET_DUMPABLE = 4
SET_SECCOMP = 22
SET_NO_NEW_PRIVILEGES = 38

CAPABILITIES_V3 = struct.pack("Ii", 0x20080522, 0)
READ_ANY_FILE = 1 << 2  # CAP_DAC_READ_SEARCH

_CapabilitySets = ctypes.c_uint32 * 6  # effective, permitted and inheritable: low halves, then high halves


def syscall(number: int, *arguments: int | bytes | None) -> int:
    words = _words(number, *arguments)
    return _checked(_libc().syscall(*words))


def prctl(option: int, first: int, second: bytes | None = None) -> int:
    words = _words(option, first, second, 0, 0)
    return _checked(_libc().prctl(*words))


def drop_privileges() -> None:
    """Leave root only the right to read, within Landlock's list: Python may be in a user's home."""
    prctl(SET_NO_NEW_PRIVILEGES, 1)
    held = _CapabilitySets()
    _checked(_libc().capget(CAPABILITIES_V3, held))
    if any(held):
        kept = held[0] & READ_ANY_FILE
        _checked(_libc().capset(CAPABILITIES_V3, _CapabilitySets(kept, kept)))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _words(*arguments: int | bytes | None) -> list:
    """The arguments, with each number as wide as a register. ctypes would pass only 32 bits."""
    words: list = []
    for argument in arguments:
        if isinstance(argument, int):
            words.append(ctypes.c_long(argument))
        else:
            words.append(argument)
    return words


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result
