version: 1
name: minibatch
title: Stochastic and mini-batch descent
order: 7
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  batch_gradient:
    args: [X, y, theta, rows]
    points: 2
    hints:
      - X[rows] is a smaller matrix with just those rows, and y[rows] holds their targets.
      - Use the usual gradient on those two. Divide by len(rows), not by len(y).
  stochastic_epoch:
    args: [X, y, theta, alpha, rng]
    points: 2
    hints:
      - rng.permutation(len(y)) gives every row number once, shuffled. Loop over it.
      - One row is a batch too. Pass batch_gradient a list that holds it, [row].
      - Update theta inside the loop, with = and not -=, so that each row sees the step before it.
  minibatch_epoch:
    args: [X, y, theta, alpha, batch_size, rng]
    points: 3
    hints:
      - Call rng.permutation once, before the loop, and keep the order that it gives.
      - range(0, len(y), batch_size) counts off where each batch begins.
      - The batch is order[first:first + batch_size]. A slice that runs past the end just comes out shorter.
  train:
    args: [X, y, theta, alpha, batch_size, epochs, rng]
    returns: [theta, cost_history]
    points: 2
    hints:
      - Start with an empty list, and loop `epochs` times. minibatch_epoch does the shuffling.
      - Assign each epoch's result to theta, then append cost(X, y, theta). Pass rng on as it is.

cases:
  two-of-four:
    tasks: [batch_gradient]
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0], [1.0, -1.0]]
      y: [2.0, 7.0, 8.5, 0.5]
      theta: [0.5, 1.5]
      rows: [3, 1]
  one-of-four:
    like: two-of-four
    tasks: [batch_gradient]
    inputs: {rows: [2]}

  even-batches:
    like: two-of-four
    tasks: &epochs [stochastic_epoch, minibatch_epoch, train]
    inputs: {alpha: 0.02, batch_size: 2, epochs: 2, rng: {random: generator}}
  short-last-batch:
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2], [1, -1, 0], [1, 2, 2]]
      y: [7, -2, 3, 9, 4, 1, 5]
      theta: [0.3, -1.1, 0.7]
      rows: [6, 0, 4, 2]
      alpha: 0.03
      batch_size: 3
      epochs: 3
      rng: {random: generator}
  prices:
    like: short-last-batch
    inputs: {y: [410.0, 295.0, 160.0, 520.0, 330.0, 245.0, 385.0], theta: [0.317, -1.129, 0.703], epochs: 2}
  small-numbers:
    like: short-last-batch
    tasks: [batch_gradient]
    inputs: {y: [0.07, -0.02, 0.03, -0.09, 0.04, 0.01, -0.05], theta: [0.0317, -0.0113, 0.0071]}
  one-big-batch:
    like: short-last-batch
    tasks: *epochs
    inputs: {batch_size: 10}
  jitter:  # single rows make the cost rise and fall, and the run must go on all the same
    like: short-last-batch
    tasks: [train]
    inputs: {batch_size: 1, epochs: 30}
