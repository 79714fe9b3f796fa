"""Examine an answer that is made of functions and variables.

To allow for a failed function's mistake, the file is run again with the solution's version standing in for it.
"""

from msgspec.structs import replace

from gdlab.text import one_line, with_and
from grader.execute.attempt import Attempt, Substitution
from grader.records.result import Notice, TaskResult
from grader.tasks.examiner import Examiner, Explanation, Extras, Finding, Marks
from grader.tasks.functions.behaviour import behaviour_of
from grader.tasks.functions.caller import Caller
from grader.tasks.functions.dependencies import Dependencies
from grader.tasks.functions.diagnose import explain_failure
from grader.tasks.functions.diagnose.causes import with_shared_causes
from grader.tasks.functions.diagnose.evidence import staff_evidence
from grader.tasks.functions.diagnose.stand_ins import spoilt_by_stand_in, stand_in_did_not_fit
from grader.tasks.functions.locate.locator import Locator
from grader.tasks.functions.locate.solution_values import SolutionValues
from grader.tasks.functions.observation import Observations
from grader.tasks.functions.pasted.in_variables import VariableReruns
from grader.tasks.functions.pasted.search import PasteSearch
from grader.tasks.functions.proofs import proof_of, with_algebra
from grader.tasks.functions.retries import find_culprit, retry
from grader.tasks.functions.runs import FileRuns
from grader.tasks.places import located


class FunctionExaminer(Examiner):
    """Calls one learner's functions, and reads their variables. Examiner says what each method is for."""

    def __init__(self, runs: FileRuns, reruns: VariableReruns, solution_values: SolutionValues, extras: Extras) -> None:
        self.runs = runs
        self.cases = runs.cases
        self.code = runs.code
        self.extras = extras
        self.solution_values = solution_values
        self.pastes = PasteSearch(self.cases, self.code, reruns)
        self.as_written: Observations = {}
        self.latest: Observations = {}  # with stand-ins, if the task was tried with them
        self.substitutions: dict[str, Substitution] = {}  # those stand-ins, by task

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
            self.substitutions[name] = Substitution(dependencies.to_replace, dependencies.unmarked)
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
            evidence = staff_evidence(self.latest[name], self.extras.most_cases)
            result = replace(result, evidence=evidence)
        if self.extras.fixes and name not in self.pastes.suspicions:
            result = replace(result, behaviour=behaviour_of(self.latest[name]))
        return result

    def conclude(self, results: list[TaskResult]) -> list[TaskResult]:
        if self.extras.places:
            passed = [result.name for result in results if result.status == "passed"]
            locator = Locator(self.runs, self.solution_values, passed, for_staff=self.extras.fixes)
            results = [self._with_place(result, results, locator) for result in results]
        results = with_shared_causes(results)
        if self.extras.fixes:
            return results
        return [without_fix(result) for result in results]

    def notices(self) -> list[Notice]:
        notices = []
        for name, observation in self.as_written.items():
            if observation.changed and not observation.pays_for_change:
                arguments = with_and(observation.changed)
                notices.append(Notice(f"{name} changes the caller's {arguments}. That costs no points here."))
        return notices

    def for_staff(self) -> list[str]:
        remarks = []
        for name, observation in self.latest.items():
            crashes = [trial for trial in observation.trials if trial.objection and trial.objection.crashed]
            for trial in crashes[:1]:
                assert trial.objection
                remedy = "Make it `assert` what it expects of a result, and grade again."
                remarks.append(one_line(self.cases.checks.fault(name, trial.objection, remedy)))
        return remarks

    def _with_place(self, result: TaskResult, results: list[TaskResult], locator: Locator) -> TaskResult:
        diagnosis = result.diagnosis
        if diagnosis is None or result.name in self.pastes.suspicions:
            return result
        failing = result.name
        if diagnosis.id == "fails-in-use":  # it shows only on its caller's cases
            failing = next(other.name for other in results if other.after == [result.name])
        substitution = self.substitutions.get(failing)
        diagnosis = locator.located(diagnosis, self.latest[failing], substitution, within=result.name)
        return replace(result, status=diagnosis.status, diagnosis=located(diagnosis, self.code))

    def _dependencies(self, marks: Marks) -> Dependencies:
        return Dependencies(self.cases, self.code, marks)

    def _differs_with_stand_ins(self, name: str) -> bool:
        as_written = self.as_written[name]
        latest = self.latest[name]
        if latest is as_written:
            return False
        return not latest.repeats(as_written)


def without_fix(result: TaskResult) -> TaskResult:
    if result.diagnosis is None:
        return result
    return replace(result, diagnosis=replace(result.diagnosis, fix=""))
