version: 1
name: multivariate
title: Housing prices from several features
order: 5
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  standardize:
    args: [X]
    returns: [X_scaled, mean, std]
    points: 3
    tolerance: &lenient {relative: 2e-5}  # room for an epsilon in std, or a gradient by finite differences
    hints:
      - Each column is one feature, with its own mean and its own deviation.
      - NumPy's mean and std take an axis. axis=0 goes down the rows, and gives one number per column.
      - Subtract the means from X, in brackets, then divide by the deviations. NumPy repeats them for every row.
  add_bias:
    args: [X]
    points: 3
    hints:
      - The result has the same rows as X and one more column, on the left.
      - np.ones(len(X)) makes the column, and np.column_stack joins a list of columns and matrices.
  predict:
    args: [X, theta]
    points: 3
    hints:
      - A row's prediction is each of its entries times the matching theta, summed. theta[0] meets the 1.
      - Doing that for all the rows is a matrix times a vector. In NumPy that operator is @, not *.
  cost:
    args: [X, y, theta]
    role: cost
    points: 3
    hints:
      - Begin with the error of each row, its prediction minus its y. You have a function for predictions.
      - Square each error first, with ** 2, and only then take np.mean.
  gradient:
    args: [X, y, theta]
    role: gradient
    points: 3
    tolerance: *lenient
    hints:
      - Run `gdlab derive` to see the cost differentiated, step by step.
      - Entry j is 2/n times the sum, over the rows, of the error times column j.
      - X.T @ error makes all those sums at once. n is the number of rows, len(y).
  gradient_descent:
    args: [X, y, theta, alpha, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 3
    tolerance: *lenient
    hints:
      - Start with an empty list, and loop `iterations` times. Return after the loop.
      - In each pass, first append the cost at the current theta, then update theta.
      - The new theta is the old one minus alpha times the gradient. Use =, since -= would change the caller's array.
  r2_score:
    args: [y, y_pred]
    points: 3
    hints:
      - SS_res is the sum of the squared differences between y and y_pred.
      - SS_tot is the same sum with the mean of y in place of y_pred.
  fit_and_evaluate:
    args: [X, y, alpha, iterations]
    returns: [theta, mse, r2]
    points: 3
    tolerance: {relative: 2e-5, absolute: 1e-6}
    hints:
      - This needs no new mathematics, only your other functions in the right order.
      - Scale first and add the bias second. Start from np.zeros, with one entry per column of that matrix.
      - Score with the final theta, on the same matrix that you descended on.
  plot_cost:
    args: [cost_history]
    role: plot
    points: 0
    optional: true
    hints:
      - Given one list, plt.plot draws it against 0, 1, 2, …
      - plt.xlabel and plt.ylabel name the axes.

cases:
  # Raw features.
  four-rows:
    tasks: &raw [standardize, add_bias, fit_and_evaluate]
    inputs:
      X: [[1.0, 7.0], [2.0, 3.0], [4.0, 8.0], [9.0, 2.0]]
      y: [3.0, 1.0, 8.0, 6.0]
      alpha: 0.2
      iterations: 3
  square:
    tasks: [standardize, add_bias]
    inputs:
      X: [[2.5, -4.0, 10.0], [-1.0, 6.5, 13.0], [7.0, 1.0, 19.5]]
  many-digits:
    tasks: *raw
    inputs:
      X: [[0.0123457, -0.371], [0.7654321, -1.529], [1.4142136, 0.213], [-0.9182736, -2.847], [0.5772157, 0.761]]
      y: [0.127, -0.493, -0.871, 0.358, -0.236]
      alpha: 0.15
      iterations: 2
  small-deviation:
    tasks: [standardize, add_bias]
    inputs:
      X: [[0.52, 71.0], [0.61, 64.0], [0.48, 80.0], [0.66, 58.0], [0.55, 77.0]]
    tolerance: {relative: 1e-3}  # a small deviation magnifies an epsilon
  small-integers:  # neither mean is whole
    tasks: [standardize]
    inputs:
      X: [[1, 7], [2, 3], [4, 8], [9, 2], [3, 5], [8, 6]]
  ones-already:  # a feature may happen to be 1 in every row
    tasks: [add_bias]
    inputs:
      X: [[1.0, 4.0], [1.0, 2.5], [1.0, 6.0], [1.0, 3.5], [1.0, 5.0]]
  lab:
    tasks: *raw
    inputs:
      X: [[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]]
      y: [200, 300, 350, 450, 500]
      alpha: 0.1
      iterations: 1000
    expect:
      fit_and_evaluate: {theta: [360, 65.32586696, 42.64908267], mse: 60.68601583257023, r2: 0.9946766652778447}
    tolerance: {relative: 1e-3}  # room for a loop that stops once it has converged
  lab-few-steps:
    like: lab
    tasks: [fit_and_evaluate]
    inputs: {iterations: 4}

  # Matrices that have their column of ones.
  three-rows:
    tasks: &design [predict, cost, gradient, gradient_descent]
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, 7.0, 8.5]
      theta: [0.5, 1.5]
      alpha: 0.02
      iterations: 3
  square-design:
    tasks: *design
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      y: [4.0, -3.0, 1.5]
      theta: [-1.25, 2.0, 0.75]
      alpha: 0.04
      iterations: 4
  long-decimals:
    tasks: *design
    inputs:
      X: [[1.0, 0.137], [1.0, -0.429], [1.0, 0.853], [1.0, 0.311], [1.0, -0.067]]
      y: [-1.021, -2.113, 0.194, -0.787, -1.403]
      theta: [0.3171, -0.5293]
      alpha: 0.1
      iterations: 3
  integer-data:
    tasks: *design
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [7, -2, 3, 9, 4]
      theta: [0.3, -1.1, 0.7]
      alpha: 0.03
      iterations: 5
  all-integers:
    like: integer-data
    tasks: [predict, cost, gradient]
    inputs: {theta: [2, -1, 3]}
  integer-start:
    like: all-integers
    tasks: [gradient_descent]
    forgive: Cannot cast ufunc  # theta.copy() and then -= is right for any start made of floats
  large-integers:
    like: all-integers
    tasks: [cost]
    inputs: {y: [399900, 329900, 369000, 232000, 539900]}
  unscaled:  # the gradient runs into millions
    tasks: [gradient, gradient_descent]
    inputs:
      X: [[1.0, 1000.0], [1.0, 1500.0], [1.0, 2400.0], [1.0, 3000.0]]
      y: [200.0, 300.0, 450.0, 500.0]
      theta: [0.5, -0.25]
      alpha: 5.0e-8
      iterations: 3
  dollars:
    like: integer-data
    tasks: [gradient_descent]
    inputs: {y: [51000, 23000, 19500, 64000, 38000], alpha: 0.06}
  brisk:
    like: long-decimals
    tasks: [gradient_descent]
    inputs: {alpha: 0.7}
  tiny-steps:
    like: three-rows
    tasks: [gradient_descent]
    inputs: {y: [317.0, 551.0, 769.0], theta: [0.0, 0.0], alpha: 1.3e-8}
    tolerance: {relative: 2e-5, absolute: 0}

  # Targets beside predictions.
  fair-fit:
    inputs: {y: [3.0, 5.0, 10.0], y_pred: [2.0, 6.5, 8.0]}
  poor-fit:
    inputs: {y: [4, -1, 7, 3], y_pred: [9, 6, -2, 4]}
  lab-fit:
    inputs: {y: [200, 300, 350, 450, 500], y_pred: [207.0, 307.5, 341.0, 452.5, 492.0]}

  falling-cost:
    inputs: {cost_history: &curve [90.0, 41.0, 20.5, 12.0, 9.0, 8.5]}
    expect:
      plot_cost: {curve: *curve, xlabel: iteration|step|epoch, ylabel: cost|loss|mse|error|j}
