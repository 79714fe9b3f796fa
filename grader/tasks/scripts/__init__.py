"""Grade a whole script on what it does, whatever its names. execute/runner/script.py is the half in the sandbox.

Running it
    run                 run it once; tape and descents read the steps that come back
    edits, all_runs     run it again with its descent changed, which a typed-in answer cannot follow
    lab                 the descent that the exercise asks for
Judging each measure, as a judgement
    data, steps         its descent against the lab's; late_faults and pasted find what right numbers can hide
    reported            the results that it reports, against its own steps; numerals, labels and claims find them
    plot                its cost curve, against its own steps; curves has the ways to draw one
Explaining a measure that is not right
    signatures          how a known mistake is recognised
    failed_statements   the lines that failed
    limits, untraced    whether a limit of gdlab's is the reason
What the marking loop talks to
    examiner, reference
"""
