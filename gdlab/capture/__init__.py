"""A learner's own loop, unedited, becomes a Trace.

Take a script with `for i in range(1000): theta -= alpha * gradient(X, y, theta)`. Capture does three jobs on it.

1. instrument/ runs the script with a hook at the end of each pass of each loop. For a loop's first six passes, the hook
   copies every number in sight. These copies are the loop's *probe*.
2. search/ tries the probe's variables as theta, X and y, until it has some whose numbers move as descent would move
   them. That is a *fit*. From then on the hook reads just those variables, and sends their values to a *sink*.
3. verify/ is such a sink. It checks every step against the objective and the update rule, names the first wrong one,
   and writes the trace.

The first two jobs run beside the script, perhaps in the grader's sandbox. They must load no answers, and they hand over
only plain data, which sink.py describes.

The ways in are script.py (`gdlab trace`), notebook.py (`gdlab.traced` and `%%gdtrace`) and recorder.py, where the user
does the first two jobs by hand. report.py says what was found, or why nothing was.
"""

# The global through which instrumented code reaches the hooks. A module that has it is one of the script's own.
HOOKS = "__gdlab__"
