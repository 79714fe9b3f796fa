"""Measure a running child from outside, where its code cannot interfere."""

import time
from contextlib import suppress
from typing import Any

from grader.execute.executor import Stopped
from grader.execute.sandbox import scratch
from grader.execute.sandbox.orphans import exit_if_orphaned
from grader.execute.sandbox.records import MB, Limits

TICK = 0.05  # seconds between looks; most children are gone before the first
PYTHON_MB = 192  # allowed for the interpreter and the preloaded libraries


class Watch:
    def __init__(self, pid: int, home: str, limits: Limits, alone: bool, given: int) -> None:
        """`alone` says that the child cannot start processes; `given` is the room its own files took."""
        self._pid = pid
        self._home = home
        self._limits = limits
        self._alone = alone
        self._room = limits.scratch_mb * MB + given
        self._next_look = time.monotonic() + TICK
        self.begin(0.0)

    def begin(self, seconds: float) -> None:
        """Start the clocks for one ask."""
        self._seconds = seconds
        self._wall_seconds = self._limits.wall_seconds + 3 * seconds
        self._began = time.monotonic()
        self._cpu_before: float | None = None  # read at the first look, so that a quick ask pays nothing

    def look(self) -> None:
        """Raise Stopped if the child is past a limit, and EOFError if it has died."""
        if time.monotonic() < self._next_look:
            return
        exit_if_orphaned()
        import psutil

        try:
            family = [psutil.Process(self._pid)]
            if family[0].status() == psutil.STATUS_ZOMBIE:
                raise EOFError
            family += [] if self._alone else family[0].children(recursive=True)
        except psutil.NoSuchProcess:
            raise EOFError from None
        usages = []
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                usages.append(_usage(process))
        if usages:
            self._judge(*map(sum, zip(*usages)))
        if time.monotonic() - self._began > self._wall_seconds:
            raise Stopped("wall", f"Timed out: the code was still waiting after {self._wall_seconds:g} s.")
        self._next_look = time.monotonic() + TICK

    def _judge(self, cpu: float, memory: float, threads: float, written: float) -> None:
        limits = self._limits
        if self._cpu_before is None:
            self._cpu_before = cpu
        if cpu - self._cpu_before > self._seconds:
            raise Stopped("cpu", f"Timed out: the code used more than {self._seconds:g} s of processor time.")
        if memory > (limits.memory_mb + PYTHON_MB) * MB:
            raise out_of_memory(limits)
        if threads > limits.processes:
            raise Stopped("memory", f"The code started more than {limits.processes} threads or processes.")
        if written > self._room or scratch.holds_more_than(self._home, self._room):
            raise Stopped("output", f"The code wrote more than {limits.scratch_mb} MB of files, or too many.")


def _usage(process: Any) -> tuple[float, int, int, int]:
    """CPU seconds, bytes of memory, threads, and bytes written to disk."""
    cpu = sum(process.cpu_times()[:4])  # its own, and that of the subprocesses it has waited for
    return cpu, process.memory_info().rss, process.num_threads(), _written(process.pid)


def _written(pid: int) -> int:
    """Linux counts what is written to files that have no name, which no look at the folder would find."""
    try:
        with open(f"/proc/{pid}/io") as file:
            counts = dict(line.split(": ") for line in file)
        return int(counts["write_bytes"]) - int(counts["cancelled_write_bytes"])
    except (OSError, KeyError):
        return 0


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped("memory", f"The code needed more than {limits.memory_mb} MB of memory.")
