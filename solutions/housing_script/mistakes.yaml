version: 1
mistakes:
  std-sample-ddof:
    message: The scaled features are a little too small, as a deviation that divides by n − 1 makes them.
    question: This lab's deviation divides by n. What does yours divide by?
    changes:
      - {in: scaling, replace: X.std(axis=0), with: "X.std(axis=0, ddof=1)"}
  stats-over-whole-matrix:
    message: The features are scaled as by a mean or deviation of the whole matrix. Each column needs its own.
    question: What shape has your mean? How many features are there?
    changes:
      - in: scaling
        replace: (X - X.mean(axis=0)) / X.std(axis=0)
        with: [(X - X.mean()) / X.std(), (X - X.mean(axis=0)) / X.std(), (X - X.mean()) / X.std(axis=0)]
  divide-by-variance:
    message: The features come out divided by their variance. The deviation is its square root.
    question: After scaling, what is the deviation of each column?
    changes:
      - {in: scaling, replace: X.std(axis=0), with: X.var(axis=0)}
  scaled-by-range:
    message: The features come out divided by their range or their largest value. This lab divides by the deviation.
    question: After scaling, what are the mean and the deviation of each column?
    changes:
      - in: scaling
        replace: (X - X.mean(axis=0)) / X.std(axis=0)
        with:
          - (X - X.min(axis=0)) / np.ptp(X, axis=0)
          - (X - X.mean(axis=0)) / np.ptp(X, axis=0)
          - X / X.max(axis=0)
  scaling-missing-parentheses:
    message: The features come out as X − (mean / deviation), and should be (X − mean) / deviation.
    question: After scaling, what is the deviation of each column?
    changes:
      - {in: scaling, replace: (X - X.mean(axis=0)), with: X - X.mean(axis=0)}
  not-centred:
    message: The features come out divided by their deviation, but not centred on 0.
    question: After scaling, what is the mean of each column?
    changes:
      - {in: scaling, replace: (X - X.mean(axis=0)), with: X}
  skips-standardize:
    message: The features are the raw ones. This lab scales them first.
    question: What are the mean and the deviation of each column that the loop is given?
    changes:
      - {in: scaling, replace: "len(y)), X_scaled]", with: "len(y)), X]"}
  integer-truncation:
    message: The scaled features have lost their fractions.
    question: What should the first house's scaled size be, and what is it?
    changes:
      - in: scaling
        replace: X_scaled = (X - X.mean(axis=0)) / X.std(axis=0)
        with: X_scaled = ((X - X.mean(axis=0)) / X.std(axis=0)).astype(int)
  bias-before-standardize:
    message: The bias column is NaN, as a column of ones is when it is scaled too.
    question: What should the bias column hold when the loop begins?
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
    message: The prices come out standardized. Only the features should be.
    question: In what units should the MSE be?
    changes:
      - {in: scaling, replace: "X_bias = ", with: "y = (y - y.mean()) / y.std()\nX_bias ="}

  gradient-missing-2:
    message: The steps are those of a gradient with 1/n in front, which is half of this lab's 2/n.
    question: What is the derivative of error²?
    changes:
      - {in: descent, replace: (2 / n), with: (1 / n)}
  gradient-not-averaged:
    message: The steps are too long. They are those of a gradient that is summed, and not divided by n.
    question: The cost is a mean. What does that make its gradient?
    changes:
      - {in: descent, replace: (2 / n), with: ["2", "1"]}
  divide-by-feature-count:
    message: The steps are 5/3 as long as they should be, as if divided by the 3 columns and not the 5 rows.
    question: What does n count in the lesson's gradient?
    changes:
      - {in: descent, replace: n = len(y), with: n = len(theta)}
  gradient-sign-flipped:
    message: The steps have the right size and go uphill. Your error or gradient has the opposite sign to the lab's.
    question: With your signs, which way must theta move for the cost to fall?
    changes:
      - {in: descent, replace: error = X_bias @ theta - y, with: error = y - X_bias @ theta}
  update-adds-gradient:
    message: The steps have the right size, but go along the gradient, which is uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: descent, replace: theta - learning_rate, with: theta + learning_rate}
  non-simultaneous-update:
    message: The steps are those of thetas that move one by one, each gradient seeing those already moved.
    question: At which theta should every entry of one step's gradient be worked out?
    changes:
      - in: descent
        replace: theta = theta - learning_rate * gradient
        with: |
          for j in range(len(theta)):
              theta[j] -= learning_rate * (2 / n) * X_bias[:, j] @ (X_bias @ theta - y)
  missing-transpose:
    message: This product does not fit. It has 3 columns on its left and 5 rows on its right, as X times the errors has.
    question: X has a row for each house. In a matrix product, which two sizes must agree?
    raises: (matmul.*size 5 is different from 3|shapes \(5,3\) and \(5,1?\) not aligned)
    changes:
      - {in: descent, replace: X_bias.T @ error, with: X_bias @ error}
  column-broadcast:
    message: An array with one entry for each theta meets a 3×5 table, and their shapes do not fit.
    question: What are the shapes of theta, y, the error and the gradient, and what should they be?
    raises: broadcast.* \(3,1?\) .*\(3,5\)
    changes:
      - {in: descent, replace: "np.zeros(X_bias.shape[1])", with: "np.zeros((X_bias.shape[1], 1))"}
  iterations-off-by-one:
    message: The number of updates is out by one.
    question: How many updates does the lesson ask for?
    changes:
      - {in: descent, replace: range(iterations), with: ["range(1, iterations)", range(iterations + 1)]}

  hard-coded-answer:
    message: This does not follow from your own data and descent, as a second run with other numbers showed.
    question: Which of your variables should it be worked out from?
    sign: constant
    changes:
      - {in: theta, replace: '"Theta Values:", theta', with: '"Theta Values: [360. 65.32586696 42.64908267]"'}
      - {in: mse, replace: mse = np.mean((y_pred - y) ** 2), with: mse = 60.68601583257023}
      - {in: r2, replace: '"R²:", r2', with: '"R²: 0.9947"'}
  cost-halved:
    message: This is half the mean squared error. Some courses put a ½ in the cost, but this lab does not.
    question: What stands in front of the sum in the lesson's cost?
    changes:
      - {in: mse, replace: np.mean((y_pred - y) ** 2), with: [np.mean((y_pred - y) ** 2) / 2, "cost_history[-1] / 2"]}
      - in: cost_plot
        replace: np.mean(error**2)
        with: [np.mean(error**2) / 2, np.mean((X_bias @ theta - y) ** 2) / 2]
  cost-sum-not-mean:
    message: This is the sum of the squared errors, and should be their mean.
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
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
    changes:
      - {in: mse, replace: np.mean((y_pred - y) ** 2), with: [np.mean(y_pred - y) ** 2, np.sum(y_pred - y) ** 2 / n]}
  evaluates-on-raw-features:
    message: This is the MSE of your theta on the raw features. It was learnt on the scaled ones.
    question: Which matrix did the loop multiply theta by?
    changes:
      - {in: mse, replace: y_pred = X_bias @ theta, with: "y_pred = theta[0] + X @ theta[1:]"}
  r2-missing-one-minus:
    message: This is the share of the spread that is left over. R² is 1 minus that.
    question: What should R² be when every prediction is exact?
    changes:
      - {in: r2, replace: r2 = 1 - np.sum, with: r2 = np.sum}
  r2-arguments-swapped:
    message: This measures the errors against a spread of the predictions. R² needs the spread of the true prices.
    question: What errors would you make by always guessing the mean price?
    changes:
      - {in: r2, replace: (y - y.mean()), with: [(y_pred - y_pred.mean()), (y_pred - y.mean())]}
  r2-denominator-not-centred:
    message: This measures the errors against the prices themselves. R² needs their distances from the mean.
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
    message: This is the explained variance, which ignores the mean of the errors. It equals R² only at the best fit.
    question: If every prediction were 100 too high, would your number change?
    changes:
      - in: r2
        replace: np.sum((y - y_pred) ** 2) / np.sum((y - y.mean()) ** 2)
        with: np.var(y - y_pred) / np.var(y)
