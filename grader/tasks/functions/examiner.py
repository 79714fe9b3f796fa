"""Examine an answer that is made of functions and variables.

To allow for a failed function's mistake, the file is run again with the solution's version standing in for it.
"""

import ast
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.execute.attempt import Attempt, Substitution, is_inert
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.key import Key
from grader.exercise.stored_key import SOLUTION, Entry
from grader.records.result import Diagnosis, Submission, TaskResult
from grader.tasks.examiner import Examiner, Explanation, Extras, Finding, Marks, Reference
from grader.tasks.functions.caller import Caller
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.diagnose import explain_failure
from grader.tasks.functions.diagnose.algebra import CodeFormula, formula_of_code, with_formula
from grader.tasks.functions.diagnose.evidence import staff_evidence
from grader.tasks.functions.diagnose.helpers import with_shared_helpers
from grader.tasks.functions.diagnose.stand_ins import spoilt_by_stand_in, stand_in_did_not_fit
from grader.tasks.functions.long_run import long_call
from grader.tasks.functions.observation import Observation
from grader.tasks.functions.pasted import Reruns, Suspicion, suspect_function


class FunctionReference(Reference):
    def __init__(self, key: Key, executor: Executor) -> None:
        self.key = key
        self.executor = executor
        self.cases = Cases(key)
        self.reruns = Reruns(executor, self.cases)

    def examiner_for(self, submission: Submission, extras: Extras) -> Examiner:
        return FunctionExaminer(self, Code(submission), extras)

    def bundle_entries(self) -> Iterator[Entry]:
        for name in self.cases.kinds:
            calls = self.cases.calls(name)
            wanted = [(SOLUTION, call) for call in [*calls.graded, *calls.diagnostic]]
            long = long_call(calls.visible[0])
            if long and self.cases.can_answer(long):
                wanted.append((SOLUTION, long))
            # A learner may write the work of the tasks that this one builds on inline, mistakes and all.
            for task in [name, *self.key.builds_on[name]]:
                for variant in self.key.variants_in(task):
                    wanted += [(variant.label, call) for call in calls.graded]

            for label, call in wanted:
                outcome = self.cases.outcome(call, label) if label else self.cases.outcome(call)
                assert outcome
                yield Entry(label, name, call.name, outcome, call.forgive)


