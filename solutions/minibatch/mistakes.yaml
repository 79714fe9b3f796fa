version: 1
mistakes:
  # The gradient of a batch

  divide-by-all-rows:
    message: The batch's sum is divided by the number of rows in all the data. It should be divided by the batch's own.
    question: How many errors went into the sum?
    changes:
      - {in: batch_gradient, replace: len(rows), with: len(y)}

  gradient-missing-2:
    message: The gradient is exactly half of what it should be. This lab steps with 2/m.
    question: What does differentiating the square leave in front?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: 1 / len(rows)}

  gradient-not-averaged:
    message: The gradient sums over the batch, and is never divided by its size.
    question: Should a batch twice as large give a step twice as long?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: "2"}

  gradient-sign-flipped:
    message: The gradient has the right size and the wrong sign, so stepping against it raises the cost.
    question: Is your error prediction − y, or y − prediction?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: -2 / len(rows)}

  batch-ignored:
    message: The gradient is computed on all the rows, not on the batch.
    question: Where are the batch's row numbers used?
    changes:
      - {in: batch_gradient, with: return 2 / len(y) * X.T @ (X @ theta - y)}

  rows-out-of-step:
    message: The rows of X are picked or shuffled and those of y are not, so houses get each other's prices.
    question: Are X and y indexed with the same row numbers?
    changes:
      - {in: batch_gradient, replace: "y[rows]", with: "y[: len(rows)]"}
      - in: minibatch_epoch
        replace: order = rng.permutation(len(y))
        with: X, order = rng.permutation(X), np.arange(len(y))

  # An epoch

  row-for-batch:
    message: batch_gradient is given a bare row number. It needs a list of them, even for one row.
    question: How do you write a list that holds one number?
    raises: has no len|not iterable
    changes:
      - {in: stochastic_epoch, replace: "[row]", with: row}

  not-shuffled:
    message: The rows are visited in their own order, 0, 1, 2, …
    question: rng.permutation returns the shuffled order. Is its result used?
    changes:
      - {in: stochastic_epoch, replace: rng.permutation, with: np.arange}
      - {in: minibatch_epoch, replace: rng.permutation, with: np.arange}

  generator-made-again:
    message: The order comes from a new generator with a fixed seed, so every epoch is shuffled alike.
    question: Could you use the rng that is passed in?
    changes:
      - {in: stochastic_epoch, replace: rng., with: &seeded [np.random.default_rng(0)., np.random.default_rng(42).]}
      - {in: minibatch_epoch, replace: rng., with: *seeded}
      - {in: train, replace: rng), with: [np.random.default_rng(0)), np.random.default_rng(42))]}

  sampled-with-replacement:
    message: Rows are drawn at random, so some come twice in an epoch and some never.
    question: Which method of rng gives every row exactly once?
    changes:
      - in: stochastic_epoch
        replace: rng.permutation(len(y))
        with: &drawn ["rng.integers(len(y), size=len(y))"]
      - {in: minibatch_epoch, replace: rng.permutation(len(y)), with: *drawn}

  other-shuffle:
    message: This is a fair shuffle, but not the one that the lesson fixes, so its steps cannot be compared.
    question: Does each epoch take its order from one call of rng.permutation(n), applied to the original rows?
    changes:
      - in: stochastic_epoch
        replace: rng.permutation(len(y))
        with: &others ["rng.choice(len(y), len(y), replace=False)", "np.argsort(rng.random(len(y)))"]
      - {in: minibatch_epoch, replace: rng.permutation(len(y)), with: *others}
      - in: train
        with: |
          order, cost_history = np.arange(len(y)), []
          for _ in range(epochs):
              rng.shuffle(order)
              for first in range(0, len(y), batch_size):
                  theta = theta - alpha * batch_gradient(X, y, theta, order[first : first + batch_size])
              cost_history.append(cost(X, y, theta))
          return theta, cost_history

  shuffled-for-every-batch:
    message: The rows are shuffled again for every batch, so some come twice in an epoch and some never.
    question: Is rng.permutation called inside the loop, or before it?
    changes:
      - in: minibatch_epoch
        replace: rows = order[
        with: rows = (rng.permutation(len(y)) if first else order)[

  last-batch-dropped:
    message: The rows left over after the last full batch are never used.
    question: Seven rows in batches of three make how many batches?
    changes:
      - {in: minibatch_epoch, replace: "0, len(y),", with: "0, len(y) - batch_size + 1,"}

  short-batch-underweighted:
    message: Full batches are right, but a short one is divided by batch_size. It should be divided by its own length.
    question: How many rows does the last batch really have?
    changes:
      - {in: minibatch_epoch, replace: alpha *, with: alpha * len(rows) / batch_size *}

  batches-evened-out:
    message: The rows are shared out evenly among the batches. Every batch but the last should have batch_size rows.
    question: What sizes does np.array_split give for seven rows in three batches?
    changes:
      - in: minibatch_epoch
        replace: "order[first : first + batch_size]"
        with: np.array_split(order, -(-len(y) // batch_size))[first // batch_size]

  batches-overlap:
    message: Each batch begins one row after the last one began, so the batches overlap.
    question: What does range's third argument do?
    changes:
      - {in: minibatch_epoch, replace: "range(0, len(y), batch_size)", with: range(len(y))}

  stale-gradient:
    message: Every gradient is computed at the theta that the epoch began with. Each should see the step before it.
    question: Which theta reaches batch_gradient the second time?
    changes:
      - {in: stochastic_epoch, with: "return theta - alpha * len(y) * batch_gradient(X, y, theta, np.arange(len(y)))"}
      - in: minibatch_epoch
        with: |
          batches = np.split(rng.permutation(len(y)), range(batch_size, len(y), batch_size))
          return theta - alpha * sum(batch_gradient(X, y, theta, rows) for rows in batches)

  return-inside-loop:
    message: The function returns during the first pass of its loop.
    question: How far is the return indented?
    changes:
      - {in: stochastic_epoch, replace: rng.permutation(len(y)), with: "rng.permutation(len(y))[:1]"}
      - {in: minibatch_epoch, replace: "range(0, len(y), batch_size)", with: "[0]"}
      - {in: train, replace: range(epochs), with: range(1)}

  update-adds-gradient:
    message: Each step goes uphill, so the cost rises.
    question: Do you subtract the gradient, and is its error prediction − y?
    changes:
      - {in: stochastic_epoch, replace: theta - alpha, with: theta + alpha}
      - {in: minibatch_epoch, replace: theta - alpha, with: theta + alpha}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: -= and rng.shuffle write into the array itself. Which line does that to an argument?
    sign: changed-argument
    changes:
      - {in: stochastic_epoch, replace: theta = theta - alpha, with: theta -= alpha}

  # Many epochs

  shuffled-only-once:
    message: The first epoch is right, but every later one repeats its batches. Each epoch needs a new order.
    question: Is the shuffle inside the loop over epochs? minibatch_epoch would do it for you.
    changes:
      - in: train
        with: |
          order, cost_history = rng.permutation(len(y)), []
          for _ in range(epochs):
              for first in range(0, len(y), batch_size):
                  theta = theta - alpha * batch_gradient(X, y, theta, order[first : first + batch_size])
              cost_history.append(cost(X, y, theta))
          return theta, cost_history

  update-not-kept:
    message: theta never moves, because the result of each epoch is thrown away.
    question: minibatch_epoch returns a new theta. What is it assigned to?
    parts: [theta]
    changes:
      - {in: train, replace: theta = minibatch_epoch, with: minibatch_epoch}

  history-before-update:
    message: The history is one epoch behind. It should hold the cost after each epoch, not before.
    question: Which comes first in your loop, the epoch or the append?
    changes:
      - in: train
        with: |
          cost_history = []
          for _ in range(epochs):
              cost_history.append(cost(X, y, theta))
              theta = minibatch_epoch(X, y, theta, alpha, batch_size, rng)
          return theta, cost_history

  iterations-off-by-one:
    message: The loop runs one epoch too few or too many.
    question: With epochs = 1, how many times does its body run?
    parts: [theta]
    changes:
      - {in: train, replace: range(epochs), with: [range(epochs - 1), range(epochs + 1)]}
