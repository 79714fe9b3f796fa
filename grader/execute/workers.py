"""Other processes for the grader's own work. A learner's code never runs in these, only in an executor's child.

WorkerPool                 many items side by side: a class to grade, or versions of a solution to try
call_in_new_interpreter    one call, for a caller that must be neither forked nor disturbed, such as a Jupyter kernel
"""

import math
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.util import register_after_fork
from pathlib import Path
from typing import Any, Generic, TypeVar

from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Run once in each worker. It opens what the worker needs, such as a sandbox, and gives the function for an item.
Setup = Callable[[], AbstractContextManager[Callable[[Item], Answer]]]

# A worker sends these back, and the caller raises them. Any other exception is a bug, and ends the worker.
EXPECTED_ERRORS = (InputError, ExecutorFault)

SECONDS_TO_TIDY_UP = 5
MAX_ERROR_TEXT = 2000
PACKAGES_FOLDER = Path(__file__).parents[2]


def processors() -> int:
    """How many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_one_thread_for_numpy() -> None:
    """Keep NumPy to one thread, as the workers already fill the processors. It works only before NumPy is loaded."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@dataclass(frozen=True)
class WorkerLost:
    """Stands for the answer of a worker that died or hung."""

    message: str


class Worker:
    """The caller's end of one worker process."""

    def __init__(self, setup: Setup) -> None:
        context: Any = multiprocessing.get_context("spawn")
        if sys.platform == "linux":
            context = multiprocessing.get_context("fork")
        self.pipe, workers_end = context.Pipe()
        # If no worker holds this end, each sees its pipe close when the caller ends, however it ends.
        register_after_fork(self.pipe, type(self.pipe).close)
        self.process = context.Process(target=_serve, args=(workers_end, setup))
        self.process.start()
        workers_end.close()
        self.is_busy = False
        self.item: Any = None
        self.busy_since = 0.0

    def give(self, item: Any) -> None:
        self.is_busy = True
        self.item = item
        self.busy_since = time.monotonic()
        with suppress(OSError):  # a worker that has died is noticed when its answer is awaited
            self.pipe.send(item)

    def ask_to_end(self) -> None:
        self.pipe.close()
        if self.is_busy:
            self.process.terminate()

    def await_end(self) -> None:
        self.process.join(SECONDS_TO_TIDY_UP)
        self.process.kill()
        self.process.join()


class WorkerPool(Generic[Item, Answer]):
    """Answers items side by side. A worker that dies, or hangs for `patience` seconds, costs only its own item.

    A worker starts when there is first an item for it.
    """

    def __init__(self, setup: Setup[Item, Answer], patience: float = math.inf) -> None:
        self._setup = setup
        self._patience = patience
        self._workers: list[Worker] = []

    def __enter__(self) -> "WorkerPool[Item, Answer]":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.ask_to_end()
        for worker in self._workers:
            worker.await_end()

    def answers(self, items: Iterable[Item], count: int) -> Iterator[tuple[Item, Answer | WorkerLost]]:
        """Each item with its answer, as it is finished, with at most `count` workers busy."""
        for item in items:  # the next item is made while the workers are busy
            finished = []
            if len(self._busy_workers()) == count:
                finished.append(self._next_answer())
            self._idle_worker().give(item)
            yield from finished
        while self._busy_workers():
            yield self._next_answer()

    def _busy_workers(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.is_busy]

    def _idle_worker(self) -> Worker:
        for worker in self._workers:
            if not worker.is_busy:
                return worker
        worker = Worker(self._setup)
        self._workers.append(worker)
        return worker

    def _next_answer(self) -> tuple[Item, Answer | WorkerLost]:
        busy = self._busy_workers()
        busy.sort(key=lambda worker: worker.busy_since)
        oldest = busy[0]
        pipes = [worker.pipe for worker in busy]
        ready = wait(pipes, self._seconds_left(oldest))
        for worker in busy:
            if worker.pipe in ready:
                return worker.item, self._answer_of(worker)
        self._dismiss(oldest)
        return oldest.item, WorkerLost("The grader's own process stopped answering.")

    def _seconds_left(self, worker: Worker) -> float | None:
        if self._patience == math.inf:
            return None
        deadline = worker.busy_since + self._patience
        return max(0, deadline - time.monotonic())

    def _answer_of(self, worker: Worker) -> Answer | WorkerLost:
        try:
            reply = worker.pipe.recv()
        except (EOFError, OSError):
            self._dismiss(worker)
            return WorkerLost(f"The grader's own process ended with status {worker.process.exitcode}.")
        if isinstance(reply, EXPECTED_ERRORS):
            raise reply
        worker.is_busy = False
        return reply

    def _dismiss(self, worker: Worker) -> None:
        worker.ask_to_end()
        worker.await_end()
        self._workers.remove(worker)


def _serve(pipe: Connection, setup: Setup) -> None:
    """A worker's whole life: answer items until the pipe closes."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the caller, which then ends its workers
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that what the setup opened is cleared away
    use_one_thread_for_numpy()
    with suppress(EOFError, ConnectionError):
        item = pipe.recv()  # before the setup: the caller waits until a large item is taken
        try:
            with setup() as answer:
                while True:
                    pipe.send(answer(item))
                    item = pipe.recv()
        except EXPECTED_ERRORS as error:
            pipe.send(error)


def call_in_new_interpreter(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Return function(*arguments), from a Python that shares nothing with this one.

    multiprocessing will not do here: its new interpreter imports from the current folder, which may be a
    learner's, with a random.py of its own. Raises ExecutorFault if no answer comes.
    """
    process = subprocess.run(
        [sys.executable, "-m", __name__],
        input=pickle.dumps((function, arguments)),
        capture_output=True,
        cwd=PACKAGES_FOLDER,
    )
    try:
        reply = pickle.loads(process.stdout)
    except (EOFError, pickle.UnpicklingError):
        errors = process.stderr.decode(errors="replace")
        raise ExecutorFault(errors[-MAX_ERROR_TEXT:]) from None
    if isinstance(reply, EXPECTED_ERRORS):
        raise reply
    return reply


def _serve_one_call() -> None:
    """The new interpreter's whole life."""
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not land in the reply
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        reply = function(*arguments)
    except EXPECTED_ERRORS as error:
        reply = error
    pickle.dump(reply, replies)
    replies.flush()


if __name__ == "__main__":
    _serve_one_call()
