"""The caller's end of one child: ask, wait, and say who is to blame when no answer comes.

A child greets the caller before it reads its first request. Until then no learner code has run, so whatever
goes wrong is an ExecutorFault. From then on nothing that the child sends or does can raise one.
"""

import os
import signal
import time
from contextlib import suppress
from typing import IO, Any

from grader.execute import limits, messages
from grader.execute.executor import ExecutorFault, Stopped
from grader.execute.limits import MB, KeptOutput, Limits
from grader.execute.sandbox.launch import CHUNK, PATIENCE, Channel, Launcher
from grader.execute.sandbox.monitor import Monitor
from grader.execute.sandbox.protocol import OUT_OF_MEMORY, REPLY_TOO_LARGE, CannotConfine


class SandboxChild:
    """A Child that is a process."""

    def __init__(self, launcher: Launcher, channel: Channel, printed: IO[bytes], limits: Limits) -> None:
        self._launcher = launcher
        self._channel = channel
        self._printed = printed  # the child's standard output and error: a file, so printing never blocks
        self._limits = limits
        self._output = KeptOutput(limits)
        self._request_number = 0
        self._has_ended = False
        self._stopped: Stopped | None = None

    def await_greeting(self, home: str, is_alone: bool, given_bytes: int) -> None:
        """Wait until the child is confined and ready, and start to measure it."""
        deadline = time.monotonic() + PATIENCE

        def read(size: int) -> bytes:
            while time.monotonic() < deadline:
                with suppress(TimeoutError):
                    return self._channel.recv(size)
            raise EOFError

        try:
            pid, refusal = messages.receive(read)
        except (EOFError, OSError, messages.BadMessage):
            self._launcher.end_child()
            self._collect_output()
            text = f"The process for the code did not start.\n{self.output()}"
            raise ExecutorFault(text.strip()) from None
        if refusal:
            raise CannotConfine(refusal)
        self._monitor = Monitor(pid, home, self._limits, is_alone, given_bytes)

    def ask(self, function: str, arguments: dict[str, Any], seconds: float) -> Any:
        """Call a function of the sandbox's module in the child, with `seconds` of CPU time to answer in."""
        if self._stopped:
            raise self._stopped
        if self._has_ended:
            raise ExecutorFault("This child has ended.")
        self._request_number += 1
        request = messages.encode([self._request_number, function, arguments])
        self._monitor.start_clocks(seconds)
        try:
            answer = self._exchange(request)
            self._stop_if_printed_too_much()
        except Stopped as stopped:
            self._end()
            self._stopped = stopped
            raise
        finally:
            self._collect_output()
        return answer

    def output(self) -> str:
        """What the child has printed since the last call, up to the limit."""
        return self._output.take()

    def close(self) -> None:
        try:
            self._end()
        except ExecutorFault:
            pass  # the answers so far stand, and the next child starts a new warm process
        finally:
            self._channel.close()
            self._printed.close()

    def _exchange(self, request: bytes) -> Any:
        """Send a request and return its answer. Whatever else comes is blamed on the code."""
        try:
            self._send(request)
            return self._receive()
        except (EOFError, ConnectionError):
            raise self._cause_of_death() from None
        except messages.TooLarge:
            raise limits.reply_too_large() from None
        except messages.BadMessage:
            raise Stopped("garbled", "The code interfered with the grader's connection to it.") from None

    def _send(self, request: bytes) -> None:
        unsent = memoryview(request)
        while unsent:
            try:
                sent = self._channel.send(unsent)
                unsent = unsent[sent:]
            except TimeoutError:
                self._stop_if_printed_too_much()
            self._monitor.look()

    def _receive(self) -> Any:
        reply = bytearray()
        while not messages.is_whole(reply):
            try:
                chunk = self._channel.recv(CHUNK)
                if not chunk:
                    raise EOFError
                reply += chunk
            except TimeoutError:
                self._stop_if_printed_too_much()
            self._monitor.look()
        match messages.decode(reply):
            case [int(number), answer] if number == self._request_number:
                return answer
        raise messages.BadMessage("not the answer to this request")

    def _printed_size(self) -> int:
        return os.fstat(self._printed.fileno()).st_size

    def _stop_if_printed_too_much(self) -> None:
        if self._printed_size() >= self._limits.file_mb * MB:
            raise limits.printed_too_much(self._limits)

    def _collect_output(self) -> None:
        if self._printed_size() == 0:
            return
        with suppress(OSError):  # the child can set the file's flags, but must not raise errors here
            self._printed.seek(0)
            printed = self._printed.read(self._output.room)
            self._output.add(printed)
            self._printed.seek(0)  # the child shares this position
            self._printed.truncate()

    def _end(self) -> int | None:
        """Kill the child, and return its exit status. None if it had ended already."""
        if self._has_ended:
            return None
        self._has_ended = True
        return self._launcher.end_child()

    def _cause_of_death(self) -> Stopped:
        status = self._end()  # an ExecutorFault if it was the warm process that died
        self._stop_if_printed_too_much()
        if status == OUT_OF_MEMORY:
            return limits.out_of_memory(self._limits)
        if status == REPLY_TOO_LARGE:
            return limits.reply_too_large()
        # The status is the learner's to choose, so only the name of a signal is passed on.
        for number in signal.Signals:
            if status == -number and number.name != "SIGKILL":
                return Stopped("crash", f"The code crashed Python ({number.name}).")
        return limits.ended_early()
