"""The marking loop: charge each mistake once, where it is made.

1. Look at every task. Those that are right have passed.
2. Take the first task that is not, and mark it as failed. It is a "root".
3. Look again at the tasks that may suffer from it, this time allowing for its mistake.
   Those that are now right keep their points, as "follow-through".
4. Repeat from 2 until every task is marked.

How a task is looked at, and how a mistake is allowed for, is the examiner's business: see grader/tasks/examiner.py.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.execute.code import Code
from grader.exercise.key import Key
from grader.marking.naming import named
from grader.records.result import Diagnosis, TaskResult, TaskStatus
from grader.tasks.examiner import Examiner, Finding
from grader.tasks.places import located


class Marking:
    """The marking of one submission."""

    def __init__(self, examiner: Examiner, key: Key) -> None:
        self.examiner = examiner
        self.key = key
        self.tasks = key.exercise.spec.tasks
        self.marks: dict[str, TaskResult] = {}
        self.unmarked: dict[str, Finding] = {}  # each with what the last look at it showed

    def results(self) -> list[TaskResult]:
        """Every task's result, in the exercise's order."""
        self.take_in(self.examiner.look())
        while self.unmarked:
            name = self.next_to_mark()
            root = self.mark_failure(name)
            sufferers = self.sufferers_from(root)
            if sufferers:
                findings = self.examiner.look_again(sufferers, self.marks)
                self.take_in(findings)

        in_order = [self.marks[name] for name in self.tasks]
        return self.examiner.conclude(in_order)

    def take_in(self, findings: dict[str, Finding]) -> None:
        """Mark the tasks that need no further look, and keep the others for later."""
        for name, finding in findings.items():
            if finding.verdict == "right":
                status: TaskStatus = "follow-through" if finding.after else "passed"
                result = self.result(name, status, share=1.0, after=finding.after)
                self.mark(result)
            elif self.is_blocked(finding):
                result = self.result(name, "blocked", share=0.0, after=finding.after)
                self.mark(result)
            else:
                self.unmarked[name] = finding

    def is_blocked(self, finding: Finding) -> bool:
        """Whether a task is still waiting, though all that it waits for has been marked."""
        if finding.verdict != "waiting":
            return False
        return all(other in self.marks for other in finding.after)

    def next_to_mark(self) -> str:
        """The first wrong task that uses no other wrong one. A learner's function may well call a later task's."""
        wrong = []
        for name, finding in self.unmarked.items():
            if finding.verdict == "wrong":
                wrong.append(name)
        for name in wrong:
            others = set(wrong) - {name}
            if not self.examiner.leans_on(name, others, self.marks):
                return name
        return wrong[0]  # they call each other in a circle

    def sufferers_from(self, root: str) -> list[str]:
        """The unmarked tasks that wait for the root, or that could be wrong only because of it."""
        sufferers = []
        for name, finding in self.unmarked.items():
            waits_for_it = root in finding.after
            if waits_for_it or self.examiner.may_suffer_from(name, root, self.marks):
                sufferers.append(name)
        return sufferers

    def mark_failure(self, name: str) -> str:
        """Mark a wrong task. Returns the root: that task, unless the fault proves to be another's."""
        explanation = self.examiner.explain(name, self.marks)
        diagnosis = named(explanation, self.key)
        failure = self.result(name, diagnosis.status, explanation.share, explanation.after, diagnosis)

        # A known mistake explains the failure fully, so there is no need to look elsewhere.
        is_unexplained = failure.status == "failed" and not diagnosis.known
        culprit = None
        if is_unexplained and not failure.optional:
            culprit = self.examiner.culprit(name, self.marks)
        if culprit is None:
            self.mark(failure)
            return name
        self.move_blame(failure, culprit)
        return culprit

    def move_blame(self, failure: TaskResult, culprit: str) -> None:
        """Take from the culprit the points that its caller would have lost, as far as it has them."""
        passed = self.marks[culprit]
        lost = failure.max_score - failure.score
        left = round(passed.score - lost, 6)
        failed = replace(
            passed,
            status="failed",
            score=max(0.0, left),
            diagnosis=self.fails_in_use(culprit, failure),
            proof="",
            evidence=failure.evidence,
        )
        self.mark(failed)
        caller = self.result(failure.name, "follow-through", share=1.0, after=[culprit])
        self.mark(caller)

    def fails_in_use(self, culprit: str, caller: TaskResult) -> Diagnosis:
        """What is said of a function that passes its own cases, but makes its caller fail."""
        assert caller.diagnosis
        message = (
            f"It is right on its own cases, but not as {caller.name} uses it: "
            f"{caller.name} fails with your {culprit}, and passes with the solution's."
        )
        details = [f"In {caller.name}: {caller.diagnosis.message}", *caller.diagnosis.details]
        line = self.code.outline.line_of(culprit)
        diagnosis = Diagnosis("fails-in-use", message, line, details=details)
        return located(diagnosis, self.code)

    def result(
        self,
        name: str,
        status: TaskStatus,
        share: float,
        after: Sequence[str],
        diagnosis: Diagnosis | None = None,
    ) -> TaskResult:
        """The record of a task that earns this share of its points."""
        task = self.tasks[name]
        points = 0.0 if task.optional else task.points
        score = round(points * share, 6)
        if diagnosis:
            diagnosis = located(diagnosis, self.code)
        result = TaskResult(name, status, score, points, diagnosis, task.optional, list(after))
        return self.examiner.annotate(result)

    def mark(self, result: TaskResult) -> None:
        self.marks[result.name] = result
        self.unmarked.pop(result.name, None)

    @property
    def code(self) -> Code:
        """The learner's file."""
        return self.examiner.attempts[0].code
