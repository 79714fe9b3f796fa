"""Where a learner's code runs. The grader is handed an executor, and knows only this much of it.

An executor hosts the runner (runner/), and passes requests to it. There are two:
sandbox/ gives each child a process of its own, and in_process.py needs no process, thread or signal.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

RUNNER = "grader.execute.runner"
OUR_PACKAGES = ("gdlab", "grader")  # they hold the answers, so the learner's code must not reach them


Meanwhile = Callable[[], object] | None  # work that the grader will have to do anyway, such as a slow import


class Child(Protocol):
    """A fresh copy of the runner, with a folder of its own."""

    def ask(self, request: str, arguments: dict[str, Any], /, seconds: float) -> Any:
        """Call the runner's function of this name. Raises Stopped if the child had to be stopped."""

    def output(self) -> str:
        """What the code has printed since this was last called."""


class Executor(Protocol):
    def child(
        self, files: Mapping[str, bytes], preload: Sequence[str], meanwhile: Meanwhile = None
    ) -> AbstractContextManager[Child]:
        """A child whose folder holds these files. `preload` names modules that it will import.

        An executor that must wait for the child to start calls `meanwhile` first. Any other may ignore it.
        """


class Stopped(Exception):
    """The learner's code is to blame, and its child answers no more.

    The reason is "cpu", "wall", "memory", "output", "crash" or "garbled".
    The text is gdlab's own: nothing that the learner's code wrote gets into it.
    """

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(reason, text)
        self.reason = reason
        self.text = text

    def __str__(self) -> str:
        return self.text


class ExecutorFault(Exception):
    """The grader or the machine failed. This says nothing about the learner's code."""


class OutOfTime(BaseException):
    """Raised inside code that has used up its time, so that the traceback shows the line that it was on."""


# What an executor gives the runner. `with time_limit(seconds):` raises OutOfTime in a block that takes longer.
TimeLimit = Callable[[float], AbstractContextManager[None]]
