"""Pools that do each job at once, in this process. They need no rights, and their order never varies."""

import _thread
import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grader.execute.runner.environment.patching import when_imported

THREAD_STACK_BYTES = 2 << 20  # stacks count as memory, and the usual 8 MB would leave room for few threads

Function = Callable[..., Any]


def install() -> None:
    _thread.stack_size(THREAD_STACK_BYTES)
    when_imported("multiprocessing.pool", replace_pools)
    when_imported("concurrent.futures.process", replace_process_executor)


class Finished:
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


class ThreadPool:
    """The methods of multiprocessing's pools, with their parameters' names."""

    def __init__(
        self, processes: Any = None, initializer: Function | None = None, initargs: Any = (), *more: Any, **options: Any
    ) -> None:
        if initializer:
            self.apply(initializer, initargs)

    def __enter__(self) -> "ThreadPool":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def close(self) -> None:
        pass

    join = terminate = close

    def apply(self, func: Function, args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **(kwds or {}))

    def starmap(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [self.apply(func, tuple(arguments)) for arguments in iterable]

    def map(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: Any = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    imap_unordered = imap

    def apply_async(
        self, func: Function, args: Any = (), kwds: Any = None, callback: Any = None, error_callback: Any = None
    ) -> Finished:
        return Finished(lambda: self.apply(func, args, kwds), callback, error_callback)

    def starmap_async(
        self, func: Function, iterable: Any, chunksize: Any = None, callback: Any = None, error_callback: Any = None
    ) -> Finished:
        return Finished(lambda: self.starmap(func, iterable), callback, error_callback)

    def map_async(
        self, func: Function, iterable: Any, chunksize: Any = None, callback: Any = None, error_callback: Any = None
    ) -> Finished:
        return Finished(lambda: self.map(func, iterable), callback, error_callback)


class Pool(ThreadPool):
    def apply(self, func: Function, args: Any = (), kwds: Any = None) -> Any:
        """Another process gets copies, so a job that changes its arguments must not change the caller's."""
        func, args, kwds = copy.deepcopy((func, args, kwds))
        return super().apply(func, args, kwds)


def replace_pools(module: Any) -> None:
    module.Pool = Pool
    module.ThreadPool = ThreadPool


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
            self._pool = Pool(max_workers, initializer, initargs)

        def submit(self, fn: Function, /, *args: Any, **kwargs: Any) -> Future:
            future: Future = Future()
            self._pool.apply_async(fn, args, kwargs, future.set_result, future.set_exception)
            return future

    module.ProcessPoolExecutor = ProcessPoolExecutor
