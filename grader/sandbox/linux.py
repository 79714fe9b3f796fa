"""The few Linux calls that Python has no function for."""

import ctypes
import os
import struct

SET_PARENT_DEATH_SIGNAL = 1
SET_DUMPABLE = 4
SET_SECCOMP = 22
SET_NO_NEW_PRIVILEGES = 38

CAPABILITIES_V3 = struct.pack("Ii", 0x20080522, 0)
READ_ANY_FILE = 1 << 2  # CAP_DAC_READ_SEARCH

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capget, _capset = _libc.syscall, _libc.prctl, _libc.capget, _libc.capset


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _checked(_syscall(*_words(number, *arguments)))


def prctl(option: int, first: int, second: bytes | None = None) -> int:
    return _checked(_prctl(*_words(option, first, second, 0, 0)))


def drop_privileges() -> None:
    """Root keeps only the right to read, within Landlock's list: Python may be in a user's home."""
    prctl(SET_NO_NEW_PRIVILEGES, 1)
    held = _CapabilitySets()
    _checked(_capget(CAPABILITIES_V3, held))
    if any(held):
        kept = held[0] & READ_ANY_FILE
        _checked(_capset(CAPABILITIES_V3, _CapabilitySets(kept, kept)))


_CapabilitySets = ctypes.c_uint32 * 6  # effective, permitted and inheritable: low halves, then high halves


def _words(*arguments: int | bytes | None) -> list:
    return [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result
