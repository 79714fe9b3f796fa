version: 1
name: derivation
title: Derive the gradient, and check it
order: 4
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  gradient_formula:
    variables: [gradient_formula]
    role: formula
    points: 3
    hints:
      - For one row, the chain rule multiplies the derivative of e² by e with the derivative of e by θⱼ.
      - That makes 2·e·xⱼ for each row. The cost averages over the rows, and so does its derivative.
      - Summing error times column j, for every j at once, is X.T @ (…), with the errors in the brackets.
      - The errors are X @ theta - y, the factor in front is 2 / n, and the whole formula goes in quotes.
  cost:
    args: [X, y, theta]
    role: cost
    points: 1
    hints:
      - The errors are X @ theta - y.
      - Square them, then take np.mean, as in first_steps.
  finite_differences:
    args: [X, y, theta, h]
    points: 4
    tolerance: &rounding {absolute: 1e-6}  # dividing by a small h magnifies the cost's rounding
    hints:
      - Loop over j in range(len(theta)). Each pass measures one slope, by calling your cost.
      - In each pass, make a fresh theta.copy() and add h to its entry j alone.
      - The slope is the cost at that copy minus the cost at theta, in brackets, divided by h.
  largest_gap:
    args: [X, y, theta, claimed, h]
    points: 2
    tolerance: *rounding
    hints:
      - Call finite_differences, passing h on, and subtract the result from claimed.
      - A gap of −5 is worse than one of 1. Take np.abs first, and np.max second.

# Each theta and h is exact in binary, so adding h and taking it off again leaves theta as it was.
cases:
  three-rows:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, 7.0, 8.5]
      theta: [0.5, 1.5]
      h: 0.5
      claimed: [-3.0, -12.0]
  three-parameters:
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      y: [4.0, -3.0, 1.5]
      theta: [-1.25, 2.0, 0.75]
      h: 0.125
      claimed: [9.0, 4.0, 20.0]
  small-step:
    inputs:
      X: [[1, 2], [1, 0], [1, -3], [1, 4], [1, 1]]
      y: [11, 4, -6, 15, 8]
      theta: [0.0, -0.75]
      h: 0.0009765625
      claimed: [-14.0, -50.0]
