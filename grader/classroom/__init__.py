"""Grade a whole class. Start with run.py. Each part below imports only from those under it.

review/                 `gdlab review`, for marking by hand
run.py, gradescope.py   `gdlab grade`, from a download to the reports; and one student, for an autograder
jobs.py                 the processes that grade
grading/                one student's result, and how a batch joins the results that are there
reports/                feedback pages, the class report, results.json, grades.csv and the terminal's text
overrides/              reading staff's decisions, and applying them
results/                the results folder, and what it keeps between runs
gradebook/              reading the LMS's sheet, finding each student's row, and filling it in
copies/, work/          whose code is alike; a student's work as pages show it
records.py              what is stored about a student, and about a run
decisions.py            what staff can decide
intake/                 who handed in what
"""
