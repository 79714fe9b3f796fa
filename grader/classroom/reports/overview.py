"""Add up a class: how the scores fall, which mistakes are common, and who needs a look."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.reports.concerns import KINDS, URGENT, concerns_about

BINS = 10


class MistakeTally(Struct):
    """One mistake, with the tasks that it is in and the students who made it."""

    id: str
    message: str  # as one student who made it was told
    known: bool
    fix: str = ""  # the change that mends it, for the first student whose mistake was located
    tasks: list[str] = []
    students: list[str] = []


# By a diagnosis's id and, for a general kind, its task.
Tallies = dict[tuple[str, str], MistakeTally]


class ClassOverview(Struct):
    """What the reports say about the class as a whole."""

    statuses: Counter[str]
    scores: list[float]
    bins: list[int]  # how many are in each tenth of full marks, and last, how many have full marks
    tasks: dict[str, Counter[str]]  # for each task, how many have each status
    concerns: list[Concern]
    mistakes: list[MistakeTally] = []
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


def overview_of(run: ClassRun, records: Iterable[StudentRecord]) -> ClassOverview:
    """Add up the records in one pass, so that only one is in memory at a time."""
    overview = ClassOverview(
        statuses=Counter(),
        scores=[],
        bins=[0] * (BINS + 1),
        tasks=defaultdict(Counter),
        concerns=list(run.concerns),
    )
    tallies: Tallies = {}
    setup = run.setup.digest
    for record in records:
        count_record(overview, record, setup)
        tally_mistakes(tallies, record)
    overview.mistakes = sorted(tallies.values(), key=commonest_first)
    overview.concerns.sort(key=most_pressing_first)
    return overview


def count_record(overview: ClassOverview, record: StudentRecord, setup: str) -> None:
    overview.statuses[record.status] += 1
    overview.concerns += concerns_about(record)
    if record.tasks and record.setup != setup and not record.outdated:
        overview.other_versions += 1
    if record.moodle_prefix:
        overview.from_moodle = True
    if record.score is not None:
        overview.scores.append(record.score)
        overview.bins[bin_of(record.score, record.max_score)] += 1
    for task in record.tasks:
        overview.tasks[task.name][task.status] += 1


def bin_of(score: float, max_score: float) -> int:
    """How many whole tenths of full marks a score is.

    >>> bin_of(23.9, 24), bin_of(24, 24)
    (9, 10)
    """
    tenths = BINS * score / (max_score or 1)
    tenths = round(tenths, 9)  # or 6.999999999999999 would count as 6
    return min(BINS, int(tenths))


def tally_mistakes(tallies: Tallies, record: StudentRecord) -> None:
    for task in record.tasks:
        diagnosis = task.diagnosis
        if task.status != "failed" or diagnosis is None or task.same_as:
            continue
        # A general kind, such as a wrong shape, is a different mistake in each task.
        key = diagnosis.id, "" if diagnosis.known else task.name
        if key not in tallies:
            tallies[key] = MistakeTally(diagnosis.id, diagnosis.message, diagnosis.known)
        tally = tallies[key]
        if diagnosis.fix and not tally.fix:
            tally.message = diagnosis.message
            tally.fix = diagnosis.fix
        if task.name not in tally.tasks:
            tally.tasks.append(task.name)
        if record.student not in tally.students[-1:]:  # one who is there already can only be the last
            tally.students.append(record.student)


def commonest_first(tally: MistakeTally) -> tuple[int, bool, str]:
    """The order of mistakes. Of two that are equally common, a known one comes first."""
    return -len(tally.students), not tally.known, tally.id


def most_pressing_first(concern: Concern) -> int:
    return KINDS.index(concern.kind)
