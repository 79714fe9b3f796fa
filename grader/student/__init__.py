"""The student's loop. In a notebook: `from grader.student import check, hint`.

start.py, notebooks.py          lay out the course
course.py, files.py             which exercise, which file, and what lies beside it
checker.py, memory.py           grade it, and remember what is finished
hints.py, report.py, watch.py   what the terminal shows
pytest_items.py                 the same checks, as tests
live.py, kernel.py, display.py  the same checks, in a notebook
"""
