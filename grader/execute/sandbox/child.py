"""The caller's end of one child: ask, wait, and say who is to blame when no answer comes.

A child greets the caller before it reads its first request. Until then no learner code has run, so whatever
goes wrong is a ExecutorFault. From then on nothing that the child sends or does can raise one.
"""

import os
import signal
import time
from contextlib import suppress
from typing import IO, Any

from grader.execute.executor import ExecutorFault, Stopped
from grader.execute.sandbox import messages
from grader.execute.sandbox.launch import PATIENCE, Channel, Launcher
from grader.execute.sandbox.records import (
    MB,
    OUT_OF_MEMORY,
    REPLY_TOO_LARGE,
    CannotConfine,
    Limits,
)
from grader.execute.sandbox.watch import Watch, out_of_memory

CUT = "\n[the rest of the output is left out]\n"


class Child:
    def __init__(self, launcher: Launcher, channel: Channel, printed: IO[bytes], limits: Limits) -> None:
        self._launcher = launcher
        self._channel = channel
        self._printed = printed  # the child's standard output and error: a file, so printing never blocks
        self._limits = limits
        self._kept = b""
        self._asks = 0
        self._ended = False
        self._stopped: Stopped | None = None

    def await_greeting(self, home: str, alone: bool, given: int) -> None:
        deadline = time.monotonic() + PATIENCE

        def read(size: int) -> bytes:
            while time.monotonic() < deadline:
                try:
                    return self._channel.recv(size)
                except TimeoutError:
                    continue
            raise EOFError

        try:
            pid, refusal = messages.receive(read)
        except (EOFError, OSError, messages.Garbled):
            self._launcher.end_child()
            self._collect_output()
            raise ExecutorFault(f"The process for the code did not start.\n{self.output()}".strip()) from None
        if refusal:
            raise CannotConfine(refusal)
        self._watch = Watch(pid, home, self._limits, alone, given)

    def ask(self, function: str, arguments: dict[str, Any], seconds: float) -> Any:
        """Call a function of the sandbox's module in the child, with `seconds` of CPU time to answer in."""
        if self._stopped:
            raise self._stopped
        if self._ended:
            raise ExecutorFault("This child has ended.")
        self._asks += 1
        request = messages.encode([self._asks, function, arguments])
        self._watch.begin(seconds)
        try:
            try:
                self._send(request)
                answer = self._receive()
            except (EOFError, ConnectionError):
                raise self._cause_of_death() from None
            except messages.TooLarge:
                raise _too_large() from None
            except messages.Garbled:
                raise Stopped("garbled", "The code interfered with the grader's connection to it.") from None
            self._refuse_flood()
        except Stopped as stopped:
            self._end()
            self._stopped = stopped
            raise
        finally:
            self._collect_output()
        return answer

    def output(self) -> str:
        """What the child has printed since the last call, up to the limit."""
        limit = self._limits.output_kb * 1024
        kept, self._kept = self._kept, b""
        return kept[:limit].decode("utf-8", "replace") + (CUT if len(kept) > limit else "")

    def close(self) -> None:
        try:
            self._end()
        except ExecutorFault:
            pass  # the answers so far stand, and the next child starts a new warm process
        finally:
            self._channel.close()
            self._printed.close()

    def _send(self, request: bytes) -> None:
        unsent = memoryview(request)
        while unsent:
            try:
                unsent = unsent[self._channel.send(unsent) :]
            except TimeoutError:
                self._refuse_flood()
            self._watch.look()

    def _receive(self) -> Any:
        reply = bytearray()
        while len(reply) < messages.HEADER.size or len(reply) < messages.length(reply):
            try:
                chunk = self._channel.recv(1 << 16)
                if not chunk:
                    raise EOFError
                reply += chunk
            except TimeoutError:
                self._refuse_flood()
            self._watch.look()
        match messages.decode(reply):
            case [int(number), answer] if number == self._asks:
                return answer
        raise messages.Garbled("not the answer to this request")

    def _printed_size(self) -> int:
        return os.fstat(self._printed.fileno()).st_size

    def _refuse_flood(self) -> None:
        if self._printed_size() >= self._limits.file_mb * MB:
            raise Stopped("output", f"The code printed more than {self._limits.file_mb} MB.")

    def _collect_output(self) -> None:
        if not self._printed_size():
            return
        with suppress(OSError):  # the child can set the file's flags, but must not raise errors here
            self._printed.seek(0)
            self._kept += self._printed.read(self._limits.output_kb * 1024 + 1 - len(self._kept))
            self._printed.seek(0)  # the child shares this position
            self._printed.truncate()

    def _end(self) -> int | None:
        if self._ended:
            return None
        self._ended = True
        return self._launcher.end_child()

    def _cause_of_death(self) -> Stopped:
        status = self._end()  # a ExecutorFault if it was the warm process that died
        self._refuse_flood()
        if status == OUT_OF_MEMORY:
            return out_of_memory(self._limits)
        if status == REPLY_TOO_LARGE:
            return _too_large()
        # The status is the learner's to choose, so only the name of a signal is passed on.
        for number in signal.Signals:
            if status == -number and number.name != "SIGKILL":
                return Stopped("crash", f"The code crashed Python ({number.name}).")
        return Stopped("crash", "The code ended Python before it had answered.")


def _too_large() -> Stopped:
    return Stopped("output", "The code returned a value too large to check.")
