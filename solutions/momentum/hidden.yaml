version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  any-step:
    repeat: 2
    inputs:
      theta: {random: normal, shape: [5], std: 2}
      velocity: {random: normal, shape: [5], std: 5}
      average: {random: normal, shape: [5]}
      squares: {random: uniform, shape: [5], low: 0.01, high: 0.5}
      g: {random: normal, shape: [5], std: 5}
      alpha: {random: uniform, low: 0.05, high: 0.4}
      beta: {random: uniform, low: 0.3, high: 0.95}
      t: {random: integers, low: 4, high: 25}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  many-features:
    repeat: 2
    inputs:
      X: {random: normal, shape: [13, 5], bias: true}
      y: {random: normal, shape: [13], mean: 10, std: 5}
      theta: {random: normal, shape: [5], std: 2}
      alpha: {random: uniform, low: 0.03, high: 0.08}
      beta: {random: uniform, low: 0.3, high: 0.95}
      iterations: {random: integers, low: 6, high: 9}
    tolerance: *drawn
