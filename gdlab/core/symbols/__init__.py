"""Symbols that NumPy code can compute with. Importing them loads SymPy.

They are apart from gdlab.symbolic so that the grader's sandbox can load them, and yet hold no answers.
"""
