"""The one loop that turns what was observed into marks, for every kind of task."""
