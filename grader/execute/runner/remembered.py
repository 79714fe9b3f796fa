"""Remember what a slow function returned, so that hundreds of edits to its caller do not each wait for it."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from typing import Any

import numpy as np

from grader.execute.runner.stand_ins import Function

SLOW_LINES = 60  # a call that executes fewer is quicker to make again
MAX_REMEMBERED = 500


def remembering(function: Function, lines_so_far: Callable[[], int]) -> Function:
    """A call that changes an argument is always made again."""
    results: dict[Hashable, Any] = {}

    def call(*args: Any, **kwargs: Any) -> Any:
        key = key_of([*args, *kwargs, *kwargs.values()])
        if key in results:
            return deepcopy(results[key])
        lines_before = lines_so_far()
        result = function(*args, **kwargs)
        if lines_so_far() - lines_before >= SLOW_LINES and len(results) < MAX_REMEMBERED:
            is_pure = key == key_of([*args, *kwargs, *kwargs.values()])
            if key and is_pure and isinstance(result, np.ndarray | np.number | float | list | tuple):
                results[key] = deepcopy(result)
        return result

    return call


def key_of(values: list[Any]) -> Hashable:
    """None if one of the values is more than numbers, such as a random generator."""
    key: list[object] = []
    for value in values:
        if isinstance(value, np.ndarray):
            key.append((value.shape, value.dtype.str, value.tobytes()))
        elif isinstance(value, int | float | str | np.number):
            key.append((type(value), value))
        else:
            return None
    return tuple(key)
