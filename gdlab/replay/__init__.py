"""Replay a trace. `explanation` works a step out once; `terminal`, `page` and `figures` only draw."""
