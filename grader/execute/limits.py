"""What a child may use, and what is said when it uses more."""

from typing import NamedTuple

from grader.execute.executor import Stopped

MB = 1 << 20
CUT = "\n[the rest of the output is left out]\n"


class Limits(NamedTuple):
    # On top of what Python and the preloaded libraries take. With the grader's own, it fits Gradescope's 768 MB.
    memory_mb: int = 320
    file_mb: int = 32  # one file, and what one ask may print
    scratch_mb: int = 128  # all files together
    output_kb: int = 64  # how much of the printed text is kept
    processes: int = 64  # threads and processes together; a confined child can start only threads
    wall_seconds: float = 4.0  # an ask may last this long, plus three times its CPU limit


DEFAULT_LIMITS = Limits()


class KeptOutput:
    """The start of what a child has printed."""

    def __init__(self, limits: Limits) -> None:
        self._limit = limits.output_kb * 1024
        self._kept = b""

    @property
    def room(self) -> int:
        """How many more bytes are wanted. One past the limit shows that there was more."""
        return self._limit + 1 - len(self._kept)

    def add(self, printed: bytes) -> None:
        self._kept += printed[: self.room]

    def take(self) -> str:
        """The text so far. The next call starts afresh."""
        text = self._kept[: self._limit].decode("utf-8", "replace")
        if len(self._kept) > self._limit:
            text += CUT
        self._kept = b""
        return text


def out_of_time(seconds: float) -> Stopped:
    return Stopped("cpu", f"Timed out: the code used more than {seconds:g} s of processor time.")


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped("memory", f"The code needed more than {limits.memory_mb} MB of memory.")


def printed_too_much(limits: Limits) -> Stopped:
    return Stopped("output", f"The code printed more than {limits.file_mb} MB.")


def reply_too_large() -> Stopped:
    return Stopped("output", "The code returned a value too large to check.")


def ended_early() -> Stopped:
    return Stopped("crash", "The code ended Python before it had answered.")
