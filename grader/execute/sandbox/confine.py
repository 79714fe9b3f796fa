"""How a child gives up its rights, before any learner code runs. None of it can be undone."""

import os
import signal
import sys
from contextlib import suppress

from grader.execute import scratch
from grader.execute.limits import MB, Limits
from grader.execute.sandbox import landlock, linux, seatbelt, seccomp
from grader.execute.sandbox.protocol import ServerSetup

if sys.platform != "win32":
    import resource

OPEN_FILES = 128
SPARE_USER_IDS = range(60000, 65000)  # containers leave these unused
LIBRARY_MB = 1024  # of addresses for libraries' code, which takes little real memory
LIFETIME_CPU_SECONDS = 3600  # ends a looping child whose caller was killed, where nothing else does


def best_level() -> str:
    """The strongest confinement that this machine has."""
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

    def __init__(self, setup: ServerSetup) -> None:
        self._level = setup.level
        self._scratch = scratch.folder(setup.home)
        self._rlimits = _rlimits(Limits._make(setup.limits))
        self._filter = None
        if self._level in ("landlock", "user") and seccomp.available():
            self._filter = seccomp.Filter()
        if self._level == "landlock":
            linux.drop_privileges()
            self._ruleset = landlock.Ruleset(setup.readable, setup.listable, setup.home)
        elif self._level == "seatbelt":
            self._profile = seatbelt.profile(setup.readable, setup.listable, setup.home)

    def before_fork(self) -> None:
        if self._level == "landlock":
            self._ruleset.before_fork()

    def close(self) -> None:
        if self._level == "landlock":
            self._ruleset.close()

    def enter(self, die_with_parent: bool) -> None:
        """Give up this process's rights. Raises OSError if the system refuses a step."""
        self._move_into_scratch()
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

    def _move_into_scratch(self) -> None:
        os.chdir(self._scratch)
        variables = ["HOME", "TMPDIR"]
        if sys.platform == "win32":
            variables = ["USERPROFILE", "TEMP"]
        for name in variables:
            os.environ[name] = self._scratch
        tempfile = sys.modules.get("tempfile")
        if tempfile:
            vars(tempfile)["tempdir"] = None  # it remembers the warm process's answer
        sys.dont_write_bytecode = True

    def _become_another_user(self) -> None:
        # Children that run side by side get different ids.
        user = SPARE_USER_IDS[os.getpid() % len(SPARE_USER_IDS)]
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
    """The limits that the kernel can keep. The caller's Monitor keeps the others."""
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
            pages = file.read().split()
        addresses = int(pages[0]) * resource.getpagesize()
        data = int(pages[5]) * resource.getpagesize()
        wanted[resource.RLIMIT_DATA] = data + limits.memory_mb * MB
        wanted[resource.RLIMIT_AS] = addresses + (limits.memory_mb + LIBRARY_MB) * MB
    for kind, value in wanted.items():
        _, ceiling = resource.getrlimit(kind)
        if ceiling != resource.RLIM_INFINITY:
            wanted[kind] = min(value, ceiling)
    return wanted
