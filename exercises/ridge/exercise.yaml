version: 1
name: ridge
title: Overfitting, and ridge
order: 10
files: [road.csv, held_out.csv]
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  powers:
    args: [x, degree]
    hints:
      - With degree 3, the columns are x ** 1, x ** 2 and x ** 3. range stops one short of its end.
      - Make a list of the columns, and join them with np.column_stack.
  cost:
    args: [X, y, theta, l2]
    role: cost
    points: 2
    hints:
      - The first part is mse(X, y, theta), which the file gives you.
      - theta[1:] is every parameter but the bias. Square those, add them up, and multiply by l2.
  gradient:
    args: [X, y, theta, l2]
    role: gradient
    points: 2
    tolerance: &lenient {relative: 2e-5}  # room for a gradient by finite differences
    hints:
      - Begin with the usual gradient, 2 / n times X.T @ error, in a variable of its own.
      - The derivative of l2·θⱼ² is 2·l2·θⱼ. It is not divided by n, and entry 0 does not get it.
      - Add 2 * l2 * theta[1:] to the entries [1:] of your gradient. Setting theta[0] to 0 would change the caller's array.
  gradient_descent:
    args: [X, y, theta, l2, alpha, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 2
    tolerance: *lenient
    hints:
      - This is the loop of exercise 5. In each pass, first append the cost, then update theta.
      - Your cost and gradient have the penalty in them already. Pass l2 to both, and add nothing more.
  solve:
    args: [X, y, l2]
    points: 2
    hints:
      - D has a row and a column for each column of X. Begin with np.eye(X.shape[1]), and set its first entry to 0.
      - The matrix on the left is X.T @ X plus n * l2 * D, where n is the number of rows.
      - np.linalg.solve(A, b) returns the theta for which A @ theta is b. Here b is X.T @ y.
  choose_l2:
    args: [X, y, X_held, y_held, choices]
    returns: [best_l2, errors]
    points: 2
    hints:
      - Loop over the choices. Call solve on X and y, then append the score on X_held and y_held to a list.
      - Score with mse, not with cost. The penalty is no part of how wrong a prediction is.
      - np.argmin(errors) is the position of the lowest error. Return the choice at that position.

cases:
  cubes: {inputs: {x: [2.0, -3.0, 0.5, 5.0], degree: 3}}
  just-x: {inputs: {x: [4.0, -1.5, 2.0, 7.0, 0.25], degree: 1}}
  whole-numbers: {inputs: {x: [3, -2, 4, 0, 1, 6], degree: 5}}

  three-rows:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, 7.0, 8.5]
      theta: [0.5, 1.5]
      l2: 0.4
      alpha: 0.02
      iterations: 3
  integer-data:
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [7, -2, 3, 9, 4]
      theta: [0.317, -1.129, 0.703]
      l2: 1.75
      alpha: 0.03
      iterations: 5
  no-penalty:
    like: integer-data
    inputs: {l2: 0.0}

  best-in-the-middle:
    inputs:
      X: [[1.0, -1.0], [1.0, 0.5], [1.0, 2.0]]
      y: [1.0, 6.0, 9.0]
      X_held: [[1.0, -2.0], [1.0, 3.0]]
      y_held: [1.5, 9.0]
      choices: [0.0, 0.25, 1.5, 8.0]
  best-first:
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [700, -200, 300, 900, 400]
      X_held: [[1, 3, -2], [1, -2, 3], [1, 5, 0], [1, -4, 1]]
      y_held: [950, -90, 880, -60]
      choices: [0.1, 20.0, 3.0]
