"""Interrupt code that has used up its processor time, with an exception whose traceback shows the line."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from grader.execute.runner.values import OutOfTime

TICK = 0.02  # seconds between looks at the clock, where the system has no timer for it


def cpu_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Raise OutOfTime in the block after this much processor time. The sandbox's own limit backs this up."""
    if seconds is None:
        return nullcontext()
    return timed_by_a_thread(seconds) if sys.platform == "win32" else timed_by_the_system(seconds)


def interrupt(*_: object) -> None:
    raise OutOfTime


@contextmanager
def timed_by_the_system(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def timed_by_a_thread(seconds: float) -> Iterator[None]:
    deadline = time.process_time() + seconds
    finished = threading.Event()

    def keep_time() -> None:
        while not finished.wait(TICK):
            if time.process_time() > deadline:
                _thread.interrupt_main(signal.SIGTERM)
                return

    signal.signal(signal.SIGTERM, interrupt)
    timer = threading.Thread(target=keep_time, daemon=True)
    timer.start()
    try:
        yield
    finally:
        finished.set()
        timer.join()  # or a late interrupt could land in the code that follows
