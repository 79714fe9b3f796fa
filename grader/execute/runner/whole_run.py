"""Run a whole file as Python would, up to its first error, with capture's hooks in it."""

import pickle
from pathlib import Path
from typing import Any

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.sink import Tape
from grader.execute.runner import allowances, imports
from grader.execute.runner.environment.idle_pyplot import idle_use
from grader.execute.runner.program import Program
from grader.execute.runner.values import Plain, plain_failure

MAX_NUMBERS = 2_000_000  # on the tape


class ShortTape(Tape):
    """A tape that takes no more once it is full. A fit that it cuts short has no "end"."""

    numbers_left = MAX_NUMBERS

    def steps(self, block: dict[str, Any], doubt: str) -> None:
        self.numbers_left -= sum(values.size for values in block.values())
        if self.numbers_left >= 0:
            super().steps(block, doubt)

    def end(self, ending: Any) -> None:
        if self.numbers_left >= 0:
            super().end(ending)


def traced_run(program: Program, pickled_tree: bytes, missing: list[str], seconds: float) -> Plain:
    """The `missing` packages can be imported, and fail only where they are used."""
    for package in missing:
        imports.stand_in_for(package)
    allowances.skip_sleeps()
    program.seed_once()
    tape = ShortTape()
    failure = None
    try:
        with program.limit(seconds):
            run_tree(pickle.loads(pickled_tree), program.file, program.globals, tape, folder=Path.cwd())
    except SystemExit as request:
        if request.code:
            failure = plain_failure(request, program.file)
    except BaseException as error:
        program.globals.clear()  # they may have filled the memory
        failure = plain_failure(error, program.file)
    return {"failure": failure, "calls": tape.calls, "drew": idle_use.was_called}
