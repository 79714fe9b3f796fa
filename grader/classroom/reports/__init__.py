"""Everything that a class run writes or prints. All of it is drawn from the students' records.

outputs.py     writing a run's files into the results folder
concerns.py    who needs a look, and why
overview.py    the class's scores and mistakes, added up
tables.py      results.json and grades.csv
pages.py       report.html, and what it shares with a feedback page
feedback.py    a student's page; filenames.py names it
terminal.py    what `gdlab grade` prints
gradescope.py  one result, in Gradescope's format
"""
