version: 1
mistakes:
  # The gradient of a batch

  divide-by-all-rows:
    message: This is the batch's sum over the number of rows in all the data. It should be over the batch's own.
    question: How many errors went into the sum?
    changes:
      - {in: batch_gradient, replace: len(rows), with: len(y)}

  gradient-missing-2:
    message: The gradient is exactly half of what it should be. This lab steps with 2/m.
    question: What does differentiating the square leave in front?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: 1 / len(rows)}

  gradient-not-averaged:
    message: The gradient is too large by a factor of the batch's size.
    question: Should a batch twice as large give a step twice as long?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: "2"}

  gradient-sign-flipped:
    message: The gradient has the right size and the wrong sign, so stepping against it raises the cost.
    question: Where raising θⱼ raises the cost, which sign should entry j have?
    changes:
      - {in: batch_gradient, replace: 2 / len(rows), with: -2 / len(rows)}

  batch-ignored:
    message: This is the gradient of all the rows, not of the batch.
    question: Should two different batches give the same gradient?
    changes:
      - {in: batch_gradient, with: return 2 / len(y) * X.T @ (X @ theta - y)}

  rows-out-of-step:
    message: This is what comes of picking rows of X but not the same rows of y. Houses get each other's prices.
    question: Which prices belong to the rows of a batch?
    changes:
      - {in: batch_gradient, replace: "y[rows]", with: "y[: len(rows)]"}
      - in: minibatch_epoch
        replace: order = rng.permutation(len(y))
        with: X, order = rng.permutation(X), np.arange(len(y))

  # An epoch

  row-for-batch:
    message: A single value is used where a sequence is needed. batch_gradient needs a list, even for one row.
    question: Which value on this line is a single one?
    raises: has no len|not iterable
    changes:
      - {in: stochastic_epoch, replace: "[row]", with: row}

  not-shuffled:
    message: The steps are those of the rows in their own order, 0, 1, 2, …
    question: Should another rng give other steps?
    changes:
      - {in: stochastic_epoch, replace: rng.permutation, with: np.arange}
      - {in: minibatch_epoch, replace: rng.permutation, with: np.arange}

  generator-made-again:
    message: The steps are those of one fixed shuffle, whatever rng is passed in.
    question: Should another rng give other steps?
    changes:
      - {in: stochastic_epoch, replace: rng., with: &seeded [np.random.default_rng(0)., np.random.default_rng(42).]}
      - {in: minibatch_epoch, replace: rng., with: *seeded}
      - {in: train, replace: rng), with: [np.random.default_rng(0)), np.random.default_rng(42))]}

  sampled-with-replacement:
    message: The steps are those of rows drawn at random, so that some come twice in an epoch and some never.
    question: Which method of rng gives every row exactly once?
    changes:
      - in: stochastic_epoch
        replace: rng.permutation(len(y))
        with: &drawn ["rng.integers(len(y), size=len(y))"]
      - {in: minibatch_epoch, replace: rng.permutation(len(y)), with: *drawn}

  other-shuffle:
    message: The steps are those of a fair shuffle, but not of the one that the lesson fixes.
    question: How does the lesson say that each epoch gets its order?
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
    message: The steps are those of a new shuffle for every batch, so that some rows come twice and some never.
    question: How many shuffles should one epoch have?
    changes:
      - in: minibatch_epoch
        replace: rows = order[
        with: rows = (rng.permutation(len(y)) if first else order)[

  last-batch-dropped:
    message: The rows left over after the last full batch make no step.
    question: Seven rows in batches of three make how many batches?
    changes:
      - {in: minibatch_epoch, replace: "0, len(y),", with: "0, len(y) - batch_size + 1,"}

  short-batch-underweighted:
    message: Full batches are right, but a short one's step is too small, as if divided by batch_size.
    question: How many rows does the last batch really have?
    changes:
      - {in: minibatch_epoch, replace: alpha *, with: alpha * len(rows) / batch_size *}

  batches-evened-out:
    message: The steps are those of evenly sized batches. Every batch but the last should have batch_size rows.
    question: What sizes should seven rows in batches of three have?
    changes:
      - in: minibatch_epoch
        replace: "order[first : first + batch_size]"
        with: np.array_split(order, -(-len(y) // batch_size))[first // batch_size]

  batches-overlap:
    message: The steps are those of batches that overlap, each beginning one row after the last.
    question: At which row should the second batch begin?
    changes:
      - {in: minibatch_epoch, replace: "range(0, len(y), batch_size)", with: range(len(y))}

  stale-gradient:
    message: The steps are those of gradients at the epoch's first theta. Each should see the step before it.
    question: At which theta should the second gradient be worked out?
    changes:
      - {in: stochastic_epoch, with: "return theta - alpha * len(y) * batch_gradient(X, y, theta, np.arange(len(y)))"}
      - in: minibatch_epoch
        with: |
          batches = np.split(rng.permutation(len(y)), range(batch_size, len(y), batch_size))
          return theta - alpha * sum(batch_gradient(X, y, theta, rows) for rows in batches)

  return-inside-loop:
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    changes:
      - {in: stochastic_epoch, replace: rng.permutation(len(y)), with: "rng.permutation(len(y))[:1]"}
      - {in: minibatch_epoch, replace: "range(0, len(y), batch_size)", with: "[0]"}
      - {in: train, replace: range(epochs), with: range(1)}

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: stochastic_epoch, replace: theta - alpha, with: theta + alpha}
      - {in: minibatch_epoch, replace: theta - alpha, with: theta + alpha}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: stochastic_epoch, replace: theta = theta - alpha, with: theta -= alpha}

  # Many epochs

  shuffled-only-once:
    message: The first epoch is right, but every later one repeats its batches. Each epoch needs a new order.
    question: How many shuffles should three epochs have?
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
    message: theta comes back as it went in.
    question: What is theta after the first epoch, and what should it be?
    parts: [theta]
    changes:
      - {in: train, replace: theta = minibatch_epoch, with: minibatch_epoch}

  history-before-update:
    message: The history is one epoch behind. It should hold the cost after each epoch, not before.
    question: What should the first entry be, after one epoch?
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
