version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  one-step:
    inputs:
      X: {random: normal, shape: [29, 2], bias: true}
      y: {random: normal, shape: [29, 1], mean: 450, std: 120}
      theta: {random: uniform, shape: [2, 1]}
      alpha: {random: uniform, low: 0.11, high: 0.2}
      iterations: 1
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  many-features:
    inputs:
      X: {random: normal, shape: [11, 5], bias: true}
      y: {random: normal, shape: [11, 1], std: 5}
      theta: {random: normal, shape: [5, 1], std: 2}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: {random: integers, low: 11, high: 19}
    tolerance: *drawn
