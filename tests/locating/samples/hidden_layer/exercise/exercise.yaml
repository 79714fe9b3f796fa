name: hidden_layer
title: A regression network with one hidden layer
changed_argument: 0.25
tasks:
  leaky_relu: {args: [Z, slope]}
  forward: {args: [X, W1, b1, w2, b2], returns: [Z, H, pred], points: 2}
  half_mse: {args: [pred, y]}
  backward: {args: [X, y, W1, b1, w2, b2], returns: [dW1, db1, dw2, db2], points: 3}
  train: {args: [X, y, W1, b1, w2, b2, lr, epochs, batch_size], returns: [W1, b1, w2, b2, history], points: 3}
  r_squared: {args: [X, y, W1, b1, w2, b2]}
cases:
  two-by-three:
    inputs: {Z: [[2.0, -1.0, 0.5], [-3.0, 0.0, 4.0]], slope: 0.2}
    expect: {leaky_relu: [[2.0, -0.2, 0.5], [-0.6, 0.0, 4.0]]}
  three-guesses:
    inputs: {pred: [1.5, -1.0, 4.0], y: [1.0, 1.0, 3.0]}
    expect: {half_mse: 0.875}
  five-rows:
    inputs:
      X: [[1.0, 2.0], [-1.5, 0.5], [0.5, -1.0], [2.0, 0.25], [-0.5, -2.0]]
      y: [2.0, -0.5, 1.0, 3.0, 0.25]
      W1: [[0.5, -0.3, 0.8], [0.2, 0.7, -0.6]]
      b1: [0.1, -0.2, 0.3]
      w2: [0.9, -0.4, 0.6]
      b2: 0.25
      lr: 0.05
      epochs: 3
      batch_size: 2
