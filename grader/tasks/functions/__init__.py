"""Tasks whose values are compared with the solution's: functions that are called, and variables that are read.

The solution's side, which serves a whole class:
reference     the way in
kinds         how each kind of task is called, observed and compared. A new kind goes here
calls         a task's cases as real arguments
cases         what the solution returns on them
compare       whether one value is the same as another

One learner's file:
examiner      what the marking loop talks to. Read this first
runs          starts each run of the file, and keeps them all
caller        one run, through all the cases
observation   the trials of one task, and what they add up to
models/       the objective and the rule that a task is about
long_run      a loop that goes wrong late
dependencies  which task uses which
retries       runs with the solution standing in for a failed function
proofs        what SymPy adds to a result
pasted/       results that are typed in
diagnose/     why a task is wrong
"""
