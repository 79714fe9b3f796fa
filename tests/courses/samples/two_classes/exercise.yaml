name: two_classes
title: Logistic regression, with the bias apart
tasks:
  sigmoid: {args: [z]}
  compute_cost: {args: [X, y, w, b], role: cost}
  compute_gradient: {args: [X, y, w, b], returns: [dj_db, dj_dw], role: gradient}
  predict: {args: [X, w, b]}
  compute_cost_reg: {args: [X, y, w, b, lambda_], role: cost}
  compute_gradient_reg: {args: [X, y, w, b, lambda_], returns: [dj_db, dj_dw], role: gradient}
cases:
  four-rows:
    inputs:
      z: [[0.0, 2.0], [-0.5, 1.0]]
      X: [[1.0, 0.5], [2.0, -1.0], [-1.5, 1.0], [0.5, 3.0]]
      y: [1, 0, 0, 1]
      w: [0.4, -0.75]
      b: 0.2
      lambda_: 0.7
  one-number: {inputs: {z: 1.5}}
  on-the-boundary:
    inputs: {X: [[1.0, 1.0], [2.0, 1.0], [0.0, 3.0]], w: [1.0, -1.0], b: 0.0}
    points: 0.25
