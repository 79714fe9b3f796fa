"""The student's loop. In a notebook: `from grader.student import check, hint`.

start.py, notebooks.py, setup_cell.py, wheel.py    lay out the course
lesson_source.py, pictures.py                      a README.md as the parts of a lesson
lesson.py, lesson_markdown.py                      those parts as the site's HTML
live_pictures.py                                   a playground, its still, and its cell in a notebook
course.py, which_exercise.py, which_file.py        which exercise, and which file
files.py                                           that file and what lies beside it, as a submission
checker.py, progress.py                            grade it, and remember what is finished
advice.py, hints.py                                what to fix next, and hints for it
report.py, watch.py, keyboard.py                   the terminal
collector.py                                       the same checks, as pytest's tests
kernel.py, live.py, history.py, apart.py           the same checks, in a notebook
"""

import lazy_loader

# __init__.pyi lists the names. The commands import this package too, and need not wait for what a notebook needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
