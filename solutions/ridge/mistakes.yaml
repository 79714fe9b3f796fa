version: 1
mistakes:
  # The powers

  highest-power-missing:
    message: The columns stop one power short of `degree`.
    question: What is the last number of range(1, 3)?
    changes:
      - {in: powers, replace: degree + 1, with: degree}
      - {in: powers, with: "return x[:, None] ** np.arange(1, degree)"}

  powers-begin-at-zero:
    message: The first column is x⁰, which is all ones. The powers should begin at x itself.
    question: These columns are scaled next. What is the deviation of a column of ones?
    changes:
      - {in: powers, replace: "range(1, degree + 1)", with: [range(degree + 1), range(degree)]}

  powers-as-rows:
    message: Each power is a row. It should be a column, so that each house has a row.
    question: What shape should four houses and degree 3 give?
    changes:
      - {in: powers, replace: np.column_stack, with: np.array}

  powers-end-to-end:
    message: The powers are joined end to end, in one flat array. Each should be a column of a matrix.
    question: What shape should four houses and degree 3 give?
    changes:
      - {in: powers, replace: np.column_stack, with: np.hstack}

  powers-reversed:
    message: The highest power comes first. It should come last.
    question: Which column should be x itself?
    changes:
      - {in: powers, replace: "range(1, degree + 1)", with: "range(degree, 0, -1)"}

  multiples-for-powers:
    message: The columns are x, 2x, 3x, … They should be x, x², x³, …
    question: How does Python spell "to the power of"?
    changes:
      - {in: powers, replace: x**power, with: x * power}

  caret-for-power:
    message: In Python ^ is exclusive or, not a power.
    question: How does Python spell "to the power of"?
    raises: 'bitwise_xor|for \^'
    changes:
      - {in: powers, replace: x**power, with: x ^ power}
      - {in: cost, replace: "** 2", with: ^ 2}

  # The penalty

  bias-penalised:
    message: The bias is penalised along with the weights. theta[0] should be left free.
    question: If every price rose by 100, should the penalty grow?
    changes:
      - {in: cost, replace: "theta[1:]", with: theta}
      - {in: gradient, replace: "slopes[1:] += 2 * l2 * theta[1:]", with: slopes += 2 * l2 * theta}
      - {in: solve, replace: "D[0, 0] = 0", with: pass}

  penalty-left-out:
    message: This is the result with no penalty, whatever l2 is.
    question: What should change when l2 does?
    changes:
      - {in: cost, replace: " + penalty", with: ""}
      - {in: gradient, replace: "2 * l2", with: "0"}
      - {in: gradient_descent, replace: "gradient(X, y, theta, l2)", with: "gradient(X, y, theta, 0)"}
      - {in: solve, replace: l2 * D, with: 0 * D}

  penalty-subtracted:
    message: The penalty's part has the wrong sign, so it rewards large weights.
    question: Should a larger weight raise J or lower it?
    changes:
      - {in: cost, replace: + penalty, with: "- penalty"}
      - {in: gradient, replace: +=, with: -=}
      - {in: solve, replace: + len(y), with: "- len(y)"}

  penalty-divided-by-n:
    message: The penalty is n times too weak. Some courses divide it by n; in this one only the errors are averaged.
    question: Which of the two sums in the lesson's J has 1/n in front?
    changes:
      - {in: cost, replace: l2 *, with: l2 / len(y) *}
      - {in: gradient, replace: 2 * l2, with: 2 * l2 / len(y)}

  penalty-divided-by-2n:
    message: The penalty is 2n times too weak. Some courses write it with l2/(2n); this one has just l2.
    question: What stands in front of Σθⱼ² in the lesson's J?
    changes:
      - {in: cost, replace: l2 *, with: l2 / (2 * len(y)) *}
      - {in: gradient, replace: 2 * l2, with: l2 / len(y)}

  penalty-halved:
    message: The penalty's part is exactly half of what it should be.
    question: What is the lesson's penalty on one weight, and what is its derivative?
    changes:
      - {in: cost, replace: l2 *, with: l2 / 2 *}
      - {in: gradient, replace: 2 * l2, with: l2}

  penalty-averaged:
    message: The penalty is l2 times the mean of the squared weights. It should be l2 times their sum.
    question: What should the weights 3 and 4 cost, with l2 = 1?
    changes:
      - {in: cost, replace: np.sum, with: np.mean}

  weights-not-squared:
    message: The penalty grows in proportion to the weights. It should grow with their squares.
    question: If every weight doubles, what should happen to the penalty?
    changes:
      - in: cost
        replace: np.sum(theta[1:] ** 2)
        with: ["np.sum(theta[1:])", "np.sum(np.abs(theta[1:]))", "np.linalg.norm(theta[1:])"]

  penalty-not-summed:
    message: There is one result for each weight. Their squares should be added up, so that J is one number.
    question: What does the Σ in the penalty do?
    changes:
      - {in: cost, replace: "np.sum(theta[1:] ** 2)", with: "theta[1:] ** 2"}

  square-of-sum:
    message: This is what adding the weights first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should weights of +10 and −10 cost?
    changes:
      - {in: cost, replace: "np.sum(theta[1:] ** 2)", with: "np.sum(theta[1:]) ** 2"}

  l2-left-out:
    message: The penalty is that of l2 = 1, whatever l2 is.
    question: What should the penalty be when l2 is 0?
    changes:
      - {in: cost, replace: "l2 * ", with: ""}
      - {in: gradient, replace: 2 * l2, with: "2"}

  cost-sum-not-mean:
    message: The penalty is right, but the squared errors are summed. They should be averaged.
    question: What does the M in MSE stand for?
    changes:
      - {in: cost, replace: "mse(X, y, theta)", with: "len(y) * mse(X, y, theta)"}

  gradient-missing-2:
    message: The penalty's part is right, but the errors' part is half of what it should be. This lab has (2/n) Xᵀe.
    question: What does differentiating the squared error leave in front?
    changes:
      - {in: gradient, replace: 2 / len(y), with: 1 / len(y)}

  penalty-not-differentiated:
    message: The gradient holds the penalty itself. It should hold the penalty's derivative.
    question: What is the derivative of θⱼ²? Which sign has it where θⱼ is negative?
    changes:
      - {in: gradient, replace: "2 * l2 * theta[1:]", with: ["l2 * theta[1:] ** 2", "l2 * np.sum(theta[1:] ** 2)"]}

  penalty-slopes-summed:
    message: Every weight is pulled by the sum of all the weights. Each should be pulled by its own value alone.
    question: How many terms of the penalty hold θ₁?
    changes:
      - {in: gradient, replace: "l2 * theta[1:]", with: "l2 * np.sum(theta[1:])"}

  penalty-one-entry-short:
    message: It behaves as adding the weights' part to the whole gradient does. That part is one entry shorter.
    question: How many entries has theta[1:], and to which entries of the gradient do they belong?
    changes:
      - {in: gradient, replace: "slopes[1:] +=", with: "slopes = slopes +"}

  penalty-replaces-slope:
    message: The weights' entries hold only the penalty's part. The errors' part is lost.
    question: With l2 = 0, what should the gradient be?
    changes:
      - {in: gradient, replace: +=, with: "="}

  bias-never-learns:
    message: The bias's entry is 0, so the bias would never move. It lacks only the penalty's part.
    question: Do the errors depend on theta[0]?
    changes:
      - {in: gradient, replace: return slopes, with: "return np.append(0, slopes[1:])"}

  bias-zeroed-too-soon:
    message: The errors are those of a theta whose bias is 0. The bias is left out of the penalty, not of the predictions.
    question: If `weights = theta` and then `weights[0] = 0`, what is theta[0]?
    changes:
      - {in: gradient, replace: X @ theta, with: "X[:, 1:] @ theta[1:]"}

  # The loop

  history-without-penalty:
    message: theta is right, but the history holds the plain MSE. It should hold J, with the penalty.
    question: Which of the two is descent making smaller?
    changes:
      - {in: gradient_descent, replace: "cost(X, y, theta, l2)", with: "mse(X, y, theta)"}

  penalty-counted-twice:
    message: The steps are those of a penalty that is applied a second time, in whole or in part.
    question: Does your gradient have the penalty's part in it already?
    parts: [theta]
    changes:
      - {in: gradient_descent, replace: "gradient(X, y, theta, l2)", with: "gradient(X, y, theta, 2 * l2)"}
      - in: gradient_descent
        replace: theta - alpha
        with: [theta * (1 - alpha * l2) - alpha, theta * (1 - 2 * alpha * l2) - alpha]

  history-after-update:
    message: The history is one step ahead. It holds the cost after each update, and should hold the cost before.
    question: What should the first entry be, before theta has moved at all?
    changes:
      - {in: gradient_descent, replace: "cost(X, y, theta, l2)", with: "cost(X, y, theta - alpha * gradient(X, y, theta, l2), l2)"}

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    changes:
      - {in: gradient_descent, replace: theta - alpha, with: theta + alpha}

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
      - {in: choose_l2, replace: in choices, with: "in choices[:1]"}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: gradient_descent, replace: theta = theta - alpha, with: theta -= alpha}
      - in: gradient
        replace: slopes[1:] += 2 * l2 * theta[1:]
        with: |
          theta[0] = 0
          slopes += 2 * l2 * theta

  # Solving directly

  equations-missing-n:
    message: This solves the equations with l2·D in place of n·l2·D, so the penalty is n times too weak.
    question: XᵀX is a sum over the rows. What was the gradient multiplied by, to be rid of its 1/n?
    changes:
      - {in: solve, replace: "len(y) * ", with: ""}

  equations-of-another-course:
    message: This solves (XᵀX + l2·I) θ = Xᵀy, as many books do. This course has n·l2·D, where D leaves the bias free.
    question: In which two ways does the lesson's equation differ from yours?
    changes:
      - {in: solve, replace: len(y) * l2 * D, with: l2 * np.eye(len(D))}

  columns-for-rows:
    message: This solves the equations with the number of columns for n. n is the number of rows.
    question: What does the cost average over?
    changes:
      - {in: solve, replace: len(y), with: "X.shape[1]"}

  penalty-on-every-entry:
    message: This is what adding n·l2 off the diagonal of XᵀX too gives. It belongs only on the diagonal.
    question: What should D look like, for three parameters?
    changes:
      - {in: solve, replace: l2 * D, with: l2}
      - {in: solve, replace: "np.eye(X.shape[1])", with: "np.ones((X.shape[1], X.shape[1]))"}

  # Choosing l2

  scored-on-training-rows:
    message: The errors are those of the training rows, where the smallest l2 always wins.
    question: Which rows can show that a model has overfitted?
    changes:
      - {in: choose_l2, replace: "mse(X_held, y_held,", with: "mse(X, y,"}

  fitted-on-held-out-rows:
    message: The errors are those of a theta that was learnt from the held-out rows.
    question: Which rows may solve see?
    changes:
      - {in: choose_l2, replace: "solve(X, y,", with: "solve(np.vstack([X, X_held]), np.append(y, y_held),"}
      - {in: choose_l2, replace: "solve(X, y,", with: "solve(X_held, y_held,"}

  scored-with-penalty:
    message: The errors have the penalty in them. A model is scored by its plain MSE.
    question: Two models make the very same predictions. Should one score worse for having a larger l2?
    changes:
      - {in: choose_l2, replace: "mse(X_held, y_held, theta)", with: "cost(X_held, y_held, theta, l2)"}

  worst-choice:
    message: This is the l2 with the highest error. The best has the lowest.
    question: Is a large MSE good?
    changes:
      - {in: choose_l2, replace: argmin, with: argmax}

  position-for-choice:
    message: This is the position of the best l2 among the choices, and not the l2 itself.
    question: What does np.argmin return?
    changes:
      - {in: choose_l2, replace: "choices[np.argmin(errors)]", with: np.argmin(errors)}

  error-for-choice:
    message: This is the lowest error, and not the l2 that gave it.
    question: Should best_l2 be one of the choices?
    changes:
      - {in: choose_l2, replace: "choices[np.argmin(errors)]", with: min(errors)}

  last-choice:
    message: This is the last of the choices, whichever did best.
    question: What does a loop's variable hold once the loop has ended?
    changes:
      - {in: choose_l2, replace: "choices[np.argmin(errors)]", with: l2}
