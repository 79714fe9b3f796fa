"""Grade a whole script on what it does, whatever its names. runner/script.py is the half in the sandbox.

run, fits       run it there, and read what comes back
reference       the same for the solution and its known mistakes
work, lab       the fit that is graded, and the one that is asked for
data, steps     judge the one against the other (late_faults: what a settled theta hides)
claims          the numbers that it prints or leaves in variables
reported, plot  theta, MSE, R² and the cost curve, against its own steps
reruns          the script again with its descent changed, which a typed-in answer cannot follow
pasted          features or steps that are written down, and not worked out
breakage        the lines that failed
limits          whether gdlab itself is why something seems wrong (untraced: a descent that it did not see)
examiner        what the marking loop talks to
"""
