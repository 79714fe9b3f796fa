"""Two ways to start a child: fork it from a warm process, or spawn a new interpreter."""

import os
import queue
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any, Protocol

from grader.execute.executor import ExecutorFault
from grader.execute.sandbox import protocol
from grader.execute.sandbox.monitor import TICK
from grader.execute.sandbox.protocol import ServerSetup

PATIENCE = 300.0  # seconds for gdlab's own steps; matplotlib's first search for fonts can take a minute
CHUNK = 1 << 16  # bytes to read at once
MAX_LOG = 2000  # bytes to quote from the end of what a dead warm process printed
PACKAGES = os.path.abspath(os.path.join(__file__, "..", "..", "..", ".."))  # holds gdlab/ and grader/
START = "import sys; sys.path[:] = sys.argv[4:]; from grader.execute.sandbox.server import main; main(*sys.argv[1:4])"

# All that a server learns of the caller's environment: what an interpreter may need in order to start.
INHERITED = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME"]
if sys.platform == "win32":
    INHERITED += ["PATH", "SYSTEMROOT", "WINDIR"]
ENVIRONMENT = {
    "HOME": os.devnull,  # libraries read settings there: neither the instructor's nor a learner's may count
    "USERPROFILE": os.devnull,
    "USER": "student",
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
    "JOBLIB_MULTIPROCESSING": "0",  # so that scikit-learn's n_jobs needs no process
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class Channel(Protocol):
    """The part of a socket that a SandboxChild uses. Both directions raise TimeoutError after a tick."""

    def send(self, data: memoryview, /) -> int: ...
    def recv(self, size: int, /) -> bytes: ...
    def close(self) -> None: ...


class Launcher(Protocol):
    """Starts and ends children, one at a time."""

    def start_child(self, setup: ServerSetup) -> tuple[Channel, IO[bytes]]:
        """Return the channel to a new child, and the file that it prints to."""

    def end_child(self) -> int:
        """Kill the child and what it started, wait until it has gone, and return its exit status."""

    def close(self) -> None: ...


class Forker:
    """Forks children from a warm process. Requests and replies go straight to the child, so that never holds one."""

    def __init__(self, module: str, home: str) -> None:
        self._module = module
        self._home = home
        self._start()

    def _start(self) -> None:
        self._control, theirs = socket.socketpair()
        self._control.settimeout(PATIENCE)
        self._log = _nameless_file()
        self._setup: ServerSetup | None = None
        with theirs:
            self._process = _start_server("warm", self._module, self._home, theirs, self._log, self._log)

    def start_child(self, setup: ServerSetup) -> tuple[Channel, IO[bytes]]:
        from grader.execute import messages

        if self._setup is not None and self._process.poll() is not None:
            self.close()
            self._start()
        ours, theirs = socket.socketpair()
        ours.settimeout(TICK)
        printed = _nameless_file()
        # If the warm process has died, the child's greeting never comes, and end_child says why.
        with theirs, suppress(OSError):
            if setup is not self._setup:
                self._setup = setup
                self._control.sendall(protocol.SET_UP + messages.encode(setup))
            descriptors = [theirs.fileno(), printed.fileno()]
            socket.send_fds(self._control, [protocol.FORK], descriptors)
        return ours, printed

    def end_child(self) -> int:
        try:
            self._control.sendall(protocol.KILL)
            return int(self._control.recv(16))
        except (OSError, ValueError):
            self._process.kill()
            self._process.wait()
            self._log.seek(0)
            log = self._log.read()[-MAX_LOG:].decode("utf-8", "replace")
            raise ExecutorFault(f"The grader's warm process has ended.\n{log}".strip()) from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._control.close()
        self._log.close()


class Spawner:
    """Starts an interpreter for each child, where fork is missing or unsafe. The next is always starting already."""

    def __init__(self, module: str, home: str) -> None:
        self._module = module
        self._home = home
        self._spare = self._start()

    def _start(self) -> tuple[subprocess.Popen, IO[bytes]]:
        printed = _nameless_file()
        pipe = subprocess.PIPE
        process = _start_server("single", self._module, self._home, pipe, pipe, printed)
        return process, printed

    def start_child(self, setup: ServerSetup) -> tuple[Channel, IO[bytes]]:
        from grader.execute import messages

        next_spare = self._start()
        self._process, printed = self._spare
        self._spare = next_spare
        channel = Pipes(self._process)
        channel.send(memoryview(messages.encode(setup)))
        return channel, printed

    def end_child(self) -> int:
        return _kill_family(self._process)

    def close(self) -> None:
        process, printed = self._spare
        _kill_family(process)
        process.communicate()
        printed.close()


class Pipes:
    """A process's standard input and output as a Channel. Windows can wait on a pipe only in a thread."""

    def __init__(self, process: subprocess.Popen) -> None:
        self._outgoing: queue.SimpleQueue[memoryview | None] = queue.SimpleQueue()
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._unread = b""
        self._closed = False
        threading.Thread(target=self._write, args=[process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[process.stdout], daemon=True).start()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # the reader reports a child that has gone
            for data in iter(self._outgoing.get, None):
                while data:
                    written = pipe.write(data)
                    data = data[written:]

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._closed:
                chunk = pipe.read(CHUNK)
                if not chunk:
                    break
                self._incoming.put(chunk)
        self._incoming.put(b"")

    def send(self, data: memoryview) -> int:
        self._outgoing.put(data)
        return len(data)

    def recv(self, size: int) -> bytes:
        try:
            data = self._unread or self._incoming.get(timeout=TICK)
        except queue.Empty:
            raise TimeoutError from None
        self._unread = data[size:]
        return data[:size]

    def close(self) -> None:
        self._closed = True
        self._outgoing.put(None)
        while not self._incoming.empty():  # the reader may be waiting for room
            self._incoming.get()


def _start_server(role: str, module: str, home: str, stdin: Any, stdout: Any, stderr: Any) -> subprocess.Popen:
    """Start an interpreter that runs server.py."""
    folders = [os.path.abspath(entry) for entry in sys.path]
    # The current folder may be a student's, with a random.py of its own.
    path = [folder for folder in folders if folder != os.getcwd()]
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-s", "-c", START, role, module, home, *path, PACKAGES],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        bufsize=0,
        cwd=os.path.abspath(os.sep),
        env={**ENVIRONMENT, **inherited},
        start_new_session=True,  # no terminal: Ctrl-C is for the caller, which then ends its servers
    )


def _kill_family(process: subprocess.Popen) -> int:
    """Kill a process and all that it started, and return its exit status."""
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
                if sys.platform == "win32":
                    descendant.wait(PATIENCE)  # until it has gone, its scratch folder cannot be removed
    if sys.platform != "win32" and process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    return process.wait()


def _nameless_file() -> IO[bytes]:
    if sys.platform == "linux" and hasattr(os, "memfd_create"):  # quicker, and works on a full disk
        return open(os.memfd_create("output"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
