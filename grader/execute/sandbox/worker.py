"""The program on the far side: the warm process, and the loop in which a child answers requests."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import ModuleType
from typing import Any, NoReturn

from grader.execute.sandbox import messages, scratch
from grader.execute.sandbox.confine import Confinement
from grader.execute.sandbox.orphans import end_with
from grader.execute.sandbox.records import OUT_OF_MEMORY, PROBE, REPLY_TOO_LARGE, Limits
from grader.execute.timer import cpu_limit


def main(role: str, module_name: str, home: str) -> None:
    gc.disable()  # imports make little garbage
    del sys.argv[1:]  # learners' scripts may parse it
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nothing)
    os.dup2(2, 1)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    _open_output()
    importlib.import_module("numpy")
    module = importlib.import_module(module_name)
    module.use_time_limit(cpu_limit)
    if role == "warm":
        os.close(replies)
        _stay_warm(module, requests)
        scratch.remove(home)  # the caller has died, and cannot tidy up
    else:
        setup = messages.receive(partial(os.read, requests))
        _serve(module, _prepare(setup), requests, replies, spawned_by=setup["caller"])


def _prepare(setup: dict[str, Any]) -> Confinement:
    """Do once whatever would otherwise be done in every child."""
    # matplotlib keeps its list of fonts here between runs. It asks only when it is imported.
    os.environ["MPLCONFIGDIR"] = os.path.join(setup["cache"], "matplotlib")
    for name in setup["preload"]:
        if name not in sys.modules:
            with suppress(ModuleNotFoundError):
                importlib.import_module(name)
    if "matplotlib.pyplot" in setup["preload"] and "matplotlib.pyplot" in sys.modules:
        _warm_pyplot(sys.modules["matplotlib.pyplot"])
    del os.environ["MPLCONFIGDIR"]
    confinement = Confinement(limits=Limits(*setup["limits"]), **setup["plan"])
    gc.freeze()  # or a child's first collection would touch, and so copy, every inherited page
    return confinement


@cache
def _warm_pyplot(pyplot: ModuleType) -> None:
    pyplot.plot([0, 1])
    pyplot.close("all")


def _stay_warm(module: ModuleType, descriptor: int) -> None:
    """Obey one-letter orders: Set up, Fork, Kill. Any error ends this process, which the caller reports."""
    import socket

    control = socket.socket(fileno=descriptor)
    confinement, pid = None, 0
    try:
        while True:
            order, descriptors, _, _ = socket.recv_fds(control, 1, 2)
            if order == b"S":
                if confinement:
                    confinement.close()
                confinement = _prepare(messages.receive(control.recv))
            elif order == b"F" and confinement:
                channel, printed = descriptors
                confinement.before_fork()
                pid = os.fork()
                if pid == 0:
                    _become_child(module, confinement, control.detach(), channel, printed)
                os.close(channel)
                os.close(printed)
            elif order == b"K":
                status, pid = _kill(pid), 0
                control.sendall(b"%d" % status)
            else:
                break
    except (ConnectionError, EOFError):
        pass
    finally:
        if pid:
            _kill(pid)


def _kill(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_child(module: ModuleType, confinement: Confinement, control: int, channel: int, printed: int) -> NoReturn:
    try:
        os.close(control)
        os.setpgid(0, 0)
        os.dup2(printed, 1)
        os.dup2(printed, 2)
        os.close(printed)
        # Python reseeds its own random module after a fork, but not these.
        for name in ("numpy.random", "sympy.core.random"):
            if name in sys.modules:
                sys.modules[name].seed(int.from_bytes(os.urandom(4), "little"))
        _serve(module, confinement, channel, channel)
    finally:
        os._exit(1)  # never return into the warm process's loop


def _serve(module: ModuleType, confinement: Confinement, requests: int, replies: int, spawned_by: int = 0) -> NoReturn:
    """Give up rights, greet the caller, then answer until killed."""
    pid, status = os.getpid(), 1
    try:
        try:
            confinement.enter(die_with_parent=not spawned_by)
        except OSError as error:
            _write(replies, messages.encode([pid, f"the system refused to confine a process ({error})"]))
            raise
        if spawned_by:
            end_with(spawned_by)
        _write(replies, messages.encode([pid, ""]))
        gc.enable()
        read = partial(os.read, requests)
        while True:
            number, function, arguments = messages.receive(read)
            answer = _call(_reachable if function == PROBE else getattr(module, function), arguments)
            if os.getpid() != pid:
                break  # the learner's code forked, and this is the copy
            reply = messages.encode([number, answer])
            messages.length(reply)  # raises TooLarge
            _write(replies, reply)
    except MemoryError:
        status = OUT_OF_MEMORY
    except messages.TooLarge:
        status = REPLY_TOO_LARGE
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(status)


def _call(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    output = sys.__stdout__
    try:
        return function(**arguments)
    finally:
        try:
            output.flush()  # type: ignore[union-attr]
        except (OSError, ValueError):  # full, or closed by the learner's code
            with suppress(OSError):
                _open_output()


def _open_output() -> None:
    """One stream for both, to keep their order; flushed by line, so that a crash loses little."""
    file = io.BufferedWriter(io.FileIO(1, "w", closefd=False))
    stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="\n", line_buffering=True)
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        setattr(sys, name, stream)


def _write(descriptor: int, message: bytes) -> None:
    unsent = memoryview(message)
    while unsent:
        unsent = unsent[os.write(descriptor, unsent) :]


def _reachable(paths: list[str]) -> list[str]:
    """For the probe: the files that this process can read, and the folders that it can enter."""
    reached = []
    for path in paths:
        with suppress(OSError):
            if os.path.isdir(path):
                os.chdir(path)
            else:
                open(path, "rb").close()
            reached.append(path)
    return reached
