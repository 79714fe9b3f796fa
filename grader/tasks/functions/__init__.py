"""Tasks whose values are compared with the solution's: functions that are called, and variables that are read.

kinds         how each kind of task is called, observed and compared. A new kind goes here
cases         a task's calls, and what the solution returns on them
compare       whether one value is the same as another
observation   the trials of one task, and what they add up to
caller        one run of a learner's file, through all its cases
examiner      what the marking loop talks to: runs with the solution standing in for a failed function
long_run      a loop that goes wrong late
pasted        results that are typed in
diagnose/     why a task is wrong
"""
