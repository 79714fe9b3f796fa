"""A class at a glance: how the scores fall, which mistakes are common, and who needs a look."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.reports.concerns import KINDS, URGENT, concerns_about

BINS = 10


class MistakeTally(Struct):
    id: str
    message: str  # as the first student to make it was told
    known: bool
    tasks: list[str] = []
    students: list[str] = []


class Overview(Struct):
    statuses: Counter[str]
    scores: list[float]
    bins: list[int]  # how many are in each tenth of full marks, and last, how many have full marks
    tasks: dict[str, Counter[str]]
    mistakes: list[MistakeTally] = []
    concerns: list[Concern] = []
    other_versions: int = 0  # marks that stand, though another gdlab, Python or NumPy gave them
    from_moodle: bool = False

    @property
    def needs_staff(self) -> bool:
        """Whether a mark is missing or in doubt until a person acts."""
        return any(concern.kind in URGENT for concern in self.concerns)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


def overview_of(run: ClassRun, records: Iterable[StudentRecord]) -> Overview:
    overview = Overview(Counter(), [], [0] * (BINS + 1), defaultdict(Counter), concerns=list(run.concerns))
    mistakes: dict[tuple[str, str], MistakeTally] = {}
    setup = run.setup.digest
    for record in records:
        overview.statuses[record.status] += 1
        if record.tasks and record.setup != setup and not record.outdated:
            overview.other_versions += 1
        overview.from_moodle |= bool(record.moodle_prefix)
        if record.score is not None:
            overview.scores.append(record.score)
            overview.bins[min(BINS, int(round(BINS * record.score / (record.max_score or 1), 9)))] += 1
        overview.concerns += concerns_about(record)
        for task in record.tasks:
            overview.tasks[task.name][task.status] += 1
            if task.status == "failed" and (found := task.diagnosis) and not task.same_as:
                # A general kind, such as a wrong shape, is a different mistake in each task.
                key = found.id, "" if found.known else task.name
                mistake = mistakes.setdefault(key, MistakeTally(found.id, found.message, found.known))
                mistake.tasks += [task.name] if task.name not in mistake.tasks else []
                mistake.students += [record.student] if mistake.students[-1:] != [record.student] else []
    overview.mistakes = sorted(mistakes.values(), key=lambda each: (-len(each.students), not each.known, each.id))
    overview.concerns.sort(key=lambda concern: KINDS.index(concern.kind))
    return overview
