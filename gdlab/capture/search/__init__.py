"""Job 2: search a loop's first passes for theta, X and y. Start reading at find.py.

What there is to search
    probe        the first passes, with a snapshot of every number in sight before and after each
    effort       how much work the search may do
    snapshot     takes one. places says where a number is kept, and values turns it into an array
    hints        what its names suggest of the model and the rule
    syntax       what the loop's text suggests. slices and scaling add data that has no name of its own

The choices
    variables    which variables might be theta
    pools        which columns might be the data. columns holds them
    layouts      which column might go with each entry of theta

The tests
    gradients    the gradient that each layout would give. logistic does the same for that model, from models
    evidence     whether theta moved along it, or by a known slip. rates allows for rounding
    methods      whether it moved by a penalty, momentum or Adam, with numbers that are written. method_fits runs that
    unfamiliar   signs of a method that gdlab does not know
    unaccounted  inputs of the update that have no part in the fit. own_rates has a rate for each entry
    witnesses    whether another variable holds the layout's error, cost, gradient or rate

The result
    choose       the best layout that passed, as a match. sources traces batches back to their rows
    roles        the variables that hold the prediction, error, gradient, cost and rate
    costs        the form of the script's own cost
    describe     the match as plain data, for the sink. settings puts its method into the terms of a Run
    told         the match that the user named, if the numbers show none
    misses       why there is no match
"""
