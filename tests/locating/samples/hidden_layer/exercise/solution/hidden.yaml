cases:
  random:
    repeat: 3
    inputs:
      Z: {random: normal, shape: [6, 4], std: 2}
      slope: {random: uniform, low: 0.01, high: 0.3}
      X: {random: normal, shape: [14, 3]}
      y: {random: normal, shape: [14], mean: 1, std: 1.5}
      pred: {random: normal, shape: [14]}
      W1: {random: normal, shape: [3, 5], std: 0.6}
      b1: {random: normal, shape: [5], std: 0.3}
      w2: {random: normal, shape: [5], std: 0.6}
      b2: {random: normal, std: 0.5}
      lr: {random: uniform, low: 0.01, high: 0.06}
      epochs: 6
      batch_size: {random: integers, low: 3, high: 6}
