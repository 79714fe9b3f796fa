"""Let a whole script pause and recurse as it may on the learner's own machine."""

import sys
import time

from grader.execute.runner.patches import runner_patches

NOTEBOOK_DEPTH = 3_000  # IPython raises Python's limit of recursion to this
SPARE_DEPTH = 100  # for the runner's own calls, and the tracer's


def skip_sleeps() -> None:
    """Make time.sleep return at once. A pause is for a person who watches the output."""
    runner_patches.set_function(time, "sleep", lambda seconds: None)


def leave_room_for_recursion(notebook: bool) -> None:
    """Make the script's limit of recursion count the script's own calls only."""
    set_limit = sys.setrecursionlimit

    def set_higher_limit(limit: int) -> None:
        set_limit(limit + SPARE_DEPTH)

    runner_patches.set_function(sys, "setrecursionlimit", set_higher_limit)
    if notebook:
        runner_patches.change("recursion limit", sys.getrecursionlimit, set_limit, NOTEBOOK_DEPTH)
