name: shop
title: One of every kind of task
files: [rates.py, prices.csv]
seconds: 2
tasks:
  with_tax: {args: [prices], hints: ["rates.py has the rate. Run `gdlab check` to try it."]}
  dearest: {variables: [dearest]}
  Till.total:
    args: [prices]
    call: Till().total(prices)
  any_cheaper: {args: [prices, limit], check: is_cheaper}
  descend: {args: [X, y, theta, alpha, iterations], role: loop}
  draw: {args: [prices], role: plot}
  largest: {args: [sales]}
  essay: {manual: true, points: 2}
cases:
  three:
    inputs: {prices: [2.0, 7.0, 8.5], limit: 8.0}
  line:
    inputs: {X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]], y: [2.0, 7.0, 8.5], theta: [0.5, 1.5], alpha: 0.02, iterations: 3}
  table:
    inputs: {sales: {table: {price: [3, 9, 4]}}}
