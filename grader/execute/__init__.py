"""Run a learner's code, and bring back plain data."""
