"""Run learner code in another process, and get plain data back.

    caller                                  worker (a fresh interpreter)
    box.py     Sandbox                      worker.py   warm up, fork, answer
    launch.py  start and end processes      confine.py  give up rights
    child.py   ask, and blame               landlock.py, seccomp.py, seatbelt.py
    watch.py   measure a running child
    places.py, probe.py, scratch.py         both sides: messages.py, records.py, orphans.py

docs/confinement.md says what is promised.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from grader.execute.sandbox.records import Limits

if TYPE_CHECKING:
    from grader.execute.sandbox.box import Sandbox
    from grader.execute.sandbox.child import Child

__all__ = ["Child", "Limits", "Sandbox"]


def __getattr__(name: str) -> type:
    # The worker imports this package too, and should load nothing of the caller's side.
    homes = {"Sandbox": "box", "Child": "child"}
    if name not in homes:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{homes[name]}"), name)
