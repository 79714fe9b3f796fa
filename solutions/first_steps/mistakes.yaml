version: 1
mistakes:
  # The cost

  cost-halved:
    message: The cost is exactly half of what it should be. Some courses divide by 2n; this one divides by n.
    question: Is there a 2 in front of the sum in the lesson's J?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: The cost is n times too large. The squared errors are added up, but not averaged.
    question: What turns a sum into a mean?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  cost-not-summed:
    message: This is one number for each house. The cost is a single number for them all.
    question: Where are the squared errors added up?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [error**2, error**2 / len(y)]}

  error-not-squared:
    message: The errors are averaged without being squared.
    question: Does your code have ** 2? A single * only doubles.
    changes:
      - {in: cost, replace: error**2, with: [error, -error, error * 2, -error * 2, abs(error)]}

  square-of-sum:
    message: The errors are added up first and squared afterwards, so those of opposite sign cancel.
    question: Is the square inside the sum's brackets, or outside?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}
      - {in: r2_score, replace: np.sum((y - y_pred) ** 2), with: np.sum(y - y_pred) ** 2}

  square-missing-parentheses:
    message: Only y is squared, not the whole error.
    question: Which does Python do first, the subtraction or the power?
    changes:
      - {in: cost, replace: error**2, with: "predict(X, theta) - y**2"}

  rmse-for-mse:
    message: This is the square root of the mean squared error. The cost is the number before the root.
    question: Is there a sqrt, or a norm that is never squared?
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
    message: Only the last house counts. The line that adds to the total is outside the loop, or has = for +=.
    question: How far is that line indented, and does it keep what was there?
    changes:
      - {in: cost, replace: np.mean(error**2), with: "error[-1] ** 2 / len(y)"}
      - {in: update, replace: X.T @ error, with: "X[-1] * error[-1]"}

  return-inside-loop:
    message: Only the first house counts. The function returns during the first pass of its loop.
    question: How far is the return indented?
    changes:
      - {in: cost, replace: np.mean(error**2), with: "error[0] ** 2 / len(y)"}

  divide-by-feature-count:
    message: The sum is divided by the number of columns. It should be divided by the number of rows.
    question: Which counts the houses, len(y) or len(theta)?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}
      - {in: update, replace: len(y), with: len(theta)}

  size-hard-coded:
    message: It is right for three houses and one feature only. A size is typed in where it should be measured.
    question: Do you divide by 3, or use just theta[0] and theta[1]? len(y) and X @ theta work for any table.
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
    message: theta moves n times too far. The gradient sums over the houses, and is never divided by their number.
    question: What stands in front of Xᵀe in the lesson's gradient?
    changes:
      - {in: update, replace: 2 / len(y), with: "2"}

  update-adds-gradient:
    message: The step has the right size, but goes uphill.
    question: Is your error prediction − y, and do you subtract the gradient? Reversing either one reverses the step.
    changes:
      - {in: update, replace: theta - alpha, with: theta + alpha}

  missing-transpose:
    message: The errors are multiplied by X. They should be multiplied by its transpose, X.T.
    question: Which way round gives one number for each theta?
    changes:
      - {in: update, replace: X.T @ error, with: X @ error}

  elementwise-product:
    message: Two arrays are multiplied entry by entry, and the products are never added up.
    question: Which operator is the matrix product, * or @?
    changes:
      - {in: cost, replace: "predict(X, theta)", with: X * theta}
      - {in: update, replace: X.T @ error, with: X.T * error}

  gradient-missing-feature-factor:
    message: Every theta moves as the intercept does. The errors are never multiplied by the features.
    question: Where does X come into the gradient?
    changes:
      - {in: update, replace: X.T @ error, with: error.sum()}

  gradient-collapsed-to-scalar:
    message: The gradient's entries are merged into one number, so every theta moves alike.
    question: X.T @ error has already summed over the houses. What does a further sum or mean do?
    changes:
      - {in: update, replace: alpha * gradient, with: [alpha * gradient.sum(), alpha * gradient.mean()]}
      - {in: update, replace: 2 / len(y) * X.T @ error, with: 2 * np.mean(X.T @ error)}

  squared-error-in-gradient:
    message: The gradient uses the squared errors, so it cannot tell too high from too low.
    question: The cost squares the errors. Does the gradient?
    changes:
      - {in: update, replace: X.T @ error, with: X.T @ error**2}

  learning-rate-left-out:
    message: theta moves by the whole gradient, which is far too much.
    question: Where is alpha used?
    changes:
      - {in: update, replace: alpha * gradient, with: gradient}

  hyperparameter-hard-coded:
    message: The learning rate is always 0.01, whatever alpha is.
    question: Where is alpha used, and is it set again?
    changes:
      - {in: update, replace: alpha * gradient, with: 0.01 * gradient}

  returns-the-step:
    message: This is the gradient, or the step made from it. The function should return the theta after the step.
    question: What is the step subtracted from?
    changes:
      - {in: update, replace: theta - alpha * gradient, with: [gradient, alpha * gradient, -alpha * gradient]}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: theta -= … and theta[j] = … write into the caller's array. Could you make a new one, or work on a copy?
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
    message: The fraction is upside down.
    question: Which sum is 0 for a perfect fit? Can that one go underneath?
    changes:
      - {in: r2_score, replace: ss_res / ss_tot, with: ss_tot / ss_res}

  r2-arguments-swapped:
    message: SS_tot is made from the predictions. It should be made from the true y alone.
    question: Should the score of always guessing the mean depend on your line?
    changes:
      - in: r2_score
        replace: y - np.mean(y)
        with: [y_pred - np.mean(y_pred), y - np.mean(y_pred), y_pred - np.mean(y)]

  r2-mean-over-sum:
    message: One of SS_res and SS_tot is a mean, and the other is a sum.
    question: Do both lines use np.sum?
    changes:
      - {in: r2_score, replace: ss_res / ss_tot, with: [ss_res / len(y) / ss_tot, ss_res / np.var(y)]}

  r2-denominator-not-squared:
    message: SS_tot adds up y's distances from its mean before any is squared, and those always cancel to 0.
    question: Is there a square, and is it inside the sum's brackets?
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
