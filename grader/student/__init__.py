"""The student's loop. In a notebook: `from grader.student import check, hint`.

start.py, notebooks.py          lay out the course
course.py, files.py             which exercise, which file, and what lies beside it
checker.py, memory.py           grade it, and remember what is finished
report.py, hints.py, watch.py   what the terminal shows
collector.py                    the same checks, as pytest's tests
kernel.py, live.py, apart.py    the same checks, in a notebook
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.student.kernel import check, hint

__all__ = ["check", "hint"]


def __getattr__(name: str) -> Any:
    # The commands import this package too, and should not wait for what only a notebook needs.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from grader.student import kernel

    return getattr(kernel, name)
