version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  any-degree:
    repeat: 2
    inputs:
      x: {random: uniform, shape: [9], low: -3, high: 3}
      degree: {random: integers, low: 2, high: 8}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  many-features:
    repeat: 2
    inputs:
      X: {random: normal, shape: [13, 5], bias: true}
      y: {random: normal, shape: [13], mean: 10, std: 5}
      theta: {random: normal, shape: [5], std: 2}
      l2: {random: uniform, low: 0.2, high: 2}
      alpha: {random: uniform, low: 0.02, high: 0.06}
      iterations: {random: integers, low: 6, high: 9}
      X_held: {random: normal, shape: [6, 5], bias: true}
      y_held: {random: normal, shape: [6], mean: 10, std: 5}
      choices: {random: uniform, shape: [5], low: 0.01, high: 3}
    tolerance: *drawn
