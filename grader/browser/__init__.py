"""The Python that a site's pages talk to. It runs in the learner's browser.

requests, replies   what a page may ask, and what it gets back
host                what Python needs of the worker that it runs in
course              the site's exercises, each with its grader
checking            Check and Hint
running             Run, with whole_runs and run_errors
players             the learner's descent beside the right one
unchecked           the tasks that a browser cannot check
saved_work          a file that the learner loads
"""
