version: 1
name: real_estate
title: A training loop for real estate
order: 2
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  gradient_descent:
    args: [X, y, theta, alpha, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 6
    hints:
      - There are two TODOs inside the loop, and both can use `error`. Replace both lines that raise.
      - The update is the one from first_steps, with 1 / n for 2 / n. Xᵀe is X.T @ error.
      - Assign to theta with =, since -= would change the caller's array.
      - The cost is np.mean of the squared errors, and a list grows by .append. Use `error` as it is, from before the update.
  training:
    variables: [theta_real_estate, cost_history]
    points: 3
    # The start is random. Every start in [0, 1) keeps each cost within 0.31% of the solution's.
    tolerance: {relative: 0.004}
    hints:
      - This TODO is below the function, and is not indented. All five arguments are set just above it.
      - The function returns two things. `a, b = f(…)` gives each a name, in the order of the return.
      - Pass X, y, theta, alpha and iterations, in that order. The names on the left are theta_real_estate and cost_history.

cases:
  three-rows:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [[2.0], [7.0], [8.5]]
      theta: [[0.5], [1.5]]
      alpha: 0.04
      iterations: 3
  square:
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      y: [[4.0], [-3.0], [1.5]]
      theta: [[-1.25], [2.0], [0.75]]
      alpha: 0.08
      iterations: 4
  integer-data:
    inputs:
      X: [[1, 2], [1, 0], [1, -3], [1, 4], [1, 1]]
      y: [[410], [300], [160], [520], [330]]
      theta: [[0.3], [0.7]]
      alpha: 0.03
      iterations: 6
  dollars:
    like: integer-data
    inputs: {y: [[51000], [23000], [19500], [64000], [38000]], alpha: 0.1}
