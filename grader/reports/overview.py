"""A class at a glance: how the scores fall, which mistakes are common, and who needs a look."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from grader.reports.record import ClassRun, Record
from grader.reports.wording import listed, points

BINS = 10


class Mistake(Struct):
    id: str
    message: str  # as the first student to make it was told
    known: bool
    tasks: list[str] = []
    students: list[str] = []


class Concern(Struct, frozen=True):
    student: str
    name: str
    kind: str
    why: str


class Overview(Struct):
    statuses: Counter[str]
    scores: list[float]
    bins: list[int]  # how many are in each tenth of full marks, and last, how many have full marks
    tasks: dict[str, Counter[str]]
    mistakes: list[Mistake] = []
    concerns: list[Concern] = []
    stale: int = 0  # records from a run with another Setup
    from_moodle: bool = False

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


def overview_of(run: ClassRun, records: Iterable[Record]) -> Overview:
    overview = Overview(Counter(), [], [0] * (BINS + 1), defaultdict(Counter))
    mistakes: dict[tuple[str, str], Mistake] = {}
    setup = run.setup.digest
    for record in records:
        overview.statuses[record.status] += 1
        overview.stale += record.setup != setup
        overview.from_moodle |= bool(record.moodle_prefix)
        if record.score is not None:
            overview.scores.append(record.score)
            overview.bins[int(round(BINS * record.score / (record.max_score or 1), 9))] += 1
        if concern := concern_about(record):
            overview.concerns.append(Concern(record.student, record.name, *concern))
        for task in record.tasks:
            overview.tasks[task.name][task.status] += 1
            if task.status == "failed" and (found := task.diagnosis) and not task.same_as:
                # A general kind, such as a wrong shape, is a different mistake in each task.
                key = found.id, "" if found.known else task.name
                mistake = mistakes.setdefault(key, Mistake(found.id, found.message, found.known))
                mistake.tasks += [task.name] if task.name not in mistake.tasks else []
                mistake.students += [record.student] if mistake.students[-1:] != [record.student] else []
    overview.mistakes = sorted(mistakes.values(), key=lambda each: (-len(each.students), not each.known, each.id))
    overview.concerns.sort(key=lambda concern: KINDS.index(concern.kind))
    return overview


KINDS = ["error", "unjudged", "ambiguous", "missing", "package", "time-out", "under half"]  # the most pressing first


def concern_about(record: Record) -> tuple[str, str] | None:
    if record.status == "error" or (record.fault and not record.adjustments):
        return "error", record.fault.splitlines()[-1]
    if record.score is None:
        return record.status, " ".join(notice.message for notice in record.notices)
    if record.adjustments:  # staff have looked
        return None
    if needy := record.failing_by("missing-package"):
        remedy = "If it is allowed, install it and grade again."
        return "package", f"A module that is not installed here is needed by {listed(needy)}. {remedy}"
    timed_out = record.failing_by("timeout")
    if timed_out or record.stalled:
        return "time-out", f"Ran out of time in {listed(timed_out or ['its top-level code'])}."
    if record.score < record.max_score / 2:
        stuck = listed([task.name for task in record.unfinished])
        return "under half", f"{points(record.score)} of {points(record.max_score)}. Unfinished: {stuck}."
    return None
