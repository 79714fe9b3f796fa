"""Replay a trace. `explain` works a step out once; the terminal, the page and the figures only draw."""
