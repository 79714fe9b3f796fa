"""Everything that a class run writes or prints. All of it is drawn from the students' records.

outputs.py     writing a run's files into the results folder
concerns.py    who needs a look, and why
overview.py    the class's scores and mistakes, added up
tables.py      results.json and grades.csv
groups.py      who fails a task in the same way
copies.py      whose code is alike, side by side
pages.py       loading templates/
feedback.py    a student's page, and the staff's
listing.py     their work in those pages
wording.py     what they are told of their mark
canvas_feedback.py   the same as a script, a notebook or a zip, for Canvas
terminal.py    what `gdlab grade` prints
gradescope.py  one result, in Gradescope's format
"""
