version: 1
# As in exercise.yaml, each theta and h is exact in binary.
# The visible cases settle how exact an answer must be. Drawn ones have more room, so that no mark depends on the draw.
cases:
  five-parameters:
    repeat: 2
    inputs:
      X: {random: normal, shape: [12, 5], bias: true, std: 2}
      y: {random: normal, shape: [12], std: 5}
      theta: [1.5, -0.25, 3.0, -2.125, 0.5]
      h: 0.25
      claimed: {random: normal, shape: [5], std: 20}
    tolerance: &drawn {relative: 1e-3, absolute: 1e-4}
  long-step:
    inputs:
      X: {random: normal, shape: [30, 2], mean: 1}
      y: {random: normal, shape: [30], mean: 10, std: 4}
      theta: [-4.0, 2.5]
      h: 2.0
      claimed: {random: normal, shape: [2], std: 5}
    tolerance: *drawn
