version: 1
mistakes:
  # The cost

  cost-halved:
    message: The cost is exactly half of what it should be. Some courses divide by 2n; this one divides by n.
    question: Is there a 2 in front of the sum in the lesson's J?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: The cost is n times too large. It equals the sum of the squared errors, and should be their mean.
    question: What turns a sum into a mean?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  cost-not-summed:
    message: This is one number for each house. The cost is a single number for them all.
    question: How does the lesson's J make one number of them?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [error**2, error**2 / len(y)]}

  error-not-squared:
    message: The cost grows in proportion to the errors. It should grow with their squares.
    question: If every error doubles, what should happen to the cost?
    changes:
      - {in: cost, replace: error**2, with: [error, -error, error * 2, -error * 2, abs(error)]}

  square-of-sum:
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}
      - {in: r2_score, replace: np.sum((y - y_pred) ** 2), with: np.sum(y - y_pred) ** 2}

  square-missing-parentheses:
    message: This is the mean of prediction − y², and should be the mean of (prediction − y)².
    question: What should a perfect prediction cost?
    changes:
      - {in: cost, replace: error**2, with: "predict(X, theta) - y**2"}

  rmse-for-mse:
    message: This is the square root of the mean squared error. The cost is the number before the root.
    question: In what units is a mean of squared errors?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sqrt(np.mean(error**2))}

  caret-for-power:
    message: In Python ^ is exclusive or, not a power.
    question: How does Python spell "squared"?
    raises: 'bitwise_xor|for \^'
    changes:
      - {in: cost, replace: error**2, with: error ^ 2}
      - in: r2_score
        with:
          - return 1 - np.sum((y - y_pred) ^ 2) / np.sum((y - np.mean(y)) ** 2)
          - return 1 - np.sum((y - y_pred) ** 2) / np.sum((y - np.mean(y)) ^ 2)

  accumulate-outside-loop:
    message: Only the last house counts towards the result.
    question: If the first house's price changes, should the result?
    changes:
      - {in: cost, replace: np.mean(error**2), with: "error[-1] ** 2 / len(y)"}
      - {in: update, replace: X.T @ error, with: "X[-1] * error[-1]"}

  return-inside-loop:
    message: Only the first house counts towards the result.
    question: If the last house's price changes, should the result?
    changes:
      - {in: cost, replace: np.mean(error**2), with: "error[0] ** 2 / len(y)"}

  divide-by-feature-count:
    message: The result is what dividing by the number of columns gives. It should be divided by the number of rows.
    question: What does the cost average over?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}
      - {in: update, replace: len(y), with: len(theta)}

  size-hard-coded:
    message: It works as if there were always three houses, or always one feature.
    question: What should it do for a table of another size?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / 3}
      - {in: cost, replace: "predict(X, theta)", with: "X[:, :2] @ theta[:2]"}
      - {in: update, replace: len(y), with: "3"}
      - in: update
        with:
          - return theta[:2] - alpha * 2 / len(y) * X[:, :2].T @ (X[:, :2] @ theta[:2] - y)
          - return theta[:2] - alpha * 2 / len(y) * X[:, :2].T @ (X @ theta - y)

  # The update

  gradient-missing-2:
    message: theta moves the right way, but only half as far as it should.
    question: What stands in front of Xᵀe in the lesson's gradient?
    changes:
      - {in: update, replace: 2 / len(y), with: 1 / len(y)}

  gradient-not-averaged:
    message: theta moves n times too far.
    question: What stands in front of Xᵀe in the lesson's gradient?
    changes:
      - {in: update, replace: 2 / len(y), with: "2"}

  update-adds-gradient:
    message: The step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: update, replace: theta - alpha, with: theta + alpha}

  missing-transpose:
    message: It behaves as X times the errors does. The gradient has Xᵀ times the errors.
    question: Which way round gives one number for each theta?
    changes:
      - {in: update, replace: X.T @ error, with: X @ error}

  elementwise-product:
    message: It behaves as a product taken entry by entry does, where a matrix product is needed.
    question: What shape should each product in the lesson's formula have?
    changes:
      - {in: cost, replace: "predict(X, theta)", with: X * theta}
      - {in: update, replace: X.T @ error, with: X.T * error}

  gradient-missing-feature-factor:
    message: Every theta moves as the intercept should.
    question: Where does X come into the gradient?
    changes:
      - {in: update, replace: X.T @ error, with: error.sum()}

  gradient-collapsed-to-scalar:
    message: Every theta moves alike, as if the gradient's entries were merged into one number.
    question: How many numbers should the gradient have?
    changes:
      - {in: update, replace: alpha * gradient, with: [alpha * gradient.sum(), alpha * gradient.mean()]}
      - {in: update, replace: 2 / len(y) * X.T @ error, with: 2 * np.mean(X.T @ error)}

  squared-error-in-gradient:
    message: This is what the squared errors give in place of the errors. They cannot tell too high from too low.
    question: The cost squares the errors. Does the gradient?
    changes:
      - {in: update, replace: X.T @ error, with: X.T @ error**2}

  learning-rate-left-out:
    message: theta moves by the whole gradient, whatever alpha is.
    question: If alpha is halved, what should happen to the step?
    changes:
      - {in: update, replace: alpha * gradient, with: gradient}

  hyperparameter-hard-coded:
    message: The steps are those of a learning rate of 0.01, whatever alpha is.
    question: If alpha is halved, what should happen to the step?
    changes:
      - {in: update, replace: alpha * gradient, with: 0.01 * gradient}

  returns-the-step:
    message: This is the gradient, or the step made from it. The function should return the theta after the step.
    question: What is the step subtracted from?
    changes:
      - {in: update, replace: theta - alpha * gradient, with: [gradient, alpha * gradient, -alpha * gradient]}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - in: update
        replace: return theta - alpha * gradient
        with: |
          theta -= alpha * gradient
          return theta

  # R²

  r2-missing-one-minus:
    message: This is SS_res / SS_tot, the share of the variation that is not explained.
    question: What should a perfect fit score?
    changes:
      - {in: r2_score, replace: 1 - ss_res, with: ss_res}

  r2-ratio-inverted:
    message: This is 1 − SS_tot / SS_res, with the fraction upside down.
    question: Which sum is 0 for a perfect fit? Can that one go underneath?
    changes:
      - {in: r2_score, replace: ss_res / ss_tot, with: ss_tot / ss_res}

  r2-arguments-swapped:
    message: This is what an SS_tot that uses the predictions gives. It should use the true y alone.
    question: Should the score of always guessing the mean depend on your line?
    changes:
      - in: r2_score
        replace: y - np.mean(y)
        with: [y_pred - np.mean(y_pred), y - np.mean(y_pred), y_pred - np.mean(y)]

  r2-mean-over-sum:
    message: The fraction SS_res / SS_tot is out by a factor of n.
    question: What should always guessing the mean score?
    changes:
      - {in: r2_score, replace: ss_res / ss_tot, with: [ss_res / len(y) / ss_tot, ss_res / np.var(y)]}

  r2-denominator-not-squared:
    message: It divides by zero or blows up, as it would if y's distances from its mean were added up unsquared.
    question: What should SS_tot be for y = [1, 2, 3], and what is yours?
    overflows: true
    raises: division by zero
    changes:
      - {in: r2_score, replace: np.sum((y - np.mean(y)) ** 2), with: np.sum(y - np.mean(y))}

  hard-coded-answer:
    message: It returns the same numbers whatever its input. Marks are for computing them.
    question: What should it return for other houses?
    sign: constant
    changes:
      - {in: cost, with: return 320918.0}
