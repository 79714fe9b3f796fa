version: 1
name: logistic_regression
title: Logistic regression
order: 12
files: [listings.csv, new_listings.csv, one_street.csv]
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  sigmoid:
    args: [z]
    hints:
      - np.exp works on a whole array at once, where math.exp takes only one number.
      - Mind the minus in front of z, and put brackets round all of 1 + np.exp(…).
  probability:
    args: [X, theta]
    hints:
      - The scores are X @ theta, just as the predictions of a linear model were.
      - Put the scores through your sigmoid, after the product and not before.
  log_loss:
    args: [X, y, theta]
    role: cost
    points: 2
    tolerance: &lenient {relative: 2e-5}  # room for an epsilon in the logarithm, or a gradient by finite differences
    hints:
      - Begin with p, from your probability function. ln is np.log.
      - y * np.log(p) is 0 where y is 0, and (1 - y) * np.log(1 - p) is 0 where y is 1. Add the two.
      - The logarithm of a probability is negative, so a minus goes in front of both terms. Then take np.mean.
  gradient:
    args: [X, y, theta]
    role: gradient
    points: 2
    tolerance: *lenient
    hints:
      - A row's error is its probability minus its y. Do not round the probability to a class.
      - X.T @ error sums the errors against each column. Divide by n. There is no 2 this time.
  gradient_descent:
    args: [X, y, theta, alpha, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 2
    tolerance: *lenient
    hints:
      - This is the loop of exercise 5, with log_loss for the cost.
      - In each pass, first append the log loss, then update theta. Use =, since -= would change the caller's array.
  classify:
    args: [X, theta, threshold]
    hints:
      - Compare the probabilities, not the scores, with the threshold. "At least" is >=.
      - A comparison gives an array of True and False. Its .astype(int) has 1 and 0.
  accuracy:
    args: [y, y_pred]
    hints:
      - y == y_pred is True for each row that is right, whether its class is 1 or 0.
      - True counts as 1 and False as 0, so np.mean gives the share.

cases:
  three-scores:
    inputs: {z: [0.0, 2.0, -0.5]}
    expect: {sigmoid: [0.5, 0.880797078, 0.377540669]}
  whole-scores: {inputs: {z: [-9, -1, 3, 12]}}

  three-rows:
    inputs:
      X: [[1.0, 0.5], [1.0, -2.0], [1.0, 3.0]]
      y: [1.0, 0.0, 0.0]
      theta: [0.25, -0.75]
      alpha: 0.4
      iterations: 3
      threshold: 0.4
  square:
    like: three-rows
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      theta: [-0.25, 0.5, -0.375]
  small-scores:  # each is between 0 and 1, and so could pass for a probability
    like: three-rows
    tasks: [log_loss]
    inputs: {theta: [0.5, 0.125]}
  integer-data:
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [1, 0, 1, 1, 0]
      theta: [0.317, -0.429, 0.203]
      alpha: 0.15
      iterations: 5
      threshold: 0.7
  on-the-boundary:  # the second row's probability is exactly a half
    tasks: [classify]
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 2.25], [1.0, 5.0]]
      theta: [-2.0, 1.0]
      threshold: 0.5

  five-guesses: {inputs: {y: [1, 0, 0, 1, 0], y_pred: [1, 1, 0, 1, 0]}}
  poor-guesses: {inputs: {y: [1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0], y_pred: [0, 1, 1, 0, 0, 0, 0]}}
