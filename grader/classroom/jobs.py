"""Grade students side by side. Each worker process keeps one warm sandbox, and takes one student at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from gdlab.errors import InputError
from grader.classroom.grading.student import GradingPlan, GradingRequest, grade_request, record_for
from grader.classroom.records import StudentRecord
from grader.execute.executor import ExecutorFault
from grader.execute.workers import WorkerLost, WorkerPool

PATIENCE = 900.0  # seconds. Students' code has its own limits, so only a fault of the grader lasts this long.


class Jobs:
    """Grades up to `count` students at once."""

    def __init__(self, plan: GradingPlan, count: int, patience: float = PATIENCE) -> None:
        self.plan = plan
        self.count = count
        self.level = ""  # the confinement in force, once a worker has said
        self._pool = WorkerPool(partial(grading_worker, plan), patience)

    def __enter__(self) -> "Jobs":
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.close()

    def grade(self, requests: Iterable[GradingRequest]) -> Iterator[tuple[GradingRequest, StudentRecord]]:
        """Each record as it is finished. What a busy machine may have spoiled is done again, alone."""
        doubtful = []
        for request, record in self._side_by_side(requests, self.count):
            has_new_fault = record.fault and not request.fault
            if record.stalled or has_new_fault:
                doubtful.append(request)
            else:
                yield request, record
        yield from self._side_by_side(doubtful, 1)

    def _side_by_side(
        self, requests: Iterable[GradingRequest], count: int
    ) -> Iterator[tuple[GradingRequest, StudentRecord]]:
        for request, answer in self._pool.answers(requests, count):
            if isinstance(answer, WorkerLost):
                record = record_for(request, self.plan, fault=answer.message)
            else:
                self.level, record = answer
            yield request, record


@contextmanager
def grading_worker(plan: GradingPlan) -> Iterator[Callable[[GradingRequest], tuple[str, StudentRecord]]]:
    """Open a worker's sandbox, and give the function that grades one student. That returns the level too."""
    from grader.local import sandbox_for
    from grader.marking.grader import Grader

    try:
        with sandbox_for(plan.exercise, plan.confined, plan.private) as sandbox:
            grader = Grader(plan.exercise, sandbox, plan.seed)
            _ = grader.key  # loads NumPy while the sandbox loads its own
            sandbox.probe()
            yield lambda request: (sandbox.level, grade_request(request, plan, grader))
    except ExecutorFault as fault:
        cause = f"The sandbox does not start: {fault}"
        raise InputError(cause, "No one was given a zero for it.") from None
