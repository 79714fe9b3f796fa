"""Add up a class: how the scores fall, which mistakes are common, and who needs a look."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from grader.classroom.decisions import ClassRules
from grader.classroom.overrides.lateness import is_lateness_unknown
from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.reports.concerns import KINDS, URGENT, concerns_about
from grader.classroom.reports.groups import Group, add_to_groups, largest_first

BINS = 10


class Person(Struct, frozen=True):
    """How the report names a student, and where it links to."""

    name: str
    link: str


class ClassOverview(Struct):
    """What the reports say about the class as a whole."""

    statuses: Counter[str]
    scores: list[float]  # with the points so far of those who are unmarked
    bins: list[int]  # how many are in each tenth of full marks, and last, how many have full marks
    tasks: dict[str, Counter[str]]  # for each task, how many have each status
    concerns: list[Concern]
    people: dict[str, Person] = {}
    groups: list[Group] = []
    decided_groups: set[str] = set()  # those whose decision reaches someone
    moved_groups: set[str] = set()  # the present ids of those whose decision was made under other cases
    other_versions: int = 0  # marks that stand, though another gdlab, Python or NumPy gave them
    from_moodle: bool = False
    from_canvas: bool = False
    penalised: int = 0
    with_no_file: int = 0
    lateness_unknown: list[str] = []

    @property
    def needs_staff(self) -> bool:
        """Whether a mark is missing or in doubt until a person acts."""
        return self.statuses["unmarked"] > 0 or any(concern.kind in URGENT for concern in self.concerns)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


def overview_of(run: ClassRun, rules: ClassRules, records: Iterable[StudentRecord]) -> ClassOverview:
    """Add up the records in one pass, so that only one is in memory at a time."""
    overview = ClassOverview(
        statuses=Counter(),
        scores=[],
        bins=[0] * (BINS + 1),
        tasks=defaultdict(Counter),
        concerns=list(run.concerns),
    )
    groups: dict[str, Group] = {}
    setup = run.setup.digest
    for record in records:
        count_record(overview, record, setup)
        count_decisions(overview, record, rules)
        add_to_groups(groups, record)
    overview.groups = largest_first(groups.values())
    overview.concerns.sort(key=most_pressing_first)
    return overview


def count_record(overview: ClassOverview, record: StudentRecord, setup: str) -> None:
    overview.people[record.student] = Person(record.name, link_to(record))
    overview.statuses[record.status] += 1
    overview.concerns += concerns_about(record)
    if record.tasks and record.setup != setup and not record.outdated:
        overview.other_versions += 1
    if record.source == "gradebook":
        overview.with_no_file += 1
    if record.moodle_prefix:
        overview.from_moodle = True
    if record.attachment:
        overview.from_canvas = True
    score = sum(record.task_scores.values()) if record.status == "unmarked" else record.score
    if score is not None:
        overview.scores.append(score)
        overview.bins[bin_of(score, record.max_score)] += 1
    for task in record.tasks:
        overview.tasks[task.name][task.status] += 1


def link_to(record: StudentRecord) -> str:
    if record.staff_page:
        return f"staff/{record.staff_page}"
    return f"feedback/{record.feedback[0]}" if record.feedback else ""


def count_decisions(overview: ClassOverview, record: StudentRecord, rules: ClassRules) -> None:
    if record.penalty:
        overview.penalised += 1
    if rules.late and is_lateness_unknown(record, rules.late):
        overview.lateness_unknown.append(record.student)
    history = record.group_history
    for task in record.tasks:
        decided = [group for group in history.get(task.name, []) if group in rules.groups]
        overview.decided_groups.update(decided)
        if decided and decided[0] not in record.present_ids(task):
            overview.moved_groups.add(record.groups[task.name])


def bin_of(score: float, max_score: float) -> int:
    """How many whole tenths of full marks a score is.

    >>> bin_of(23.9, 24), bin_of(24, 24)
    (9, 10)
    """
    tenths = BINS * score / (max_score or 1)
    tenths = round(tenths, 9)  # or 6.999999999999999 would count as 6
    return min(BINS, int(tenths))


def most_pressing_first(concern: Concern) -> int:
    return KINDS.index(concern.kind)
