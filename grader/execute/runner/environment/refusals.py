"""Refuse what confinement would, also where there is none, and in words that say whose limit it is."""

import errno
import os
from typing import Any, NoReturn

from grader.execute.runner.environment import events
from grader.execute.runner.environment.on_import import set_when_imported, when_imported
from grader.execute.runner.patches import runner_patches

SCREEN_COMMANDS = ("cls", "clear", "pause", "")


def install() -> None:
    runner_patches.set_function(os, "system", skip_command)
    if hasattr(os, "fork"):
        runner_patches.set_function(os, "fork", refuse_process)
    set_when_imported("subprocess", "Popen._execute_child", refuse_process)
    set_when_imported("multiprocessing.process", "BaseProcess.start", refuse_process)
    set_when_imported("multiprocessing.synchronize", "SemLock.__init__", refuse_process)
    set_when_imported("multiprocessing.heap", "Arena.__init__", refuse_process)
    when_imported("socket", close_network)


def close_network(socket: Any) -> None:
    runner_patches.set_function(socket, "getaddrinfo", refuse_network)


def skip_command(command: Any) -> int:
    """Stand in for os.system. It is mostly there to clear the screen, so the code goes on."""
    if str(command).strip() not in SCREEN_COMMANDS:
        events.note("process")
    return 1


def refuse_process(*args: Any, **kwargs: Any) -> NoReturn:
    events.note("process")
    raise PermissionError(errno.EPERM, events.REFUSALS["process"])


def refuse_network(*args: Any, **kwargs: Any) -> NoReturn:
    events.note("network")
    raise PermissionError(errno.EPERM, events.REFUSALS["network"])
