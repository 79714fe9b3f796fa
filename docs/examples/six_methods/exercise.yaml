# yaml-language-server: $schema=../../schemas/exercise.json
name: implementations
title: Six ways to fit a model
shapes: loose
tolerance: {relative: 1e-4, absolute: 1e-8}
tasks:
  mean_squared_error_gd: {args: [y, tx, initial_w, max_iters, gamma], returns: [w, loss], role: loop}
  mean_squared_error_sgd:
    args: [y, tx, initial_w, max_iters, gamma]
    returns: [w, loss]
    check: is_stochastic_descent
  least_squares: {args: [y, tx], returns: [w, loss]}
  ridge_regression: {args: [y, tx, lambda_], returns: [w, loss]}
  logistic_regression: {args: [labels, tx, initial_w, max_iters, gamma], returns: [w, loss], role: loop}
  reg_logistic_regression: {args: [labels, tx, lambda_, initial_w, max_iters, gamma], returns: [w, loss], role: loop}
cases:
  two-steps:
    inputs:
      y: [0.5, 2.0, -1.0, 1.5]
      labels: [0.0, 1.0, 1.0, 0.0]
      tx: [[1.0, 0.5], [1.0, 2.0], [0.5, -1.5], [-1.0, 1.0]]
      initial_w: [0.25, -0.5]
      lambda_: 0.3
      max_iters: 2
      gamma: 0.1
  no-steps:
    like: two-steps
    inputs: {max_iters: 0}
    tasks: [mean_squared_error_gd, logistic_regression, reg_logistic_regression]
    points: 0.25
  many-steps:
    like: two-steps
    inputs: {y: [1.5, 3.0, -1.0, 0.0], max_iters: 300}
    tasks: [mean_squared_error_sgd]
