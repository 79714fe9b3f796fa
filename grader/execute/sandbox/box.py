"""A Sandbox hands out children, one at a time, each with a fresh scratch folder."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grader.execute.executor import ExecutorFault
from grader.execute.sandbox import scratch
from grader.execute.sandbox.launch import Forker, Launcher, Spawner
from grader.execute.sandbox.records import Limits

if TYPE_CHECKING:
    from grader.execute.sandbox.child import Child
    from grader.execute.sandbox.places import Places

DEFAULT_LIMITS = Limits()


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
        self._probed = not confined
        self._child: Child | None = None
        # Apple's libraries, NumPy's linear algebra among them, do not survive a fork.
        spawn = spawn or sys.platform != "linux" or os.environ.get("GDLAB_SPAWN") == "1"
        with _machine_faults():
            self._home = os.path.realpath(tempfile.mkdtemp(prefix="gdlab-"))
            self._launcher: Launcher = (Spawner if spawn else Forker)(module, self._home)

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
        if not self._probed:
            from grader.execute.sandbox.probe import require_confinement

            require_confinement(self._start({}), self._places, self.level)
            self._probed = True

    @contextmanager
    def child(self, files: Mapping[str, bytes] | None = None, preload: Iterable[str] = ()) -> Iterator[Child]:
        """A new child, in a folder that holds `files`. Modules in `preload` stay loaded for later ones."""
        self.probe()
        self._add_preloads(preload)
        with self._start(files or {}) as child:
            yield child

    @contextmanager
    def _start(self, files: Mapping[str, bytes]) -> Iterator[Child]:
        from grader.execute.sandbox.child import Child

        if self._child:
            raise ExecutorFault("A sandbox runs one child at a time.")
        given = sum(len(content) + scratch.BLOCK for content in files.values())
        try:
            with _machine_faults():
                scratch.empty(self._home)  # here, so that a failure stops the next child from starting
                scratch.fill(self._home, files)
                self._child = Child(self._launcher, *self._launcher.start_child(self._setup), self._limits)
            self._child.await_greeting(self._home, alone=self.level != "none", given=given)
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
    def _setup(self) -> dict[str, Any]:
        """What a worker must know. It is replaced, never changed, so that a launcher sees when it is new."""
        readable, listable = self._places.grants() if self._confined else ([], [])
        plan = {"level": self.level, "home": self._home, "readable": readable, "listable": listable}
        return {"plan": plan, "limits": list(self._limits), "preload": [], "cache": "", "caller": os.getpid()}

    def _add_preloads(self, names: Iterable[str]) -> None:
        new = [name for name in names if name not in self._setup["preload"]]
        if new:
            from platformdirs import user_cache_dir

            preload = self._setup["preload"] + new
            self._setup = {**self._setup, "preload": preload, "cache": user_cache_dir("gdlab")}


@contextmanager
def _machine_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExecutorFault(f"The grader could not prepare a process for the code: {error}") from error
