cases:
  secret-case:
    inputs: {prices: [1.5, 31415.926, 2.5], limit: 2.0}
