cases:
  random:
    repeat: 3
    inputs:
      thetas: {random: normal, shape: [4, 1]}
      x: {random: normal, shape: [9, 3]}
      y: {random: normal, shape: [9, 1]}
      y_hat: {random: normal, shape: [9, 1]}
      alpha: {random: uniform, low: 0.01, high: 0.1}
      max_iter: 20
