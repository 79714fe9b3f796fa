version: 1
name: prediction
title: Predicting, and testing on held-out houses
order: 9
files: [houses.csv, for_sale.csv]
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  split:
    args: [X, y, fraction, rng]
    returns: [X_train, X_test, y_train, y_test]
    points: 2
    hints:
      - Call rng.permutation(len(y)) once, and keep the order. X and y must be cut by the same one.
      - The number of test rows is fraction times n, rounded up. math.ceil does that, and gives a whole number.
      - order[:count] holds the test rows, and order[count:] the training rows. X[rows] picks rows out of X.
  prepare:
    args: [X, mean, std]
    points: 2
    tolerance: &lenient {relative: 2e-5}  # room for an epsilon in std
    hints:
      - Work out no mean or deviation here. Use the two that are passed in.
      - Scale first, as (X - mean) / std. Then np.column_stack puts np.ones(len(X)) in front.
  train:
    args: [X, y, alpha, iterations]
    returns: [theta, mean, std]
    points: 2
    tolerance: *lenient
    hints:
      - These rows are the training rows already, so do not split them.
      - X.mean(axis=0) and X.std(axis=0) give one number for each column. Pass them to prepare.
      - gradient_descent, at the top of the file, takes the prepared matrix and returns theta.
  predict:
    args: [X, theta, mean, std]
    points: 2
    tolerance: *lenient
    hints:
      - theta was learnt on scaled features with a column of ones. Which of your functions makes those?
      - Prepare X with the mean and std that are passed in, and multiply by theta with @.
  evaluate:
    args: [X, y, fraction, alpha, iterations, rng]
    returns: [train_mse, test_mse]
    points: 2
    tolerance: *lenient
    hints:
      - Call split once and train once. train may see only X_train and y_train.
      - Call predict twice, on X_train and on X_test, with the same theta, mean and std.
      - Each MSE is np.mean of the squared differences between those predictions and that part's y.

cases:
  five-houses:  # 1.25 test rows round up to 2
    tasks: &tables [split, train, evaluate]
    inputs:
      X: [[1.0, 7.0], [2.0, 3.0], [4.0, 8.0], [9.0, 2.0], [6.0, 5.0]]
      y: [3.0, 1.0, 8.0, 6.0, 4.5]
      fraction: 0.25
      alpha: 0.2
      iterations: 3
      rng: {random: generator}
  eight-houses:  # exactly 3 test rows
    tasks: *tables
    inputs:
      X: [[10, 31, 2], [15, 8, 3], [18, 44, 2], [24, 12, 5], [30, 25, 4], [12, 3, 1], [21, 50, 6], [27, 19, 3]]
      y: [190, 310, 295, 455, 500, 262, 340, 471]
      fraction: 0.375
      alpha: 0.07
      iterations: 5
      rng: {random: generator}

  three-new-houses:
    inputs:
      X: [[1500.0, 10.0], [2400.0, 35.0], [900.0, 60.0]]
      mean: [2000.0, 30.0]
      std: [500.0, 20.0]
      theta: [350.0, 80.0, -25.0]
  integer-houses:
    inputs:
      X: [[13, 2], [7, 5], [22, 3], [16, 9]]
      mean: [14.3, 4.1]
      std: [5.7, 2.3]
      theta: [3.17, -1.29, 0.73]
  one-new-house:
    tasks: [prepare, predict]
    inputs:
      X: [[2500.0, 10.0, 3.0]]
      mean: [2000.0, 30.0, 2.5]
      std: [500.0, 20.0, 1.25]
      theta: [350.0, 80.0, -25.0, 12.5]
