"""The instructor's kit: scaffold an exercise, prove that it grades well, and release it.

scaffold.py, schema.py                   `gdlab new` and `gdlab schema`
markers.py, starter.py                   from a marked solution to the starter
bench.py                                 grade versions of the solution
soundness.py                             refuse a faulty solution
validate.py, mistakes.py, seeds.py, mutants.py    the checks of `gdlab validate`
bundle.py, autograder.py, folders.py     `gdlab release`
public.py                                how much of a solution ships with gdlab
"""
