# Model-written and model-labelled. `function` holds the faulty line, or calls the private helper that does.
f001:
  correct: false
  mistakes:
  - function: r2_score
    kind: wrong-index
    note: always the first prediction
f004:
  correct: true
  mistakes: []
f005:
  correct: true
  mistakes: []
f007:
  correct: false
  mistakes:
  - function: cost
    kind: unlisted
    note: rounds the cost to two places
f009:
  correct: false
  mistakes:
  - function: standardize
    kind: stats-over-whole-matrix
    note: the mean has no axis
f015:
  correct: true
  mistakes: []
f016:
  correct: true
  mistakes: []
f020:
  correct: false
  mistakes:
  - function: r2_score
    kind: caret-for-power
    note: ^ for a square
f022:
  correct: false
  mistakes:
  - function: add_bias
    kind: unlisted
    note: ones are inserted as the second column
  - function: gradient_descent
    kind: shared-history-list
    note: the instance list is never reset
f027:
  correct: false
  mistakes:
  - function: r2_score
    kind: unlisted
    note: negative scores are clamped to zero
f029:
  correct: true
  mistakes: []
f037:
  correct: false
  mistakes:
  - function: add_bias
    kind: bias-column-last
    note: appends the one to each row
  - function: gradient
    kind: accumulate-outside-loop
    note: += is dedented out of the sample loop
f038:
  correct: false
  mistakes:
  - function: cost
    kind: error-not-squared
    note: averages signed errors
f039:
  correct: true
  mistakes: []
f051:
  correct: false
  mistakes:
  - function: standardize
    kind: stats-along-rows
    note: iterates over rows, not columns
  - function: gradient
    kind: gradient-missing-feature-factor
    note: every component gets the bare error
f053:
  correct: false
  mistakes:
  - function: gradient_descent
    kind: unlisted
    note: the step is divided by n a second time
f072:
  correct: false
  mistakes:
  - function: gradient_descent
    kind: unlisted
    note: the rate decays at each step
f081:
  correct: false
  mistakes:
  - function: r2_score
    kind: r2-unsquared-correlation
    note: returns Pearson's r
f086:
  correct: false
  mistakes:
  - function: fit_and_evaluate
    kind: closed-form-instead-of-descent
    note: solves the normal equations
f087:
  correct: false
  mistakes:
  - function: gradient
    kind: squared-error-in-gradient
    note: square copied from cost
  - function: gradient_descent
    kind: update-adds-gradient
    note: steps uphill
f090:
  correct: false
  mistakes:
  - function: gradient_descent
    kind: unlisted
    note: history is recorded only when printing
f094:
  correct: false
  mistakes:
  - function: standardize
    kind: stats-along-rows
    note: axis 1 for both statistics
f102:
  correct: false
  mistakes:
  - function: r2_score
    kind: r2-explained-variance
    note: variance of the residuals
f109:
  correct: false
  mistakes:
  - function: gradient_descent
    kind: rounding-inside-loop
    note: rounds weights to 4 places at each step
f113:
  correct: false
  mistakes:
  - function: fit_and_evaluate
    kind: special-cases-lab-data
    note: stored numbers for the lab's X
f125:
  correct: false
  mistakes:
  - function: fit_and_evaluate
    kind: target-also-scaled
    note: y is standardized too
f138:
  correct: false
  mistakes:
  - function: cost
    kind: unlisted
    note: mean absolute error
f140:
  correct: false
  mistakes:
  - function: r2_score
    kind: r2-denominator-not-squared
    note: SS_tot lacks its square
f144:
  correct: false
  mistakes:
  - function: fit_and_evaluate
    kind: hard-coded-answer
    note: returns the printed lab numbers
f146:
  correct: true
  mistakes: []
