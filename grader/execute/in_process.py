"""An executor that runs the learner's code in this very process, with no signal, thread or other process.

That is all that a browser's Python has. It confines nothing, and cannot stop code that waits, takes all the memory,
or catches the interruption of its endless loop. So it is for a learner's own code, in a process that can be ended
from outside, such as a Web Worker.

The grader and the code take turns. Each request puts the child's modules, folder and patches in place, and takes
them away again, so the grader never meets a trap and the code never finds an answer already imported.
"""

import io
import logging
import os
import random
import sys
import tempfile
import time
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import PurePosixPath
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from grader.execute import executor, limits, messages, scratch
from grader.execute.executor import OUR_PACKAGES, RUNNER, ExecutorFault, Meanwhile, OutOfTime, Stopped
from grader.execute.limits import DEFAULT_LIMITS, MB, KeptOutput
from grader.execute.runner.environment.idle_pyplot import real_pyplot
from grader.execute.runner.patches import Patches, is_within

# Those that a new interpreter does not show.
QUIET_WARNINGS = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)
STUCK_SECONDS = 1.0
# A slip such as `np.random.seed = 42` must not outlive its child.
OVERWRITTEN_MODULES = ("builtins", "math", "random", "numpy", "numpy.linalg", "numpy.random")


class InProcess:
    """Hands out children that live in this process."""

    @contextmanager
    def child(
        self, files: Mapping[str, bytes], preload: Sequence[str], meanwhile: Meanwhile = None
    ) -> Iterator["InProcessChild"]:
        """A new child, in a temporary folder that holds `files`."""
        own_modules = [name for name in preload if is_within(name, OUR_PACKAGES)]
        libraries = [name for name in preload if name not in own_modules]
        _load_libraries(libraries)
        home = os.path.realpath(tempfile.mkdtemp(prefix="gdlab-"))
        try:
            scratch.fill(home, files)
            yield InProcessChild(scratch.folder(home), list(files), own_modules)
        finally:
            scratch.remove(home)


class InProcessChild:
    """A fresh copy of the runner's modules, and the state of the process as the learner's code last left it."""

    def __init__(self, folder: str, file_names: list[str], own_modules: list[str]) -> None:
        self._folder = folder
        self._learner_names = _importable_names(file_names)
        self._output = OutputFile()
        self._clock = TracingClock(folder)
        self._stopped: Stopped | None = None
        self._shared_modules: dict[str, Any] = {}
        self._patches = Patches()
        try:
            self._patches.hide_modules(self._private_modules)
            self._runner = import_module(RUNNER)
            self._runner.use_time_limit(self._clock.limit)
            for name in own_modules:
                with suppress(ModuleNotFoundError):
                    import_module(name)
            _give_own_surroundings(self._patches, folder, self._output)
            _give_own_settings(self._patches)
        except OSError as error:
            raise ExecutorFault(f"The grader could not prepare a place for the code: {error}") from error
        finally:
            self._patches.suspend()

    def ask(self, request: str, arguments: dict[str, Any], /, seconds: float) -> Any:
        """Call a function of the runner, with `seconds` of processor time to answer in."""
        if self._stopped:
            raise self._stopped
        try:
            return self._answer(request, arguments, seconds)
        except Stopped as stopped:
            self._stopped = stopped
            raise

    def interrupt_if_stuck(self) -> None:
        """For a host that can call this from inside one long line, as a signal's handler is called."""
        self._clock.interrupt_if_stuck()

    def output(self) -> str:
        return self._output.kept.take()

    def _answer(self, request: str, arguments: dict[str, Any], seconds: float) -> Any:
        # Both ways the data goes as a message, so neither side ever holds an object of the other's.
        arguments = messages.decode(messages.encode(arguments))
        function = getattr(self._runner, request)
        self._output.size = 0
        try:
            with self._childs_turn(), self._clock.limit(seconds):
                reply = messages.encode(function(**arguments))
            messages.length(reply)  # raises TooLarge
        except OutOfTime:
            raise limits.out_of_time(seconds) from None
        except MemoryError:
            raise limits.out_of_memory(DEFAULT_LIMITS) from None
        except messages.TooLarge:
            raise limits.reply_too_large() from None
        except (Exception, SystemExit) as error:
            self._output.kept.add(f"{error!r}\n".encode(errors="replace"))
            raise limits.ended_early() from None
        if self._output.is_full:
            raise limits.printed_too_much(DEFAULT_LIMITS)
        return messages.decode(reply)

    @contextmanager
    def _childs_turn(self) -> Iterator[None]:
        self._patches.resume()
        self._runner.resume()
        try:
            yield
        finally:
            self._runner.suspend()
            self._patches.suspend()

    def _private_modules(self) -> dict[str, Any]:
        """The loaded modules that the grader and the child must not share. Libraries are shared."""
        shared = self._shared_modules  # remembered, since this is asked twice for every request
        others = [(name, module) for name, module in list(sys.modules.items()) if shared.get(name) is not module]
        private = {}
        for name, module in others:
            if self._is_private(name, module):
                private[name] = module
            else:
                shared[name] = module
        return private

    def _is_private(self, name: str, module: Any) -> bool:
        package, _, _ = name.partition(".")
        if package in OUR_PACKAGES:
            return module is not executor  # both sides must mean the same OutOfTime
        file = _file_of(module)
        if file.startswith(self._folder):
            return True
        is_library = package in sys.stdlib_module_names or "-packages" in file
        return package in self._learner_names and not is_library


def _file_of(module: Any) -> str:
    """A module's file. Asking a lazy module for an attribute could load it, so this reads its dict."""
    if not issubclass(type(module), ModuleType):
        return ""
    attributes = object.__getattribute__(module, "__dict__")
    return str(attributes.get("__file__", ""))


