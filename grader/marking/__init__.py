"""From a submission to its result.

grader     the way in
loop       the one loop that marks every kind of task. Read this first
naming     giving a mistake the name that the exercise has for it
copied     code that was taken from gdlab itself
terminal   a result as plain text
"""
