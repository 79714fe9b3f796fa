"""An exercise: its YAML, its inputs, its solution and its answer key."""
