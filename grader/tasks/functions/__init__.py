"""Tasks that are called on cases or read from variables, and compared with the solution's values."""
