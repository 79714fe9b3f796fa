"""The program on the far side: the warm process, and the loop in which a child answers requests.

Once a child is confined it cannot read gdlab's files. So all that it needs is imported before that.
"""

import _thread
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

from grader.execute import messages, scratch
from grader.execute.sandbox import protocol
from grader.execute.sandbox.confine import Confinement
from grader.execute.sandbox.orphans import end_with
from grader.execute.sandbox.protocol import ServerSetup
from grader.execute.timer import cpu_limit

STDIN, STDOUT, STDERR = 0, 1, 2
THREAD_STACK_BYTES = 2 << 20  # stacks count as memory, and the usual 8 MB would leave room for few threads


def main(role: str, module_name: str, home: str) -> None:
    """Serve the functions of a module: as the "warm" process, which forks children, or as a "single" child."""
    gc.disable()  # imports make little garbage
    del sys.argv[1:]  # learners' scripts may parse it
    requests, replies = _take_over_standard_streams()
    importlib.import_module("numpy")
    module = importlib.import_module(module_name)
    module.use_time_limit(cpu_limit)
    if role == "warm":
        os.close(replies)
        _stay_warm(module, requests)
        scratch.remove(home)  # the caller has died, and cannot tidy up
    else:
        setup = _receive_setup(partial(os.read, requests))
        _serve(module, _prepare(setup), requests, replies, spawned_by=setup.caller)


def _take_over_standard_streams() -> tuple[int, int]:
    """Keep standard input and output for messages. The code reads nothing, and prints to standard error."""
    requests = os.dup(STDIN)
    replies = os.dup(STDOUT)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, STDIN)
    os.close(nothing)
    os.dup2(STDERR, STDOUT)
    sys.stdin = open(STDIN, encoding="utf-8", closefd=False)  # noqa: SIM115
    _open_output()
    return requests, replies


def _receive_setup(read: Callable[[int], bytes]) -> ServerSetup:
    fields = messages.receive(read)
    return ServerSetup(*fields)


def _prepare(setup: ServerSetup) -> Confinement:
    """Do once whatever would otherwise be done in every child."""
    # matplotlib keeps its list of fonts here between runs. It asks only when it is imported.
    os.environ["MPLCONFIGDIR"] = os.path.join(setup.cache, "matplotlib")
    for name in setup.preload:
        with suppress(Exception):  # missing or broken: only the code that imports it need find that out
            importlib.import_module(name)
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and "matplotlib.pyplot" in setup.preload:
        _warm_pyplot(pyplot)
    del os.environ["MPLCONFIGDIR"]
    confinement = Confinement(setup)
    gc.freeze()  # or a child's first collection would touch, and so copy, every inherited page
    return confinement


@cache
def _warm_pyplot(pyplot: ModuleType) -> None:
    pyplot.plot([0, 1])
    pyplot.close("all")


def _stay_warm(module: ModuleType, descriptor: int) -> None:
    """Obey the caller's orders. Any error ends this process, which the caller reports."""
    import socket

    control = socket.socket(fileno=descriptor)
    confinement = None
    child_pid = 0
    try:
        while True:
            order, descriptors, _, _ = socket.recv_fds(control, 1, 2)
            if order == protocol.SET_UP:
                if confinement:
                    confinement.close()
                confinement = _prepare(_receive_setup(control.recv))
            elif order == protocol.FORK and confinement:
                channel, printed = descriptors
                confinement.before_fork()
                child_pid = os.fork()
                if child_pid == 0:
                    _become_child(module, confinement, control.detach(), channel, printed)
                os.close(channel)
                os.close(printed)
            elif order == protocol.KILL:
                status = _kill(child_pid)
                child_pid = 0
                control.sendall(b"%d" % status)
            else:
                break
    except (ConnectionError, EOFError):
        pass
    finally:
        if child_pid:
            _kill(child_pid)


def _kill(pid: int) -> int:
    """Kill a child and what it started, and return its exit status."""
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    _, wait_status = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(wait_status)


def _become_child(module: ModuleType, confinement: Confinement, control: int, channel: int, printed: int) -> NoReturn:
    try:
        os.close(control)
        os.setpgid(0, 0)
        os.dup2(printed, STDOUT)
        os.dup2(printed, STDERR)
        os.close(printed)
        # Python reseeds its own random module after a fork, but not these.
        for name in ("numpy.random", "sympy.core.random"):
            if name in sys.modules:
                seed = int.from_bytes(os.urandom(4), "little")
                sys.modules[name].seed(seed)
        _serve(module, confinement, channel, channel)
    finally:
        os._exit(1)  # never return into the warm process's loop


def _serve(module: ModuleType, confinement: Confinement, requests: int, replies: int, spawned_by: int = 0) -> NoReturn:
    """Give up rights, greet the caller, then answer until killed."""
    status = 1
    try:
        _confine_and_greet(confinement, replies, spawned_by)
        _thread.stack_size(THREAD_STACK_BYTES)
        gc.enable()
        _answer_requests(module, requests, replies)
    except MemoryError:
        status = protocol.OUT_OF_MEMORY
    except messages.TooLarge:
        status = protocol.REPLY_TOO_LARGE
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(status)


def _confine_and_greet(confinement: Confinement, replies: int, spawned_by: int) -> None:
    """The greeting is this process's id, and why it could not be confined, if so."""
    pid = os.getpid()
    try:
        confinement.enter(die_with_parent=not spawned_by)
    except OSError as error:
        refusal = f"the system refused to confine a process ({error})"
        _write(replies, messages.encode([pid, refusal]))
        raise
    if spawned_by:
        end_with(spawned_by)
    _write(replies, messages.encode([pid, ""]))


def _answer_requests(module: ModuleType, requests: int, replies: int) -> None:
    pid = os.getpid()
    read = partial(os.read, requests)
    while True:
        number, name, arguments = messages.receive(read)
        function = _reachable if name == protocol.PROBE else getattr(module, name)
        answer = _call_and_flush(function, arguments)
        if os.getpid() != pid:
            return  # the learner's code forked, and this is the copy
        reply = messages.encode([number, answer])
        messages.length(reply)  # raises TooLarge
        _write(replies, reply)


def _call_and_flush(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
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
    """Make one stream for output and errors, to keep their order. It is flushed by line, so a crash loses little."""
    file = io.BufferedWriter(io.FileIO(STDOUT, "w", closefd=False))
    stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="\n", line_buffering=True)
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        setattr(sys, name, stream)


def _write(descriptor: int, message: bytes) -> None:
    unsent = memoryview(message)
    while unsent:
        written = os.write(descriptor, unsent)
        unsent = unsent[written:]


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
