"""End with the process that wanted the work done, even if that one was killed outright."""

import os
import sys
from contextlib import suppress
from time import sleep  # by name, since the runner may replace time.sleep

SECONDS_BETWEEN_LOOKS = 0.2


def exit_if_orphaned() -> None:
    """Exit if this is a pool's worker, and the pool's process has gone. SystemExit lets it close its sandbox."""
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing is None:
        return
    parent = multiprocessing.parent_process()
    # Workers that were forked later hold open the pipe that is_alive() looks at, so the last one ends first.
    if parent and not parent.is_alive():
        raise SystemExit(1)


def end_with(caller: int) -> None:
    """End this process when the caller ends. It is for a spawned child, which no warm process looks after.

    Call it after the confinement is entered: a thread that starts before that keeps all its rights.
    """
    import threading

    def wait_and_exit() -> None:
        _wait_for_end_of(caller)
        os._exit(1)

    with suppress(RuntimeError):  # the `user` level may refuse threads
        threading.Thread(target=wait_and_exit, daemon=True).start()


def _wait_for_end_of(caller: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, caller)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == caller:
            sleep(SECONDS_BETWEEN_LOOKS)
