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

JOBS_PER_PROCESS = 25  # for fewer, another process is not worth starting

BenchJob = TypeVar("BenchJob")
Answer = TypeVar("Answer")


class Bench:
    """Grades the staff's own code, with any seed, in one warm sandbox. Confinement is not insisted on."""

    def __init__(self, exercise: Exercise) -> None:
        exercise = self.exercise = exercise.automatic_part
        self.solution = solution_of(exercise)
        can_confine = best_level() in ("landlock", "seatbelt")
        self.sandbox = sandbox_for(exercise, confined=can_confine)
        self.grader = Grader(exercise, self.sandbox)
        self.key = self.grader.key
        self._task_graders: dict[tuple[str, int | None], Grader] = {}

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *error: object) -> None:
        self.sandbox.close()

    @cached_property
    def cases(self) -> Cases:
        """The calls and their right results. A whole script has none."""
        return Cases(self.key)

    def result(self, source: str, evidence: bool = False) -> Result:
        """Grade a file with this text."""
        submission = self._submission(source)
        return self.grader.grade(submission, evidence=evidence, places=False)

    def task_result(self, source: str, task: str, seed: int | None) -> TaskResult:
        """Grade one task of a file with this text. With no seed, there are no hidden cases."""
        if (task, seed) not in self._task_graders:
            self._task_graders[task, seed] = self._grader_for(task, seed)
        grader = self._task_graders[task, seed]
        result = grader.grade(self._submission(source), places=False)
        by_name = {graded.name: graded for graded in result.tasks}
        return by_name[task]

    def fails(self, source: str, task: str) -> bool:
        """Whether this one function fails. It is quicker than grading, since it makes no diagnosis."""
        calls = self.cases.calls(task).judged
        kind = self.cases.kinds[task]
        with self.attempt(source) as attempt:
            outcomes = kind.observe(attempt, calls)
        observation = self.cases.observation(task, calls, outcomes)
        return not observation.passed

    def attempt(self, source: str) -> Attempt:
        """A file with this text, ready to be called in a process of its own."""
        code = Code(self._submission(source))
        return Attempt(self.sandbox, self.exercise, code)

    def _grader_for(self, task: str, seed: int | None) -> Grader:
        """A grader of only this function and those that it builds on, which is far quicker than one of all."""
        exercise = self.exercise
        if exercise.spec.is_script:  # its tasks all come from one run, and it has no hidden cases
            return self.grader
        tasks = exercise.spec.tasks
        if not tasks[task].variables:
            wanted = {task, *self.key.builds_on[task]}
            kept = {name: tasks[name] for name in tasks if name in wanted}
            exercise = with_spec(exercise, tasks=kept)
        if seed is None:
            exercise = replace(exercise, hidden={})
        return Grader(exercise, self.sandbox, seed)

    def _submission(self, source: str) -> Submission:
        name = self.exercise.file
        return Submission("staff", name, {name: source.encode()})


def with_spec(exercise: Exercise, **changes: Any) -> Exercise:
    """A copy of an exercise, with these keys of its exercise.yaml changed."""
    spec = msgspec.structs.replace(exercise.spec, **changes)
    return replace(exercise, spec=spec)


def on_benches(
    exercise: Exercise,
    work: Callable[[Bench, BenchJob], Answer],
    jobs: Sequence[BenchJob],
) -> list[Answer]:
    """The answer of `work` for each job, in order. Many jobs are shared out among the processors."""
    if not jobs:
        return []
    process_count = min(processors(), len(jobs) // JOBS_PER_PROCESS)
    if process_count <= 1:
        with Bench(exercise) as bench:
            return [work(bench, job) for job in jobs]

    indexes = range(len(jobs))
    answers = {}
    with WorkerPool(partial(bench_worker, exercise, work, jobs)) as pool:
        for index, answer in pool.answers(indexes, process_count):
            if isinstance(answer, WorkerLost):
                raise ExecutorFault(answer.message)
            answers[index] = answer
    return [answers[index] for index in indexes]


@contextmanager
def bench_worker(
    exercise: Exercise,
    work: Callable[[Bench, BenchJob], Answer],
    jobs: Sequence[BenchJob],
) -> Iterator[Callable[[int], Answer]]:
    """Open a worker's own bench, and give the function that does the job at an index."""
    with Bench(exercise) as bench:
        yield lambda index: work(bench, jobs[index])
