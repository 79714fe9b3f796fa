"""Let a whole script pause and recurse as it may on the learner's own machine."""

import sys
import time

NOTEBOOK_DEPTH = 3_000  # IPython raises Python's limit of recursion to this
SPARE_DEPTH = 100  # for the runner's own calls, and the tracer's


def skip_sleeps() -> None:
    """A pause is for a person who watches the output."""
    time.sleep = lambda seconds: None


def leave_room_for_recursion(notebook: bool) -> None:
    """The script's limit of recursion should count the script's own calls only."""
    set_limit = sys.setrecursionlimit
    sys.setrecursionlimit = lambda limit: set_limit(limit + SPARE_DEPTH)
    if notebook:
        set_limit(NOTEBOOK_DEPTH)
