version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  noisy-line:
    inputs:
      X: {random: uniform, shape: [100, 2], high: 2, bias: true}
      y: {random: normal, shape: [100, 1], mean: 7, std: 2}
      theta: {random: normal, shape: [2, 1]}
      alpha: {random: uniform, low: 0.011, high: 0.02}
      iterations: {random: integers, low: 11, high: 14}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  six-parameters:
    inputs:
      X: {random: normal, shape: [11, 6], bias: true}
      y: {random: normal, shape: [11, 1], std: 5}
      theta: {random: normal, shape: [6, 1], std: 2}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: {random: integers, low: 7, high: 9}
    tolerance: *drawn
  one-step:
    inputs:
      X: {random: normal, shape: [7, 4], bias: true}
      y: {random: normal, shape: [7, 1], mean: 2, std: 4}
      theta: {random: normal, shape: [4, 1]}
      alpha: {random: uniform, low: 0.11, high: 0.2}
      iterations: 1
    tolerance: *drawn
