version: 1
name: first_steps
title: First steps on three houses
order: 1
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  cost:
    args: [X, y, theta]
    role: cost
    points: 3
    hints:
      - Begin with the error of each row, its prediction minus its y. predict(X, theta) gives all the predictions.
      - NumPy works on whole arrays. If error is an array, error ** 2 squares each entry.
      - Square first, and only then take np.mean. Return that number; do not print it.
  update:
    args: [X, y, theta, alpha]
    points: 4
    hints:
      - Three lines will do. The errors, as in cost; the gradient; the new theta.
      - Xᵀe is X.T @ error in NumPy, and n is len(y). The gradient is 2 / n times that product.
      - Return theta minus alpha times the gradient. Do not use -=, which would change the caller's array.
  r2_score:
    args: [y, y_pred]
    points: 3
    hints:
      - SS_res is the sum of the squared differences between y and y_pred. np.sum adds up an array.
      - SS_tot is the same sum, with np.mean(y) in place of y_pred.
      - Divide SS_res by SS_tot, and subtract that from 1.

cases:
  three-houses:
    inputs:
      X: [[1, 1], [1, 2], [1, 3]]
      y: [300, 550, 760]
      theta: [0.0, 1.0]
      alpha: 0.01
    expect:
      cost: 320918
      update: [10.69333333, 25.44]
  mixed-errors:
    inputs:
      X: [[1.0, -1.0], [1.0, 0.5], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, -1.5, 7.0, 4.5]
      theta: [0.5, 1.5]
      alpha: 0.04
  two-features:
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
      y: [4.0, -3.0, 1.5]
      theta: [-1.25, 2.0, 0.75]
      alpha: 0.2
  near-the-end:
    like: two-features
    inputs: {y: [410.0, 295.0, 530.0], theta: [371.5, 48.25, -12.0]}

  fair-fit:
    inputs: {y: [300, 550, 760], y_pred: [320.0, 510.0, 790.0]}
  poor-fit:
    inputs: {y: [4, -1, 7, 3], y_pred: [9, 6, -2, 4]}
