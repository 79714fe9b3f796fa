cases:
  random:
    repeat: 3
    inputs:
      x: {random: normal, shape: [8], std: 2}
      y: {random: normal, shape: [8], std: 4}
      w: {random: normal}
      b: {random: normal}
      alpha: 0.03
      num_iters: 12
