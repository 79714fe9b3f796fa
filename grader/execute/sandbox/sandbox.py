"""A Sandbox hands out children, one at a time, each with a fresh scratch folder."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from grader.execute import scratch
from grader.execute.executor import ExecutorFault, Meanwhile
from grader.execute.limits import DEFAULT_LIMITS, Limits
from grader.execute.sandbox.launch import Forker, Launcher, Spawner
from grader.execute.sandbox.protocol import ServerSetup

if TYPE_CHECKING:
    from grader.execute.sandbox.child import SandboxChild
    from grader.execute.sandbox.places import Places


class Sandbox:
    """Runs the functions of `module` in children. Nothing under a `private` path is readable there.

    The constructor only starts the warm process. All else, imports included, waits until it is needed,
    so that the caller and the warm process get ready side by side.
    """

    def __init__(
        self,
        module: str,
        confined: bool = True,
        private: Iterable[str | os.PathLike[str]] = (),
        limits: Limits = DEFAULT_LIMITS,
        spawn: bool = False,
    ) -> None:
        self._confined = confined
        self._private = [os.path.realpath(path) for path in private]
        self._limits = limits
        self._needs_probe = confined
        self._child: SandboxChild | None = None
        launcher_class = Spawner if spawn or not _can_fork() else Forker
        with _machine_faults():
            self._home = os.path.realpath(tempfile.mkdtemp(prefix="gdlab-"))
            self._launcher: Launcher = launcher_class(module, self._home)

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._launcher.close()
        scratch.remove(self._home)

    @cached_property
    def level(self) -> str:
        """The confinement in force: "landlock", "seatbelt", "user" or "none"."""
        from grader.execute.sandbox.confine import best_level

        return best_level() if self._confined else "none"

    def probe(self) -> None:
        """Raise InputError unless a child fails to read the staff's files. The first child() does this."""
        if self._needs_probe:
            from grader.execute.sandbox.probe import require_confinement

            require_confinement(self._new_child({}), self._places, self.level)
            self._needs_probe = False

    @contextmanager
    def child(
        self, files: Mapping[str, bytes] | None = None, preload: Iterable[str] = (), meanwhile: Meanwhile = None
    ) -> Iterator[SandboxChild]:
        """A new child, in a folder that holds `files`. Modules in `preload` stay loaded for later ones."""
        self.probe()
        self._add_preloads(preload)
        with self._new_child(files or {}, meanwhile) as child:
            yield child

    @contextmanager
    def _new_child(self, files: Mapping[str, bytes], meanwhile: Meanwhile = None) -> Iterator[SandboxChild]:
        from grader.execute.sandbox.child import SandboxChild

        if self._child:
            raise ExecutorFault("A sandbox runs one child at a time.")
        try:
            with _machine_faults():
                scratch.empty(self._home)  # here, so that a failure stops the next child from starting
                scratch.fill(self._home, files)
                channel, printed = self._launcher.start_child(self._setup)
                self._child = SandboxChild(self._launcher, channel, printed, self._limits)
            if meanwhile:
                meanwhile()
            is_alone = self.level != "none"
            self._child.await_greeting(self._home, is_alone, scratch.size_of(files))
            yield self._child
        finally:
            if self._child:
                self._child.close()
            self._child = None

    @cached_property
    def _places(self) -> Places:
        from grader.execute.sandbox.places import find_places

        return find_places(self._private, self._home)

    @cached_property
    def _setup(self) -> ServerSetup:
        """It is replaced, never changed, so that a launcher sees when it is new."""
        readable: list[str] = []
        listable: list[str] = []
        if self._confined:
            readable, listable = self._places.grants()
        return ServerSetup(
            level=self.level,
            home=self._home,
            readable=readable,
            listable=listable,
            limits=list(self._limits),
            caller=os.getpid(),
            preload=[],
            cache="",
        )

    def _add_preloads(self, names: Iterable[str]) -> None:
        loaded = self._setup.preload
        new = [name for name in names if name not in loaded]
        if new:
            from platformdirs import user_cache_dir

            cache = user_cache_dir("gdlab")
            self._setup = self._setup._replace(preload=loaded + new, cache=cache)


def _can_fork() -> bool:
    # Apple's libraries, NumPy's linear algebra among them, do not survive a fork.
    if sys.platform != "linux":
        return False
    return os.environ.get("GDLAB_SPAWN") != "1"


@contextmanager
def _machine_faults() -> Iterator[None]:
    """Turn an OSError in the block into an ExecutorFault."""
    try:
        yield
    except OSError as error:
        raise ExecutorFault(f"The grader could not prepare a process for the code: {error}") from error
