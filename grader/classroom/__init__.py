"""Grade a whole class. Start with run.py. Each part below imports only from those under it.

run.py, gradescope.py   `gdlab grade`, from a download to the reports; and one student, for an autograder
jobs.py                 the processes that grade
grading/                one student's result, and how a batch joins the results that are there
overrides/              the scores and files that staff have set
reports/                feedback pages, the class report, results.json, grades.csv and the terminal's text
results/                the results folder, and what it keeps between runs
gradebook/              reading the LMS's sheet, finding each student's row, and filling it in
records.py              what is stored about a student, and about a run
intake/                 who handed in what
"""
