"""Mark one submission: find each mistake at its root, and give credit for what only follows from it."""

import ast
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from gdlab.errors import InputError
from grader.execute.attempt import Attempt, is_inert
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.cases import Call
from grader.exercise.key import Key
from grader.marking.copied import copy_remarks
from grader.records.outcome import Failure, Outcome
from grader.records.result import (
    Diagnosis,
    Result,
    Submission,
    TaskResult,
    TaskStatus,
    marked_result,
    unreadable_result,
)
from grader.tasks.functions.diagnose import diagnose
from grader.tasks.functions.diagnose.algebra import Reading, read_code, with_formula
from grader.tasks.functions.diagnose.file import located, notices_for, with_shared_helpers
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.diagnose.stand_ins import fails_in_use, spoilt_by_stand_in, stand_in_did_not_fit
from grader.tasks.functions.judge import Trial, trial_of
from grader.tasks.functions.long_run import STEPS, long_call, steps_needed
from grader.tasks.functions.pasted import Reruns, Suspicion, suspect_function
from grader.tasks.showing import staff_evidence

MAX_OUTPUT = 4_000  # characters shown back to the student


class Marking:
    def __init__(
        self, executor: Executor, key: Key, reruns: Reruns, submission: Submission, evidence: bool, algebra: str
    ) -> None:
        self.executor, self.key, self.reruns, self.submission = executor, key, reruns, submission
        self.evidence, self.algebra = evidence, algebra
        self.tasks = key.exercise.spec.tasks
        self.attempts: list[Attempt] = []
        self.output = ""
        self.first: dict[str, Findings] = {}  # with nothing replaced
        self.latest: dict[str, Findings] = {}
        self.results: dict[str, TaskResult] = {}
        self.roots: list[str] = []  # the failed functions, which the solution's now stand in for
        self.suspicions: dict[str, Suspicion] = {}  # right results that may have been pasted in

    def result(self) -> Result:
        exercise = self.key.exercise
        try:
            self.code = Code(self.submission)
        except InputError as error:
            return unreadable_result(self.submission, exercise.max_score, error)

        self.first = self.attempt(list(self.tasks))
        self.suspect_variables()
        self.follow_through()
        tasks = with_shared_helpers([self.results[name] for name in self.tasks], self.code)
        return marked_result(
            self.submission,
            tasks,
            exercise.max_score,
            notices=notices_for(self.code, self.attempts[0], tasks),
            output=self.output,
            stalled=any(attempt.stalled for attempt in self.attempts),
            for_staff=copy_remarks(self.code),
        )

    def follow_through(self) -> None:
        """Take the earliest failure as a root, put the solution in its place, and try the rest again."""
        self.latest = dict(self.first)
        for name, found in self.first.items():
            if found.passed and name not in self.suspicions:
                self.results[name] = self.marked(found, "passed")
        while failing := self.still_open():
            # A learner's function may lean on a later one, and then that is the root.
            leaning = {name for name in failing if self.leans_on(name, set(failing) - {name})}
            name = next((name for name in failing if name not in leaning), failing[0])
            failure = self.failed(name)
            root = self.passing_culprit(failure)
            if root:
                self.move_blame(failure, root)
            else:
                root, self.results[name] = name, failure
            if self.tasks[root].is_function:
                self.roots.append(root)
                self.retry_callers(root)

    def still_open(self) -> list[str]:
        return [name for name in self.tasks if name not in self.results]

    def retry_callers(self, root: str) -> None:
        # A stand-in calls the learner's version of a task that was still open, so its callers are reached too.
        changed = [root, *(other for other in self.roots if root in self.key.builds_on.get(other, []))]
        callers = [name for name in self.still_open() if self.code.may_call(self.names(name), changed)]
        callers = [name for name in callers if self.first[name].trials and not self.first[name].passed]
        if not self.key.exercise.solution:
            for name in callers:
                self.results[name] = self.marked(self.first[name], "blocked", after=[root])
        elif callers:
            self.latest |= self.retry(callers, self.replaced())
            for name in callers:
                if self.latest[name].passed:
                    after = [other for other in self.roots if self.leans_on(name, {other}) or self.code.has_modules]
                    self.results[name] = self.marked(self.latest[name], "follow-through", after=after)

    def replaced(self) -> list[str]:
        """A passing function may have been bent to suit a faulty one, so it is replaced too."""
        return [*self.roots, *(name for name in self.passed_functions() if self.code.may_call([name], self.roots))]

    def passed_functions(self) -> list[str]:
        return [name for name, task in self.results.items() if task.status == "passed" and self.tasks[name].is_function]

    def passing_culprit(self, failure: TaskResult) -> str | None:
        """A function that passes its own cases, but that this task is right without. A known mistake needs none."""
        name, diagnosis = failure.name, failure.diagnosis
        if not self.key.exercise.solution or failure.status != "failed" or failure.optional:
            return None
        if not diagnosis or diagnosis.known or name in self.suspicions or not self.latest[name].trials:
            return None
        replaced = self.replaced()
        suspects = [other for other in self.passed_functions() if other not in replaced]
        suspects = [other for other in suspects if self.code.may_call(self.names(name), [other])]
        if not suspects or not self.passes_with(name, [*replaced, *suspects]):
            return None
        # A stand-in brings the solution's version of all that it calls, so the innermost is tried first.
        suspects.sort(key=lambda other: len(self.key.builds_on[other]))
        return next((other for other in suspects if self.passes_with(name, [*replaced, other])), None)

    def passes_with(self, name: str, replaced: list[str]) -> bool:
        found = self.attempt([name], replaced, self.still_open(), self.attempts[0].skip)[name]
        return found.passed and not any(trial.actual.option_ignored for trial in found.trials)

    def move_blame(self, failure: TaskResult, culprit: str) -> None:
        """The culprit loses the points that its caller would have, as far as it has them."""
        passed = self.results[culprit]
        score = max(0.0, round(passed.score - (failure.max_score - failure.score), 6))
        diagnosis = located(fails_in_use(self.code, culprit, failure), self.code)
        self.results[culprit] = replace(
            passed, status="failed", score=score, diagnosis=diagnosis, proof="", evidence=failure.evidence
        )
        self.results[failure.name] = replace(
            failure, status="follow-through", score=failure.max_score, diagnosis=None, after=[culprit], evidence=[]
        )

    def retry(self, names: list[str], replaced: list[str]) -> dict[str, Findings]:
        """Leaving out the demo code saves time. But it might matter, so no failure counts without it."""
        demo, stopped, withheld = self.demo(names), self.attempts[0].skip, self.still_open()
        found = self.attempt(names, replaced, withheld, [*demo, *stopped])
        if demo and not all(each.passed for each in found.values()):
            found = self.attempt(names, replaced, withheld, stopped)
        # A caller may be written for a root that returns a column, or too few values. That is the root's mistake.
        failing = [name for name in names if not found[name].passed]
        if failing and any(self.first[root].is_misshapen for root in self.roots):
            fitted = self.attempt(failing, replaced, withheld, stopped, in_own_form=True)
            found |= {name: each for name, each in fitted.items() if each.passed}
        return found

    def attempt(
        self,
        names: list[str],
        replaced: Sequence[str] = (),
        withheld: Sequence[str] = (),
        skip: Collection[ast.stmt] = (),
        in_own_form: bool = False,
    ) -> dict[str, Findings]:
        """All the visible calls come first, so that no hidden input can reach the output that students see."""
        attempt = Attempt(
            self.executor, self.key, self.code, replaced=replaced, withheld=withheld, skip=skip, in_own_form=in_own_form
        )
        with attempt:
            self.attempts.append(attempt)
            seen: dict[str, Findings] = {}
            for name in names:
                seen[name] = self.visible(attempt, name, seen)
            if not replaced:
                self.output = attempt.collect_output()[:MAX_OUTPUT]
            for name, found in seen.items():
                if found.complete and not found.stopped:
                    seen[name] = found.adding(self.trials(attempt, name, self.key.calls(name).hidden, seen))
            if not replaced:
                self.suspect_functions(attempt, seen)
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
        found = self.with_long_run(attempt, found, seen)
        if found.judgement.failures and not found.stopped:
            probes = attempt.outcomes(name, calls.diagnostic)
            found.probes = {call.name: outcome for call, outcome in zip(calls.diagnostic, probes)}
        return found

    def with_long_run(self, attempt: Attempt, found: Findings, seen: dict[str, Findings]) -> Findings:
        """The long run is kept only if it shows something new, since it would blur a pattern in the short cases."""
        wrong = found.judgement.wrong_parts
        if len(wrong) == len(found.task.parts) or not (call := self.long_call(found.name)):
            return found
        [trial] = self.trials(attempt, found.name, [call], seen)
        failure = trial.actual.failure
        if wrong.issuperset(trial.wrong) or (failure and failure.name == "RecursionError"):
            return found
        return found.adding([trial])

    def long_call(self, name: str) -> Call | None:
        short = self.key.calls(name).visible[0]
        if not long_call(short):
            return None
        steps = steps_needed(self.code.outline, name, set(self.tasks) - {name})
        if not steps and not self.code.has_modules:
            return None
        call = long_call(short, steps if steps and self.key.exercise.solution else STEPS)  # a bundle has one length
        return call if call and self.key.usable_outcome(call) else None

    def trials(self, attempt: Attempt, name: str, calls: list[Call], seen: dict[str, Findings]) -> list[Trial]:
        if self.reaches(name, {other for other, found in seen.items() if found.stopped}):
            outcomes = [Outcome(failure=Failure("untried"))] * len(calls)  # it would be stopped in the same way
        else:
            outcomes = attempt.outcomes(name, calls)
        return [trial_of(self.key, call, outcome) for call, outcome in zip(calls, outcomes)]

    def suspect_functions(self, attempt: Attempt, seen: dict[str, Findings]) -> None:
        for name, found in seen.items():
            unguarded = found.task.is_function and not self.key.calls(name).hidden
            if unguarded and self.key.exercise.solution and self.earns_points(found) and found.task.role != "plot":
                self.suspect(name, suspect_function(attempt, self.key, found))

    def suspect_variables(self) -> None:
        for name, found in self.first.items():
            computed = found.task.variables and found.task.role != "formula"
            if computed and self.key.exercise.solution and self.earns_points(found):
                self.suspect(name, self.reruns.suspect_variables(self.code, found.trials[0]))

    def suspect(self, name: str, suspicion: Suspicion | None) -> None:
        """An unproven task is cleared if it calls a suspect one, which would explain it."""
        if suspicion and not (suspicion.diagnosis.our_limit and self.reaches(name, set(self.suspicions))):
            self.suspicions[name] = suspicion

    def earns_points(self, found: Findings) -> bool:
        return found.complete and not found.stopped and len(found.judgement.wrong_parts) < len(found.task.parts)

    def failed(self, name: str) -> TaskResult:
        found, first = self.latest[name], self.first[name]
        if suspicion := self.suspicions.get(name):
            return self.pasted(first, suspicion)
        # Where the solution was in the child, the learner's numbers and text could be carrying it out.
        guarded = found is not first and not found.repeats(first)
        if guarded and spoilt_by_stand_in(found, first):
            diagnosis = located(stand_in_did_not_fit(self.code, name, self.roots), self.code)
            return self.marked(first, diagnosis.status, diagnosis)
        diagnosis = diagnose(self.key, self.code, self.attempts[0], found if guarded else first, guarded)
        if not guarded and (self.algebra != "unnamed" or not diagnosis.known):
            diagnosis = with_formula(diagnosis, self.on_symbols(name) if first.only_miscalculates else None)
        result = self.marked(found, diagnosis.status, diagnosis)
        return replace(result, score=max(result.score, first.score))  # a stand-in never costs a point

    def pasted(self, found: Findings, suspicion: Suspicion) -> TaskResult:
        line = self.code.outline.line_of(self.names(found.name)[0])
        diagnosis = located(replace(suspicion.diagnosis, line=line), self.code)
        right = set(range(len(found.task.parts))) - found.judgement.wrong_parts - set(suspicion.parts)
        result = self.marked(found, diagnosis.status, diagnosis)
        return replace(result, score=min(result.score, round(result.max_score * len(right) / len(found.task.parts), 6)))

    def marked(
        self, found: Findings, status: TaskStatus, diagnosis: Diagnosis | None = None, after: Sequence[str] = ()
    ) -> TaskResult:
        task = found.task
        points = 0.0 if task.optional else task.points
        score = 0.0 if status == "blocked" else found.score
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
        return read_code(self.executor, self.key, self.code, name, [*self.demo([name]), *self.attempts[0].skip])

    def names(self, task: str) -> list[str]:
        return self.tasks[task].variables or [task]

    def reaches(self, task: str, others: set[str]) -> bool:
        return bool(others) and any(self.code.outline.reach(name) & others for name in self.names(task))

    def leans_on(self, task: str, others: set[str]) -> bool:
        """Whether it calls one of them, itself or through a stand-in."""
        through = {root for root in self.roots if others.intersection(self.key.builds_on.get(root, []))}
        return self.reaches(task, others | through)

    def demo(self, tasks: list[str]) -> list[ast.stmt]:
        """Top-level code that takes time, and that these tasks do not seem to need."""
        if any(self.tasks[name].variables for name in tasks):
            return []
        return [node for node in self.code.outline.demo_statements(tasks) if not is_inert(node)]
