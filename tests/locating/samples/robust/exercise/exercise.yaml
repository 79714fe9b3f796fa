name: robust
title: Quantile regression by clipped gradient descent
changed_argument: 0.25
tasks:
  minmax_scale: {args: [train, test], returns: [train_scaled, test_scaled]}
  pinball_loss: {args: [y, pred, tau]}
  pinball_gradient: {args: [X, y, theta, tau], points: 2}
  clip_gradient: {args: [grad, max_norm]}
  fit_quantile: {args: [train, y, test, tau, lr, max_norm, steps], returns: [theta, history, predictions], points: 3}
  interval_report: {args: [y, lower, upper, alpha], returns: [coverage, width, score], points: 2}
cases:
  flats:
    inputs: {train: [[30.0, 1.0], [55.0, 4.0], [80.0, 2.0], [45.0, -1.0], [70.0, 3.0]], y: [1.0, 2.5, 9.0, 1.75, 3.5], test: [[60.0, 5.0], [25.0, 2.0], [40.0, 0.0]], tau: 0.6, lr: 1.5, max_norm: 0.15, steps: 4}
  constant-column:
    inputs: {train: [[2.0, 7.0], [6.0, 7.0], [3.0, 7.0]], test: [[4.0, 9.0]]}
  four-guesses:
    inputs: {y: [3.0, -1.0, 2.0, 6.0], pred: [2.5, 1.0, 2.25, 2.0], tau: 0.8}
    expect: {pinball_loss: 1.0125}
  four-rows:
    inputs: {X: [[1.0, 0.5, 2.0], [1.0, -2.0, 1.0], [1.0, 3.0, -1.5], [1.0, 1.0, 0.25]], y: [1.0, -4.0, 8.0, 2.5], theta: [0.5, 1.5, -0.75], tau: 0.7}
  on-the-line:
    inputs: {X: [[1.0, 2.0], [1.0, -1.0], [1.0, 4.0]], y: [2.0, -3.0, 5.0], theta: [1.0, 0.5], tau: 0.25}
  long:
    inputs: {grad: [3.0, -4.0, 12.0], max_norm: 2.6}
    expect: {clip_gradient: [0.6, -0.8, 2.4]}
  short:
    inputs: {grad: [0.9, -1.2], max_norm: 2.0}
  five-intervals:
    inputs: {y: [1.0, 4.0, 2.5, -1.0, 6.0], lower: [0.0, 1.5, 2.5, 0.5, 3.0], upper: [2.0, 3.0, 5.0, 1.75, 7.5], alpha: 0.2}
