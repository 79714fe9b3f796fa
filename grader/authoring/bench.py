"""Grade versions of the solution as if students had handed them in."""

from dataclasses import replace

import msgspec

from grader.attempt import Attempt, Code
from grader.authoring.starter import PLACEHOLDER, solution_of
from grader.exercise import Exercise
from grader.grade import Grader
from grader.judge import judge, trial_of
from grader.key import Key
from grader.outline import Outline
from grader.result import Result, Submission, TaskResult
from grader.sandbox.confine import best_level
from grader.solution import Solution


class Bench(Grader):
    """One warm sandbox, for any number of seeds. The code is the staff's own, so confinement is not insisted on."""

    def __init__(self, exercise: Exercise) -> None:
        super().__init__(exercise, confined=best_level() != "none")
        self.solution = solution_of(exercise)

    def result(self, source: str, key: Key, evidence: bool = False) -> Result:
        self.key = key
        return self.grade(self.handed_in(source), evidence)

    def task_result(self, source: str, task: str, key: Key) -> TaskResult:
        return next(each for each in self.result(self.only(source, task), key).tasks if each.name == task)

    def fails(self, source: str, task: str, key: Key) -> bool:
        """A short cut, with no diagnosis: whether this one task fails."""
        calls = [*key.calls(task).graded, *key.calls(task).hidden]
        with Attempt(self.sandbox, key, Code(self.handed_in(self.only(source, task)))) as attempt:
            trials = [trial_of(key, call, outcome) for call, outcome in zip(calls, attempt.outcomes(task, calls))]
        return not judge(self.exercise.spec.tasks[task], trials).passed

    def only(self, source: str, task: str) -> str:
        """Leave undone the functions that this one does not use. They would only take time."""
        if task not in self.solution.bodies:
            return source
        whole = Solution(source, self.solution.path)
        unused = self.exercise.spec.tasks.keys() - Outline(whole.tree).reach(task) - {task}
        for name, body in reversed(whole.bodies.items()):
            if name in unused and not whole.lines[body.start].startswith("def "):
                whole.lines[body] = [f"    {PLACEHOLDER}"]
        return "\n".join(whole.lines)

    def handed_in(self, source: str) -> Submission:
        return Submission("staff", self.exercise.file, {self.exercise.file: source.encode()})


def with_seconds(exercise: Exercise, seconds: float) -> Exercise:
    return replace(exercise, spec=msgspec.structs.replace(exercise.spec, seconds=seconds))
