"""What the caller and the server say to each other, besides the runner's requests."""

from typing import NamedTuple

from grader.execute.executor import ExecutorFault

# The caller's orders to the warm process.
SET_UP = b"S"  # a ServerSetup follows
FORK = b"F"  # with the child's socket, and the file that it prints to
KILL = b"K"  # the answer is the child's exit status

# A child that knows why it cannot answer says so with its exit status.
OUT_OF_MEMORY = 101
REPLY_TOO_LARGE = 102

PROBE = "<probe>"  # a request that the server answers itself; no function can have this name


class ServerSetup(NamedTuple):
    """What a server must know before it starts a child."""

    level: str  # of confinement
    home: str
    readable: list[str]
    listable: list[str]
    limits: list[float]  # the fields of Limits
    caller: int  # its process id
    preload: list[str]
    cache: str  # a folder that outlives the run


class CannotConfine(ExecutorFault):
    """The system refused a step of the confinement."""
