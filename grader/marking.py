"""Mark one submission: find each mistake at its root, and give credit for what only follows from it."""

import ast
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from gdlab.errors import InputError
from grader.attempt import Attempt, is_inert
from grader.cases import Call
from grader.code import Code
from grader.diagnose import diagnose
from grader.diagnose.algebra import Reading, read_code, with_formula
from grader.diagnose.file import notices_for, with_shared_helpers
from grader.diagnose.findings import Findings
from grader.diagnose.showing import staff_evidence
from grader.judge import Trial, trial_of
from grader.key import Key
from grader.outcome import Failure, Outcome
from grader.result import Diagnosis, Result, Submission, TaskResult, TaskStatus, marked_result, unreadable_result
from grader.sandbox import Sandbox

MAX_OUTPUT = 4_000  # characters shown back to the student


class Marking:
    def __init__(self, sandbox: Sandbox, key: Key, submission: Submission, evidence: bool, algebra: str) -> None:
        self.sandbox, self.key, self.submission = sandbox, key, submission
        self.evidence, self.algebra = evidence, algebra
        self.tasks = key.exercise.spec.tasks
        self.attempts: list[Attempt] = []
        self.output = ""

    def result(self) -> Result:
        exercise = self.key.exercise
        try:
            self.code = Code(self.submission)
        except InputError as error:
            return unreadable_result(self.submission, exercise.max_score, error)

        first = self.attempt(list(self.tasks))
        results = self.follow_through(first)
        tasks = with_shared_helpers([results[name] for name in self.tasks], self.code)
        notices = notices_for(self.code, self.attempts[0], tasks)
        stalled = any(attempt.stalled for attempt in self.attempts)
        return marked_result(
            self.submission, tasks, exercise.max_score, notices=notices, output=self.output, stalled=stalled
        )

    def follow_through(self, first: dict[str, Findings]) -> dict[str, TaskResult]:
        """Take the earliest failure as a root, put the solution in its place, and try the rest again."""
        latest = dict(first)
        results = {name: self.marked(found, "passed") for name, found in first.items() if found.passed}
        passed = list(results)
        roots: list[str] = []
        while failing := [name for name in self.tasks if name not in results]:
            # A learner's function may lean on a later one, and then that is the root.
            leaning = {name for name in failing if self.reaches(name, set(failing) - {name})}
            root = next((name for name in failing if name not in leaning), failing[0])
            results[root] = self.failed(latest[root], first[root])
            if self.tasks[root].variables:
                continue
            roots.append(root)
            retry = [n for n in failing if n != root and self.code.may_call(self.names(n), [root]) and first[n].trials]
            if retry and not self.key.exercise.solution:
                results |= {name: self.marked(first[name], "blocked", after=[root]) for name in retry}
            elif retry:
                # A passing function may have been bent to suit the faulty one, so it is replaced too.
                bent = [n for n in passed if not self.tasks[n].variables and self.code.may_call([n], roots)]
                still_open = [name for name in failing if name != root]
                latest |= self.retry(retry, [*roots, *bent], withheld=still_open)
                for name in retry:
                    if latest[name].passed:
                        after = [n for n in roots if self.code.may_call(self.names(name), [n])]
                        results[name] = self.marked(latest[name], "follow-through", after=after)
        return results

    def retry(self, names: list[str], replaced: list[str], withheld: list[str]) -> dict[str, Findings]:
        """Leaving out the demo code saves time. But it might matter, so no failure counts without it."""
        demo, stopped = self.demo(names), self.attempts[0].skip
        found = self.attempt(names, replaced, withheld, [*demo, *stopped])
        if demo and not all(each.passed for each in found.values()):
            found = self.attempt(names, replaced, withheld, stopped)
        return found

    def attempt(
        self,
        names: list[str],
        replaced: Sequence[str] = (),
        withheld: Sequence[str] = (),
        skip: Collection[ast.stmt] = (),
    ) -> dict[str, Findings]:
        """All the visible calls come first, so that no hidden input can reach the output that students see."""
        with Attempt(self.sandbox, self.key, self.code, replaced=replaced, withheld=withheld, skip=skip) as attempt:
            self.attempts.append(attempt)
            seen: dict[str, Findings] = {}
            for name in names:
                seen[name] = self.visible(attempt, name, seen)
            if not replaced:
                self.output = attempt.collect_output()[:MAX_OUTPUT]
            for name, found in seen.items():
                if found.complete and not found.stopped:
                    seen[name] = found.adding(self.trials(attempt, name, self.key.calls(name).hidden, seen))
            return seen

    def visible(self, attempt: Attempt, name: str, seen: dict[str, Findings]) -> Findings:
        task = self.tasks[name]
        if not task.variables and (self.code.outline.is_stub(name) or attempt.lacks(name)):
            return Findings(name, task, [], complete=False)
        calls = self.key.calls(name)
        if self.reaches(name, {other for other, found in seen.items() if not found.passed}):
            # If the smallest case fails too, the retry will tell us more than the long cases could.
            found = Findings(name, task, self.trials(attempt, name, calls.graded[:1], seen), complete=False)
            if not found.passed:
                return found
            found = Findings(name, task, found.trials + self.trials(attempt, name, calls.graded[1:], seen))
        else:
            found = Findings(name, task, self.trials(attempt, name, calls.graded, seen))
        if found.judgement.failures and not found.stopped:
            probes = attempt.outcomes(name, calls.diagnostic)
            found.probes = {call.name: outcome for call, outcome in zip(calls.diagnostic, probes)}
        return found

    def trials(self, attempt: Attempt, name: str, calls: list[Call], seen: dict[str, Findings]) -> list[Trial]:
        if self.reaches(name, {other for other, found in seen.items() if found.stopped}):
            outcomes = [Outcome(failure=Failure("untried"))] * len(calls)  # it would be stopped in the same way
        else:
            outcomes = attempt.outcomes(name, calls)
        return [trial_of(self.key, call, outcome) for call, outcome in zip(calls, outcomes)]

    def failed(self, found: Findings, first: Findings) -> TaskResult:
        # Where the solution was in the child, the learner's numbers and text could be carrying it out.
        guarded = found is not first and not found.repeats(first)
        diagnosis = diagnose(self.key, self.code, self.attempts[0], found if guarded else first, guarded)
        if not guarded and (self.algebra != "unnamed" or not diagnosis.known):
            diagnosis = with_formula(diagnosis, self.on_symbols(found.name) if first.only_miscalculates else None)
        return self.marked(found, diagnosis.status, diagnosis)

    def marked(
        self, found: Findings, status: TaskStatus, diagnosis: Diagnosis | None = None, after: Sequence[str] = ()
    ) -> TaskResult:
        task = found.task
        points = 0.0 if task.optional else task.points
        score = 0.0 if status == "blocked" or task.optional or not found.complete else found.judgement.score(task)
        result = TaskResult(found.name, status, score, points, diagnosis, task.optional, list(after))
        if status == "passed" and task.role == "formula":
            result = replace(result, proof=found.trials[0].actual.remark)
        elif (
            status == "passed"
            and self.algebra == "always"
            and (formula := self.on_symbols(found.name))
            and formula.equal
        ):
            result = replace(result, proof=f"Proved equal to {formula.expected} for {formula.shapes}.")
        return replace(result, evidence=staff_evidence(found)) if self.evidence else result

    def on_symbols(self, name: str) -> Reading | None:
        return read_code(self.sandbox, self.key, self.code, name, [*self.demo([name]), *self.attempts[0].skip])

    def names(self, task: str) -> list[str]:
        return self.tasks[task].variables or [task]

    def reaches(self, task: str, others: set[str]) -> bool:
        return bool(others) and any(self.code.outline.reach(name) & others for name in self.names(task))

    def demo(self, tasks: list[str]) -> list[ast.stmt]:
        """Top-level code that takes time, and that these tasks do not seem to need."""
        if any(self.tasks[name].variables for name in tasks):
            return []
        return [node for node in self.code.outline.demo_statements(tasks) if not is_inert(node)]
