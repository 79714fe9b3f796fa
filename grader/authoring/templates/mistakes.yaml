# Staff keep this file. A student whose code behaves like the changed solution gets the message.
version: 1
mistakes:
  residual-reversed:
    message: Every residual has the wrong sign.
    question: Which is subtracted from which?
    changes:
      - {in: residuals, replace: X @ theta - y, with: y - X @ theta}

  sum-not-mean:
    message: The sizes are added up, but not averaged.
    changes:
      - {in: mean_absolute_error, replace: np.mean, with: np.sum}
