# yaml-language-server: $schema=schemas/exercise.json
version: 1
name: housing_script
title: The housing lab as one script
order: 8
tolerance: {relative: 1e-4}  # room for an epsilon in the deviation, or for single precision
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]

tasks:
  scaling:
    measure: data
    points: 4
    hints:
      - Each column is one feature, with its own mean and its own deviation.
      - NumPy's mean and std take an axis. axis=0 goes down the rows, and gives one number per column.
      - Scale first. Then np.column_stack joins np.ones(len(y)) to the scaled matrix.
  descent:
    measure: steps
    points: 6
    hints:
      - Before the loop, theta is np.zeros(3), with one entry for the bias and one for each feature.
      - Each pass works out the predictions, then the errors, then the gradient, and only then moves theta.
      - The error is X @ theta - y, and the gradient 2/n times X.T @ error. X has its ones, and n rows.
      - Subtract the rate times the gradient from theta. `gdlab trace` shows what your loop does at each step.
  theta:
    measure: theta
    points: 2
    hints:
      - After the loop, print the variable that the loop updated.
  mse:
    measure: mse
    points: 3
    hints:
      - Predict once more with the final theta, on the scaled matrix that the loop used.
      - Square each error first, and only then take the mean. There is no ½ and no root.
  r2:
    measure: r2
    points: 3
    hints:
      - R² compares your errors with those of always guessing the mean price.
      - Divide the sum of your squared errors by the sum of (y − mean of y)², and subtract that from 1.
  cost_plot:
    measure: cost-plot
    points: 2
    hints:
      - Append the mean of the squared errors to a list in every pass of the loop.
      - plt.plot takes that list. plt.xlabel and plt.ylabel name the axes, and come before plt.show.
