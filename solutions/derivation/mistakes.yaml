version: 1
mistakes:
  # The formula

  gradient-missing-2:
    message: The formula is exactly half of the gradient. Two of the labs step with it, but it is not the derivative.
    question: What does differentiating the square leave in front?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: 1 / n * X.T}

  gradient-not-averaged:
    message: The formula is n times the gradient. It sums over the rows, and is never divided by their number.
    question: The cost has 1/n in front. What happens to a constant factor when you differentiate?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: 2 * X.T}

  gradient-missing-factor:
    message: The formula is n/2 times the gradient. The sum is right, and the factor in front of it is missing.
    question: What comes from the square, and what from the mean?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: X.T}

  gradient-sign-flipped:
    message: The formula has the right size and the wrong sign.
    question: If you write the error as y − Xθ, what is its derivative by θ?
    changes:
      - {in: gradient_formula, replace: 2 / n * X.T, with: -2 / n * X.T}

  divide-by-feature-count:
    message: The sum is divided by the number of columns. It should be divided by the number of rows.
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
    message: The cost is n times too large. The squared errors are added up, but not averaged.
    question: What turns a sum into a mean?
    changes:
      - {in: cost, replace: np.mean, with: np.sum}

  square-of-sum:
    message: The errors are added up first and squared afterwards, so those of opposite sign cancel.
    question: Is the square inside the sum's brackets, or outside?
    changes:
      - {in: cost, replace: np.mean(error**2), with: [np.sum(error) ** 2 / len(y), np.mean(error) ** 2]}

  # Finite differences

  not-a-forward-difference:
    message: >-
      This is the exact gradient, whatever h is. It comes from the formula, from a central difference or from a
      tiny fixed step. This task asks for the forward difference with the h that it is given.
    question: Do you compare the cost at θⱼ + h with the cost at θ itself?
    changes:
      - {in: finite_differences, with: return 2 / len(y) * X.T @ (X @ theta - y)}

  step-hard-coded:
    message: A fixed step is used in place of h.
    question: Where is h used, and is it set again?
    changes:
      - in: finite_differences
        replace: slopes = np.zeros(len(theta))
        with:
          - slopes, h = np.zeros(len(theta)), 1e-3
          - slopes, h = np.zeros(len(theta)), 1e-4
          - slopes, h = np.zeros(len(theta)), 1e-5
      - {in: largest_gap, replace: "theta, h)", with: "theta, 1e-3)"}

  backward-difference:
    message: theta is nudged down by h. This task nudges it up.
    question: Is h added or subtracted?
    changes:
      - in: finite_differences
        replace: slopes = np.zeros(len(theta))
        with: slopes, h = np.zeros(len(theta)), -h

  difference-reversed:
    message: Every slope has the wrong sign.
    question: A slope is the new cost minus the old, over h. Which comes first in yours?
    changes:
      - {in: finite_differences, replace: return slopes, with: return -slopes}

  difference-not-divided:
    message: This is how far the cost moves, not its slope.
    question: A slope is rise over run. What is the run?
    changes:
      - {in: finite_differences, replace: ") / h", with: ")"}

  difference-halved:
    message: Every slope is half of what it should be. Dividing by 2h belongs to the central difference.
    question: How far apart are your two thetas?
    changes:
      - {in: finite_differences, replace: ") / h", with: ") / (2 * h)"}

  difference-missing-parentheses:
    message: Only the second cost is divided by h.
    question: Which does Python do first, the subtraction or the division?
    changes:
      - in: finite_differences
        replace: (cost(X, y, nudged) - cost(X, y, theta)) / h
        with: cost(X, y, nudged) - cost(X, y, theta) / h

  nudges-pile-up:
    message: The first slope is right, but each nudge is still there when the next slope is measured.
    question: Does every pass of the loop begin from a fresh copy of theta?
    changes:
      - {in: finite_differences, replace: nudged = theta.copy(), with: nudged = nudged if j else theta.copy()}

  nudges-all-at-once:
    message: Every entry of theta is nudged together, so there is only one slope.
    question: To learn what θⱼ does to the cost, what must the others do?
    changes:
      - {in: finite_differences, replace: "nudged[j] += h", with: nudged += h}
      - {in: finite_differences, with: "return (cost(X, y, theta + h) - cost(X, y, theta)) / h"}

  copy-is-same-array:
    message: The nudge goes into theta itself, so the cost at theta moves along with it.
    question: Does `nudged = theta` make a second array, or a second name for the same one?
    changes:
      - {in: finite_differences, replace: theta.copy(), with: theta}

  integer-truncation:
    message: The slopes have lost their fractions, because they are stored in an array of integers.
    question: np.zeros makes floats. What does np.array([0, 0]) make?
    changes:
      - {in: finite_differences, replace: np.zeros(len(theta)), with: "np.zeros(len(theta), dtype=int)"}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: += and -= write into the array itself. Which line does that to an argument?
    sign: changed-argument
    changes:
      - in: largest_gap
        with: |
          claimed -= finite_differences(X, y, theta, h)
          return np.max(np.abs(claimed))

  # The check

  gap-keeps-sign:
    message: The largest gap is picked while the gaps still have their signs, so a large negative one is missed.
    question: Which must come first, abs or max?
    changes:
      - in: largest_gap
        replace: np.max(np.abs(gaps))
        with: [np.max(gaps), np.max(-gaps), abs(np.max(gaps)), abs(np.max(-gaps))]

  gap-not-largest:
    message: The gaps are right, but the result is not the largest of them.
    question: One wrong entry makes a gradient wrong. Which function picks out the worst?
    changes:
      - in: largest_gap
        replace: np.max(np.abs(gaps))
        with: [np.abs(gaps), np.abs(gaps).sum(), np.abs(gaps).mean(), np.abs(gaps).min(), np.linalg.norm(gaps)]
