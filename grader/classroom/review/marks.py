"""The class in memory. The files are the truth: whatever changes them, the next look finds it."""

from collections import Counter
from pathlib import Path

from grader.classroom.decisions import ClassRules, GroupDecision
from grader.classroom.grading.kept import up_to_date
from grader.classroom.intake.student import folded
from grader.classroom.overrides.file import DecisionFiles, overrides_path
from grader.classroom.overrides.roster import Roster
from grader.classroom.records import StudentRecord
from grader.classroom.reports.groups import Group, add_to_groups, largest_first
from grader.classroom.results.filenames import file_stem
from grader.classroom.results.last_run import LAST_RUN_FILE
from grader.classroom.results.store import open_store
from grader.classroom.review.update import required_last_run

WITH_KEYS = 9  # reusable comments: one for each digit
MOST_WITHOUT_KEYS = 40


class ClassMarks:
    """Every record under the present decisions, in the order of the students' names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stamps: dict[str, object] = {}  # of the files from which the decisions were read
        self._rules: ClassRules | None = None  # that the records are under
        self._reusable: list[str] = []
        required_last_run(folder)
        self._load()
        self.catch_up()

    def catch_up(self) -> bool:
        """Take in a regrade, and whatever anyone has saved or typed. Return whether a decision has changed."""
        if self._run_stamp != self._stamp_of_last_run():
            self._load()
        stamps = self.files.stamps()
        if stamps == self._stamps:
            return False
        self.decisions = self.files.read(self.roster, self.run.tasks)
        rules = self.decisions.rules
        are_rules_new = rules != self._rules
        for student, record in self.records.items():
            override = self.decisions.overrides.get(student)
            if override != record.override or (are_rules_new and self._rules_reach(record)):
                self.records[student] = up_to_date(record, override, rules, self.run)
        self._stamps = stamps
        self._rules = rules
        return True

    def unmarked(self) -> list[str]:
        """The students with no mark until a person gives one, or with a mark that was given for something else."""
        waiting = ("unmarked", "unjudged", "undated")
        records = self.records.values()
        return [record.student for record in records if record.status in waiting or record.stale_override]

    def team_mates(self, record: StudentRecord) -> list[StudentRecord]:
        """The others who have a result of their own for this very hand-in."""
        if not record.team:
            return []
        others = [other for other in self.records.values() if other is not record]
        return [other for other in others if (other.team, other.work_sha256) == (record.team, record.work_sha256)]

    def after(self, student: str) -> list[str]:
        """Everyone else, from the next student round to the one before."""
        order = list(self.records)
        position = order.index(student)
        return order[position + 1 :] + order[:position]

    def decided_ids(self, group: Group) -> list[str]:
        """The ids of the decisions that its members are under. There are several if a regrade has joined groups."""
        decided: dict[str, None] = {}
        for student in group.students:
            history = self.records[student].group_history[group.task]
            for known in [known for known in history if known in self.decisions.rules.groups][:1]:
                decided[known] = None
        return list(decided)

    def decision_on(self, group: Group) -> GroupDecision:
        decisions = [self.decisions.rules.groups[known] for known in self.decided_ids(group)]
        return decisions[0] if decisions else GroupDecision()

    def reusable_comments(self) -> list[str]:
        """The lines of comment in use. Each keeps its place, so that its key goes on meaning the same."""
        comments = [override.comment or "" for override in self.decisions.overrides.values()]
        uses = Counter(line.strip() for comment in comments for line in comment.split("\n") if line.strip())
        in_order = dict.fromkeys([*self._reusable, *(line for line, _ in uses.most_common())])
        self._reusable = [line for line in in_order if line in uses]
        with_keys, others = self._reusable[:WITH_KEYS], self._reusable[WITH_KEYS:]
        return with_keys + sorted(others, key=lambda line: -uses[line])[:MOST_WITHOUT_KEYS]

    def _rules_reach(self, record: StudentRecord) -> bool:
        """Whether the change in the class's rules could matter to this student."""
        old, new = self._rules, self.decisions.rules
        if old is None or old.late != new.late:
            return True
        ids = [group for history in record.group_history.values() for group in history]
        return any(old.groups.get(group) != new.groups.get(group) for group in ids)

    def _load(self) -> None:
        with open_store(self.folder) as store:
            self._run_stamp = self._stamp_of_last_run()
            self.last = required_last_run(self.folder)
            self.files = DecisionFiles(overrides_path(None, store), self.folder)
            records = sorted(store, key=lambda record: folded(record.name or record.student))
        self.run = self.last.run
        self.records = {record.student: record for record in records}
        self.ids_by_stem = {file_stem(student): student for student in self.records}
        self.roster = Roster({record.student: record.owner for record in records}, [], self.last.sheet)
        self._stamps = {}
        self._rules = None
        groups: dict[str, Group] = {}
        for record in records:
            add_to_groups(groups, record)
        self.groups = {group.id: group for group in largest_first(groups.values())}

    def _stamp_of_last_run(self) -> tuple[int, int]:
        status = (self.folder / LAST_RUN_FILE).stat()
        return status.st_mtime_ns, status.st_ino
