"""Which of a script's failed lines is to blame for which measure."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.diagnose.findings import Findings
from grader.diagnose.general import from_failure
from grader.outcome import Failure
from grader.result import Diagnosis
from grader.scripts.claims import LABELS
from grader.scripts.run import Run
from grader.scripts.work import Work
from grader.spec import Measure, Task

# The words only decide where a failure is reported. Marks never depend on them.
PREPARES = re.compile(r"std|scal|norm|axis|ones|stack|read_|load", re.IGNORECASE)
MENTIONS = {**LABELS, "cost-plot": re.compile(r"plt|plot|\bax")}


@dataclass(frozen=True)
class Breakage:
    start: int  # the line on which its top-level statement starts
    diagnosis: Diagnosis
    text: str = ""  # of the exception

    @property
    def line(self) -> int:
        return self.diagnosis.line or self.start


def breakage(work: Work, measure: Measure, blamed: Collection[int | None]) -> Breakage | None:
    """`blamed` has the lines that earlier measures have reported."""
    source, broken = work.source, sorted(breakages(work.run), key=lambda each: each.start)
    loop = (work.seen.fit.line("loop", source.name) if work.seen else None) or 0

    def text(first: int, last: int) -> str:
        return "\n".join(source.lines[first - 1 : last])

    if measure == "data":
        before = [each for each in broken if each.line < loop or not loop]
        found = [each for each in before if PREPARES.search(text(each.line, each.line))]
    elif measure == "steps":
        found = [each for each in broken if each.line >= loop] or broken
    else:
        ends = {node.lineno: node.end_lineno or 0 for node in source.tree.body}
        found = [e for e in broken if MENTIONS[measure].search(text(e.start, ends.get(e.start, e.start)))]
        # A failure inside a function, such as main(), takes the rest of that with it.
        found = found or [each for each in broken if each.line in blamed or each.line < each.start]
    return found[0] if found else None


def breakages(run: Run) -> Iterator[Breakage]:
    for problem in run.script.source.problems:
        yield Breakage(problem.line, Diagnosis("syntax-error", problem.message, problem.line))
    for start, failure in [*run.attempt.load_failures.items(), *([(0, run.stop)] if run.stop else [])]:
        if not is_ours(failure):
            yield Breakage(start, from_failure(failure, Findings("", Task(), []), quote=True), failure.text)


def is_ours(failure: Failure) -> bool:
    """A placeholder, or a notebook's call of check()."""
    return failure.kind == "todo" or (failure.kind == "forbidden" and failure.text.startswith(("gdlab", "grader")))
