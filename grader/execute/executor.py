"""Where a learner's code runs. The grader is handed an executor, and knows only this much of it."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Child(Protocol):
    """A fresh copy of the runner, with a folder of its own."""

    def ask(self, request: str, arguments: dict[str, Any], /, seconds: float) -> Any:
        """Call the runner's function of this name. Raises Stopped if the child had to be stopped."""

    def output(self) -> str:
        """What the code has printed."""


class Executor(Protocol):
    def child(self, files: Mapping[str, bytes], preload: Sequence[str]) -> AbstractContextManager[Child]:
        """A child whose folder holds these files. `preload` names modules that it will import."""
