"""The grader. It knows exercises, but no particular exercise."""
