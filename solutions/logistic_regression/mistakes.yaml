version: 1
mistakes:
  # The probability

  sigmoid-mirrored:
    message: This is σ(−z), which falls as z rises.
    question: Should a large positive score give a probability near 1, or near 0?
    changes:
      - {in: sigmoid, replace: -z, with: z}

  sigmoid-missing-parentheses:
    message: This is 1 + exp(−z), which is what 1 / 1 + exp(−z) comes to. All of that sum belongs under the line.
    question: Can a probability be above 1?
    changes:
      - {in: sigmoid, replace: (1 + np.exp(-z)), with: 1 + np.exp(-z)}

  sigmoid-subtracts:
    message: This is 1 / (1 − exp(−z)). The two terms under the line should be added.
    question: What should σ(0) be?
    changes:
      - {in: sigmoid, replace: 1 + np, with: 1 - np}

  one-number-only:
    message: A function that takes one number, such as math.exp or math.log, is given a whole array.
    question: Which library's exp and log work on every entry at once?
    raises: arrays can be converted to Python scalars
    changes:
      - {in: sigmoid, replace: np.exp, with: __import__("math").exp}
      - {in: log_loss, replace: np.log(p), with: __import__("math").log(p)}

  no-sigmoid:
    message: This is what the scores Xθ give as they are. They should go through the sigmoid first.
    question: Can Xθ be below 0, or above 1? Can a probability?
    changes:
      - {in: probability, replace: sigmoid(X @ theta), with: X @ theta}
      - {in: gradient, replace: &p "probability(X, theta)", with: X @ theta}
      - {in: log_loss, replace: *p, with: X @ theta}
      - {in: classify, replace: *p, with: X @ theta}

  sigmoid-twice:
    message: This is what putting the scores through the sigmoid twice gives.
    question: Does your probability function call sigmoid already?
    changes:
      - {in: log_loss, replace: *p, with: &twice "sigmoid(probability(X, theta))"}
      - {in: gradient, replace: *p, with: *twice}
      - {in: classify, replace: *p, with: *twice}

  sigmoid-before-product:
    message: This is what the sigmoid of X, or of theta, gives. It should be taken of their product.
    question: What is a row's score?
    changes:
      - {in: probability, replace: sigmoid(X @ theta), with: [sigmoid(X) @ theta, X @ sigmoid(theta)]}

  elementwise-product:
    message: It behaves as a product taken entry by entry does, where a matrix product is needed.
    question: What shape should each product in the lesson's formula have?
    changes:
      - {in: probability, replace: X @ theta, with: X * theta}
      - {in: gradient, replace: X.T @ error, with: X.T * error}

  class-for-probability:
    message: This is what probabilities rounded to 0 or 1 give. Only classify should turn them into classes.
    question: For a house that sold, is 0.51 as good a prediction as 0.99?
    changes:
      - {in: probability, replace: sigmoid(X @ theta), with: np.round(sigmoid(X @ theta))}
      - {in: gradient, replace: *p, with: "np.round(probability(X, theta))"}

  # The log loss

  loss-sign-flipped:
    message: The log loss has the right size, but is negative.
    question: Which sign has the logarithm of a number between 0 and 1?
    changes:
      - {in: log_loss, replace: losses = -, with: "losses = "}

  minus-on-one-term:
    message: Only one of the loss's two terms has its minus, so the rows of one class lower the cost by being wrong.
    question: Can any row's loss be negative?
    changes:
      - {in: log_loss, replace: + (1 - y), with: "- (1 - y)"}
      - {in: log_loss, replace: y * np.log(p), with: -y * np.log(p)}

  one-class-only:
    message: Only the rows where y is 1 count. Always predicting 1 would then cost nothing.
    question: What should p = 0.9 cost for a house that did not sell?
    changes:
      - {in: log_loss, replace: " + (1 - y) * np.log(1 - p)", with: ""}

  classes-swapped:
    message: Each row is charged for the probability of the class that it does not have.
    question: For a house that sold, should p = 0.9 cost much or little?
    changes:
      - {in: log_loss, replace: *p, with: "1 - probability(X, theta)"}

  one-minus-log:
    message: This is what 1 − ln p gives, in place of ln(1 − p).
    question: What is the probability that y is 0?
    changes:
      - {in: log_loss, replace: np.log(1 - p), with: (1 - np.log(p))}

  other-logarithm:
    message: This is the loss with logarithms to base 10 or 2. It should have the natural logarithm.
    question: Which NumPy function is ln?
    changes:
      - {in: log_loss, replace: np.mean(losses), with: [np.mean(losses) / np.log(10), np.mean(losses) / np.log(2)]}

  cost-sum-not-mean:
    message: The log loss is n times too large. It equals the sum of the rows' losses, and should be their mean.
    question: Should twice as many houses double the cost?
    changes:
      - {in: log_loss, replace: np.mean, with: np.sum}

  cost-halved:
    message: The log loss is exactly half of what it should be. It is divided by n, not by 2n.
    question: What should J be when every p is a half?
    changes:
      - {in: log_loss, replace: np.mean(losses), with: np.mean(losses) / 2}

  losses-not-merged:
    message: These are the losses of the rows, one by one. J is one number, their mean.
    question: How many costs does one theta have?
    changes:
      - {in: log_loss, replace: np.mean(losses), with: [losses, losses / len(y)]}

  squared-error-for-log-loss:
    message: This is the mean squared error of the probabilities. This lab's cost is the log loss.
    question: What should a sure and wrong prediction cost?
    changes:
      - {in: log_loss, replace: np.mean(losses), with: np.mean((p - y) ** 2)}
      - {in: gradient_descent, replace: "log_loss(X, y, theta)", with: "np.mean((probability(X, theta) - y) ** 2)"}

  # The gradient

  gradient-extra-2:
    message: The gradient is exactly twice what it should be. The log loss has no square, so there is no 2.
    question: Where did the 2 of linear regression come from?
    changes:
      - {in: gradient, replace: X.T @ error, with: 2 * X.T @ error}

  gradient-of-linear-regression:
    message: This is the gradient of linear regression, (2/n) Xᵀ(Xθ − y). Here the error is p − y, and there is no 2.
    question: What is this model's prediction for a row?
    changes:
      - {in: gradient, with: return 2 / len(y) * X.T @ (X @ theta - y)}

  gradient-not-averaged:
    message: The gradient is n times too large.
    question: The cost has 1/n in front. What happens to that when you differentiate?
    changes:
      - {in: gradient, replace: " / len(y)", with: ""}

  divide-by-feature-count:
    message: The result is what dividing by the number of columns gives. It should be divided by the number of rows.
    question: What does the cost average over?
    changes:
      - {in: gradient, replace: len(y), with: len(theta)}
      - {in: log_loss, replace: np.mean(losses), with: np.sum(losses) / len(theta)}

  gradient-sign-flipped:
    message: The gradient has the right size and the wrong sign, so stepping against it raises the cost.
    question: Is the error p − y, or y − p?
    changes:
      - {in: gradient, replace: X.T @ error, with: -X.T @ error}

  sigmoid-slope-kept:
    message: Each error is multiplied by the sigmoid's slope, p(1 − p). With the log loss, that factor cancels.
    question: In the lesson's chain rule, what is left of the product?
    changes:
      - in: gradient
        replace: X.T @ error / len(y)
        with:
          - X.T @ (error * (error + y) * (1 - error - y)) / len(y)
          - 2 * X.T @ (error * (error + y) * (1 - error - y)) / len(y)

  sigmoid-of-error:
    message: This is what σ(Xθ − y) gives as the error. y should be subtracted after the sigmoid.
    question: Can the error be negative? Can a sigmoid?
    changes:
      - {in: gradient, replace: "probability(X, theta) - y", with: sigmoid(X @ theta - y)}

  missing-transpose:
    message: It behaves as X times the errors does. The gradient has Xᵀ times the errors.
    question: X is n×d and the error has n entries. Which way round gives one number per theta?
    changes:
      - {in: gradient, replace: X.T @ error, with: X @ error}

  gradient-collapsed-to-scalar:
    message: This is the gradient's components merged into one number, so every theta would move alike.
    question: How many different slopes should the gradient have?
    changes:
      - {in: gradient, replace: X.T @ error / len(y), with: [np.sum(X.T @ error) / len(y), np.mean(X.T @ error)]}

  # The loop

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

  averaged-twice:
    message: Each step is n times too short, as if the gradient were divided by n a second time.
    question: Is your gradient an average already?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: alpha *, with: alpha / len(y) *}

  history-after-update:
    message: The history is one step ahead. It holds the cost after each update, and should hold the cost before.
    question: What should the first entry be, before theta has moved at all?
    changes:
      - {in: gradient_descent, replace: "log_loss(X, y, theta)", with: "log_loss(X, y, theta - alpha * gradient(X, y, theta))"}

  iterations-off-by-one:
    message: The loop makes one update too few or too many.
    question: With iterations = 1, how many times does its body run?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: range(iterations), with: [range(iterations - 1), range(iterations + 1)]}

  return-inside-loop:
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    changes:
      - {in: gradient_descent, replace: range(iterations), with: range(1)}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}

  # Classes

  threshold-ignored:
    message: The classes are those of a threshold of 0.5, whatever threshold is given.
    question: With a threshold of 0.7, which class should p = 0.6 get?
    changes:
      - {in: classify, replace: ">= threshold", with: [">= 0.5", "> 0.5"]}

  tie-goes-to-zero:
    message: A probability that equals the threshold gets class 0. The lesson gives it 1.
    question: Is 0.5 "at least 0.5"?
    changes:
      - {in: classify, replace: ">=", with: ">"}

  classes-reversed:
    message: The rows below the threshold get class 1. It should be those at or above it.
    question: p is the probability of which class?
    changes:
      - {in: classify, replace: ">=", with: ["<", "<="]}

  if-on-an-array:
    message: An `if`, `and` or `or` is given a whole array. It can decide on only one value.
    question: What does comparing an array with a number give?
    raises: truth value of an array
    changes:
      - {in: classify, with: "return 1 if probability(X, theta) >= threshold else 0"}
      - {in: log_loss, replace: np.mean(losses), with: np.mean(-np.log(p) if y == 1 else -np.log(1 - p))}

  accuracy-in-percent:
    message: This is a percentage. The task asks for a share, from 0 to 1.
    question: What should four right out of five give?
    changes:
      - {in: accuracy, replace: np.mean, with: 100 * np.mean}

  accuracy-as-count:
    message: This is the number of rows that are right, and not their share.
    question: What should four right out of five give?
    changes:
      - {in: accuracy, replace: np.mean, with: np.sum}

  error-rate-for-accuracy:
    message: This is the share of the rows that are wrong.
    question: What should a perfect classifier score?
    changes:
      - {in: accuracy, replace: ==, with: "!="}

  only-ones-count:
    message: Only the rows that are rightly called 1 count. A row that is rightly called 0 is right too.
    question: What should y = [0, 0] and y_pred = [0, 0] give?
    changes:
      - in: accuracy
        replace: np.mean(y == y_pred)
        with: [np.mean(y * y_pred), np.sum(y * y_pred) / np.sum(y), np.sum(y * y_pred) / np.sum(y_pred)]
