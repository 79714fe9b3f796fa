name: roles
tasks:
  ridge_cost: {args: [X, y, theta, alpha], role: cost}
  ridge_gradient: {args: [strength, theta, X, y], role: gradient}
  log_loss: {args: [X, labels, theta], role: cost}
  logistic_gradient: {args: [features, labels, w, b, strength], returns: [dw, db], role: gradient}
  ridge_descent: {args: [X, y, theta, alpha, step, iterations], returns: [theta, costs], role: loop}
  momentum: {args: [X, y, theta, gamma, eta, iterations], role: loop}
  adam: {args: [X, labels, theta, strength, eta, b2, gamma, iterations], role: loop}
  line_gradient: {args: [x, y, theta], role: gradient}
  absolute_cost: {args: [X, y, theta], role: cost}
  sign_descent: {args: [X, y, theta, eta, iterations], role: loop}
  formula: {variables: [formula], role: formula}
cases:
  three-rows:
    inputs:
      X: [[1.0, 0.5], [1.0, -2.0], [1.0, 3.0]]
      features: [[0.5, 1.0], [-2.0, 0.25], [3.0, -1.0]]
      x: [0.5, -2.0, 3.0]
      y: [2.0, -1.0, 4.5]
      labels: [1, 0, 0]
      theta: [0.25, -0.75]
      w: [0.5, -0.25]
      b: 0.3
      alpha: 0.4
      strength: 0.7
      step: 0.05
      eta: 0.02
      gamma: 0.8
      b2: 0.99
      iterations: 4
  five-rows:
    like: three-rows
    inputs:
      X: [[1.0, 0.5], [1.0, -2.0], [1.0, 3.0], [1.0, 1.0], [1.0, -0.5]]
      features: [[0.5, 1.0], [-2.0, 0.25], [3.0, -1.0], [1.0, 1.0], [0.0, 2.0]]
      x: [0.5, -2.0, 3.0, 1.0, -0.5]
      y: [2.0, -1.0, 4.5, 0.0, 1.0]
      labels: [1, 0, 0, 1, 1]
      gamma: 0.5
      iterations: 12
