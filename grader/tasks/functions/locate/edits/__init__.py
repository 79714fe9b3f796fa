"""The changes that are tried on a learner's code. They undo the slips that anyone makes, in any exercise.

edit                 the record of one, and what each kind costs
vocabulary           what a statement can name, for the two below
replacements, calls  one thing changed in an expression
additions            one more thing done to a value
layout               statements as lines of text, for the three below
statements, moves, insertions
                     a statement rewritten, moved or added
remedies             the usual cures for a few usual troubles
repeated             one slip in several places
borrowed             a part of the solution, in the learner's variables
spellings            the tables
"""
