version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  many-rows:
    inputs:
      X: {random: normal, shape: [23, 4], bias: true}
      y: {random: normal, shape: [23], mean: 50, std: 20}
      theta: {random: normal, shape: [4], std: 2}
      rows: [17, 3, 22, 8, 0, 11]
      alpha: {random: uniform, low: 0.011, high: 0.04}
      batch_size: {random: integers, low: 4, high: 7}
      epochs: {random: integers, low: 4, high: 6}
      rng: {random: generator}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  single-rows:
    inputs:
      X: {random: normal, shape: [9, 2], bias: true}
      y: {random: integers, shape: [9], low: -40, high: 40}
      theta: {random: normal, shape: [2]}
      rows: [0]
      alpha: {random: uniform, low: 0.011, high: 0.04}
      batch_size: 1
      epochs: 1
      rng: {random: generator}
    tolerance: *drawn
