"""From whatever the instructor downloaded to one submission a student.

items.py      folders and zips, read in place
lms.py        how Moodle and Gradescope name a student's work
canvas.py     how Canvas does
students.py   which items belong to whom
answer.py     which of a student's files to grade
"""
