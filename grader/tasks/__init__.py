"""The kinds of task. Each says how to call an answer, observe it and compare it."""
