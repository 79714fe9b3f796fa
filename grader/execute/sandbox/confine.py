"""How a child gives up its rights, before any learner code runs. None of it can be undone."""

import os
import signal
import sys
from contextlib import suppress

from grader.execute.sandbox import landlock, linux, scratch, seatbelt, seccomp
from grader.execute.sandbox.records import MB, Limits

if sys.platform != "win32":
    import resource

OPEN_FILES = 128
LIBRARY_MB = 1024  # of addresses for libraries' code, which takes little real memory
LIFETIME_CPU_SECONDS = 3600  # ends a looping child whose caller was killed, where nothing else does


def best_level() -> str:
    if sys.platform == "darwin":
        return "seatbelt"
    if sys.platform == "linux":
        if landlock.version() and seccomp.available():
            return "landlock"
        if os.geteuid() == 0:
            return "user"
    return "none"


class Confinement:
    """Prepared once, in the warm process; entered by each child."""

    def __init__(self, level: str, home: str, readable: list[str], listable: list[str], limits: Limits) -> None:
        self._level = level
        self._scratch = scratch.folder(home)
        self._rlimits = _rlimits(limits)
        self._filter = seccomp.Filter() if level in ("landlock", "user") and seccomp.available() else None
        if level == "landlock":
            linux.drop_privileges()
            self._ruleset = landlock.Ruleset(readable, listable, home)
        elif level == "seatbelt":
            self._profile = seatbelt.profile(readable, listable, home)

    def before_fork(self) -> None:
        if self._level == "landlock":
            self._ruleset.before_fork()

    def close(self) -> None:
        if self._level == "landlock":
            self._ruleset.close()

    def enter(self, die_with_parent: bool) -> None:
        os.chdir(self._scratch)
        for name in ("USERPROFILE", "TEMP") if sys.platform == "win32" else ("HOME", "TMPDIR"):
            os.environ[name] = self._scratch
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None  # it remembers the warm process's answer
        sys.dont_write_bytecode = True
        for kind, value in self._rlimits.items():
            resource.setrlimit(kind, (value, value))
        if self._level == "landlock":
            self._ruleset.restrict()
        elif self._level == "user":
            self._become_another_user()
        elif self._level == "seatbelt":
            seatbelt.restrict(self._profile)
        if die_with_parent:
            linux.prctl(linux.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)  # a change of user would clear it
        if self._filter:
            self._filter.install()

    def _become_another_user(self) -> None:
        # A range that containers leave unused. Children that run side by side get different ids.
        user = 60000 + os.getpid() % 5000
        home = os.path.dirname(self._scratch)
        os.chown(home, 0, user)  # it stays root's, or the child could swap it for a link
        os.chmod(home, 0o710)
        for folder, _, names in os.walk(self._scratch):
            for name in ["", *names]:
                os.chown(os.path.join(folder, name), user, user)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        linux.prctl(linux.SET_NO_NEW_PRIVILEGES, 1)
        with suppress(OSError):  # lets the caller see what this process writes
            linux.prctl(linux.SET_DUMPABLE, 1)
        if not self._filter:
            resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))  # this forbids threads as well as processes


def _rlimits(limits: Limits) -> dict[int, int]:
    """The limits that the kernel can keep. The caller's Watch keeps the others."""
    if sys.platform == "win32":
        return {}
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: LIFETIME_CPU_SECONDS,
        resource.RLIMIT_FSIZE: limits.file_mb * MB,
        resource.RLIMIT_NOFILE: OPEN_FILES,
    }
    if sys.platform == "linux":
        with open("/proc/self/statm") as file:
            sizes = [int(pages) * resource.getpagesize() for pages in file.read().split()]
        addresses, data = sizes[0], sizes[5]
        wanted[resource.RLIMIT_DATA] = data + limits.memory_mb * MB
        wanted[resource.RLIMIT_AS] = addresses + (limits.memory_mb + LIBRARY_MB) * MB
    for kind, value in wanted.items():
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            wanted[kind] = min(value, ceiling)
    return wanted
