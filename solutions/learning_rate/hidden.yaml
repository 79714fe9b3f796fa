version: 1
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  many-features:
    tasks: [stability_limit]
    inputs:
      X: {random: normal, shape: [25, 5], mean: 2, bias: true}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  small-feature:
    tasks: [stability_limit]
    inputs:
      X: {random: uniform, shape: [9, 2], low: 0.2, high: 0.6, bias: true}
    tolerance: *drawn

  any-history:
    repeat: 4
    inputs:
      cost_history: {random: uniform, shape: [12], low: 1, high: 5000}
    tolerance: *drawn
  large-and-falling:
    inputs:
      cost_history: [8.0e+14, 3.0e+14, 2.0e+13, 9.0e+12, 4.0e+12, 3.0e+12, 2.5e+12, 2.2e+12, 2.1e+12]

  flattens-later:
    tasks: &loop [descend_until_flat]
    repeat: 2
    inputs:
      X: {random: normal, shape: [20, 3], bias: true}
      y: {random: normal, shape: [20], mean: 50, std: 20}
      theta: {random: normal, shape: [3]}
      alpha: {random: uniform, low: 0.05, high: 0.1}
      tolerance: {random: uniform, low: 0.002, high: 0.05}
      iterations: 200
    tolerance: *drawn
  never-flat:
    like: flattens-later
    tasks: *loop
    inputs:
      alpha: {random: uniform, low: 0.002, high: 0.004}
      iterations: {random: integers, low: 102, high: 110}
    tolerance: *drawn
