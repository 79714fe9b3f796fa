# yaml-language-server: $schema=../schemas/mistakes.json
version: 1
mistakes:
  std-sample-ddof:
    message: The deviation divides by n − 1. This lab divides by n, so your scaled features are a little too small.
    question: What is ddof in your call? NumPy's std has 0, but pandas' std and statistics.stdev have 1.
    changes:
      - {in: scaling, replace: X.std(axis=0), with: "X.std(axis=0, ddof=1)"}
  stats-over-whole-matrix:
    message: The mean or the deviation is taken over the whole matrix. Each column needs its own.
    question: What shape has your mean? How many features are there?
    changes:
      - in: scaling
        replace: (X - X.mean(axis=0)) / X.std(axis=0)
        with: [(X - X.mean()) / X.std(), (X - X.mean(axis=0)) / X.std(), (X - X.mean()) / X.std(axis=0)]
  divide-by-variance:
    message: The features are divided by their variance. The deviation is its square root.
    question: After scaling, what is the deviation of each column?
    changes:
      - {in: scaling, replace: X.std(axis=0), with: X.var(axis=0)}
  scaled-by-range:
    message: The features are divided by their range or their largest value. This lab divides by the deviation.
    question: After scaling, what are the mean and the deviation of each column?
    changes:
      - in: scaling
        replace: (X - X.mean(axis=0)) / X.std(axis=0)
        with:
          - (X - X.min(axis=0)) / np.ptp(X, axis=0)
          - (X - X.mean(axis=0)) / np.ptp(X, axis=0)
          - X / X.max(axis=0)
  scaling-missing-parentheses:
    message: Only the mean is divided by the deviation. The subtraction needs brackets.
    question: Which does Python do first, − or /?
    changes:
      - {in: scaling, replace: (X - X.mean(axis=0)), with: X - X.mean(axis=0)}
  not-centred:
    message: The features are divided by their deviation, but their mean is never subtracted.
    question: After scaling, what is the mean of each column?
    changes:
      - {in: scaling, replace: (X - X.mean(axis=0)), with: X}
  skips-standardize:
    message: The loop runs on the raw features. With sizes in the thousands, every step overshoots.
    question: Which matrix gets the column of ones, the raw one or the scaled one?
    changes:
      - {in: scaling, replace: "len(y)), X_scaled]", with: "len(y)), X]"}
  integer-truncation:
    message: The scaled features are stored in an array of integers, which cuts off their fractions.
    question: What is the dtype of the array that you write them into?
    changes:
      - in: scaling
        replace: X_scaled = (X - X.mean(axis=0)) / X.std(axis=0)
        with: X_scaled = ((X - X.mean(axis=0)) / X.std(axis=0)).astype(int)
  bias-before-standardize:
    message: The column of ones is scaled too. Its deviation is 0, so it becomes 0/0, which is NaN.
    question: Which should come first, the scaling or the ones?
    changes:
      - in: scaling
        replace: X_bias = np.column_stack([np.ones(len(y)), X_scaled])
        with: |
          X_bias = np.column_stack([np.ones(len(y)), X])
          X_bias = (X_bias - X_bias.mean(axis=0)) / X_bias.std(axis=0)
  bias-column-zeros:
    message: The bias column holds zeros, so the bias can never change a prediction.
    question: What must θ₀ be multiplied by, to be added to every prediction?
    changes:
      - {in: scaling, replace: np.ones(len(y)), with: np.zeros(len(y))}
  target-also-scaled:
    message: The prices are scaled too. Only the features should be.
    question: In what units should the MSE be?
    changes:
      - {in: scaling, replace: "X_bias = ", with: "y = (y - y.mean()) / y.std()\nX_bias ="}

  gradient-missing-2:
    message: The gradient has 1/n where it needs 2/n, so every step is half as long as it should be.
    question: What is the derivative of error²?
    changes:
      - {in: descent, replace: (2 / n), with: (1 / n)}
  gradient-not-averaged:
    message: The gradient is summed over the rows, but never divided by n.
    question: The cost is a mean. What does that make its gradient?
    changes:
      - {in: descent, replace: (2 / n), with: ["2", "1"]}
  divide-by-feature-count:
    message: The gradient is divided by the number of columns. n is the number of rows.
    question: Which entry of X.shape counts the houses?
    changes:
      - {in: descent, replace: n = len(y), with: n = len(theta)}
  gradient-sign-flipped:
    message: Every step goes uphill. Your error is y − prediction, and its sign is never turned back.
    question: With that error, should the update add Xᵀe or subtract it?
    changes:
      - {in: descent, replace: error = X_bias @ theta - y, with: error = y - X_bias @ theta}
  update-adds-gradient:
    message: Theta moves along the true gradient, which is uphill. A sign is wrong in the update or the gradient.
    question: The gradient points to higher cost. Should the update add it or subtract it?
    changes:
      - {in: descent, replace: theta - learning_rate, with: theta + learning_rate}
  non-simultaneous-update:
    message: The thetas are updated one by one, and each gradient sees those already moved.
    question: Can you work out the whole gradient before you change any theta?
    changes:
      - in: descent
        replace: theta = theta - learning_rate * gradient
        with: |
          for j in range(len(theta)):
              theta[j] -= learning_rate * (2 / n) * X_bias[:, j] @ (X_bias @ theta - y)
  missing-transpose:
    message: The errors are multiplied by X, and need its transpose.
    question: X has a row for each house, and the gradient an entry for each column. Which way round must X be?
    raises: (matmul.*size 5 is different from 3|shapes \(5,3\) and \(5,1?\) not aligned)
    changes:
      - {in: descent, replace: X_bias.T @ error, with: X_bias @ error}
  column-broadcast:
    message: A flat array meets a column, so NumPy compares every prediction with every price.
    question: Print the shapes of theta, y and the error. Are they all flat, or all columns?
    raises: broadcast.* \(3,1?\) .*\(3,5\)
    changes:
      - {in: descent, replace: "np.zeros(X_bias.shape[1])", with: "np.zeros((X_bias.shape[1], 1))"}
  iterations-off-by-one:
    message: The loop takes one step too few or too many.
    question: How many numbers are in range(1, 10)?
    changes:
      - {in: descent, replace: range(iterations), with: ["range(1, iterations)", range(iterations + 1)]}

  hard-coded-answer:
    message: This is typed in, or worked out apart from your run. It must follow from your own data and descent.
    question: Which of your variables should it be worked out from?
    sign: constant
    changes:
      - {in: theta, replace: '"Theta Values:", theta', with: '"Theta Values: [360. 65.32586696 42.64908267]"'}
      - {in: mse, replace: mse = np.mean((y_pred - y) ** 2), with: mse = 60.68601583257023}
      - {in: r2, replace: '"R²:", r2', with: '"R²: 0.9947"'}
  cost-halved:
    message: This is half the mean squared error. Some courses put a ½ in the cost, but this lab does not.
    question: What do you divide the sum of the squared errors by?
    changes:
      - {in: mse, replace: np.mean((y_pred - y) ** 2), with: [np.mean((y_pred - y) ** 2) / 2, "cost_history[-1] / 2"]}
      - in: cost_plot
        replace: np.mean(error**2)
        with: [np.mean(error**2) / 2, np.mean((X_bias @ theta - y) ** 2) / 2]
  cost-sum-not-mean:
    message: The squared errors are summed, but never divided by n.
    question: What does the M in MSE stand for?
    changes:
      - {in: mse, replace: np.mean((y_pred - y) ** 2), with: [np.sum((y_pred - y) ** 2), "cost_history[-1] * n"]}
      - {in: cost_plot, replace: np.mean(error**2), with: [np.sum(error**2), np.sum((X_bias @ theta - y) ** 2)]}
  rmse-for-mse:
    message: This is the square root of the MSE.
    question: In what units is a mean of squared errors?
    changes:
      - in: mse
        replace: np.mean((y_pred - y) ** 2)
        with: [np.sqrt(np.mean((y_pred - y) ** 2)), "np.sqrt(cost_history[-1])"]
  square-of-sum:
    message: The errors are averaged first and squared afterwards, so those above and below the line cancel.
    question: Is the ** 2 inside the mean, or outside it?
    changes:
      - {in: mse, replace: np.mean((y_pred - y) ** 2), with: [np.mean(y_pred - y) ** 2, np.sum(y_pred - y) ** 2 / n]}
  evaluates-on-raw-features:
    message: The final predictions use the raw features, but theta was learnt on the scaled ones.
    question: Which matrix did the loop multiply theta by?
    changes:
      - {in: mse, replace: y_pred = X_bias @ theta, with: "y_pred = theta[0] + X @ theta[1:]"}
  r2-missing-one-minus:
    message: This is the share of the spread that is left over. R² is 1 minus that.
    question: What should R² be when every prediction is exact?
    changes:
      - {in: r2, replace: r2 = 1 - np.sum, with: r2 = np.sum}
  r2-arguments-swapped:
    message: R² is divided by the spread of the predictions, and needs the spread of the true prices.
    question: Whose mean do you subtract in the denominator, and from what?
    changes:
      - {in: r2, replace: (y - y.mean()), with: [(y_pred - y_pred.mean()), (y_pred - y.mean())]}
  r2-denominator-not-centred:
    message: R² is divided by the squares of the prices, and needs the squares of their distances from the mean.
    question: What errors would you make by always guessing the mean price?
    changes:
      - {in: r2, replace: (y - y.mean()), with: y}
  r2-squared-correlation:
    message: This is the squared correlation, which equals R² only at the best fit.
    question: If every prediction were 100 too high, would your number change?
    changes:
      - in: r2
        replace: 1 - np.sum((y - y_pred) ** 2) / np.sum((y - y.mean()) ** 2)
        with: np.corrcoef(y, y_pred)[0, 1] ** 2
  r2-explained-variance:
    message: This uses the variance of the errors, which ignores their mean. It equals R² only at the best fit.
    question: If every prediction were 100 too high, would your number change?
    changes:
      - in: r2
        replace: np.sum((y - y_pred) ** 2) / np.sum((y - y.mean()) ** 2)
        with: np.var(y - y_pred) / np.var(y)
