"""Grade versions of the solution as if students had handed them in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec

from grader.authoring.starter import solution_of
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.executor import ExecutorFault
from grader.execute.sandbox.confine import best_level
from grader.execute.workers import WorkerLost, WorkerPool, processors
from grader.exercise.key import Key
from grader.exercise.load import Exercise
from grader.local import sandbox_for
from grader.marking.grader import Grader
from grader.records.result import Result, Submission, TaskResult
from grader.tasks.functions.judge import judge, trial_of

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
        self._narrow_keys: dict[tuple[str, int | None], Key] = {}

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *error: object) -> None:
        self.sandbox.close()

    def result(self, source: str, key: Key | None = None, evidence: bool = False) -> Result:
        self.grader.key = key or self.key
        return self.grader.grade(self.handed_in(source), evidence)

    def task_result(self, source: str, task: str, seed: int | None) -> TaskResult:
        """With no seed, there are no hidden cases."""
        return next(each for each in self.result(source, self.narrow_key(task, seed)).tasks if each.name == task)

    def narrow_key(self, task: str, seed: int | None) -> Key:
        """For only this function and those it builds on, which is far quicker to grade."""
        if (task, seed) not in self._narrow_keys:
            tasks, wanted = self.exercise.spec.tasks, {task, *self.key.builds_on[task]}
            kept = {name: each for name, each in tasks.items() if name in wanted or tasks[task].variables}
            exercise = with_spec(self.exercise, tasks=kept)
            self._narrow_keys[task, seed] = Key(replace(exercise, hidden={})) if seed is None else Key(exercise, seed)
        return self._narrow_keys[task, seed]

    def fails(self, source: str, task: str) -> bool:
        """A short cut, with no diagnosis: whether this one function fails."""
        calls = [*self.key.calls(task).graded, *self.key.calls(task).hidden]
        with Attempt(self.grader.executor, self.key, Code(self.handed_in(source))) as attempt:
            trials = [trial_of(self.key, *pair) for pair in zip(calls, attempt.outcomes(task, calls))]
        return not judge(self.exercise.spec.tasks[task], trials).passed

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
