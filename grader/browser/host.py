"""What Python needs of the worker that it runs in: a watch on code that may never end, and SymPy, which comes late."""

import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from grader.execute.executor import Child, Meanwhile

if TYPE_CHECKING:
    from grader.execute.in_process import InProcessChild

LATE_PACKAGES = ("sympy", "mpmath")


class NotFetchedYet(BaseException):
    """Gives up a request that needs SymPy. The worker makes it again once that has arrived."""


class Worker:
    """The worker puts its own functions in place of these."""

    watch: Callable[[float | None], object] = staticmethod(lambda seconds: None)  # the learner's code has this long
    sound_alarms: Callable[[int], object] = staticmethod(lambda number: None)  # this signal every second, or 0
    want_algebra: Callable[[], bool] = staticmethod(lambda: True)  # says whether SymPy is here


class LateFinder:
    """Comes last among the finders, so it is asked only for what is missing."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name in LATE_PACKAGES and not Worker.want_algebra():
            raise NotFetchedYet


def connect(
    watch: Callable[[float | None], object], sound_alarms: Callable[[int], object], want_algebra: Callable[[], bool]
) -> None:
    Worker.sound_alarms = sound_alarms
    Worker.watch = watch
    Worker.want_algebra = want_algebra
    sys.meta_path.append(LateFinder())


class WatchedExecutor:
    """Runs code in this process, under the page's watch. Only the page can stop code that InProcess cannot."""

    @contextmanager
    def child(self, files: Mapping[str, bytes], preload: Sequence[str], meanwhile: Meanwhile = None) -> Iterator[Child]:
        from grader.execute.in_process import InProcess  # it loads NumPy

        with InProcess().child(files, preload, meanwhile) as child:
            yield WatchedChild(child)


@contextmanager
def watched(seconds: float | None) -> Iterator[None]:
    Worker.watch(seconds)
    try:
        yield
    finally:
        Worker.watch(None)


class WatchedChild:
    def __init__(self, child: "InProcessChild") -> None:
        self._child = child

    def ask(self, request: str, arguments: dict[str, Any], /, seconds: float) -> Any:
        with self._with_alarms() if request == "experiment" else watched(seconds):
            return self._child.ask(request, arguments, seconds=seconds)

    @contextmanager
    def _with_alarms(self) -> Iterator[None]:
        """The search for a faulty line counts its tries, not its time. But an edit can make one line endless."""
        signal.signal(signal.SIGALRM, lambda *_: self._child.interrupt_if_stuck())
        Worker.sound_alarms(signal.SIGALRM.value)
        try:
            with watched(None):
                yield
        finally:
            Worker.sound_alarms(0)

    def output(self) -> str:
        return self._child.output()