class FunctionExaminer(Examiner):
    def __init__(self, reference: FunctionReference, code: Code, extras: Extras) -> None:
        self.reference = reference
        self.cases = reference.cases
        self.kinds = reference.cases.kinds
        self.exercise = reference.key.exercise
        self.builds_on = reference.key.builds_on
        self.code = code
        self.extras = extras

        self._attempts: list[Attempt] = []
        self.as_written: dict[str, Observation] = {}
        self.latest: dict[str, Observation] = {}  # with stand-ins, if the task was tried with them
        self.suspicions: dict[str, Suspicion] = {}  # of right results that may have been pasted in

    @property
    def attempts(self) -> list[Attempt]:
        return self._attempts

    # Looking at the tasks.

    def look(self) -> dict[str, Finding]:
        with self.new_attempt() as attempt:
            self.as_written = Caller(attempt, self.cases).observe(list(self.kinds))
            self.suspect_functions(attempt)
        self.suspect_variables()
        self.latest = dict(self.as_written)

        findings = {}
        for name, observation in self.as_written.items():
            is_right = observation.passed and name not in self.suspicions
            findings[name] = Finding("right" if is_right else "wrong")
        return findings

    def look_again(self, names: list[str], marks: Marks) -> dict[str, Finding]:
        roots = self.roots(marks)
        if not self.exercise.solution:  # a bundle has nothing to stand in
            return {name: Finding("waiting", after=roots[-1:]) for name in names}

        self.latest |= self.observe_with_stand_ins(names, marks)
        findings = {}
        for name in names:
            if self.latest[name].passed:
                used = [root for root in roots if self.leans_on(name, {root}, marks)]
                findings[name] = Finding("right", after=roots if self.code.has_modules or not used else used)
            else:
                findings[name] = Finding("wrong")
        return findings

    def observe_with_stand_ins(self, names: list[str], marks: Marks) -> dict[str, Observation]:
        replaced = self.replaced(marks)
        withheld = self.unmarked(marks)
        substitution = Substitution(replaced, withheld)

        # Leaving out the file's demo code saves time. But it might matter, so no failure counts without it.
        demo = self.demo_statements(names)
        observations = self.observe(names, substitution, skip=demo)
        if demo and not all(observation.passed for observation in observations.values()):
            observations = self.observe(names, substitution)

        # A caller may be written for a root that returns a column, or too few values. That is the root's mistake.
        failing = [name for name in names if not observations[name].passed]
        if failing and any(self.as_written[root].is_misshapen for root in self.roots(marks)):
            in_own_form = Substitution(replaced, withheld, in_own_form=True)
            for name, observation in self.observe(failing, in_own_form).items():
                if observation.passed:
                    observations[name] = observation
        return observations

    def observe(
        self, names: list[str], substitution: Substitution, skip: Collection[ast.stmt] = ()
    ) -> dict[str, Observation]:
        already_stopped = self.attempts[0].skip
        with self.new_attempt(substitution, [*skip, *already_stopped]) as attempt:
            return Caller(attempt, self.cases).observe(names)

    def new_attempt(self, substitution: Substitution | None = None, skip: Collection[ast.stmt] = ()) -> Attempt:
        attempt = Attempt(self.reference.executor, self.exercise, self.code, substitution=substitution, skip=skip)
        self._attempts.append(attempt)
        return attempt

    def demo_statements(self, names: list[str]) -> list[ast.stmt]:
        """Top-level code that takes time, and that these tasks do not seem to need."""
        if not all(self.is_function(name) for name in names):
            return []
        return [node for node in self.code.outline.demo_statements(names) if not is_inert(node)]

    # Who depends on whom.

    def may_suffer_from(self, name: str, failed: str, marks: Marks) -> bool:
        as_written = self.as_written[name]
        if not self.is_function(failed) or not as_written.trials or as_written.passed:
            return False
        return self.code.may_call(self.kinds[name].names, self.with_their_users({failed}, marks))

    def leans_on(self, name: str, others: set[str], marks: Marks) -> bool:
        return self.code.reaches(self.kinds[name].names, self.with_their_users(others, marks))

    def with_their_users(self, tasks: set[str], marks: Marks) -> set[str]:
        """These tasks, and the roots whose stand-ins call one: until it is marked, they call the learner's version."""
        users = {root for root in self.roots(marks) if tasks.intersection(self.builds_on.get(root, []))}
        return tasks | users

    def culprit(self, name: str, marks: Marks) -> str | None:
        latest = self.latest[name]
        if not self.exercise.solution or name in self.suspicions or not latest.trials:
            return None
        if latest.stopped:  # near a limit of time or memory, a second run may pass by chance
            return None
        replaced = self.replaced(marks)
        suspects = []
        for other in self.passed_functions(marks):
            if other not in replaced and self.code.may_call(self.kinds[name].names, [other]):
                suspects.append(other)
        if not suspects or not self.passes_with(name, [*replaced, *suspects], marks):
            return None

        # A stand-in brings the solution's version of all that it calls, so the innermost is tried first.
        suspects.sort(key=lambda other: len(self.builds_on[other]))
        for suspect in suspects:
            if self.passes_with(name, [*replaced, suspect], marks):
                return suspect
        return None

    def passes_with(self, name: str, replaced: list[str], marks: Marks) -> bool:
        observation = self.observe([name], Substitution(replaced, self.unmarked(marks)))[name]
        ignored_an_option = any(trial.actual.option_ignored for trial in observation.trials)
        return observation.passed and not ignored_an_option

    def roots(self, marks: Marks) -> list[str]:
        """The functions that were marked as not right in themselves."""
        not_right = [name for name, result in marks.items() if result.status in ("failed", "todo", "unjudged")]
        return [name for name in not_right if self.is_function(name)]

    def replaced(self, marks: Marks) -> list[str]:
        """The roots, and the passing functions that call one, since those may have been bent to suit it."""
        roots = self.roots(marks)
        bent = [name for name in self.passed_functions(marks) if self.code.may_call([name], roots)]
        return [*roots, *bent]

    def passed_functions(self, marks: Marks) -> list[str]:
        return [name for name, result in marks.items() if result.status == "passed" and self.is_function(name)]

    def unmarked(self, marks: Marks) -> list[str]:
        return [name for name in self.kinds if name not in marks]

    def is_function(self, name: str) -> bool:
        return self.kinds[name].task.is_function

    # Results that may have been pasted in.

    def suspect_functions(self, attempt: Attempt) -> None:
        for name in self.kinds:
            if self.is_function(name) and self.could_be_pasted(name) and not self.cases.calls(name).hidden:
                self.suspect(name, suspect_function(attempt, self.cases, self.as_written[name]))

    def suspect_variables(self) -> None:
        for name in self.kinds:
            if not self.is_function(name) and self.could_be_pasted(name):
                trial = self.as_written[name].trials[0]
                self.suspect(name, self.reference.reruns.suspect_variables(self.code, trial))

    def could_be_pasted(self, name: str) -> bool:
        observation = self.as_written[name]
        earns_points = observation.share > 0 and not observation.stopped
        return earns_points and observation.kind.can_be_pasted and self.exercise.solution is not None

    def suspect(self, name: str, suspicion: Suspicion | None) -> None:
        if suspicion is None:
            return
        calls_a_suspect = self.code.reaches(self.kinds[name].names, set(self.suspicions))
        if suspicion.is_proved or not calls_a_suspect:  # which would explain it
            self.suspicions[name] = suspicion

    # Saying what was found.

    def explain(self, name: str, marks: Marks) -> Explanation:
        as_written = self.as_written[name]
        latest = self.latest[name]
        if name in self.suspicions:
            return self.suspicions[name].explanation(self.code, as_written)
        if not self.differs_with_stand_ins(name):
            explanation = explain_failure(self.cases, self.attempts[0], as_written, may_quote=True)
        elif spoilt_by_stand_in(latest, as_written):
            diagnosis = stand_in_did_not_fit(self.code, name, self.roots(marks))
            return Explanation(diagnosis, as_written.share)
        else:
            # With the solution in the child, the learner's numbers and text could be carrying it out.
            explanation = explain_failure(self.cases, self.attempts[0], latest, may_quote=False)
        share = max(latest.share, as_written.share)  # a stand-in never costs a point
        return Explanation(explanation.diagnosis, share, explanation.lookalikes)

    def differs_with_stand_ins(self, name: str) -> bool:
        latest = self.latest[name]
        return latest is not self.as_written[name] and not latest.repeats(self.as_written[name])

    def annotate(self, result: TaskResult) -> TaskResult:
        if result.status == "passed":
            return replace(result, proof=self.proof(result.name))
        if result.diagnosis:
            result = replace(result, diagnosis=self.with_algebra(result.name, result.diagnosis))
            if self.extras.evidence:
                result = replace(result, evidence=staff_evidence(self.latest[result.name]))
        return result

    def proof(self, name: str) -> str:
        """What SymPy has proved about a task that passes."""
        if self.kinds[name].task.kind == "formula":
            return self.as_written[name].trials[0].actual.remark
        formula = self.formula(name) if self.extras.algebra == "always" else None
        if formula and formula.equal:
            return f"Proved equal to {formula.expected} for {formula.shapes}."
        return ""

    def with_algebra(self, name: str, diagnosis: Diagnosis) -> Diagnosis:
        is_wanted = self.extras.algebra != "unnamed" or not diagnosis.known
        is_possible = self.as_written[name].only_miscalculates and not self.differs_with_stand_ins(name)
        if is_wanted and is_possible:
            return with_formula(diagnosis, self.formula(name))
        return diagnosis

    def formula(self, name: str) -> CodeFormula | None:
        skip = [*self.demo_statements([name]), *self.attempts[0].skip]
        return formula_of_code(self.reference.executor, self.cases, self.code, name, skip)

    def conclude(self, results: list[TaskResult]) -> list[TaskResult]:
        return with_shared_helpers(results, self.code)
