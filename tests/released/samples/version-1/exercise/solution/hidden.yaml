# yaml-language-server: $schema=../schemas/hidden.json
cases:
  random:
    repeat: 3
    inputs:
      z: {random: normal, shape: [7], std: 3}
      X: {random: normal, shape: [20, 4], bias: true}
      y: {random: integers, shape: [20], low: 0, high: 1}
      theta: {random: normal, shape: [4]}
