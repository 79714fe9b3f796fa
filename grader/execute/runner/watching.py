"""What can be watched when a function is called. Each watcher makes the call, and gives its outcome as plain data."""

from collections.abc import Callable
from typing import Any

from grader.execute.runner.plots import plotted
from grader.execute.runner.stand_ins import Function
from grader.execute.runner.values import Plain, plain_parts

Watcher = Callable[[Function, list[Any], int], Plain]  # given a function, its arguments, and how many values to find


def watch_result(function: Function, arguments: list[Any], parts: int) -> Plain:
    returned = function(*arguments)
    return plain_parts(returned, parts)


def watch_in_full(function: Function, arguments: list[Any], parts: int) -> Plain:
    returned = function(*arguments)
    return plain_parts(returned, parts, in_full=True)


def watch_plot(function: Function, arguments: list[Any], parts: int) -> Plain:
    return plotted(function, arguments)


WATCHERS: dict[str, Watcher] = {
    "result": watch_result,
    "result in full": watch_in_full,
    "plot": watch_plot,
}
