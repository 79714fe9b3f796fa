"""Job 1: run a script with hooks in its loops, and read its variables as they go round."""
