version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  many-rows:
    repeat: 2
    inputs:
      z: {random: normal, shape: [9], std: 3}
      X: {random: normal, shape: [23, 4], bias: true}
      y: {random: integers, shape: [23], low: 0, high: 1}
      y_pred: {random: integers, shape: [23], low: 0, high: 1}
      theta: {random: uniform, shape: [4], low: -0.8, high: 0.8}
      alpha: {random: uniform, low: 0.2, high: 0.9}
      iterations: {random: integers, low: 6, high: 9}
      threshold: {random: uniform, low: 0.3, high: 0.7}
    tolerance: {relative: 1e-3, absolute: 1e-4}
