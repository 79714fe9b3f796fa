"""Measure a running child from outside, where its code cannot interfere."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from grader.execute import scratch
from grader.execute.executor import Stopped
from grader.execute.limits import MB, Limits, out_of_memory, out_of_time
from grader.execute.sandbox.orphans import exit_if_orphaned

TICK = 0.05  # seconds between looks; most children are gone before the first
PYTHON_MB = 192  # allowed for the interpreter and the preloaded libraries


class ProcessUsage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    threads: int
    written_bytes: int


class Monitor:
    """Keeps the limits that the kernel does not."""

    def __init__(self, pid: int, home: str, limits: Limits, is_alone: bool, given_bytes: int) -> None:
        """`is_alone` says that the child cannot start processes. `given_bytes` is the room that its own files took."""
        self._pid = pid
        self._home = home
        self._limits = limits
        self._is_alone = is_alone
        self._max_file_bytes = limits.scratch_mb * MB + given_bytes
        self._next_look = time.monotonic() + TICK
        self.start_clocks(0.0)

    def start_clocks(self, cpu_seconds: float) -> None:
        """Begin to time one request."""
        self._cpu_seconds = cpu_seconds
        self._wall_seconds = self._limits.wall_seconds + 3 * cpu_seconds
        self._began = time.monotonic()
        self._cpu_before: float | None = None  # read at the first look, so that a quick request pays nothing

    def look(self) -> None:
        """Raise Stopped if the child is past a limit, and EOFError if it has died."""
        if time.monotonic() < self._next_look:
            return
        exit_if_orphaned()
        usage = _total_usage(self._processes())
        if usage:
            self._stop_if_past_a_limit(usage)
        waited = time.monotonic() - self._began
        if waited > self._wall_seconds:
            raise Stopped("wall", f"Timed out: the code was still waiting after {self._wall_seconds:g} s.")
        self._next_look = time.monotonic() + TICK

    def _processes(self) -> list[Any]:
        """The child, and all that it has started."""
        import psutil

        try:
            child = psutil.Process(self._pid)
            if child.status() == psutil.STATUS_ZOMBIE:
                raise EOFError
            if self._is_alone:
                return [child]
            return [child, *child.children(recursive=True)]
        except psutil.NoSuchProcess:
            raise EOFError from None

    def _stop_if_past_a_limit(self, usage: ProcessUsage) -> None:
        limits = self._limits
        if self._cpu_before is None:
            self._cpu_before = usage.cpu_seconds
        if usage.cpu_seconds - self._cpu_before > self._cpu_seconds:
            raise out_of_time(self._cpu_seconds)
        if usage.memory_bytes > (limits.memory_mb + PYTHON_MB) * MB:
            raise out_of_memory(limits)
        if usage.threads > limits.processes:
            raise Stopped("memory", f"The code started more than {limits.processes} threads or processes.")
        room = self._max_file_bytes
        if usage.written_bytes > room or scratch.holds_more_than(self._home, room):
            raise Stopped("output", f"The code wrote more than {limits.scratch_mb} MB of files, or too many.")


def _total_usage(processes: list[Any]) -> ProcessUsage | None:
    """What these processes use together. None if none of them could be measured."""
    import psutil

    usages = []
    for process in processes:
        with suppress(psutil.Error), process.oneshot():
            usages.append(_usage_of(process))
    if not usages:
        return None
    totals = [sum(amounts) for amounts in zip(*usages)]
    return ProcessUsage(*totals)


def _usage_of(process: Any) -> ProcessUsage:
    return ProcessUsage(
        cpu_seconds=sum(process.cpu_times()[:4]),  # its own, and that of the subprocesses it has waited for
        memory_bytes=process.memory_info().rss,
        threads=process.num_threads(),
        written_bytes=_written_bytes(process.pid),
    )


def _written_bytes(pid: int) -> int:
    """What Linux says the process has written. That counts files with no name, which no look at the folder finds."""
    try:
        with open(f"/proc/{pid}/io") as file:
            counts = dict(line.split(": ") for line in file)
        return int(counts["write_bytes"]) - int(counts["cancelled_write_bytes"])
    except (OSError, KeyError):
        return 0
