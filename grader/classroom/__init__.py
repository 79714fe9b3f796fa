"""Grade a whole class.

run.py         from submissions to reports, redoing only what has changed
jobs.py        the processes that grade, and what happens when one fails
work.py        what a job does for one student
overrides.py   scores and files that staff have set
store.py       the results folder: what is kept between runs, and what is never overwritten
gradescope.py  one student, for an autograder
"""
