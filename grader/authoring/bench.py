"""Grade versions of the solution as if students had handed them in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import msgspec

from grader.authoring.starter import solution_of
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.executor import ExecutorFault
from grader.execute.sandbox.confine import best_level
from grader.execute.workers import WorkerLost, WorkerPool, processors
from grader.exercise.load import Exercise
from grader.local import sandbox_for
from grader.marking.grader import Grader
from grader.records.result import Result, Submission, TaskResult
from grader.tasks.functions.cases import Cases

WORTH_A_PROCESS = 25  # versions to grade

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Bench:
    """One warm sandbox, for any seed. The code is the staff's own, so confinement is not insisted on."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.solution = exercise, solution_of(exercise)
        self.sandbox = sandbox_for(exercise, confined=best_level() in ("landlock", "seatbelt"))
        self.grader = Grader(exercise, self.sandbox)
        self.key = self.grader.key
        self._narrow_graders: dict[tuple[str, int | None], Grader] = {}

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *error: object) -> None:
        self.sandbox.close()

    @cached_property
    def cases(self) -> Cases:
        """For an exercise of functions and variables."""
        return Cases(self.key)

    def result(self, source: str, evidence: bool = False) -> Result:
        return self.grader.grade(self.handed_in(source), evidence)

    def task_result(self, source: str, task: str, seed: int | None) -> TaskResult:
        """With no seed, there are no hidden cases."""
        result = self.narrow_grader(task, seed).grade(self.handed_in(source))
        return next(each for each in result.tasks if each.name == task)

    def narrow_grader(self, task: str, seed: int | None) -> Grader:
        """For only this function and those it builds on, which is far quicker to grade."""
        if self.exercise.spec.is_script:  # its tasks are one chain, and it has no hidden cases
            return self.grader
        if (task, seed) not in self._narrow_graders:
            tasks = self.exercise.spec.tasks
            wanted = {task, *self.key.builds_on[task]}
            kept = {name: each for name, each in tasks.items() if name in wanted or tasks[task].variables}
            exercise = with_spec(self.exercise, tasks=kept)
            if seed is None:
                exercise = replace(exercise, hidden={})
            self._narrow_graders[task, seed] = Grader(exercise, self.sandbox, seed)
        return self._narrow_graders[task, seed]

    def fails(self, source: str, task: str) -> bool:
        """A short cut, with no diagnosis: whether this one function fails."""
        calls = self.cases.calls(task).judged
        with self.attempt(source) as attempt:
            outcomes = self.cases.kinds[task].observe(attempt, calls)
        return not self.cases.observation(task, calls, outcomes).passed

    def attempt(self, source: str) -> Attempt:
        return Attempt(self.sandbox, self.exercise, Code(self.handed_in(source)))

    def handed_in(self, source: str) -> Submission:
        return Submission("staff", self.exercise.file, {self.exercise.file: source.encode()})


def with_spec(exercise: Exercise, **changes: Any) -> Exercise:
    return replace(exercise, spec=msgspec.structs.replace(exercise.spec, **changes))


def on_benches(exercise: Exercise, work: Callable[[Bench, Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """`work` for each item, in order. Many items are dealt out among the processors."""
    count = min(processors(), len(items) // WORTH_A_PROCESS)
    if count <= 1:
        return on_one_bench(exercise, work, items)
    answers = {}
    with WorkerPool(partial(bench_worker, exercise, work, items)) as pool:
        for index, answer in pool.answers(range(len(items)), count):
            if isinstance(answer, WorkerLost):
                raise ExecutorFault(answer.message)
            answers[index] = answer
    return [answers[index] for index in sorted(answers)]


@contextmanager
def bench_worker(
    exercise: Exercise, work: Callable[[Bench, Item], Answer], items: Sequence[Item]
) -> Iterator[Callable[[int], Answer]]:
    """Open a worker's own bench, and give the function that does the item at an index."""
    with Bench(exercise) as bench:
        yield lambda index: work(bench, items[index])


def on_one_bench(exercise: Exercise, work: Callable[[Bench, Item], Answer], items: Sequence[Item]) -> list[Answer]:
    if not items:
        return []
    with Bench(exercise) as bench:
        return [work(bench, item) for item in items]
