"""Refuse what confinement would, also where there is none, and in words that say whose limit it is."""

import errno
import os
from typing import Any, NoReturn

from grader.execute.runner.environment import events
from grader.execute.runner.environment.patching import when_imported


def install() -> None:
    os.system = skip_command
    if hasattr(os, "fork"):
        os.fork = refuse_process
    when_imported("subprocess", lambda module: setattr(module.Popen, "_execute_child", refuse_process))
    when_imported("multiprocessing.process", lambda module: setattr(module.BaseProcess, "start", refuse_process))
    when_imported("multiprocessing.synchronize", lambda module: setattr(module.SemLock, "__init__", refuse_process))
    when_imported("multiprocessing.heap", lambda module: setattr(module.Arena, "__init__", refuse_process))
    when_imported("socket", lambda module: setattr(module, "getaddrinfo", refuse_network))


def skip_command(command: Any) -> int:
    """It is mostly there to clear the screen, so the code goes on."""
    if str(command).strip() not in ("cls", "clear", "pause", ""):
        events.note("process")
    return 1


def refuse_process(*args: Any, **kwargs: Any) -> NoReturn:
    events.note("process")
    raise PermissionError(errno.EPERM, events.REFUSALS["process"])


def refuse_network(*args: Any, **kwargs: Any) -> NoReturn:
    events.note("network")
    raise PermissionError(errno.EPERM, events.REFUSALS["network"])
