version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  many-houses:
    tasks: [split, train, evaluate]
    repeat: 2
    inputs:
      X: {random: normal, shape: [23, 4], mean: 40, std: 15}
      y: {random: normal, shape: [23], mean: 300, std: 80}
      fraction: {random: uniform, low: 0.15, high: 0.45}
      alpha: {random: uniform, low: 0.02, high: 0.08}
      iterations: {random: integers, low: 6, high: 9}
      rng: {random: generator}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  one-feature:
    inputs:
      X: {random: integers, shape: [7, 1], low: 500, high: 3000}
      mean: {random: uniform, shape: [1], low: 1000, high: 2000}
      std: {random: uniform, shape: [1], low: 300, high: 600}
      theta: {random: normal, shape: [2], std: 50}
    tolerance: *drawn
  many-features:
    inputs:
      X: {random: normal, shape: [3, 5], std: 20}
      mean: {random: normal, shape: [5], std: 5}
      std: {random: uniform, shape: [5], low: 5, high: 30}
      theta: {random: normal, shape: [6], std: 10}
    tolerance: *drawn
