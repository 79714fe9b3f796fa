name: one_feature
title: A slope and a bias
files: [utils.py, data/shops.txt]
tasks:
  compute_cost: {args: [x, y, w, b], role: cost}
  compute_gradient: {args: [x, y, w, b], returns: [dj_dw, dj_db], role: gradient}
  gradient_descent:
    args: [x, y, w, b, alpha, num_iters]
    returns: [w, b, costs]
    call: gradient_descent(x, y, w, b, compute_cost, compute_gradient, alpha, num_iters)[:3]
    role: loop
cases:
  three-shops:
    inputs: {x: [1.0, 2.0, 4.0], y: [2.0, 7.0, 8.5], w: 1.5, b: 0.5, alpha: 0.02, num_iters: 3}
  whole-numbers:
    inputs: {x: [2, 4, 6, 9], y: [7, 11, 16, 19], w: 2, b: 1}
