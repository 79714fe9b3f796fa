"""Who handed in what: from the instructor's download to one file to grade for each student.

student.py    a student, a hand-in, and finding a student by id or name
names.py      what a file's name says about it
download.py   first step: a folder or zip of the whole class -> a hand-in for each student
owners.py     whose each file or folder is; canvas.py, moodle.py and gradescope.py know those systems' downloads
answer.py     second step: a hand-in -> the file to grade, and what goes with it
files.py      listing a hand-in's files, within limits
wanted.py     what the exercise asks for
candidates.py how much of that one file holds
ranking.py    which of several files fits best
"""
