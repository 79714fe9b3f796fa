"""Pools that do each job at once, in this process. They need no rights, and their order never varies."""

import copy
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from grader.execute.runner.environment.on_import import set_when_imported, when_imported
from grader.execute.runner.patches import runner_patches

Function = Callable[..., Any]


def install() -> None:
    set_when_imported("multiprocessing.pool", "Pool", InlineProcessPool)
    set_when_imported("multiprocessing.pool", "ThreadPool", InlineThreadPool)
    when_imported("concurrent.futures.process", replace_process_executor)


class FinishedJob:
    """What an asynchronous call of a pool returns."""

    def __init__(self, job: Callable[[], Any], callback: Function | None, error_callback: Function | None) -> None:
        self._error: Exception | None = None
        try:
            self._value = job()
        except Exception as error:
            self._error = error
            if error_callback:
                error_callback(error)
        else:
            if callback:
                callback(self._value)

    def get(self, timeout: float | None = None) -> Any:
        if self._error:
            raise self._error
        return self._value

    def wait(self, timeout: float | None = None) -> None:
        pass

    def ready(self) -> bool:
        return True

    def successful(self) -> bool:
        return self._error is None


class InlineThreadPool:
    """The methods of multiprocessing's pools, with their parameters' names."""

    def __init__(
        self,
        processes: Any = None,
        initializer: Function | None = None,
        initargs: Any = (),
        *more: Any,
        **options: Any,
    ) -> None:
        if initializer:
            self.apply(initializer, initargs)

    def __enter__(self) -> "InlineThreadPool":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def close(self) -> None:
        pass

    join = terminate = close

    def apply(self, func: Function, args: Any = (), kwds: Any = None) -> Any:
        keywords = kwds or {}
        return func(*args, **keywords)

    def starmap(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [self.apply(func, tuple(arguments)) for arguments in iterable]

    def map(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    imap_unordered = imap

    def apply_async(
        self,
        func: Function,
        args: Any = (),
        kwds: Any = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> FinishedJob:
        job = partial(self.apply, func, args, kwds)
        return FinishedJob(job, callback, error_callback)

    def starmap_async(
        self,
        func: Function,
        iterable: Any,
        chunksize: Any = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> FinishedJob:
        job = partial(self.starmap, func, iterable)
        return FinishedJob(job, callback, error_callback)

    def map_async(
        self,
        func: Function,
        iterable: Any,
        chunksize: Any = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> FinishedJob:
        job = partial(self.map, func, iterable)
        return FinishedJob(job, callback, error_callback)


class InlineProcessPool(InlineThreadPool):
    """The same, on copies. Another process gets copies, so a job must not change the caller's arguments."""

    def apply(self, func: Function, args: Any = (), kwds: Any = None) -> Any:
        func, args, kwds = copy.deepcopy((func, args, kwds))
        return super().apply(func, args, kwds)


def replace_process_executor(module: Any) -> None:
    from concurrent.futures import Executor, Future

    class ProcessPoolExecutor(Executor):
        def __init__(
            self,
            max_workers: Any = None,
            mp_context: Any = None,
            initializer: Any = None,
            initargs: Any = (),
            **options: Any,
        ) -> None:
            self._pool = InlineProcessPool(max_workers, initializer, initargs)

        def submit(self, fn: Function, /, *args: Any, **kwargs: Any) -> Future:
            future: Future = Future()
            self._pool.apply_async(fn, args, kwargs, future.set_result, future.set_exception)
            return future

    runner_patches.set(module, "ProcessPoolExecutor", ProcessPoolExecutor)
    # The package remembers the class, once it has been asked for it.
    runner_patches.set(sys.modules["concurrent.futures"], "ProcessPoolExecutor", ProcessPoolExecutor)
