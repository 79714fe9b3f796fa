"""A learner's own loop, unedited, becomes a Trace.

One half runs beside the script. It imports nothing else of gdlab's and hands plain data to a sink:

    runner, instrument     put hooks in the syntax tree and run it (syntax, slices: what the text suggests)
    hooks, probe, values   look at every number in sight for a loop's first few passes
    find                   choose theta (parameters) and the data (columns, layouts, sources, scaling) by evidence
    roles                  label the prediction, error, gradient, cost and rate
    watch, feed            read just those variables for the rest of the run

The other half turns that data into traces:

    build, audit           write the log, checking every step (departure: how a step is wrong)
    report                 what was found, or why nothing was
    script, notebook, recorder, pointers    the ways in
"""
