"""The solution's side of an exercise that is made of functions and variables."""

from collections.abc import Iterator

from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.exercise.key import Key
from grader.exercise.stored_key import SOLUTION, Entry
from grader.records.result import Submission
from grader.tasks.examiner import Examiner, Extras, Reference
from grader.tasks.functions.calls import Call, with_no_steps
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.examiner import FunctionExaminer
from grader.tasks.functions.locate.solution_values import SolutionValues
from grader.tasks.functions.long_run import is_steady, long_call
from grader.tasks.functions.pasted.in_variables import VariableReruns
from grader.tasks.functions.runs import FileRuns


class FunctionReference(Reference):
    """Holds the cases and their right answers, and makes an examiner for each submission."""

    def __init__(self, key: Key, executor: Executor) -> None:
        self.key = key
        self.executor = executor
        self.cases = Cases(key)
        self.reruns = VariableReruns(executor, self.cases)
        self.solution_values = SolutionValues(self.cases)

    def examiner_for(self, submission: Submission, extras: Extras) -> Examiner:
        code = Code(submission)
        runs = FileRuns(self.executor, self.cases, code)
        return FunctionExaminer(runs, self.reruns, self.solution_values, extras)

    def bundle_entries(self) -> Iterator[Entry]:
        for name in self.cases.kinds:
            yield from self._entries_of_solution(name)
            yield from self._entries_of_mistakes(name)

    def _entries_of_solution(self, name: str) -> Iterator[Entry]:
        calls = self.cases.calls(name)
        for call in calls.graded + calls.diagnostic:
            yield self._entry(SOLUTION, call)
        if calls.steps:
            yield self._entry(SOLUTION, with_no_steps(calls.visible[0]))
        long = long_call(self.cases, name)
        if long and self.cases.can_answer(long) and is_steady(self.cases, long):
            yield self._entry(SOLUTION, long)

    def _entries_of_mistakes(self, name: str) -> Iterator[Entry]:
        calls = self.cases.calls(name)
        # A learner may write the work of the tasks that this one builds on inline, mistakes and all.
        for task in [name, *self.key.builds_on[name]]:
            for variant in self.key.variants_in(task):
                for call in calls.graded:
                    yield self._entry(variant.label, call)

    def _entry(self, label: str, call: Call) -> Entry:
        labels = [] if label == SOLUTION else [label]
        outcome = self.cases.outcome(call, *labels)
        assert outcome
        values = None
        if label == SOLUTION and any(call is graded for graded in self.cases.calls(call.task).graded):
            values = self.solution_values.on(call).known
        return Entry(label, call.task, call.name, outcome, call.forgive, values)
