"""Grade a whole class.

run.py         from submissions to reports, redoing only what has changed
identity.py    whether a folder's results are this exercise's
batches.py     how a later batch joins the results that are there
jobs.py        the processes that grade, and what happens when one fails
work.py        what a job does for one student
overrides.py   reading the scores and files that staff have set
roster.py      who an override is for
adjust.py      putting an override on a record, and noticing when it goes stale
kept.py        results that were not graded again: their overrides, and whether they still hold
outputs.py     writing the reports and the uploads
store.py       the results folder: what is kept between runs
owned.py       its files: what a person has edited is never overwritten
migration.py   opening a folder of version 1
gradescope.py  one student, for an autograder
"""
