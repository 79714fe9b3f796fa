"""Examine an answer that is made of functions and variables.

To allow for a failed function's mistake, the file is run again with the solution's version standing in for it.
"""

from msgspec.structs import replace

from grader.execute.attempt import Attempt
from grader.records.result import TaskResult
from grader.tasks.examiner import Examiner, Explanation, Extras, Finding, Marks
from grader.tasks.functions.caller import Caller
from grader.tasks.functions.dependencies import Dependencies
from grader.tasks.functions.diagnose import explain_failure
from grader.tasks.functions.diagnose.evidence import staff_evidence
from grader.tasks.functions.diagnose.helpers import with_shared_helpers
from grader.tasks.functions.diagnose.stand_ins import spoilt_by_stand_in, stand_in_did_not_fit
from grader.tasks.functions.observation import Observations
from grader.tasks.functions.pasted.in_variables import VariableReruns
from grader.tasks.functions.pasted.search import PasteSearch
from grader.tasks.functions.proofs import proof_of, with_algebra
from grader.tasks.functions.retries import find_culprit, retry
from grader.tasks.functions.runs import FileRuns


class FunctionExaminer(Examiner):
    """Calls one learner's functions, and reads their variables. Examiner says what each method is for."""

    def __init__(self, runs: FileRuns, reruns: VariableReruns, extras: Extras) -> None:
        self.runs = runs
        self.cases = runs.cases
        self.code = runs.code
        self.extras = extras
        self.pastes = PasteSearch(self.cases, self.code, reruns)
        self.as_written: Observations = {}
        self.latest: Observations = {}  # with stand-ins, if the task was tried with them

    @property
    def attempts(self) -> list[Attempt]:
        return self.runs.attempts

    def look(self) -> dict[str, Finding]:
        names = list(self.cases.kinds)
        with self.runs.new_attempt() as attempt:
            caller = Caller(attempt, self.cases)
            self.as_written = caller.observe(names)
            self.pastes.try_functions(attempt, self.as_written)
        self.pastes.try_variables(self.as_written)
        self.latest = dict(self.as_written)

        findings = {}
        for name, observation in self.as_written.items():
            if observation.passed and name not in self.pastes.suspicions:
                findings[name] = Finding("right")
            else:
                findings[name] = Finding("wrong")
        return findings

    def look_again(self, names: list[str], marks: Marks) -> dict[str, Finding]:
        dependencies = self._dependencies(marks)
        if not self.cases.exercise.solution:  # a bundle has nothing to stand in
            last_root = dependencies.roots[-1:]
            return {name: Finding("waiting", after=last_root) for name in names}

        self.latest |= retry(self.runs, names, dependencies, self.as_written)
        findings = {}
        for name in names:
            if self.latest[name].passed:
                roots = dependencies.roots_behind(name)
                findings[name] = Finding("right", after=roots)
            else:
                findings[name] = Finding("wrong")
        return findings

    def may_suffer_from(self, name: str, failed: str, marks: Marks) -> bool:
        if not self.cases.is_function(failed):
            return False
        as_written = self.as_written[name]
        if as_written.passed or not as_written.trials:
            return False
        return self._dependencies(marks).may_use(name, {failed})

    def leans_on(self, name: str, others: set[str], marks: Marks) -> bool:
        return self._dependencies(marks).uses(name, others)

    def culprit(self, name: str, marks: Marks) -> str | None:
        if not self.cases.exercise.solution:
            return None
        latest = self.latest[name]
        if name in self.pastes.suspicions or not latest.trials:
            return None
        if latest.stopped:  # near a limit of time or memory, a second run may pass by chance
            return None
        return find_culprit(self.runs, name, self._dependencies(marks))

    def explain(self, name: str, marks: Marks) -> Explanation:
        as_written = self.as_written[name]
        latest = self.latest[name]
        suspicion = self.pastes.suspicions.get(name)
        if suspicion:
            return suspicion.explanation(self.code, as_written)

        first_run = self.runs.first
        if not self._differs_with_stand_ins(name):
            explanation = explain_failure(self.cases, first_run, as_written, may_quote=True)
        elif spoilt_by_stand_in(latest, as_written):
            roots = self._dependencies(marks).roots
            diagnosis = stand_in_did_not_fit(self.code, name, roots)
            return Explanation(diagnosis, as_written.share)
        else:
            # With the solution in the child, the learner's numbers and text could be carrying it out.
            explanation = explain_failure(self.cases, first_run, latest, may_quote=False)
        share = max(latest.share, as_written.share)  # a stand-in never costs a point
        return Explanation(explanation.diagnosis, share, explanation.lookalikes)

    def annotate(self, result: TaskResult) -> TaskResult:
        name = result.name
        as_written = self.as_written[name]
        if result.status == "passed":
            proof = proof_of(self.runs, as_written, self.extras)
            return replace(result, proof=proof)
        if result.diagnosis is None:
            return result

        if not self._differs_with_stand_ins(name):
            diagnosis = with_algebra(result.diagnosis, self.runs, as_written, self.extras)
            result = replace(result, diagnosis=diagnosis)
        if self.extras.evidence:
            evidence = staff_evidence(self.latest[name])
            result = replace(result, evidence=evidence)
        return result

    def conclude(self, results: list[TaskResult]) -> list[TaskResult]:
        return with_shared_helpers(results, self.code)

    def _dependencies(self, marks: Marks) -> Dependencies:
        return Dependencies(self.cases, self.code, marks)

    def _differs_with_stand_ins(self, name: str) -> bool:
        as_written = self.as_written[name]
        latest = self.latest[name]
        if latest is as_written:
            return False
        return not latest.repeats(as_written)
