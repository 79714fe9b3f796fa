"""The instructor's kit: scaffold an exercise, prove that it grades well, and release it."""
