"""The plain records that every part of the grader passes around."""
