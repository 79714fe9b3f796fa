"""Grade one batch of submissions into a results folder.

options.py   what staff asked for on the command line
members.py   who is in the class once this batch has joined, and their overrides
batch.py     which hand-ins need grading, and saving each result
student.py   one student: read the answer, grade it, apply any override, write the feedback
kept.py      results that were not graded again: their overrides, and whether they still hold
"""
