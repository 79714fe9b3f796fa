"""Which model a task with a `role` is about. That is found from how the solution behaves, and never from its text.

linear      which arguments are the features, the targets and the parameters
objectives  the objectives that courses set, and the one of a cost or a gradient
paths       the thetas that a loop goes through
descents    the objective and the rule of a loop
"""
