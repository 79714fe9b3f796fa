"""From a file or an array to the numbers that a model is fitted to."""
