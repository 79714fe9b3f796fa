"""The student's loop. In a notebook: `from grader.student import check, hint`.

start.py, notebooks.py          lay out the course
course.py, files.py             which exercise, which file, and what lies beside it
checker.py, memory.py           grade it, and remember what is finished
report.py, hints.py, watch.py   what the terminal shows
collector.py                    the same checks, as pytest's tests
kernel.py, live.py, apart.py    the same checks, in a notebook
"""

import lazy_loader

# __init__.pyi lists the names. The commands import this package too, and need not wait for what a notebook needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
