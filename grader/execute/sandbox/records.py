"""What a child may use, and the two ways in which it can end early."""

from typing import NamedTuple

from grader.execute.executor import ExecutorFault

MB = 1 << 20

# A worker that knows why it cannot answer says so with its exit status.
OUT_OF_MEMORY = 101
REPLY_TOO_LARGE = 102

PROBE = "<probe>"  # a request that the worker answers itself; no function can have this name


class Limits(NamedTuple):
    # On top of what Python and the preloaded libraries take. With the grader's own, it fits Gradescope's 768 MB.
    memory_mb: int = 320
    file_mb: int = 32  # one file, and what one ask may print
    scratch_mb: int = 128  # all files together
    output_kb: int = 64  # how much of the printed text is kept
    processes: int = 64  # threads and processes together; a confined child can start only threads
    wall_seconds: float = 4.0  # an ask may last this long, plus three times its CPU limit


class CannotConfine(ExecutorFault):
    """The system refused a step of the confinement."""
