# Students get this file.
version: 1
name: "{{name}}"  # also the name of the starter and of the solution
title: Mean absolute error
forbid:
  imports: [gdlab, grader, sklearn]

# One for each function, in teaching order.
tasks:
  residuals:
    args: [X, y, theta]
    points: 1
    hints:
      - In NumPy, a matrix times a vector is written with @.
  mean_absolute_error:
    args: [X, y, theta]
    points: 2
    hints:
      - You already have a function for the residuals.
      - np.abs drops the signs.

# A case serves every task whose arguments it has. The solution gives the values that `expect` leaves out.
cases:
  three-rows:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [3.0, 7.0, 6.0]
      theta: [0.5, 1.5]
    expect:
      residuals: [-1.0, -3.5, 0.5]
  other-line:
    like: three-rows
    inputs: {theta: [4.0, -0.25]}
