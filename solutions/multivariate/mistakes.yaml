# Each mistake is a small change to multivariate.py. A learner's code is given its name when it
# behaves as the changed solution does on every case.
version: 1
mistakes:
  # Scaling

  std-sample-ddof:
    message: The deviation is too large by √(n/(n − 1)), as one that divides by n − 1 is. This lab divides by n.
    question: What does your deviation divide by?
    changes:
      - {in: standardize, replace: X.std(axis=0), with: "X.std(axis=0, ddof=1)"}

  stats-over-whole-matrix:
    message: A mean or deviation is that of the whole matrix, so sizes and bedrooms are mixed together.
    question: How many means and how many deviations should there be?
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
    message: The scaling is what a mean or deviation along each row gives. Both should be down each column.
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
    message: The columns come out divided by their variance, which is the square of their deviation.
    question: What should the deviation of a scaled column be?
    parts: [X_scaled]
    changes:
      - {in: standardize, replace: X.std(axis=0), with: X.var(axis=0)}

  scaling-missing-parentheses:
    message: The columns come out as X − (mean / std), and should be (X − mean) / std.
    question: What should the deviation of a scaled column be?
    changes:
      - {in: standardize, replace: (X - mean) / std, with: X - mean / std}

  not-centred:
    message: The columns come out divided by their deviation, but not centred on 0.
    question: What should the mean of a scaled column be?
    changes:
      - {in: standardize, replace: (X - mean) / std, with: X / std}

  integer-truncation:
    message: Fractions are lost on the way to the result, as they are in an array of integers.
    question: What is the type of each value on its way to the result?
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
    message: It behaves as a product taken entry by entry does, where a matrix product is needed.
    question: What shape should each product in the lesson's formula have?
    changes:
      - {in: predict, replace: X @ theta, with: X * theta}
      - {in: cost, replace: "predict(X, theta) - y", with: [X * theta - y, "X * theta - y[:, None]"]}
      - in: cost
        with:
          - return np.sum((X * theta - y) ** 2) / len(y)
          - return np.sum((X * theta - y[:, None]) ** 2) / len(y)
      - {in: gradient, replace: X.T @ error, with: X.T * error}

  intercept-counted-twice:
    message: Every prediction is off by theta[0], as if the intercept were added twice.
    question: X already has its column of ones. What does that column add?
    changes:
      - {in: predict, replace: X @ theta, with: "X @ theta + theta[0]"}

  cost-halved:
    message: The cost is exactly half of what it should be. Some courses divide by 2n; this lab divides by n.
    question: Is there a 2 in this lab's formula for J?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: The cost is n times too large. It equals the sum of the squared errors, and should be their mean.
    question: What does the M in MSE stand for?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  square-of-sum:
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}
      - in: r2_score
        replace: np.sum((y - y_pred) ** 2)
        with: [np.sum(y - y_pred) ** 2, np.mean(y - y_pred) ** 2 * len(y)]

  rmse-for-mse:
    message: This is the square root of the mean squared error. The lab asks for the error before the root.
    question: In what units is a mean of squared errors?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sqrt(np.mean(error**2))}

  column-broadcast:
    message: It behaves as if every prediction were paired with every y, as when a flat array meets a column.
    question: What is the shape of your error, and what should it be?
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
    message: This is the mean of the errors, up to its sign. It should be the mean of their squares.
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
    message: This is what squaring the errors as 32-bit integers gives. They wrap round when they get large.
    question: What is the largest number that an int32 can hold?
    changes:
      - in: cost
        replace: error**2
        with:
          - error.astype(np.int32) ** 2
          - (error.astype(np.int32) if error.dtype.kind == "i" else error) ** 2

  accumulate-outside-loop:
    message: Only the last term of a sum counts towards the result.
    question: How many terms should that sum have?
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
    message: The gradient is n times too large.
    question: The cost has 1/n in front. What happens to that when you differentiate?
    changes:
      - {in: gradient, replace: 2 / len(y), with: "2"}

  gradient-sign-flipped:
    message: The gradient has the right size and the wrong sign, so stepping against it raises the cost.
    question: Where raising θⱼ raises the cost, which sign should entry j have?
    changes:
      - {in: gradient, replace: 2 / len(y), with: -2 / len(y)}

  divide-by-feature-count:
    message: The result is what dividing by the number of columns gives. It should be divided by the number of rows.
    question: What does the cost average over?
    changes:
      - {in: gradient, replace: len(y), with: len(theta)}
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}

  gradient-collapsed-to-scalar:
    message: This is the gradient's components merged into one number, so every theta would move alike.
    question: How many different slopes should the gradient have?
    changes:
      - in: gradient
        replace: 2 / len(y) * X.T @ error
        with:
          - np.sum(2 / len(y) * X.T @ error)
          - np.mean(2 / len(y) * X.T @ error)
          - np.mean(2 * X.T @ error)
          - np.full(len(theta), np.sum(2 / len(y) * X.T @ error))

  missing-transpose:
    message: It behaves as X times the errors does. The gradient has Xᵀ times the errors.
    question: X is n×d and the error has n entries. Which way round gives one number per theta?
    changes:
      - {in: gradient, replace: X.T @ error, with: X @ error}

  gradient-missing-feature-factor:
    message: The result is the intercept's component alone. Each theta needs its own.
    question: By the chain rule, how much does a prediction change when theta[j] does?
    changes:
      - {in: gradient, replace: X.T @ error, with: ["np.full(len(theta), error.sum())", error.sum()]}

  squared-error-in-gradient:
    message: This is what the squared errors give in place of the errors. They cannot tell too high from too low.
    question: What is the derivative of error²?
    changes:
      - {in: gradient, replace: X.T @ error, with: [X.T @ error**2, -X.T @ error**2]}

  wrong-index:
    message: This is what comes of using one row, column or parameter in place of the others.
    question: Which row and which column should each term come from?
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
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  non-simultaneous-update:
    message: The steps are those of parameters that move in turn, the later ones seeing the earlier ones moved.
    question: At which theta should every entry of one step's gradient be worked out?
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
    question: What do the arguments hold after the call, and what did they hold before it?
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
    message: The result holds only the first step, the first row or the first parameter's part.
    question: How many of them should count in this case?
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
    message: Every step repeats the first, so theta moves in a straight line.
    question: At which theta should the second step's gradient be worked out?
    parts: [theta]
    changes:
      - in: gradient_descent
        with: |
          thetas = [theta - k * alpha * gradient(X, y, theta) for k in range(iterations + 1)]
          return thetas[-1], [cost(X, y, each) for each in thetas[:-1]]

  rounding-inside-loop:
    message: The steps are those of a theta that is rounded after each one.
    question: What happens to a step that is smaller than the rounding?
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
    message: The result depends on the calls that came before.
    question: What is left over from one call when the next begins?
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
    message: It runs at one learning rate, or for one number of iterations, whatever it is given.
    question: What should change when it is given another alpha, or other iterations?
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
    question: Should the score of always guessing the mean depend on your predictions?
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
    message: This is the explained variance, in which an error common to all rows goes unseen.
    question: If every prediction were 1,000 too high, what should R² say?
    changes:
      - {in: r2_score, replace: np.sum((y - y_pred) ** 2), with: np.var(y - y_pred) * len(y)}

  r2-denominator-not-squared:
    message: It divides by zero or blows up, as it would if y's distances from its mean were added up unsquared.
    question: What should SS_tot be for y = [1, 2, 3], and what is yours?
    overflows: true
    raises: division by zero
    changes:
      - in: r2_score
        replace: np.sum((y - np.mean(y)) ** 2)
        with: np.sum(y - np.mean(y))

  # Putting it together

  skips-standardize:
    message: This theta is what descent on the raw features gives. They should be standardized first.
    question: Which matrix reaches gradient_descent?
    parts: [theta]
    changes:
      - {in: fit_and_evaluate, replace: "standardize(X)[0]", with: X}

  bias-before-standardize:
    message: It behaves as if the column of ones were standardized too, which turns it into zeros, or into 0/0.
    question: What should the first column hold when descent begins, and what does it hold?
    overflows: true
    raises: division by zero
    changes:
      - in: fit_and_evaluate
        replace: add_bias(standardize(X)[0])
        with:
          - standardize(add_bias(X))[0]
          - np.nan_to_num(standardize(add_bias(X))[0])

  evaluates-on-raw-features:
    message: A score is that of your theta on the raw features. It was learnt on the scaled ones.
    question: Which matrix were these parameters fitted to?
    changes:
      - in: fit_and_evaluate
        replace: cost(design, y, theta), r2_score(y, predict(design, theta))
        with:
          - cost(add_bias(X), y, theta), r2_score(y, predict(add_bias(X), theta))
          - cost(design, y, theta), r2_score(y, predict(add_bias(X), theta))
          - cost(add_bias(X), y, theta), r2_score(y, predict(design, theta))

  mse-before-last-update:
    message: The MSE is that of the theta before the last update.
    question: Which theta should the fit be scored with?
    changes:
      - {in: fit_and_evaluate, replace: "cost(design, y, theta)", with: "history[-1]"}

  target-also-scaled:
    message: This theta is what a standardized y gives, so it is no longer in the units of the price.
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
    message: On some inputs it gives an answer that belongs to others. Marks are for computing the results.
    question: Should the same houses with other prices give the same theta?
    sign: special-case
    changes:
      - in: fit_and_evaluate
        replace: design = add_bias(standardize(X)[0])
        with: |
          if X.shape == (5, 2) and X[0, 0] == 1000:
              return np.array([360, 65.32586696, 42.64908267]), 60.68601583, 0.99467667
          design = add_bias(standardize(X)[0])
