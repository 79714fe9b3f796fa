"""Job 2: search a loop's first passes for theta, X and y."""
