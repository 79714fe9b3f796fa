"""Job 1: run a script with hooks in its loops, and read its variables as they go round.

runner     runs a script, and the learner's own modules that it imports
rewrite    puts the hooks into their syntax trees
functions  puts them into functions that already exist
hooks      what the rewritten code calls
session    one run of a script: which loops to probe, to follow or to leave alone
loop       one run of one loop: its frames, and what happens at the end of each pass
helpers    the frames of the functions that a loop has called
follow     reads a fit's variables after every pass, and sends them to the sink
data       notices if that fit's data changes, and finds the rows of each batch
"""
