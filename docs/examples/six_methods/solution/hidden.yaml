cases:
  random:
    repeat: 3
    inputs:
      y: {random: normal, shape: [7]}
      labels: [1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0]
      tx: {random: normal, shape: [7, 3]}
      initial_w: {random: normal, shape: [3]}
      lambda_: {random: uniform, low: 0.05, high: 0.5}
      max_iters: 3
      gamma: {random: uniform, low: 0.05, high: 0.2}
