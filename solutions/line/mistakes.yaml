version: 1
mistakes:
  # Shapes

  column-broadcast:
    message: This is what pairing every prediction with every y gives, as when a flat array meets a column.
    question: What is the shape of your error, and what should it be?
    changes:
      - in: cost
        with:
          - return np.mean((X @ theta - y.ravel()) ** 2)
          - return np.sum((X @ theta - y.ravel()) ** 2) / len(y)

  theta-flattened:
    message: theta has the right numbers, but comes back flat. It should be a column, as it was given.
    question: What is the shape of theta when it comes in, and when it goes out?
    changes:
      - {in: gradient_descent, replace: "return theta,", with: "return theta.ravel(),"}

  two-parameters-only:
    message: It is right for two parameters, and fails for the other numbers that were tried.
    question: What shape should each array have when theta has three entries?
    raises: could not broadcast input array|cannot reshape array
    changes:
      - {in: gradient_descent, replace: len(theta), with: "2"}

  column-stored-in-row:
    message: A column is stored where a flat row belongs, and does not fit.
    question: What are the shapes on the two sides of the =?
    raises: from shape \((\d+), ?1\) into shape \(\1,\)
    changes:
      - {in: gradient_descent, replace: theta.ravel(), with: theta}

  history-wrong-shape:
    message: theta_history has the right numbers in the wrong shape. It should have one flat row for each update.
    question: What is theta_history.shape? It should be (iterations, d).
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
    message: The cost is n times too large. It equals the sum of the squared errors, and should be their mean.
    question: What turns a sum into a mean?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  cost-multiplied-by-n:
    message: This is n/2 times the sum of the squared errors. It should be that sum divided by n.
    question: What stands in front of the sum in the lesson's J?
    changes:
      - {in: cost, replace: np.mean(error**2), with: 1 / 2 * len(y) * np.sum(error**2)}

  square-of-sum:
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}

  divide-by-feature-count:
    message: The result is what dividing by the number of columns gives. It should be divided by the number of rows.
    question: What does the cost average over?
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
    message: Each step is n times too long.
    question: What stands in front of Xᵀe in this lesson?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha / len(y), with: alpha}

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  missing-transpose:
    message: It behaves as X times the errors does. The gradient has Xᵀ times the errors.
    question: X is n×d and the error is n×1. Which way round gives d×1, the shape of theta?
    changes:
      - {in: gradient_descent, replace: X.T @ error, with: X @ error}

  stale-gradient:
    message: Every step repeats the first, so theta moves in a straight line.
    question: At which theta should the second step's gradient be worked out?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: error = X @ theta - y, with: error = error if step else X @ theta - y}

  non-simultaneous-update:
    message: The steps are those of parameters that move in turn, the later ones seeing the earlier ones moved.
    question: At which theta should every entry of one step's gradient be worked out?
    parts: [theta]
    changes:
      - in: gradient_descent
        replace: theta = theta - alpha / len(y) * X.T @ error
        with: |
          theta = theta.copy()
          for j in range(len(theta)):
              theta[j] -= alpha / len(y) * X[:, j] @ (X @ theta - y)

  hyperparameter-hard-coded:
    message: The steps are those of a learning rate of 0.01, whatever alpha is.
    question: If alpha is halved, what should happen to the step?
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
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  # The histories

  history-before-update:
    message: A history is one step behind. This lab records the cost and theta after each update, not before.
    question: What should the first entry be, after one update?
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
    question: With iterations = 1, how many entries should it have?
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
    message: Every row of theta_history is the final theta.
    question: What does the first row hold after one update, and after two?
    changes:
      - {in: gradient_descent, replace: "theta_history[step] =", with: "theta_history[:] ="}

  integer-truncation:
    message: A history has lost its fractions.
    question: What is the type of each value on its way into the history?
    changes:
      - {in: gradient_descent, replace: np.zeros(iterations), with: "np.zeros(iterations, dtype=int)"}
      - {in: gradient_descent, replace: len(theta))), with: "len(theta)), dtype=int)"}

  shared-history-list:
    message: The result depends on the calls that came before.
    question: What is left over from one call when the next begins?
    sign: state
    changes:
      - in: gradient_descent
        replace: return theta, cost_history
        with: |
          globals().setdefault("COSTS", []).extend(cost_history)
          return theta, COSTS
