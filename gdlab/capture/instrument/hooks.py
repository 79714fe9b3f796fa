"""What instrumented code calls: this module is its `__gdlab__`."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gdlab.capture import HOOKS
from gdlab.capture.instrument.helpers import helper_calls
from gdlab.capture.instrument.loop import RunningLoop
from gdlab.capture.instrument.session import CaptureSession
from gdlab.capture.search.probe import Pointers
from gdlab.capture.search.snapshot import small_arrays_in
from gdlab.capture.sink import Sink

session: CaptureSession | None = None  # with none, the hooks do nothing


def enter(site: int, depth: int = 1) -> RunningLoop | None:
    """A loop starts, in the frame so many calls up. None if it is of no interest."""
    if session is None or session.is_following or site in session.dismissed:
        return None
    return session.enter(site, sys._getframe(depth))


def called(site: int) -> None:
    """A function starts."""
    frame = sys._getframe(1)
    helper_calls.latest[frame.f_code] = site, frame


def recur(site: int) -> RunningLoop | None:
    """A function that calls itself starts. Its first call is a loop, and each further call ends a pass."""
    if session is None or session.thread != threading.get_ident():
        return None
    for loop in session.loops:
        if loop.site == site:
            loop.frame = sys._getframe(1)
            loop.tick()
            return None
    return enter(site, depth=2)


def returning(site: int, value: Any) -> Any:
    """Such a function returns. The deepest call may return an update that no further call receives, so keep that."""
    if session is None:
        return value
    for loop in session.loops:
        if loop.site == site and loop.frame is sys._getframe(1):
            with suppress(Exception):
                loop.returned = small_arrays_in(value)
    return value


@contextmanager
def capturing(sink: Sink, namespace: dict[str, Any], pointers: Pointers) -> Iterator[None]:
    """Within this, instrumented code reports to the sink."""
    global session
    outer_session = session
    own_session = CaptureSession(sink, pointers)
    session = own_session
    adopt(namespace)
    try:
        yield
    finally:
        error = sys.exc_info()[1]
        own_session.leave_all(interrupted=error is not None)
        session = outer_session
        helper_calls.want(False)


def adopt(namespace: dict[str, Any]) -> None:
    """Let a module's instrumented code find the hooks, and the hooks find its variables."""
    namespace[HOOKS] = sys.modules[__name__]
    if session:
        module_name = namespace.get("__name__", "")
        session.modules[module_name] = namespace
