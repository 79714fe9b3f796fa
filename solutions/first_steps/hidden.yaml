version: 1
cases:
  many-houses:
    inputs:
      X: {random: normal, shape: [31, 2], bias: true}
      y: {random: normal, shape: [31], mean: 400, std: 150}
      theta: {random: normal, shape: [2], std: 50}
      alpha: {random: uniform, low: 0.11, high: 0.2}
  many-features:
    inputs:
      X: {random: integers, shape: [8, 5], low: -9, high: 9, bias: true}
      y: {random: integers, shape: [8], low: -40, high: 40}
      theta: {random: normal, shape: [5], std: 2}
      alpha: {random: uniform, low: 0.002, high: 0.008}
  other-prices:
    like: three-houses
    inputs:
      y: {random: integers, shape: [3], low: 100, high: 900}

  noisy-fit:
    repeat: 2
    inputs:
      y: {random: normal, shape: [23], mean: 10, std: 4}
      y_pred: {random: normal, shape: [23], mean: 12, std: 2}
