"""What there is to say about a run and its steps, for any view to lay out. Start at `worked_step`."""
