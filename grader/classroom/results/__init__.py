"""The results folder, which one run after another adds to.

store.py        its database: every student's record, and what the folder remembers
owned_files.py  its files: one that a person has edited is never overwritten
filenames.py    what a student's files are called
last_run.py     what the last run knew of the class as a whole
identity.py     whether its results are this exercise's
batches.py      whether a later batch's ids mean the same as those that are there
migration.py    opening a folder of version 1
"""
