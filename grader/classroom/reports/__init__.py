"""Every output of the grader, drawn from the one result record."""
