"""Find the faulty line by experiment: search for the smallest edit to the learner's code that makes the task pass.

locator            the way in. Read this first, and then search
subject, subjects  the task, the case and the code that a search is about
excerpt, sites     that code as text to edit, and its expressions
quick_text         the same, with its long loop cut short
laboratory, budget run versions of it in a confined child, within a number of tries
study, flow        a version's values, and where they first leave the solution's
solution_values    the solution's own

search             the agenda, and the proof
edits/, candidates what can be tried, and in which order
previews           judge an edit by its value, without running on
leads              edits that help, on the way to a second mistake
blame              which of several mends is at the true place

wording            what a student is told of a mend, which is never the mend
clues              what the values show where there is no mend
errors, syntax     Python's own errors in a beginner's words

The runner's side is in grader/execute/runner/experiments.py.
"""
