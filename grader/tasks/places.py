"""Point a diagnosis at a line of the learner's file."""

from msgspec.structs import replace

from grader.execute.code import Code
from grader.records.result import Diagnosis

MAX_QUOTED = 200  # characters of the line


def located(diagnosis: Diagnosis, code: Code) -> Diagnosis:
    """With the line's place and text filled in. A line that the file does not have is dropped."""
    line = diagnosis.line
    if line is None or not code.has_line(line):
        return replace(diagnosis, line=None)
    text = code.source.lines[line - 1].strip()
    return replace(diagnosis, where=code.source.where(line), code=text[:MAX_QUOTED])
