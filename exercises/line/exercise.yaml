version: 1
name: line
title: Columns and histories on a noisy line
order: 3
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  cost:
    args: [X, y, theta]
    role: cost
    points: 3
    hints:
      - theta is a column, so X @ theta is a column, and so is y. Subtract them as they are, with no reshaping.
      - Square the errors, then take np.mean. With no axis, it gives one number for an array of any shape.
  gradient_descent:
    args: [X, y, theta, alpha, iterations]
    returns: [theta, cost_history, theta_history]
    role: loop
    points: 6
    hints:
      - Before the loop, make both histories with np.zeros. d is len(theta). After the loop, return all three.
      - In each pass, compute the error and update theta first, as in real_estate. Use =, not -=.
      - Then record. The error is out of date by now, so call cost with the new theta.
      - A row of theta_history is flat and theta is a column, so store theta.ravel() in theta_history[step].

cases:
  three-points:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [[2.0], [7.0], [8.5]]
      theta: [[0.5], [1.5]]
      alpha: 0.04
      iterations: 3
  three-parameters:
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      y: [[4.0], [-3.0], [1.5]]
      theta: [[-1.25], [2.0], [0.75]]
      alpha: 0.08
      iterations: 4
  prices:
    like: three-points
    inputs: {y: [[317.0], [551.0], [769.0]], theta: [[40.0], [-55.0]], iterations: 4}
  integer-data:
    inputs:
      X: [[1, 2], [1, 0], [1, -3], [1, 4], [1, 1]]
      y: [[11], [4], [-6], [15], [8]]
      theta: [[0.3], [-0.7]]
      alpha: 0.03
      iterations: 6
  dollars:
    like: integer-data
    inputs: {y: [[51000], [23000], [19500], [64000], [38000]], alpha: 0.1}
