version: 1
mistakes:
  # The split

  not-shuffled:
    message: The table is cut as it stands, with no shuffle.
    question: If the table were sorted by price, which houses would be in your test set?
    changes:
      - {in: split, replace: rng.permutation, with: np.arange}
      - in: split
        with: |
          count = math.ceil(fraction * len(y))
          return X[:-count], X[-count:], y[:-count], y[-count:]

  generator-made-again:
    message: The rows are those of one fixed shuffle, whatever rng is passed in.
    question: Should another rng hold out other rows?
    changes:
      - {in: split, replace: rng., with: [np.random.default_rng(0)., np.random.default_rng(42).]}
      - {in: evaluate, replace: "fraction, rng)", with: ["fraction, np.random.default_rng(0))", "fraction, np.random.default_rng(42))"]}

  sampled-with-replacement:
    message: The rows are those of a draw with replacement, so a house can come twice, or be in both parts.
    question: Which method of rng gives every row exactly once?
    changes:
      - {in: split, replace: rng.permutation(len(y)), with: "rng.integers(len(y), size=len(y))"}

  rows-out-of-step:
    message: The rows of y are not those of X, so houses get each other's prices.
    question: Which prices belong to the rows of X_test?
    changes:
      - in: split
        replace: y[train_rows], y[test_rows]
        with:
          - y[count:], y[:count]
          - "*np.split(rng.permutation(y), [count])[::-1]"

  test-count-not-rounded-up:
    message: The test set has one row too few where fraction·n is not whole. It should be rounded up.
    question: How many test rows should a quarter of five houses be?
    changes:
      - {in: split, replace: math.ceil, with: int}

  test-count-one-too-many:
    message: The test set has one row too many where fraction·n is whole already.
    question: What is 3 rounded up?
    changes:
      - {in: split, replace: math.ceil(fraction * len(y)), with: int(fraction * len(y)) + 1}

  count-not-an-integer:
    message: A float is used where a position is needed. Even 2.0 will not do, and np.ceil returns a float.
    question: What is the type of your number of test rows?
    raises: slice indices must be integers
    changes:
      - {in: split, replace: math.ceil, with: [np.ceil, ""]}

  fraction-for-training:
    message: The training set has the share that the test set should have. `fraction` is the share held out.
    question: With fraction = 0.25, which part should be the larger?
    changes:
      - {in: split, replace: "test_rows, train_rows =", with: "train_rows, test_rows ="}

  test-rows-from-the-end:
    message: This is a fair split, but its test rows are the last of the shuffle. The lesson takes the first.
    question: In the lesson's example, where in the order are the test rows?
    changes:
      - {in: split, replace: "order[:count], order[count:]", with: "order[-count:], order[:-count]"}

  rows-in-table-order:
    message: Each part has the right houses, but in the table's order. The lesson keeps the shuffled order.
    question: In the lesson's example, which row comes first in the training set?
    changes:
      - in: split
        replace: order[:count], order[count:]
        with: ["np.sort(order[:count]), np.sort(order[count:])", "order[:count], np.sort(order[count:])"]

  test-rows-also-train:
    message: The training set still holds the test rows, so the model would see the answers.
    question: How many rows should the two parts have between them?
    changes:
      - {in: split, replace: "order[count:]", with: order}

  row-left-out:
    message: The row just after the cut is in neither part.
    question: Does order[:count] include order[count]?
    changes:
      - {in: split, replace: "order[count:]", with: "order[count + 1 :]"}

  parts-in-other-order:
    message: The four parts are right, but come as X_train, y_train, X_test, y_test. Both of X's come first.
    question: In which order does the docstring list them?
    changes:
      - {in: split, replace: "X[test_rows], y[train_rows]", with: "y[train_rows], X[test_rows]"}

  # Scaling

  scaled-by-own-statistics:
    message: The rows are scaled by their own mean or deviation. They need those of the training rows.
    question: Should a house's price depend on which other houses are priced with it?
    changes:
      - in: prepare
        replace: (X - mean) / std
        with: ["(X - X.mean(axis=0)) / X.std(axis=0)", "(X - X.mean(axis=0)) / std", "(X - mean) / X.std(axis=0)"]
      - {in: predict, replace: "X, mean, std", with: "X, X.mean(axis=0), X.std(axis=0)"}
      - {in: evaluate, replace: "X_test, theta, mean, std", with: "X_test, theta, X_test.mean(axis=0), X_test.std(axis=0)"}

  scaling-missing-parentheses:
    message: The columns come out as X − (mean / std), and should be (X − mean) / std.
    question: What should a house of exactly the mean size become?
    changes:
      - {in: prepare, replace: (X - mean) / std, with: X - mean / std}

  not-centred:
    message: The columns come out divided by the deviation, with no mean taken off.
    question: What should a house of exactly the mean size become?
    changes:
      - {in: prepare, replace: (X - mean) / std, with: X / std}

  integer-truncation:
    message: Fractions are lost on the way to the result, as they are in an array of integers.
    question: What is the type of each value on its way to the result?
    changes:
      - {in: prepare, replace: (X - mean) / std, with: ((X - mean) / std).astype(X.dtype)}

  bias-column-last:
    message: The ones are in the last column. They should be first.
    question: Which entry of theta is the intercept?
    changes:
      - {in: prepare, replace: "[np.ones(len(X)), scaled]", with: "[scaled, np.ones(len(X))]"}

  bias-column-missing:
    message: The columns are scaled rightly, but the column of ones is missing.
    question: theta has one entry more than X has columns. What does that entry multiply?
    changes:
      - {in: prepare, replace: "np.column_stack([np.ones(len(X)), scaled])", with: scaled}

  std-sample-ddof:
    message: The deviation is too large by √(n/(n − 1)), as one that divides by n − 1 is. This course divides by n.
    question: What does your deviation divide by?
    changes:
      - {in: train, replace: X.std(axis=0), with: "X.std(axis=0, ddof=1)"}

  stats-over-whole-matrix:
    message: A mean or deviation is that of the whole matrix, so sizes and ages are mixed together.
    question: How many means and how many deviations should there be?
    changes:
      - in: train
        replace: X.mean(axis=0), X.std(axis=0)
        with: ["X.mean(), X.std()", "X.mean(), X.std(axis=0)", "X.mean(axis=0), X.std()"]

  statistics-after-scaling:
    message: The mean and std that come back are 0 and 1, as those of scaled columns are. They should be the raw X's.
    question: What must be subtracted from a new house's size, in square feet?
    changes:
      - {in: train, replace: "return theta, mean, std", with: "return theta, 0 * mean, std / std"}

  skips-standardize:
    message: This theta is what descent on the raw features gives. They should be prepared first.
    question: Which matrix reaches gradient_descent?
    parts: [theta]
    changes:
      - {in: train, replace: "prepare(X, mean, std)", with: [X, "np.column_stack([np.ones(len(X)), X])"]}

  hyperparameter-hard-coded:
    message: It uses the script's own settings, a rate of 0.1 or 200 iterations, whatever it is given.
    question: What should change when it is given another alpha, or other iterations?
    changes:
      - {in: train, replace: "y, alpha, iterations)", with: ["y, 0.1, 200)", "y, 0.1, iterations)", "y, alpha, 200)"]}

  # Predicting and testing

  predicts-on-raw-features:
    message: These are theta's prices for unscaled rows. theta was learnt on scaled ones.
    question: Is theta[1] the price of one square foot, or of one deviation?
    changes:
      - {in: predict, replace: "prepare(X, mean, std)", with: "np.column_stack([np.ones(len(X)), X])"}

  intercept-left-out:
    message: Every price lacks theta[0], the intercept.
    question: What should a house of exactly the mean size and age cost?
    changes:
      - {in: predict, replace: "@ theta", with: "@ theta - theta[0]"}

  elementwise-product:
    message: It behaves as a product taken entry by entry does, where a matrix product is needed.
    question: How many prices should one house get?
    changes:
      - {in: predict, replace: "@ theta", with: "* theta"}

  trained-on-all-rows:
    message: These are the scores of a model that learnt from every row, the test rows included.
    question: Which rows may train see?
    changes:
      - {in: evaluate, replace: "train(X_train, y_train,", with: "train(X, y,"}

  scaled-before-split:
    message: These are the scores with a mean and std from all the rows. The test rows have leaked into the scaling.
    question: Would your model change if a test house were ten times as large? Should it?
    changes:
      - in: evaluate
        replace: theta, mean, std = train(X_train, y_train, alpha, iterations)
        with: |
          mean, std = X.mean(axis=0), X.std(axis=0)
          theta = gradient_descent(prepare(X_train, mean, std), y_train, alpha, iterations)

  refitted-on-test-rows:
    message: The test score is that of a model that was trained on the test rows themselves.
    question: How many models should there be, and what should they have seen?
    changes:
      - {in: evaluate, replace: "X_test, theta, mean, std", with: "X_test, *train(X_test, y_test, alpha, iterations)"}

  tested-on-training-rows:
    message: Both scores are those of the training rows.
    question: Which rows should the second score be worked out on?
    changes:
      - {in: evaluate, replace: test_error**2, with: train_error**2}

  rmse-for-mse:
    message: These are the square roots of the mean squared errors. The task asks for them before the root.
    question: In what units is a mean of squared errors?
    changes:
      - in: evaluate
        replace: &scores np.mean(train_error**2), np.mean(test_error**2)
        with: np.sqrt(np.mean(train_error**2)), np.sqrt(np.mean(test_error**2))

  cost-sum-not-mean:
    message: These are the sums of the squared errors, and should be their means.
    question: Can sums over 15 houses and over 5 be compared?
    changes:
      - {in: evaluate, replace: *scores, with: "np.sum(train_error**2), np.sum(test_error**2)"}

  divide-by-all-rows:
    message: Each part's squared errors are divided by the number of rows in the whole table, and not by its own.
    question: How many errors went into each sum?
    changes:
      - {in: evaluate, replace: *scores, with: "np.sum(train_error**2) / len(y), np.sum(test_error**2) / len(y)"}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - in: split
        replace: return X[train_rows], X[test_rows], y[train_rows], y[test_rows]
        with: |
          X[:], y[:] = X[order], y[order]
          return X[count:], X[:count], y[count:], y[:count]
