"""Job 3: check every step against the objective and the update rule, and write the trace.

build       the sink: it passes each block of steps through the audit, and writes the log
audit       which steps belong in the trace, and which is the first that is not descent
expected    what each step should have held, and how near counts
memory      what momentum and Adam remember
held        parameters that the script never moves
causes      why that first step is wrong, in words
"""
