version: 1
mistakes:
  # The formula

  gradient-missing-2:
    message: The formula is exactly half of the gradient. Two of the labs step with it, but it is not the derivative.
    question: What does differentiating the square leave in front?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: 1 / n * X.T}

  gradient-not-averaged:
    message: The formula is n times the gradient.
    question: The cost has 1/n in front. What happens to a constant factor when you differentiate?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: 2 * X.T}

  gradient-missing-factor:
    message: The formula is n/2 times the gradient.
    question: What comes from the square, and what from the mean?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: X.T}

  gradient-sign-flipped:
    message: The formula has the right size and the wrong sign.
    question: Where raising θⱼ raises the cost, which sign should entry j have?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: -2 / n * X.T}

  divide-by-feature-count:
    message: The result is what dividing by the number of columns gives. It should be divided by the number of rows.
    question: What does the cost average over?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: 2 / d * X.T}
      - {in: cost, replace: np.mean(error**2), with: np.sum(error**2) / len(theta)}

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

  square-of-sum:
    message: This is what adding the errors first and squaring afterwards gives. Those of opposite sign then cancel.
    question: What should errors of +10 and −10 cost?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}

  # Finite differences

  not-a-forward-difference:
    message: This is the exact gradient, whatever h is. This task asks for the forward difference with the given h.
    question: For a curved cost, should a large h give the same slope as a small one?
    changes:
      - {in: finite_differences, with: return 2 / len(y) * X.T @ (X @ theta - y)}

  step-hard-coded:
    message: The result is that of one fixed step, whatever h is.
    question: Should a large h give the same slope as a small one?
    changes:
      - in: finite_differences
        replace: slopes = np.zeros(len(theta))
        with:
          - slopes, h = np.zeros(len(theta)), 1e-3
          - slopes, h = np.zeros(len(theta)), 1e-4
          - slopes, h = np.zeros(len(theta)), 1e-5
      - {in: largest_gap, replace: "theta, h)", with: "theta, 1e-3)"}

  backward-difference:
    message: These are the slopes from θ − h to θ. This task asks for those from θ to θ + h.
    question: At which two thetas should the cost be measured?
    changes:
      - in: finite_differences
        replace: slopes = np.zeros(len(theta))
        with: slopes, h = np.zeros(len(theta)), -h

  difference-reversed:
    message: Every slope has the wrong sign.
    question: If a nudge upwards raises the cost, which sign should the slope have?
    changes:
      - {in: finite_differences, replace: return slopes, with: return -slopes}

  difference-not-divided:
    message: This is how far the cost moves, not its slope.
    question: A slope is rise over run. What is the run?
    changes:
      - {in: finite_differences, replace: ") / h", with: ")"}

  difference-halved:
    message: Every slope is half of what it should be.
    question: How far apart are your two thetas?
    changes:
      - {in: finite_differences, replace: ") / h", with: ") / (2 * h)"}

  difference-missing-parentheses:
    message: Each result is J(θ + h) − (J(θ) / h), and should be (J(θ + h) − J(θ)) / h.
    question: A slope is rise over run. What is the rise?
    changes:
      - in: finite_differences
        replace: (cost(X, y, nudged) - cost(X, y, theta)) / h
        with: cost(X, y, nudged) - cost(X, y, theta) / h

  nudges-pile-up:
    message: The first slope is right. The later ones are what comes of leaving the earlier nudges in.
    question: At which theta should the cost be measured for the second slope?
    changes:
      - {in: finite_differences, replace: nudged = theta.copy(), with: nudged = nudged if j else theta.copy()}

  nudges-all-at-once:
    message: This is the slope for nudging every entry of theta together.
    question: To learn what θⱼ does to the cost, what must the others do?
    changes:
      - {in: finite_differences, replace: "nudged[j] += h", with: nudged += h}
      - {in: finite_differences, with: "return (cost(X, y, theta + h) - cost(X, y, theta)) / h"}

  copy-is-same-array:
    message: The slopes are those of two costs that are measured at the same theta.
    question: At which two thetas should the cost be measured, and at which is it?
    changes:
      - {in: finite_differences, replace: theta.copy(), with: theta}

  integer-truncation:
    message: The slopes have lost their fractions.
    question: What is the type of each value on its way to the result?
    changes:
      - {in: finite_differences, replace: np.zeros(len(theta)), with: "np.zeros(len(theta), dtype=int)"}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - in: largest_gap
        with: |
          claimed -= finite_differences(X, y, theta, h)
          return np.max(np.abs(claimed))

  # The check

  gap-keeps-sign:
    message: This is the largest gap in one direction only, so a larger one the other way is missed.
    question: Which is the worse gap, −5 or 2?
    changes:
      - in: largest_gap
        replace: np.max(np.abs(gaps))
        with: [np.max(gaps), np.max(-gaps), abs(np.max(gaps)), abs(np.max(-gaps))]

  gap-not-largest:
    message: The result comes from the right gaps, but is not the largest of them.
    question: One wrong entry makes a gradient wrong. Which function picks out the worst?
    changes:
      - in: largest_gap
        replace: np.max(np.abs(gaps))
        with: [np.abs(gaps), np.abs(gaps).sum(), np.abs(gaps).mean(), np.abs(gaps).min(), np.linalg.norm(gaps)]
