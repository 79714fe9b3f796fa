version: 1
name: momentum
title: Momentum and Adam
order: 11
forbid:
  imports: [gdlab, grader, sklearn, statsmodels]
changed_argument: 0.25  # the lesson says to leave arguments as they came

tasks:
  momentum_step:
    args: [theta, velocity, g, alpha, beta]
    returns: [theta, velocity]
    points: 2
    hints:
      - The new velocity is beta times the old one, plus g. There is no alpha in it, and no 1 - beta.
      - theta moves by alpha times the new velocity. Use =, since -= and *= would change the caller's arrays.
  momentum_descent:
    args: [X, y, theta, alpha, beta, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 2
    hints:
      - Before the loop, make the velocity with np.zeros(len(theta)). Made inside it, it would forget every step.
      - In each pass, append the cost, work out the gradient at the present theta, and call momentum_step.
      - Keep both of its results, as in `theta, velocity = …`.
  adam_step:
    args: [theta, average, squares, g, alpha, t]
    returns: [theta, average, squares]
    points: 4
    tolerance: {relative: 1e-6, absolute: 0}  # squares can be tiny
    hints:
      - The lesson's five lines become five lines of NumPy. BETA1, BETA2 and EPSILON are at the top of the file.
      - Give the corrected averages names of their own. They are for this step only, and are not returned.
      - Each correction divides by 1 - BETA ** t, with that average's own beta. EPSILON is added after np.sqrt.
  adam_descent:
    args: [X, y, theta, alpha, iterations]
    returns: [theta, cost_history]
    role: loop
    points: 2
    hints:
      - This is momentum_descent with two arrays of zeros to carry, in place of one.
      - The first update has t = 1, since t = 0 would divide by zero. range(1, iterations + 1) counts that way.

cases:
  rolling:
    inputs: {theta: [1.0, -2.0], velocity: [4.0, -3.0], g: [2.0, 5.0], alpha: 0.1, beta: 0.75}
  from-rest:
    inputs: {theta: [0.317, -1.129, 0.703], velocity: [0.0, 0.0, 0.0], g: [-31.7, 0.43, 7.9], alpha: 0.03, beta: 0.6}

  third-update:
    inputs: {theta: [1.0, -2.0], average: [0.5, -1.5], squares: [0.04, 0.25], g: [2.0, 5.0], alpha: 0.2, t: 3}
  first-update:
    inputs:
      theta: [0.317, -1.129, 0.703]
      average: [0.0, 0.0, 0.0]
      squares: [0.0, 0.0, 0.0]
      g: [-300.0, 0.02, 7.0]
      alpha: 0.5
      t: 1
  tiny-gradient:  # only here does epsilon matter
    like: first-update
    inputs: {g: [3.0e-7, 1.0e-6, -5.0e-8]}

  three-rows:
    inputs:
      X: [[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]
      y: [2.0, 7.0, 8.5]
      theta: [0.5, 0.25]
      alpha: 0.02
      beta: 0.75
      iterations: 3
  overshoots:  # the cost rises on the way, and the run must go on all the same
    inputs:
      X: [[1, 2, -1], [1, 0, 3], [1, -3, 2], [1, 4, 1], [1, 1, -2]]
      y: [7, -2, 3, 9, 4]
      theta: [3.3, 0.4, -0.9]
      alpha: 0.15
      beta: 0.85
      iterations: 20
