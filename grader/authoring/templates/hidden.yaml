# Staff keep this file. Its random inputs are the same for everyone, until a seed.yaml beside it draws others.
version: 1
cases:
  many-rows:
    repeat: 2
    inputs:
      X: {random: normal, shape: [20, 4], bias: true}
      y: {random: integers, shape: [20], low: -9, high: 9}
      theta: {random: normal, shape: [4]}
