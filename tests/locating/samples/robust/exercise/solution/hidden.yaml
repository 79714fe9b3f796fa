cases:
  random:
    repeat: 3
    inputs:
      train: {random: normal, shape: [14, 3], mean: 5, std: 4}
      test: {random: normal, shape: [6, 3], mean: 5, std: 5}
      X: {random: normal, shape: [14, 4], bias: true}
      y: {random: normal, shape: [14], mean: 1, std: 2}
      pred: {random: normal, shape: [14], mean: 1, std: 2}
      theta: {random: normal, shape: [4]}
      tau: {random: uniform, low: 0.6, high: 0.9}
      grad: {random: normal, shape: [5], std: 0.3}
      max_norm: {random: uniform, low: 0.15, high: 0.4}
      lr: {random: uniform, low: 0.5, high: 1.5}
      steps: 12
      lower: {random: uniform, shape: [14], low: -2, high: 0.5}
      upper: {random: uniform, shape: [14], low: 1, high: 4}
      alpha: {random: uniform, low: 0.05, high: 0.4}
