version: 1
name: learning_rate
title: Choosing the learning rate, and stopping
order: 6
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  stability_limit:
    args: [X]
    points: 3
    tolerance: {relative: 1e-5, absolute: 0}  # on raw features the limit itself is tiny
    hints:
      - H is a d×d matrix, 2 / n times X.T @ X. n is the number of rows, len(X).
      - np.linalg.eigvalsh(H) returns all the eigenvalues, smallest first. You want the largest.
      - There are two 2s, one in H and one on top of the final fraction.
  healthy_steps:
    args: [cost_history]
    points: 2
    hints:
      - Counting from 0, the position of the first bad cost is also the number of costs before it.
      - Loop with enumerate, and return the position as soon as a cost is bad. After the loop, return the length.
      - Compare each cost with cost_history[0]. NaN is not greater than anything, so ask np.isnan as well.
  descend_until_flat:
    args: [X, y, theta, alpha, tolerance, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 4
    hints:
      - Begin with a list that holds the starting cost, and loop at most `iterations` times.
      - In each pass, update theta with the gradient function above, and append the new cost.
      - Then compare the last two costs in the list. If abs of their difference is below tolerance, break.

cases:
  three-houses:
    tasks: [stability_limit]
    inputs:
      X: [[1, 1], [1, 2], [1, 3]]
  square:
    tasks: [stability_limit]
    inputs:
      X: [[1.0, 0.5, -2.0], [1.0, -1.5, 1.0], [1.0, 2.5, 3.5]]
  raw-housing:
    tasks: [stability_limit]
    inputs:
      X: [[1, 1000, 2], [1, 1500, 3], [1, 1800, 3], [1, 2400, 4], [1, 3000, 4]]

  falling: {inputs: {cost_history: [90.0, 41.0, 20.5]}}
  overflowing: {inputs: {cost_history: [90.0, 1.0e+200, .inf, .nan]}}
  wobbling: {inputs: {cost_history: [90.0, 20.0, 8.5, 8.6, 8.4]}}
  dip-then-rise: {inputs: {cost_history: [0.9, 0.6, 0.75, 0.8, 0.95, 4.0]}}
  not-a-number: {inputs: {cost_history: [90.0, 41.0, 30.0, 25.0, .nan, .nan]}}
  spike-then-fall: {inputs: {cost_history: [90.0, 70.0, 60.0, 140.0, 60.0, 30.0, 20.0]}}
  back-to-the-start: {inputs: {cost_history: [90.0, 60.0, 90.0, 70.0, 50.0, 40.0, 30.0, 20.0]}}

  flattens:
    tasks: &loop [descend_until_flat]
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, 7.0, 8.5]
      theta: [0.5, 0.25]
      alpha: 0.02
      tolerance: 0.02
      iterations: 15
  large-costs:
    like: three-houses
    tasks: *loop
    inputs: {y: [300, 550, 760], theta: [0.0, 1.0], alpha: 0.01, tolerance: 500, iterations: 60}
  runs-out:
    tasks: *loop
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [7, -2, 3, 9, 4]
      theta: [0.3, -1.1, 0.7]
      alpha: 0.03
      tolerance: 0.001
      iterations: 5
  flat-at-once:
    like: runs-out
    tasks: *loop
    inputs: {alpha: 0.0001, tolerance: 0.5}
  too-fast:  # the cost rises, by far more than the tolerance, so the run goes on
    like: runs-out
    tasks: *loop
    inputs: {alpha: 0.17}
