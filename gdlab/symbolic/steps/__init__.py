"""The steps of a derivation. SymPy computes every right-hand side after the definitions.

common         the symbols, and what both models share
least_squares  the squared error
logistic       the sigmoid and the log loss
penalty        ridge's term
rules          what momentum and Adam do with the gradient
"""
