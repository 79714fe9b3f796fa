version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  many-houses:
    inputs:
      X: {random: normal, shape: [31, 2], bias: true}
      y: {random: normal, shape: [31], mean: 400, std: 150}
      theta: {random: uniform, shape: [2], low: -2, high: 2}
      alpha: {random: uniform, low: 0.11, high: 0.2}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  many-features:
    inputs:
      X: {random: integers, shape: [8, 5], low: -9, high: 9, bias: true}
      y: {random: integers, shape: [8], low: -40, high: 40}
      theta: {random: normal, shape: [5], std: 2}
      alpha: {random: uniform, low: 0.002, high: 0.008}
    tolerance: *drawn
  other-prices:
    like: three-houses
    inputs:
      y: {random: integers, shape: [3], low: 100, high: 900}
    tolerance: *drawn

  noisy-fit:
    repeat: 2
    inputs:
      y: {random: normal, shape: [23], mean: 10, std: 4}
      y_pred: {random: normal, shape: [23], mean: 12, std: 2}
    tolerance: *drawn
