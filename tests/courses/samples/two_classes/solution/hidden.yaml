cases:
  random:
    repeat: 3
    inputs:
      z: {random: normal, shape: [6], std: 3}
      X: {random: normal, shape: [12, 3]}
      y: {random: integers, shape: [12], low: 0, high: 1}
      w: {random: normal, shape: [3]}
      b: {random: normal}
      lambda_: {random: uniform, low: 0.1, high: 2}
