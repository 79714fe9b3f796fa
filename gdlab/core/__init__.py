"""The lesson: what is minimised, how theta moves, the loop, and the shape of the cost."""
