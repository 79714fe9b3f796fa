"""Job 3: check every step against the mathematics, and write the trace."""
