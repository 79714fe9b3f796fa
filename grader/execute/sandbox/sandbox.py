"""A Sandbox hands out children, one at a time, each with a fresh scratch folder."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from grader.execute import scratch
from grader.execute.executor import ExecutorFault, Meanwhile
from grader.execute.limits import DEFAULT_LIMITS, Limits
from grader.execute.sandbox.launch import Forker, Launcher, Spawner
from grader.execute.sandbox.protocol import ServerSetup

if TYPE_CHECKING:
    from grader.execute.sandbox.child import SandboxChild
    from grader.execute.sandbox.places import Places

LEAN_AFTER = 6  # children. One student's `check` starts fewer, and does not pay for a second warm process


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
        self._loaded: ServerSetup | None = None  # the setup with every preload so far
        self._lean_launcher: Launcher | None = None
        self._burdened_children = 0  # that were forked with libraries that they did not ask for
        launcher_class = Spawner if spawn or not _can_fork() else Forker
        with _machine_faults():
            self._home = os.path.realpath(tempfile.mkdtemp(prefix="gdlab-"))
            self._new_launcher = partial(launcher_class, module, self._home)
            self._launcher: Launcher = self._new_launcher()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._launcher.close()
        if self._lean_launcher:
            self._lean_launcher.close()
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

            require_confinement(self._new_child({}, []), self._places, self.level)
            self._needs_probe = False

    @contextmanager
    def child(
        self, files: Mapping[str, bytes] | None = None, preload: Iterable[str] = (), meanwhile: Meanwhile = None
    ) -> Iterator[SandboxChild]:
        """A new child, in a folder that holds `files`. Modules in `preload` are imported before it is confined."""
        self.probe()
        with self._new_child(files or {}, list(preload), meanwhile) as child:
            yield child

    @contextmanager
    def _new_child(
        self, files: Mapping[str, bytes], preload: list[str], meanwhile: Meanwhile = None
    ) -> Iterator[SandboxChild]:
        from grader.execute.sandbox.child import SandboxChild

        if self._child:
            raise ExecutorFault("A sandbox runs one child at a time.")
        try:
            with _machine_faults():
                scratch.set_aside(self._home)
                scratch.fill(self._home, files)
                launcher, setup = self._launcher_for(preload)
                channel, printed = launcher.start_child(setup)
                self._child = SandboxChild(launcher, channel, printed, self._limits)
                scratch.empty(
                    self._home, but=scratch.folder(self._home)
                )  # while it starts, and before it runs any code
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
        """With no preloads. A setup is replaced, never changed, so that a launcher sees when it is new."""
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

    def _launcher_for(self, preload: list[str]) -> tuple[Launcher, ServerSetup]:
        """A warm process keeps its libraries, which slow every fork. So children that want none get their own."""
        if isinstance(self._launcher, Spawner):
            return self._launcher, _with_preloads(self._setup, preload)
        self._loaded = _with_preloads(self._loaded or self._setup, preload)
        if self._loaded.preload and not preload:
            self._burdened_children += 1
            if self._burdened_children > LEAN_AFTER:
                self._lean_launcher = self._lean_launcher or self._new_launcher()
                return self._lean_launcher, self._setup
        return self._launcher, self._loaded


def _with_preloads(setup: ServerSetup, names: list[str]) -> ServerSetup:
    new = [name for name in names if name not in setup.preload]
    if not new:
        return setup
    from platformdirs import user_cache_dir

    return setup._replace(preload=setup.preload + new, cache=user_cache_dir("gdlab"))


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
