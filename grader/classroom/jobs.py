"""The processes that grade. Each keeps one warm sandbox and takes one student at a time."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.util import register_after_fork

from gdlab.errors import InputError
from grader.classroom.grading.student import GradingPlan, GradingRequest, grade_request, record_for
from grader.classroom.records import StudentRecord

PATIENCE = 900.0  # seconds. Students' code has its own limits, so only a fault of the grader lasts this long.


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def use_one_thread_for_numpy() -> None:
    """The jobs already fill the processors. This works only before NumPy is loaded."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


class Job:
    def __init__(self, plan: GradingPlan) -> None:
        context = (
            multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
        )
        self.pipe, theirs = context.Pipe()
        # If no job holds this end, each sees its pipe close when the run ends, however it ends.
        register_after_fork(self.pipe, type(self.pipe).close)
        self.process = context.Process(target=serve, args=(theirs, plan))
        self.process.start()
        theirs.close()
        self.work: GradingRequest | None = None
        self.since = 0.0

    def give(self, work: GradingRequest) -> None:
        self.work, self.since = work, time.monotonic()
        with suppress(OSError):  # a job that has died is noticed when its answer is awaited
            self.pipe.send(work)

    def stop(self) -> None:
        self.pipe.close()
        if self.work:
            self.process.terminate()

    def join(self) -> None:
        self.process.join(5)
        self.process.kill()
        self.process.join()


class Jobs:
    """Grades students side by side. A job starts when there is first work for it."""

    def __init__(self, plan: GradingPlan, count: int, patience: float = PATIENCE) -> None:
        self.plan, self.count, self.patience = plan, count, patience
        self.level = ""  # the confinement in force, once a job has said
        self._jobs: list[Job] = []

    def __enter__(self) -> "Jobs":
        return self

    def __exit__(self, *error: object) -> None:
        for job in self._jobs:
            job.stop()
        for job in self._jobs:
            job.join()

    def grade(self, works: Iterable[GradingRequest]) -> Iterator[tuple[GradingRequest, StudentRecord]]:
        """Each record as it is finished. What a busy machine may have spoiled is done again, alone."""
        doubtful = []
        for work, record in self._side_by_side(works, self.count):
            if record.stalled or (record.fault and not work.fault):
                doubtful.append(work)
            else:
                yield work, record
        yield from self._side_by_side(doubtful, 1)

    def _side_by_side(
        self, works: Iterable[GradingRequest], count: int
    ) -> Iterator[tuple[GradingRequest, StudentRecord]]:
        for work in works:  # the next answer is read while the jobs are busy
            done = [self._collect()] if len(self._busy()) == count else []
            self._idle().give(work)
            yield from done
        while self._busy():
            yield self._collect()

    def _busy(self) -> list[Job]:
        return [job for job in self._jobs if job.work]

    def _idle(self) -> Job:
        if all(job.work for job in self._jobs):
            self._jobs.append(Job(self.plan))
        return next(job for job in self._jobs if not job.work)

    def _collect(self) -> tuple[GradingRequest, StudentRecord]:
        busy = sorted(self._busy(), key=lambda job: job.since)
        ready = wait([job.pipe for job in busy], max(0, busy[0].since + self.patience - time.monotonic()))
        job = next((job for job in busy if job.pipe in ready), busy[0])
        work = job.work
        assert work
        try:
            reply = job.pipe.recv() if ready else None
        except (EOFError, OSError):
            reply = None
        if isinstance(reply, InputError):
            raise reply
        if reply is None:
            job.stop()
            job.join()
            self._jobs.remove(job)
            cause = f"ended with status {job.process.exitcode}" if ready else "stopped answering"
            return work, record_for(work, self.plan, fault=f"The grader's own process {cause}.")
        job.work = None
        self.level, record = reply
        return work, record


def serve(pipe: Connection, plan: GradingPlan) -> None:
    """A job's whole life."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent, which then ends its jobs
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the sandbox is cleared away
    use_one_thread_for_numpy()
    from grader.execute.sandbox import SandboxFault
    from grader.local import sandbox_for
    from grader.marking.grader import Grader

    with suppress(EOFError, ConnectionError):
        try:
            with sandbox_for(plan.exercise, plan.confined, plan.private) as sandbox:
                grader = Grader(plan.exercise, sandbox, plan.seed)
                work = pipe.recv()  # at once: the parent waits until a large one is taken
                _ = grader.key  # loads NumPy while the sandbox loads its own
                sandbox.probe()
                while True:
                    pipe.send((sandbox.level, grade_request(work, plan, grader)))
                    work = pipe.recv()
        except InputError as error:
            pipe.send(error)
        except SandboxFault as fault:
            pipe.send(InputError(f"The sandbox does not start: {fault}", "No one was given a zero for it."))
