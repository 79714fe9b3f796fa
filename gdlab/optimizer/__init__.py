"""Run the loop on real data: prepare it, decide when to stop, and log each step."""
