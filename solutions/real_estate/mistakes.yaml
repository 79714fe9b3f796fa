version: 1
mistakes:
  # The update

  gradient-extra-2:
    message: Each step is exactly twice as long as it should be. This lab steps with 1/n, not 2/n.
    question: What stands in front of Xᵀe in this lesson?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 2 * alpha / n}

  gradient-not-averaged:
    message: Each step is n times too long.
    question: What stands in front of Xᵀe in this lesson?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: alpha}

  divide-by-feature-count:
    message: The steps are what dividing by the number of columns gives. n is the number of rows.
    question: What does the cost average over?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: alpha / len(theta)}

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  learning-rate-left-out:
    message: theta moves by the whole gradient, whatever alpha is.
    question: If alpha is halved, what should happen to the step?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 1 / n}

  hyperparameter-hard-coded:
    message: It runs at a rate of 0.01, or for 500 iterations, whatever it is given.
    question: What should change when it is given another alpha, or other iterations?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / n, with: 0.01 / n}
      - {in: gradient_descent, replace: range(iterations), with: range(500)}

  missing-transpose:
    message: It behaves as X times the errors does. The gradient has Xᵀ times the errors.
    question: X is n×d and the error is n×1. Which way round gives d×1, the shape of theta?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: X @ error}

  elementwise-product:
    message: It behaves as a product taken entry by entry does, where a matrix product is needed.
    question: What shape should each product in the lesson's formula have?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: [X.T * error, X * error]}

  gradient-missing-feature-factor:
    message: Every theta moves as the intercept should.
    question: Where does X come into the gradient?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: error.sum()}

  gradient-collapsed-to-scalar:
    message: Every theta moves alike, as if the gradient's entries were merged into one number.
    question: How many numbers should the gradient have?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: [np.sum(X.T @ error), np.mean(X.T @ error) * n]}

  update-not-kept:
    message: theta comes back as it went in.
    question: What is theta after the first update, and what should it be?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: new_theta = theta - alpha}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  return-inside-loop:
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}

  # The history

  cost-halved:
    message: Each cost is exactly half of what it should be. Some courses divide by 2n; this one divides by n.
    question: Is there a 2 in front of the sum in the lesson's J?
    changes:
      - {in: gradient_descent, replace: np.mean(error**2), with: np.mean(error**2) / 2}

  cost-sum-not-mean:
    message: Each cost is n times too large. It equals the sum of the squared errors, and should be their mean.
    question: What turns a sum into a mean?
    changes:
      - {in: gradient_descent, replace: np.mean, with: np.sum}

  error-not-squared:
    message: The cost grows in proportion to the errors. It should grow with their squares.
    question: If every error doubles, what should happen to the cost?
    changes:
      - {in: gradient_descent, replace: error**2, with: [error, error * 2, abs(error)]}

  square-of-sum:
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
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
    question: What should the first entry be, before theta has moved at all?
    changes:
      - {in: gradient_descent, replace: error**2, with: (X @ theta - y) ** 2}

  history-not-kept:
    message: The history has one cost at most. It should have one for every iteration.
    question: With iterations = 3, how many costs should come back?
    changes:
      - in: gradient_descent
        replace: cost_history.append(np.mean(error**2))
        with:
          - cost_history = [np.mean(error**2)]
          - cost_history = np.mean(error**2)
          - cost = np.mean(error**2)

  # The call

  wrong-settings:
    message: These are the results of other settings than the lab's, which are alpha = 0.01 and 500 iterations.
    question: Which alpha and how many iterations does the descent get?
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
    question: gradient_descent returns two results. Which variable should get each?
    changes:
      - {in: training, replace: "theta_real_estate, cost_history =", with: theta_real_estate =}

  skips-standardize:
    message: The run blows up, as descent on the raw sizes does at this learning rate.
    question: Which matrix and which alpha reach gradient_descent?
    overflows: true
    changes:
      - {in: training, replace: ", scaled_sizes]", with: ", sizes]"}
