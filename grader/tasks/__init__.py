"""The kinds of task. Each says how to call an answer, observe it and compare it; grader.marking gives the marks.

examiner     what the marking loop asks of every kind. Read this first
functions/   tasks that are called on cases, or read from variables
scripts/     tasks that are measured on a whole script's run

The other files are what both share: the words for a failure, a value, a wrong step and a notice.
"""
