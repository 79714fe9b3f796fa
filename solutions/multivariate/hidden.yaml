version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  one-feature:
    tasks: &raw [standardize, add_bias, fit_and_evaluate]
    inputs:
      X: {random: normal, shape: [9, 1], mean: -40, std: 15}
      y: {random: normal, shape: [9], mean: -5, std: 20}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: 1
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  many-features:
    tasks: *raw
    inputs:
      X: {random: integers, shape: [13, 4], low: -50, high: 900}
      y: {random: integers, shape: [13], low: -400, high: 500}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: {random: integers, low: 6, high: 9}
    tolerance: *drawn
  long-table:
    tasks: [standardize, add_bias]
    inputs:
      X: {random: normal, shape: [40, 3], mean: 100, std: 30}
    tolerance: *drawn
  # The lab's houses with other prices and settings: its printed answer is no help here.
  lab-other-prices:
    like: lab
    tasks: [fit_and_evaluate]
    inputs:
      y: {random: integers, shape: [5], low: 100, high: 900}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: {random: integers, low: 5, high: 8}
    tolerance: *drawn

  one-slope:
    tasks: &design [predict, cost, gradient, gradient_descent]
    inputs:
      X: {random: normal, shape: [37, 2], bias: true}
      y: {random: normal, shape: [37], mean: 100, std: 80}
      theta: {random: uniform, shape: [2], low: -3, high: 3}
      alpha: {random: uniform, low: 0.11, high: 0.2}
      iterations: 1
    tolerance: *drawn
  many-slopes:
    tasks: *design
    inputs:
      X: {random: normal, shape: [11, 6], bias: true}
      y: {random: normal, shape: [11], std: 5}
      theta: {random: normal, shape: [6], std: 2}
      alpha: {random: uniform, low: 0.02, high: 0.06}
      iterations: {random: integers, low: 5, high: 8}
    tolerance: *drawn
  lab-prices:
    tasks: [predict, cost, gradient, gradient_descent, r2_score]
    inputs:
      X: {random: normal, shape: [5, 3], bias: true}
      y: [200, 300, 350, 450, 500]
      y_pred: {random: normal, shape: [5], mean: 360, std: 100}
      theta: [0.0, 0.0, 0.0]
      alpha: {random: uniform, low: 0.02, high: 0.06}
      iterations: 2
    tolerance: *drawn
  many-rows:
    tasks: *design
    inputs:
      X: {random: normal, shape: [150, 2], bias: true}
      y: {random: normal, shape: [150], std: 5}
      theta: {random: normal, shape: [2]}
      alpha: {random: uniform, low: 0.02, high: 0.06}
      iterations: 2
    tolerance: *drawn
  wide:
    tasks: [predict, cost, gradient]
    inputs:
      X: {random: normal, shape: [2, 4], bias: true, std: 3}
      y: {random: normal, shape: [2], std: 5}
      theta: {random: normal, shape: [4]}
    tolerance: *drawn

  noisy-fit:
    repeat: 2
    inputs:
      y: {random: normal, shape: [23], mean: 10, std: 4}
      y_pred: {random: normal, shape: [23], mean: 12, std: 2}
    tolerance: *drawn
  integer-targets:
    inputs:
      y: {random: integers, shape: [8], low: -90, high: 90}
      y_pred: {random: normal, shape: [8], std: 10}
    tolerance: *drawn
