"""Grade in a new interpreter. The solution seeds NumPy and closes figures, and a kernel's are the learner's."""

import subprocess
import sys
from pathlib import Path

import msgspec

from gdlab.errors import InputError
from grader.execute.sandbox import SandboxFault
from grader.exercise.load import load_exercise
from grader.local import local_grader
from grader.records.result import Result, Submission
from grader.student.report import fault_text


class Request(msgspec.Struct):
    spec: str  # the path of an exercise.yaml
    submission: Submission
    algebra: str


def grade_apart(spec: Path, submission: Submission, algebra: str) -> Result | str:
    """Text says why there is no result."""
    done = subprocess.run(
        [sys.executable, "-m", __name__],
        input=msgspec.msgpack.encode(Request(str(spec), submission, algebra)),
        capture_output=True,
        cwd=Path(__file__).parents[2],  # not the learner's folder, which may hold a random.py
    )
    try:
        return msgspec.msgpack.decode(done.stdout, type=Result | str)
    except msgspec.DecodeError:
        return fault_text(SandboxFault(done.stderr.decode(errors="replace")[-2000:]))


def answer(request: Request) -> Result | str:
    try:
        with local_grader(load_exercise(Path(request.spec)), confined=False) as grader:
            return grader.grade(request.submission, algebra=request.algebra)
    except InputError as error:
        return str(error)
    except SandboxFault as fault:
        return fault_text(fault)


if __name__ == "__main__":
    sys.stdout.buffer.write(
        msgspec.msgpack.encode(answer(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Request)))
    )
