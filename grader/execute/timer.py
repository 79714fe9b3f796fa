"""A TimeLimit that interrupts code with a signal. The sandbox and the answer key both use it."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from grader.execute.executor import OutOfTime

SECONDS_BETWEEN_LOOKS = 0.02  # at the clock, where the system has no timer for it


def cpu_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise OutOfTime in the block after this much processor time.

    Only the main thread can be interrupted, and a browser has no signals. There this sets no limit.
    """
    if threading.current_thread() is not threading.main_thread():
        return nullcontext()
    if sys.platform == "emscripten":
        return nullcontext()
    if sys.platform == "win32":
        return _timed_by_a_thread(seconds)
    return _timed_by_the_system(seconds)


def _interrupt(*_: object) -> None:
    raise OutOfTime


@contextmanager
def _timed_by_the_system(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGPROF, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _timed_by_a_thread(seconds: float) -> Iterator[None]:
    deadline = time.process_time() + seconds
    finished = threading.Event()

    def keep_time() -> None:
        while not finished.wait(SECONDS_BETWEEN_LOOKS):
            if time.process_time() > deadline:
                _thread.interrupt_main(signal.SIGTERM)
                return

    signal.signal(signal.SIGTERM, _interrupt)
    timer = threading.Thread(target=keep_time, daemon=True)
    timer.start()
    try:
        yield
    finally:
        finished.set()
        timer.join()  # or a late interrupt could land in the code that follows
