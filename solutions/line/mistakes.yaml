version: 1
mistakes:
  # Shapes

  column-broadcast:
    message: A flat array and a column are subtracted, so NumPy pairs every prediction with every y, in an n×n table.
    question: What is the shape of your error? Which side was flattened or transposed?
    changes:
      - in: cost
        with:
          - return np.mean((X @ theta - y.ravel()) ** 2)
          - return np.sum((X @ theta - y.ravel()) ** 2) / len(y)

  theta-flattened:
    message: theta has the right numbers, but comes back flat. It should be a column, as it was given.
    question: Only the copy in theta_history needs to be flat. What does .reshape(-1, 1) do?
    changes:
      - {in: gradient_descent, replace: "return theta,", with: "return theta.ravel(),"}

  two-parameters-only:
    message: It is right for two parameters, and fails for any other number.
    question: Is a 2 typed in where len(theta) belongs?
    raises: could not broadcast input array|cannot reshape array
    changes:
      - {in: gradient_descent, replace: len(theta), with: "2"}

  column-stored-in-row:
    message: theta is a column, and does not fit into a flat row of theta_history.
    question: Which method flattens an array?
    raises: from shape \((\d+), ?1\) into shape \(\1,\)
    changes:
      - {in: gradient_descent, replace: theta.ravel(), with: theta}

  history-wrong-shape:
    message: theta_history has the right numbers in the wrong shape. It should have one flat row for each update.
    question: What is theta_history.shape? It should be (iterations, d). Did you store theta, or theta.ravel()?
    changes:
      - in: gradient_descent
        replace: cost_history, theta_history
        with: ["cost_history, theta_history.T", "cost_history, theta_history[:, :, None]"]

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

  cost-multiplied-by-n:
    message: The sum of the squared errors is multiplied by n/2. It should be divided by n.
    question: How does Python read 1/2*n? And is there a 2 in the lesson's J at all?
    changes:
      - {in: cost, replace: np.mean(error**2), with: 1 / 2 * len(y) * np.sum(error**2)}

  square-of-sum:
    message: The errors are added up first and squared afterwards, so those of opposite sign cancel.
    question: Is the square inside the sum's brackets, or outside?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}

  divide-by-feature-count:
    message: The sum is divided by the number of columns. It should be divided by the number of rows.
    question: Which counts the points, len(y) or len(theta)?
    changes:
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}
      - {in: gradient_descent, replace: len(y), with: len(theta)}

  # The update

  gradient-extra-2:
    message: Each step is exactly twice as long as it should be. This lab steps with 1/n, not 2/n.
    question: What stands in front of Xᵀe in this lesson?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / len(y), with: 2 * alpha / len(y)}

  gradient-not-averaged:
    message: Each step is n times too long. The gradient sums over the points, and is never divided by their number.
    question: What stands in front of Xᵀe in this lesson?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / len(y), with: alpha}

  update-adds-gradient:
    message: Each step goes uphill, so the cost rises.
    question: Is your error prediction − y, and do you subtract the gradient? Reversing either one reverses the step.
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  missing-transpose:
    message: The errors are multiplied by X. They should be multiplied by its transpose, X.T.
    question: X is n×d and the error is n×1. Which way round gives d×1, the shape of theta?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: X @ error}

  stale-gradient:
    message: Every step repeats the first, so theta moves in a straight line. The error is never brought up to date.
    question: Is the error computed inside the loop, from the current theta?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: error = X @ theta - y, with: error = error if step else X @ theta - y}

  non-simultaneous-update:
    message: The parameters move one at a time, and later ones see the earlier ones already moved.
    question: Is the whole gradient computed before any part of theta changes?
    parts: [theta]
    changes:
      - in: gradient_descent
        replace: theta = theta - alpha / len(y) * X.T @ error
        with: |
          theta = theta.copy()
          for j in range(len(theta)):
              theta[j] -= alpha / len(y) * X[:, j] @ (X @ theta - y)

  hyperparameter-hard-coded:
    message: The lab's learning rate is typed in, in place of the argument.
    question: Where is alpha used, and is it set again?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / len(y), with: 0.01 / len(y)}

  iterations-off-by-one:
    message: The loop makes one update too few.
    question: With iterations = 1, how many times does its body run?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(iterations - 1)}

  return-inside-loop:
    message: The function returns during the first pass of its loop.
    question: How far is the return indented?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: theta -= … and theta[j] = … write into the caller's array. Could you make a new one, or work on a copy?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  # The histories

  history-before-update:
    message: A history is one step behind. This lab records the cost and theta after each update, not before.
    question: Does the recording come after the update, and does it use the new theta rather than the old error?
    changes:
      - {in: gradient_descent, replace: "cost(X, y, theta)", with: np.mean(error**2)}
      - {in: gradient_descent, replace: theta.ravel(), with: (theta + alpha / len(y) * X.T @ error).ravel()}
      - in: gradient_descent
        with: |
          costs, thetas = [], []
          for _ in range(iterations):
              costs.append(cost(X, y, theta))
              thetas.append(theta.ravel())
              theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
          return theta, costs, np.array(thetas)

  history-includes-start:
    message: A history has one entry too many. In this lab it begins after the first update, not at the start.
    question: Is it empty when the loop begins?
    changes:
      - in: gradient_descent
        with:
          - |
            thetas = [theta]
            for _ in range(iterations):
                thetas.append(thetas[-1] - alpha / len(y) * X.T @ (X @ thetas[-1] - y))
            return thetas[-1], [cost(X, y, each) for each in thetas], np.hstack(thetas).T
          - |
            thetas = [theta]
            for _ in range(iterations):
                thetas.append(thetas[-1] - alpha / len(y) * X.T @ (X @ thetas[-1] - y))
            return thetas[-1], [cost(X, y, each) for each in thetas[1:]], np.hstack(thetas).T

  history-shares-one-array:
    message: Every row of theta_history is the final theta. The history holds one array many times, and that array kept changing.
    question: -= changes an array in place, and neither append nor ravel copies it. Where could a copy be made?
    changes:
      - {in: gradient_descent, replace: "theta_history[step] =", with: "theta_history[:] ="}

  integer-truncation:
    message: A history has lost its fractions, because it is an array of integers.
    question: np.zeros makes floats. What does np.array([0, 0]) make?
    changes:
      - {in: gradient_descent, replace: np.zeros(iterations), with: "np.zeros(iterations, dtype=int)"}
      - {in: gradient_descent, replace: len(theta))), with: "len(theta)), dtype=int)"}

  shared-history-list:
    message: A history grows from call to call, because every call appends to the same list.
    question: A list in a default argument, or at the top of the file, is made only once. Where should it be made?
    sign: state
    changes:
      - in: gradient_descent
        replace: return theta, cost_history
        with: |
          globals().setdefault("COSTS", []).extend(cost_history)
          return theta, COSTS
