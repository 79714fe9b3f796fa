version: 1
mistakes:
  # The update

  gradient-extra-2:
    message: Each step is exactly twice as long as it should be. This lab steps with 1/n, not 2/n.
    question: Did the 2 come along from the last exercise?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 2 * alpha / n}

  gradient-not-averaged:
    message: Each step is n times too long. The gradient sums over the houses, and is never divided by their number.
    question: Where is n used in your update?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: alpha}

  divide-by-feature-count:
    message: The gradient is divided by the number of columns. It should be divided by the number of rows.
    question: Which counts the houses, len(y) or len(theta)?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: alpha / len(theta)}

  update-adds-gradient:
    message: Each step goes uphill, so the cost rises.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  learning-rate-left-out:
    message: theta moves by the whole gradient, which is far too much.
    question: Where is alpha used?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 1 / n}

  hyperparameter-hard-coded:
    message: The lab's learning rate or number of iterations is typed in, in place of the argument.
    question: Where are alpha and iterations used, and is either one set again?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 0.01 / n}
      - {in: gradient_descent, replace: range(iterations), with: range(500)}

  missing-transpose:
    message: The errors are multiplied by X. They should be multiplied by its transpose, X.T.
    question: X is n×d and the error is n×1. Which way round gives d×1, the shape of theta?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: X @ error}

  elementwise-product:
    message: X and the errors are multiplied entry by entry, and the products are never added up.
    question: Which operator is the matrix product, * or @?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: [X.T * error, X * error]}

  gradient-missing-feature-factor:
    message: Every theta moves as the intercept does. The errors are never multiplied by the features.
    question: Where does X come into the gradient?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: error.sum()}

  gradient-collapsed-to-scalar:
    message: The gradient's entries are merged into one number, so every theta moves alike.
    question: X.T @ error has already summed over the houses. What does a further sum or mean do?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: [np.sum(X.T @ error), np.mean(X.T @ error) * n]}

  update-not-kept:
    message: theta never moves, so every cost is the same.
    question: Is the new value assigned to theta, or to some other name?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: new_theta = theta - alpha}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: theta -= … and theta[j] = … write into the caller's array. Could you make a new one, or work on a copy?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  return-inside-loop:
    message: The function returns during the first pass of its loop.
    question: How far is the return indented?
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}

  # The history

  cost-halved:
    message: Each cost is exactly half of what it should be. Some courses divide by 2n; this one divides by n.
    question: Is there a 2 in front of the sum in the lesson's J?
    changes:
      - {in: gradient_descent, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: Each cost is n times too large. The squared errors are added up, but not averaged.
    question: What turns a sum into a mean?
    changes:
      - {in: gradient_descent, replace: np.mean, with: np.sum}

  error-not-squared:
    message: The errors are averaged without being squared.
    question: Does your code have ** 2? A single * only doubles.
    changes:
      - {in: gradient_descent, replace: error**2, with: [error, error * 2, abs(error)]}

  square-of-sum:
    message: The errors are added up first and squared afterwards, so those of opposite sign cancel.
    question: Is the square inside the sum's brackets, or outside?
    changes:
      - {in: gradient_descent, replace: np.mean(error**2), with: [np.sum(error) ** 2 / n, np.mean(error) ** 2]}

  caret-for-power:
    message: In Python ^ is exclusive or, not a power.
    question: How does Python spell "squared"?
    raises: 'bitwise_xor|for \^'
    changes:
      - {in: gradient_descent, replace: error**2, with: error ^ 2}

  history-after-update:
    message: The history is one step ahead. It holds the cost after each update, and should hold the cost before.
    question: Which theta was `error` computed from? Is there any need to compute it again?
    changes:
      - {in: gradient_descent, replace: error**2, with: (X @ theta - y) ** 2}

  history-not-kept:
    message: The history has one cost at most. It should have one for every iteration.
    question: Do you append to the list, and is that line indented so that it is inside the loop?
    changes:
      - in: gradient_descent
        replace: cost_history.append(np.mean(error**2))
        with:
          - cost_history = [np.mean(error**2)]
          - cost_history = np.mean(error**2)
          - cost = np.mean(error**2)

  # The call

  wrong-settings:
    message: The script trains with other settings than the lab's, which are alpha = 0.01 and 500 iterations.
    question: Does your call pass the variables alpha and iterations, and are they as you found them?
    changes:
      - in: training
        replace: = gradient_descent(X, y, theta, alpha, iterations)
        with:
          - = gradient_descent(X, y, theta, 0.1, 500)
          - = gradient_descent(X, y, theta, 0.05, 500)
          - = gradient_descent(X, y, theta, 0.03, 500)
          - = gradient_descent(X, y, theta, 0.02, 500)
          - = gradient_descent(X, y, theta, 0.015, 500)
          - = gradient_descent(X, y, theta, 1, 500)
          - = gradient_descent(X, y, theta, 0.01, 1)
          - = gradient_descent(X, y, theta, 0.001, 500)
          - = gradient_descent(X, y, theta, 0.01, 50)
          - = gradient_descent(X, y, theta, 0.01, 100)
          - = gradient_descent(X, y, theta, 0.01, 1000)
          - = gradient_descent(X, y, theta, 0.1, 1000)

  results-swapped:
    message: The two results have each other's names.
    question: In which order does gradient_descent return them?
    changes:
      - {in: training, replace: "theta_real_estate, cost_history =", with: "cost_history, theta_real_estate ="}

  results-not-unpacked:
    message: theta_real_estate holds both results as a pair, and cost_history is still empty.
    question: How many names are on the left of the =?
    changes:
      - {in: training, replace: "theta_real_estate, cost_history =", with: theta_real_estate =}

  skips-standardize:
    message: Descent runs on the raw sizes, where this learning rate is far too large, and the cost overflows.
    question: Which matrix reaches gradient_descent?
    overflows: true
    changes:
      - {in: training, replace: ", scaled_sizes]", with: ", sizes]"}
