"""From whatever the instructor downloaded to one submission a student.

items.py      folders and zips, read in place
students.py   which items belong to whom
answer.py     which of a student's files to grade
"""
