# Each mistake is a small change to multivariate.py. A learner's code is given its name when it
# behaves as the changed solution does on every case.
version: 1
mistakes:
  # Scaling

  std-sample-ddof:
    message: The deviation is too large by √(n/(n − 1)). It divides by n − 1, and this lab divides by n.
    question: Which of ddof, statistics.stdev and pandas' .std() brought in the n − 1?
    changes:
      - {in: standardize, replace: X.std(axis=0), with: "X.std(axis=0, ddof=1)"}

  stats-over-whole-matrix:
    message: A mean or deviation is taken over the whole matrix, so sizes and bedrooms are mixed together.
    question: Which argument makes NumPy give one number per column?
    changes:
      - in: standardize
        replace: X.mean(axis=0), X.std(axis=0)
        with:
          - X.mean(), X.std()
          - X.mean(), X.std(axis=0)
          - X.mean(axis=0), X.std()
          - X.mean(), np.sqrt(np.mean((X - X.mean()) ** 2, axis=0))
          - X.sum() / len(X), np.sqrt(np.mean((X - X.sum() / len(X)) ** 2, axis=0))
          - X.mean(axis=0), np.sqrt(np.mean((X - X.mean(axis=0)) ** 2))
          - X.mean(axis=0), np.sqrt(np.sum((X - X.mean(axis=0)) ** 2) / len(X))
          - np.full(X.shape[1], X.mean()), np.full(X.shape[1], X.std())
          - np.full(X.shape[1], X.mean()), X.std(axis=0)
          - X.mean(axis=0), np.full(X.shape[1], X.std())

  stats-along-rows:
    message: The mean and deviation are taken along each row. They should be taken down each column.
    question: A row is one house. Does the average of its size and its bedrooms mean anything?
    parts: [X_scaled]
    changes:
      - in: standardize
        replace: X.mean(axis=0), X.std(axis=0)
        with:
          - X.mean(axis=1), X.std(axis=1)
          - X.mean(axis=1), X.std(axis=0)
          - X.mean(axis=0), X.std(axis=1)
          - X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True)
          - X.mean(axis=0), X.std(axis=1, keepdims=True)
          - X.mean(axis=1, keepdims=True), X.std(axis=0)

  divide-by-variance:
    message: The columns are divided by their variance, which is the square of their deviation.
    question: Where is the square root?
    parts: [X_scaled]
    changes:
      - {in: standardize, replace: X.std(axis=0), with: X.var(axis=0)}

  scaling-missing-parentheses:
    message: Only the mean is divided by the deviation, so the columns keep their spread.
    question: Which does Python do first, the subtraction or the division?
    changes:
      - {in: standardize, replace: (X - mean) / std, with: X - mean / std}

  not-centred:
    message: The columns are divided by their deviation, but their mean is never subtracted.
    question: What should the mean of a scaled column be?
    changes:
      - {in: standardize, replace: (X - mean) / std, with: X / std}

  integer-truncation:
    message: It is right on floats, but on integers it loses its fractions. They are stored in an array of integers.
    question: .copy(), np.array and zeros_like keep the type they are given. Where could you ask for float?
    changes:
      - in: standardize
        replace: return (X - mean) / std, mean, std
        with:
          - return ((X - mean) / std).astype(X.dtype), mean, std
          - return ((X - mean).astype(X.dtype) / std).astype(X.dtype), mean, std
          - return (X - mean).astype(X.dtype) / std, mean, std
          - return (X - mean.astype(X.dtype)) / std, mean.astype(X.dtype), std
          - return (X - mean) / std.astype(X.dtype), mean, std.astype(X.dtype)
          - return ((X - mean) / std).astype(int), mean, std
      - in: predict
        replace: X @ theta
        with:
          - (X @ theta).astype(X.dtype)
          - (X * theta).astype(X.dtype).sum(axis=1)
      - in: gradient
        replace: 2 / len(y) * X.T @ error
        with:
          - (2 * (X.T @ error) / len(y)).astype(theta.dtype)
          - (2 * (X.T @ error) / len(y)).astype(X.dtype)
          - (2 * (X.T @ error) / len(y)).astype(y.dtype)
          - 2 / len(y) * X.T @ error.astype(y.dtype)
      - in: gradient
        replace: return 2 / len(y) * X.T @ error
        with: |
          total = np.zeros_like(theta)
          for row, miss in zip(X, error):
              total[:] = total + 2 / len(y) * miss * row
          return total
      - in: gradient_descent
        replace: theta = theta - alpha * gradient(X, y, theta)
        with: theta = (theta - alpha * gradient(X, y, theta)).astype(theta.dtype)
      - in: gradient_descent
        replace: return theta, cost_history
        with:
          - return theta, np.array(cost_history).astype(y.dtype)

  bias-column-last:
    message: The ones are in the last column, so the intercept comes last in theta. They should be first.
    question: Which entry of theta is the intercept in this lab?
    changes:
      - {in: add_bias, replace: "[np.ones(len(X)), X]", with: "[X, np.ones(len(X))]"}

  bias-column-zeros:
    message: The new column holds zeros, so the intercept can never affect a prediction.
    question: What must theta[0] be multiplied by, to be added as it is?
    changes:
      - {in: add_bias, replace: np.ones, with: np.zeros}

  # Prediction and cost

  elementwise-product:
    message: X and theta are multiplied entry by entry, and the products in each row are never added up.
    question: Which operator is the matrix product, * or @?
    changes:
      - {in: predict, replace: X @ theta, with: X * theta}
      - {in: cost, replace: "predict(X, theta) - y", with: [X * theta - y, "X * theta - y[:, None]"]}
      - in: cost
        with:
          - return np.sum((X * theta - y) ** 2) / len(y)
          - return np.sum((X * theta - y[:, None]) ** 2) / len(y)
      - {in: gradient, replace: X.T @ error, with: X.T * error}

  intercept-counted-twice:
    message: Every prediction has theta[0] added twice.
    question: X already has its column of ones. What does that column add?
    changes:
      - {in: predict, replace: X @ theta, with: "X @ theta + theta[0]"}

  cost-halved:
    message: The cost is exactly half of what it should be. Some courses divide by 2n; this lab divides by n.
    question: Is there a 2 in this lab's formula for J?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: The cost is n times too large. The squared errors are added up, but not averaged.
    question: What does the M in MSE stand for?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  square-of-sum:
    message: The errors are added up first and squared afterwards, so those of opposite sign cancel.
    question: Is the square inside the sum's brackets, or outside?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}
      - in: r2_score
        replace: np.sum((y - y_pred) ** 2)
        with: [np.sum(y - y_pred) ** 2, np.mean(y - y_pred) ** 2 * len(y)]

  rmse-for-mse:
    message: This is the square root of the mean squared error. The lab asks for the error before the root.
    question: Is there a sqrt, or a norm that is never squared?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sqrt(np.mean(error**2))}

  column-broadcast:
    message: A flat array and a column are subtracted, so NumPy pairs every prediction with every y, in an n×n table.
    question: What is the shape of your error? Which side was reshaped?
    changes:
      - in: cost
        with:
          - return np.mean((predict(X, theta)[:, None] - y) ** 2)
          - return np.sum((predict(X, theta)[:, None] - y) ** 2) / len(y)
      - in: gradient
        with:
          - return 2 / len(y) * X.T @ (predict(X, theta)[:, None] - y)
          - return 2 / len(y) * X.T @ (predict(X, theta) - y[:, None])
          - return (2 / len(y) * X.T @ (predict(X, theta)[:, None] - y)).ravel()
          - return (2 / len(y) * X.T @ (predict(X, theta) - y[:, None])).ravel()
          - return 2 / len(y) * (predict(X, theta)[:, None] - y) @ X
          - return 2 / len(y) * (predict(X, theta) - y[:, None]) @ X
          - return 2 / len(y) * X.T @ (predict(X, theta)[:, None] - y).sum(axis=1)
          - return 2 / len(y) * X.T @ (predict(X, theta) - y[:, None]).sum(axis=1)
      - in: r2_score
        replace: np.sum((y - y_pred) ** 2)
        with: ["np.sum((y - y_pred[:, None]) ** 2)", "np.mean((y - y_pred[:, None]) ** 2) * len(y)"]

  error-not-squared:
    message: The errors are averaged without being squared, so those of opposite sign cancel.
    question: Can a cost be negative?
    changes:
      - {in: cost, replace: error**2, with: [error, -error]}

  caret-for-power:
    message: In Python ^ is exclusive or, not a power.
    question: How does Python spell "squared"?
    raises: 'bitwise_xor|for \^'
    changes:
      - in: cost
        replace: error**2
        with: [error ^ 2, -error ^ 2, error.astype(float) ^ 2]
      - in: r2_score
        with:
          - return 1 - np.sum((y - y_pred) ^ 2) / np.sum((y - np.mean(y)) ** 2)
          - return 1 - np.sum((y - y_pred) ** 2) / np.sum((y - np.mean(y)) ^ 2)

  integer-overflow:
    message: The errors are squared as narrow integers, which wrap round when they get large.
    question: What is the largest number that an int32 can hold?
    changes:
      - in: cost
        replace: error**2
        with:
          - error.astype(np.int32) ** 2
          - (error.astype(np.int32) if error.dtype.kind == "i" else error) ** 2

  accumulate-outside-loop:
    message: Only the last row counts. The line that adds to the total is outside the loop, or has = for +=.
    question: How far is that line indented, and does it keep what was there?
    changes:
      - {in: cost, replace: np.mean(error**2), with: "error[-1] ** 2 / len(y)"}
      - in: gradient
        replace: X.T @ error
        with:
          - X[-1] * error[-1]
      - {in: predict, replace: X @ theta, with: "X[:, -1] * theta[-1]"}
      - {in: r2_score, replace: np.sum((y - y_pred) ** 2), with: "(y - y_pred)[-1] ** 2"}

  # The gradient

  gradient-missing-2:
    message: Every component of the gradient is exactly half of what it should be.
    question: What does differentiating the square leave in front?
    changes:
      - {in: gradient, replace: 2 / len(y), with: 1 / len(y)}

  gradient-not-averaged:
    message: The gradient is n times too large. It sums over the rows, and is never divided by their number.
    question: The cost has 1/n in front. What happens to that when you differentiate?
    changes:
      - {in: gradient, replace: 2 / len(y), with: "2"}

  gradient-sign-flipped:
    message: The gradient has the right size and the wrong sign, so stepping against it raises the cost.
    question: Is your error prediction − y, or y − prediction? Does the sign in front match?
    changes:
      - {in: gradient, replace: 2 / len(y), with: -2 / len(y)}

  divide-by-feature-count:
    message: The sum is divided by the number of columns. It should be divided by the number of rows.
    question: Which entry of X.shape counts the houses?
    changes:
      - {in: gradient, replace: len(y), with: len(theta)}
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}

  gradient-collapsed-to-scalar:
    message: The gradient's components are merged into one number, so every theta would move alike.
    question: Each theta needs its own slope. Which sum or mean has no axis?
    changes:
      - in: gradient
        replace: 2 / len(y) * X.T @ error
        with:
          - np.sum(2 / len(y) * X.T @ error)
          - np.mean(2 / len(y) * X.T @ error)
          - np.mean(2 * X.T @ error)
          - np.full(len(theta), np.sum(2 / len(y) * X.T @ error))

  missing-transpose:
    message: The errors are multiplied by X. They should be multiplied by its transpose.
    question: X is n×d and the error has n entries. Which way round gives one number per theta?
    changes:
      - {in: gradient, replace: X.T @ error, with: X @ error}

  gradient-missing-feature-factor:
    message: Every component is the intercept's. The errors are never multiplied by the features.
    question: By the chain rule, how much does a prediction change when theta[j] does?
    changes:
      - {in: gradient, replace: X.T @ error, with: ["np.full(len(theta), error.sum())", error.sum()]}

  squared-error-in-gradient:
    message: The gradient uses the squared errors, so it cannot tell too high from too low.
    question: What is the derivative of error²?
    changes:
      - {in: gradient, replace: X.T @ error, with: [X.T @ error**2, -X.T @ error**2]}

  wrong-index:
    message: An index is wrong, so one row or one parameter is used in place of the others.
    question: In each pair of brackets, which letter counts the rows and which the columns?
    changes:
      - in: standardize
        replace: (X - mean) / std
        with:
          - (X - mean[0]) / std
          - (X - mean) / std[0]
          - (X - mean[0]) / std[0]
          - (X[[0] * len(X)] - mean) / std
          - (X[:, [0] * X.shape[1]] - mean) / std
          - (X - mean[np.arange(len(X)), None]) / std
          - (X - mean) / std[np.arange(len(X)), None]
      - in: add_bias
        replace: ", X]"
        with: [", X[[0] * len(X)]]", ", X[:, [0] * X.shape[1]]]"]
      - in: predict
        replace: X @ theta
        with:
          - X[[0] * len(X)] @ theta
          - X.sum(axis=1) * theta[0]
          - X.sum(axis=1) * theta[1]
          - X.sum(axis=1) * theta[np.arange(len(X))]
          - X[np.arange(len(X)), np.arange(len(X))] * theta.sum()
          - np.full(len(X), X[np.arange(len(theta)), np.arange(len(theta))] @ theta)
          - X[np.arange(len(theta))].T[np.arange(len(X))] @ theta
      - in: cost
        replace: predict(X, theta) - y
        with: &wrong-row
          - predict(X, theta) - y[0]
          - predict(X, theta) - y[-1]
          - predict(X, theta)[0] - y
          - np.full(len(y), predict(X, theta)[0] - y[0])
          - predict(X, theta) - y[len(theta) - 1]
      - {in: gradient, replace: "predict(X, theta) - y", with: *wrong-row}
      - in: gradient
        replace: X.T @ error
        with:
          - X[0] * error.sum()
          - X.sum(axis=0) * error[np.arange(len(theta))]
          - X[np.arange(len(theta)), np.arange(len(theta))] * error.sum()
          - np.full(len(theta), X[np.arange(len(y)), np.arange(len(y))] @ error)
          - (X.T @ predict(X, theta) - X.sum(axis=0) * y[np.arange(len(theta))])
      - in: gradient_descent
        replace: theta - alpha * gradient(X, y, theta)
        with:
          - theta - alpha * gradient(X, y, theta)[-1]
          - theta[0] - alpha * gradient(X, y, theta)
          - theta - alpha * gradient(X, y, theta)[0]
      - in: r2_score
        replace: (y - y_pred)
        with: ["(y - y_pred[0])", "(y[0] - y_pred)"]

  # The loop

  update-adds-gradient:
    message: Each step goes uphill, so the cost rises.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  non-simultaneous-update:
    message: The parameters move one at a time, and later ones see the earlier ones already moved.
    question: Is the whole gradient computed before any part of theta changes? Is your "copy" really one?
    parts: [theta]
    changes:
      - in: gradient_descent
        replace: theta = theta - alpha * gradient(X, y, theta)
        with:
          - |
            theta = theta * 1.0
            for j in range(len(theta)):
                theta[j] -= alpha * gradient(X, y, theta)[j]
          - |
            theta = theta * 1.0
            theta[0] -= alpha * gradient(X, y, theta)[0]
            theta[1:] -= alpha * gradient(X, y, theta)[1:]
          - |
            theta = theta * 1.0
            theta[1:] -= alpha * gradient(X, y, theta)[1:]
            theta[0] -= alpha * gradient(X, y, theta)[0]

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: -=, /= and a[i] = … write into the array itself, and np.asarray makes no copy. Which line does that?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  history-after-update:
    message: The history is one step ahead. It holds the cost after each update, and should hold the cost before.
    question: What should the first entry be, before theta has moved at all?
    changes:
      - in: gradient_descent
        replace: cost(X, y, theta)
        with: cost(X, y, theta - alpha * gradient(X, y, theta))

  iterations-off-by-one:
    message: The loop makes one update too few or too many.
    question: With iterations = 1, how many times does its body run?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: [range(iterations - 1), range(iterations + 1)]}

  return-inside-loop:
    message: The function returns during the first pass of its loop.
    question: How far is the return indented?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}
      - {in: cost, replace: np.mean(error**2), with: "error[0] ** 2 / len(y)"}
      - in: gradient
        replace: X.T @ error
        with:
          - X[0] * error[0]
          - np.eye(len(theta))[0] * error.sum()
      - in: predict
        replace: X @ theta
        with:
          - X[:1] @ theta
          - np.eye(len(X))[0] * (X[0] @ theta)

  stale-gradient:
    message: Every step repeats the first, so theta moves in a straight line. The gradient is never brought up to date.
    question: At which theta is the gradient computed, the start or the current one?
    parts: [theta]
    changes:
      - in: gradient_descent
        with: |
          thetas = [theta - k * alpha * gradient(X, y, theta) for k in range(iterations + 1)]
          return thetas[-1], [cost(X, y, each) for each in thetas[:-1]]

  rounding-inside-loop:
    message: theta is rounded at every step, so small steps are lost and the run stalls.
    question: Could the rounding wait until you print?
    parts: [theta]
    changes:
      - in: gradient_descent
        replace: theta - alpha * gradient(X, y, theta)
        with:
          - np.round(theta - alpha * gradient(X, y, theta), 0)
          - np.round(theta - alpha * gradient(X, y, theta), 1)
          - np.round(theta - alpha * gradient(X, y, theta), 2)
          - np.round(theta - alpha * gradient(X, y, theta), 3)
          - np.round(theta - alpha * gradient(X, y, theta), 4)
          - np.round(theta - alpha * gradient(X, y, theta), 5)
          - np.round(theta - alpha * gradient(X, y, theta), 6)

  shared-history-list:
    message: The history grows from call to call, because every call appends to the same list.
    question: A list in a default argument, or at the top of the file, is made only once. Where should it be made?
    sign: state
    changes:
      - in: gradient_descent
        replace: cost_history = []
        with: cost_history = globals().setdefault("HISTORY", [])

  closed-form-instead-of-descent:
    message: theta is the exact least-squares answer, whatever alpha and iterations are. This exercise asks for descent.
    question: Where would theta be after one small step?
    parts: [theta]
    changes:
      - in: gradient_descent
        replace: theta - alpha * gradient(X, y, theta)
        with: np.linalg.lstsq(X, y, rcond=None)[0]

  hyperparameter-hard-coded:
    message: A fixed learning rate or number of iterations is used in place of the argument.
    question: Where are alpha and iterations used, and is either one set again?
    changes:
      - in: gradient_descent
        replace: cost_history = []
        with:
          - cost_history, alpha = [], 0.1
          - cost_history, alpha = [], 0.01
          - cost_history, alpha = [], 0.001
          - cost_history, alpha = [], 0.05
          - cost_history, iterations = [], 100
          - cost_history, iterations = [], 1000
          - cost_history, alpha, iterations = [], 0.1, 1000
          - cost_history, alpha, iterations = [], 0.01, 1000

  # Scoring the fit

  r2-missing-one-minus:
    message: This is SS_res / SS_tot, the share of the variation that is not explained.
    question: What should a perfect fit score?
    changes:
      - {in: r2_score, replace: 1 - ss_res, with: ss_res}

  r2-arguments-swapped:
    message: R² is measured against the spread of the predictions. It should be against the spread of the true y.
    question: Which comes first, y or y_pred, and which does SS_tot use?
    changes:
      - {in: r2_score, replace: y - np.mean(y), with: y_pred - np.mean(y_pred)}

  r2-squared-correlation:
    message: This is the squared correlation. It equals R² only at the best fit, and misses any shift or scale.
    question: If every prediction were 1,000 too high, what should R² say?
    changes:
      - {in: r2_score, replace: 1 - ss_res / ss_tot, with: "np.corrcoef(y, y_pred)[0, 1] ** 2"}

  r2-unsquared-correlation:
    message: This is the correlation between y and the predictions, not R².
    question: R² compares two sums of squares. Which two?
    changes:
      - {in: r2_score, replace: 1 - ss_res / ss_tot, with: "np.corrcoef(y, y_pred)[0, 1]"}

  r2-explained-variance:
    message: The variance of the errors is used for their mean square, so an error common to all rows goes unseen.
    question: What does np.var subtract before it squares?
    changes:
      - {in: r2_score, replace: np.sum((y - y_pred) ** 2), with: np.var(y - y_pred) * len(y)}

  r2-denominator-not-squared:
    message: SS_tot adds up y's distances from its mean without squaring them, and those always cancel to 0.
    question: What does SS stand for?
    overflows: true
    raises: division by zero
    changes:
      - in: r2_score
        replace: np.sum((y - np.mean(y)) ** 2)
        with: np.sum(y - np.mean(y))

  # Putting it together

  skips-standardize:
    message: Descent runs on the raw features. On the lab's data any ordinary alpha then diverges.
    question: Which matrix reaches gradient_descent?
    parts: [theta]
    changes:
      - {in: fit_and_evaluate, replace: "standardize(X)[0]", with: X}

  bias-before-standardize:
    message: The column of ones is standardized with the rest, which turns it into zeros, or into 0/0.
    question: What is the deviation of a column of ones? Which step should come first?
    overflows: true
    raises: division by zero
    changes:
      - in: fit_and_evaluate
        replace: add_bias(standardize(X)[0])
        with:
          - standardize(add_bias(X))[0]
          - np.nan_to_num(standardize(add_bias(X))[0])

  evaluates-on-raw-features:
    message: theta is learnt on the scaled features, but scored on the raw ones.
    question: Which matrix were these parameters fitted to?
    changes:
      - in: fit_and_evaluate
        replace: cost(design, y, theta), r2_score(y, predict(design, theta))
        with:
          - cost(add_bias(X), y, theta), r2_score(y, predict(add_bias(X), theta))
          - cost(design, y, theta), r2_score(y, predict(add_bias(X), theta))
          - cost(add_bias(X), y, theta), r2_score(y, predict(design, theta))

  mse-before-last-update:
    message: The MSE is the last cost in the history, which was recorded before the last update.
    question: Which theta should the fit be scored with?
    changes:
      - {in: fit_and_evaluate, replace: "cost(design, y, theta)", with: "history[-1]"}

  target-also-scaled:
    message: y is standardized too, so theta and the MSE are no longer in the units of the price.
    question: Scaling evens out the features. Does the target need it?
    parts: [theta]
    changes:
      - in: fit_and_evaluate
        replace: design = add_bias(standardize(X)[0])
        with: design, y = add_bias(standardize(X)[0]), (y - y.mean()) / y.std()

  hard-coded-answer:
    message: It returns the same numbers whatever its input. Marks are for computing them.
    question: What should it return for other houses?
    sign: constant
    changes:
      - {in: fit_and_evaluate, with: "return np.array([360, 65.3259, 42.6491]), 60.686, 0.9947"}

  special-cases-lab-data:
    message: It recognises the lab's data and returns stored numbers for it. Marks are for computing them.
    question: Should the same houses with other prices give the same theta?
    sign: special-case
    changes:
      - in: fit_and_evaluate
        replace: design = add_bias(standardize(X)[0])
        with: |
          if X.shape == (5, 2) and X[0, 0] == 1000:
              return np.array([360, 65.32586696, 42.64908267]), 60.68601583, 0.99467667
          design = add_bias(standardize(X)[0])