def _importable_names(file_names: list[str]) -> set[str]:
    """The names under which these files and their folders can be imported.

    >>> sorted(_importable_names(["lab.py", "tools/scale.py", "data/houses.csv"]))
    ['lab', 'scale', 'tools']
    """
    names: set[str] = set()
    for name in file_names:
        path = PurePosixPath(name)
        if path.suffix == ".py":
            names.update(path.with_suffix("").parts)
    return names


def _load_libraries(names: list[str]) -> None:
    """Import these before anything is patched, since they outlive the child."""
    for name in names:
        with suppress(ModuleNotFoundError):
            import_module(name)


def _give_own_surroundings(patches: Patches, folder: str, output: "OutputFile") -> None:
    """A folder, a home, and streams for the child."""
    patches.change("folder", _current_folder, os.chdir, folder)
    environment = {**os.environ, "HOME": folder, "USERPROFILE": folder}
    patches.change("environment", os.environ.copy, _set_environment, environment)
    patches.set(sys, "path_importer_cache", dict(sys.path_importer_cache))
    patches.set(sys, "dont_write_bytecode", True)
    patches.set(sys, "stdin", io.StringIO())
    stream = io.TextIOWrapper(output, "utf-8", "backslashreplace", newline="\n", write_through=True)  # type: ignore[type-var]
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        patches.set(sys, name, stream)


def _give_own_settings(patches: Patches) -> None:
    """What ordinary code changes for the whole process, such as a seed. The child changes only its own copy."""
    settings: list[tuple[Callable[[], Any], Callable[[Any], object]]] = [
        (random.getstate, random.setstate),
        (np.random.get_state, np.random.set_state),
        (np.geterr, lambda actions: np.seterr(**actions)),
        (np.get_printoptions, lambda options: np.set_printoptions(**options)),
        (sys.getrecursionlimit, sys.setrecursionlimit),
    ]
    for read, write in settings:
        patches.change(read, read, write, read())
    patches.set(warnings, "filters", [])
    for category in QUIET_WARNINGS:
        warnings.simplefilter("ignore", category)
    for name in OVERWRITTEN_MODULES:
        attributes = vars(import_module(name))
        patches.change(name, attributes.copy, attributes.update, {})
    _give_own_loggers(patches)
    pyplot = real_pyplot()
    if pyplot:
        _give_own_figures(patches, pyplot)


def _give_own_loggers(patches: Patches) -> None:
    """logging.basicConfig does nothing once there is a handler, and an earlier child's prints to that child."""
    root = logging.getLogger()
    patches.set(root, "handlers", [])
    patches.set(root.manager, "loggerDict", {})
    patches.change("logging level", root.getEffectiveLevel, root.setLevel, logging.WARNING)
    patches.change("logging disabled", lambda: root.manager.disable, logging.disable, logging.NOTSET)


def _give_own_figures(patches: Patches, pyplot: Any) -> None:
    patches.set(pyplot._pylab_helpers.Gcf, "figs", OrderedDict())

    def read_style() -> dict[str, Any]:
        style = dict(dict.items(pyplot.rcParams))  # as stored: reading "backend" would choose one
        del style["backend"]
        return style

    def write_style(style: dict[str, Any]) -> None:
        dict.update(pyplot.rcParams, style)

    patches.change("style", read_style, write_style, read_style())


def _current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:  # the code has removed it
        return os.sep


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    for name, value in variables.items():
        if os.environ.get(name) != value:
            os.environ[name] = value


class OutputFile(io.BufferedIOBase):
    """What the child prints to. Like a file at its size limit, it refuses more once it is full."""

    def __init__(self) -> None:
        self.kept = KeptOutput(DEFAULT_LIMITS)
        self.size = 0  # of all that was printed during this request

    @property
    def is_full(self) -> bool:
        return self.size >= DEFAULT_LIMITS.file_mb * MB

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.is_full:
            raise OSError("File too large")
        self.size += len(data)
        self.kept.add(bytes(data))
        return len(data)

    def close(self) -> None:
        """Stay open, for the next request."""


class TracingClock:
    """A time limit that needs no signal. Python calls it before each line of the learner's code."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._deadline = float("inf")  # in processor time
        self._innermost_deadline = float("inf")
        self._next_look = 0.0  # by the wall clock, which is much quicker to read

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Raise OutOfTime in the block after this much processor time, or sooner if an outer limit says so."""
        outer_deadline = self._deadline
        outer_innermost = self._innermost_deadline
        outer_tracer = sys.gettrace()
        self._innermost_deadline = time.process_time() + seconds
        self._deadline = min(outer_deadline, self._innermost_deadline)
        self._next_look = 0.0
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(outer_tracer)
            self._deadline = outer_deadline
            self._innermost_deadline = outer_innermost

    def interrupt_if_stuck(self) -> None:
        """Raise OutOfTime if a block is so far past its own limit that a slow machine cannot be why."""
        if time.process_time() > self._innermost_deadline + STUCK_SECONDS:
            raise OutOfTime

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Follow the lines of the learner's files only. Their names are relative, or lie in the child's folder."""
        file = frame.f_code.co_filename
        if file.startswith(self._folder):
            return self._on_line
        has_drive = file[1:2] == ":"
        if has_drive or file.startswith(("/", "<frozen")):
            return None
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        now = time.monotonic()
        if now >= self._next_look:
            seconds_left = self._deadline - time.process_time()
            if seconds_left <= 0:
                raise OutOfTime
            self._next_look = now + seconds_left  # the processor's time cannot run out before then
        return self._on_line
