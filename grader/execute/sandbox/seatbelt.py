"""Seatbelt: macOS lets a process do only what a profile allows."""

import ctypes

# Other sysctl names would give away the arguments and environment of the user's other processes.
BASE = """\
(version 1)
(deny default)
(allow file-read-metadata)
(allow file-map-executable)
(allow signal (target self))
(deny process-info*)
(allow process-info* (target self))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
    (sysctl-name-prefix "kern.os") (sysctl-name "kern.version" "kern.hostname" "kern.usrstack64"))
(allow file-read-data file-write-data (literal "/dev/null"))
"""


def profile(readable: list[str], listable: list[str], home: str) -> str:
    """The text of a profile that allows these paths, and little else."""
    rules = [f"(allow file-read* (subpath {_quoted(path)}))" for path in readable]
    rules += [f"(allow file-read* (literal {_quoted(path)}))" for path in listable]
    rules += [f"(allow file-read* file-write* (subpath {_quoted(home)}))"]
    # The caller empties the home, so it must stay a folder, and no file in it may be locked.
    rules += [f"(deny file-write* (literal {_quoted(home)}))", "(deny file-write-flags)"]
    return BASE + "\n".join(rules)


def _quoted(path: str) -> str:
    escaped = path.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def restrict(profile: str) -> None:
    """Hold this process to the profile."""
    error = ctypes.c_char_p()
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    flags = ctypes.c_uint64(0)
    status = system.sandbox_init(profile.encode(), flags, ctypes.byref(error))
    if status != 0:
        reason = error.value or b"sandbox_init failed"
        raise OSError(reason.decode(errors="replace"))
