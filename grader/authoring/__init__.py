"""The instructor's kit: scaffold an exercise, prove that it grades well, and release it.

scaffold.py, schema.py                  `gdlab new` and `gdlab schema`
markers.py, starter.py                  from a marked solution to the starter
bench.py                                grade versions of the solution
soundness.py                            refuse a faulty solution
checks.py                               check the solution and the starter
mistakes.py, seeds.py, mutants.py       check the known mistakes, the hidden cases, and what the cases catch
validate.py                             `gdlab validate`: all those checks, in order
bundle.py, autograder.py, folders.py    `gdlab release`
public.py                               how much of a solution ships with gdlab
"""
