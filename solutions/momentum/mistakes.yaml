version: 1
mistakes:
  # One step with momentum

  velocity-averaged:
    message: The gradient is multiplied by 1 − β on its way into the velocity. Some courses do so; this one adds all of g.
    question: From rest, what should the velocity be after one step?
    changes:
      - {in: momentum_step, replace: + g, with: + (1 - beta) * g}

  rate-inside-velocity:
    message: The velocity has alpha in it. Some courses keep it that way; in this one alpha comes in only when theta moves.
    question: From rest, what should the velocity be after one step?
    parts: [velocity]
    changes:
      - in: momentum_step
        with:
          - |
            velocity = beta * velocity + alpha * g
            return theta - velocity, velocity
          - |
            velocity = beta * velocity - alpha * g
            return theta + velocity, velocity

  steps-with-old-velocity:
    message: theta moves by the old velocity, so this step's gradient has no effect on it yet.
    question: From rest, should the first step move theta?
    changes:
      - {in: momentum_step, with: "return theta - alpha * velocity, beta * velocity + g"}

  steps-with-gradient:
    message: The velocity is right, but theta moves by alpha times the gradient, as in plain descent.
    question: What is the velocity for?
    changes:
      - {in: momentum_step, replace: alpha * velocity, with: alpha * g}

  old-velocity-returned:
    message: theta is right, but the velocity comes back as it went in.
    question: Which velocity does the next step need?
    changes:
      - {in: momentum_step, with: "return theta - alpha * (beta * velocity + g), velocity"}

  velocity-never-fades:
    message: All of the old velocity is kept, whatever beta is.
    question: With beta = 0, what should the new velocity be?
    changes:
      - {in: momentum_step, replace: beta * velocity, with: velocity}

  beta-on-gradient:
    message: beta multiplies the gradient. It should multiply only the old velocity.
    question: With beta = 0, what should the new velocity be?
    changes:
      - {in: momentum_step, replace: beta * velocity + g, with: [velocity + beta * g, beta * (velocity + g)]}

  velocity-subtracts-gradient:
    message: The gradient is taken off the velocity. In this course it is added, and the minus comes when theta moves.
    question: From rest, what should the velocity be after one step?
    parts: [velocity]
    changes:
      - {in: momentum_step, replace: + g, with: "- g"}

  update-adds-gradient:
    message: The step has the right size, but goes the wrong way.
    question: The gradient points towards a higher cost. Should a step from rest go with it or against it?
    changes:
      - {in: momentum_step, replace: theta - alpha, with: theta + alpha}
      - {in: adam_step, replace: theta - alpha, with: theta + alpha}

  learning-rate-left-out:
    message: theta moves as if alpha were 1, whatever it is.
    question: If alpha is halved, what should happen to the step?
    changes:
      - {in: momentum_step, replace: "alpha * ", with: ""}
      - {in: adam_step, replace: "alpha * ", with: ""}

  beta-hard-coded:
    message: It runs with β = 0.9, whatever beta it is given.
    question: What should change when it is given another beta?
    changes:
      - {in: momentum_step, replace: beta * velocity, with: BETA1 * velocity}
      - {in: momentum_descent, replace: "alpha, beta)", with: "alpha, BETA1)"}

  # One step of Adam

  no-bias-correction:
    message: The step is that of the two averages as they are, with no correction for their start at zero.
    question: At t = 1, how far should each parameter move?
    changes:
      - {in: adam_step, replace: fair_average / (np.sqrt(fair_squares), with: average / (np.sqrt(squares)}

  one-average-not-corrected:
    message: The step is that of only one average corrected. Both start at zero, so both need it.
    question: At t = 1, what should m̂ and ŝ be, in terms of g?
    changes:
      - {in: adam_step, replace: alpha * fair_average, with: alpha * average}
      - {in: adam_step, replace: np.sqrt(fair_squares), with: np.sqrt(squares)}

  corrected-averages-returned:
    message: theta is right, but the averages come back corrected. The next step would correct them a second time.
    question: Which of m and m̂ does the lesson's first line start from?
    changes:
      - {in: adam_step, replace: "return theta, average, squares", with: "return theta, fair_average, fair_squares"}

  correction-ignores-t:
    message: Every update gets the correction of the first, 1 − β. It should be 1 − βᵗ, which fades as t grows.
    question: After a thousand updates, how much correction is still needed?
    changes:
      - in: adam_step
        replace: &corrected fair_average / (np.sqrt(fair_squares)
        with: average / (1 - BETA1) / (np.sqrt(squares / (1 - BETA2))
      - {in: adam_descent, replace: "alpha, t)", with: "alpha, 1)"}

  correction-misplaced-power:
    message: The correction divides by (1 − β)ᵗ. It should divide by 1 − βᵗ.
    question: What should the divisor come close to, as t grows?
    changes:
      - {in: adam_step, replace: *corrected, with: average / (1 - BETA1) ** t / (np.sqrt(squares / (1 - BETA2) ** t)}

  correction-with-other-beta:
    message: One average is corrected with the other's β.
    question: At t = 1, what must s be divided by to give g²?
    changes:
      - {in: adam_step, replace: BETA2**t, with: BETA1**t}
      - {in: adam_step, replace: BETA1**t, with: BETA2**t}

  count-one-ahead:
    message: The correction is that of the update after this one. The first update has t = 1.
    question: Which power of β should the very first correction have?
    changes:
      - in: adam_step
        replace: *corrected
        with: average / (1 - BETA1 ** (t + 1)) / (np.sqrt(squares / (1 - BETA2 ** (t + 1)))
      - {in: adam_descent, replace: "alpha, t)", with: "alpha, t + 1)"}

  average-is-a-sum:
    message: An average takes in the whole of the new value, as momentum's velocity does. Adam takes 1 − β of it.
    question: If g were 5 at every step, what should m come close to?
    parts: [average, squares]
    changes:
      - {in: adam_step, replace: (1 - BETA1) * g, with: g}
      - {in: adam_step, replace: (1 - BETA2) * g, with: g}

  squares-with-first-beta:
    message: The average of the squares is updated with β₁. It has its own, β₂.
    question: Which of the two averages should have the longer memory?
    parts: [squares]
    changes:
      - in: adam_step
        replace: BETA2 * squares + (1 - BETA2)
        with: [BETA1 * squares + (1 - BETA1), BETA2 * squares + (1 - BETA1), BETA1 * squares + (1 - BETA2)]

  gradient-not-squared:
    message: The second average takes in the gradient, or twice it. It should take in its square.
    question: Can an entry of s be negative?
    parts: [squares]
    changes:
      - {in: adam_step, replace: g**2, with: [g, g * 2]}

  squares-merged:
    message: The squared gradients are merged into one number. Each parameter should keep its own.
    question: How can a parameter with a small gradient get as long a step as one with a large gradient?
    parts: [squares]
    changes:
      - {in: adam_step, replace: g**2, with: [(g @ g), np.mean(g**2)]}

  caret-for-power:
    message: In Python ^ is exclusive or, not a power.
    question: How does Python spell "to the power of"?
    raises: 'bitwise_xor|for \^'
    changes:
      - {in: adam_step, replace: g**2, with: (g ^ 2)}
      - {in: adam_step, replace: BETA1**t, with: (BETA1 ^ t)}

  root-left-out:
    message: The step divides by ŝ. It should divide by its square root.
    question: If every gradient were ten times as large, should the step change?
    changes:
      - {in: adam_step, replace: np.sqrt(fair_squares), with: fair_squares}

  epsilon-inside-root:
    message: The step is that of √(ŝ + ε). It should have √ŝ + ε, which differs where the gradient is tiny.
    question: What is the square root of 10⁻⁸?
    changes:
      - {in: adam_step, replace: np.sqrt(fair_squares) + EPSILON, with: np.sqrt(fair_squares + EPSILON)}

  epsilon-not-in-divisor:
    message: The step divides by √ŝ with no ε added to it. That shows where the gradient is tiny, and a gradient of 0 would give 0/0.
    question: What should happen to a parameter whose gradient has always been 0?
    changes:
      - {in: adam_step, replace: (np.sqrt(fair_squares) + EPSILON), with: [np.sqrt(fair_squares), np.sqrt(fair_squares) + EPSILON]}

  gradient-for-average:
    message: The step has the gradient on top of the fraction. It should have m̂, the corrected average.
    question: Where does your step use the first average?
    changes:
      - {in: adam_step, replace: alpha * fair_average, with: alpha * g}

  # The loops

  memory-not-carried:
    message: The steps are those of a memory that is back at zero for each update.
    question: What should the second update remember of the first?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: "theta, velocity = ", with: "theta, _ = "}
      - {in: adam_descent, replace: "theta, average, squares = ", with: "theta, _, _ = "}

  memory-starts-off-zero:
    message: The steps are those of a memory that does not start at zeros.
    question: Before the first step, how many gradients are there to remember?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: np.zeros(len(theta)), with: [np.ones(len(theta)), theta, "gradient(X, y, theta)"]}
      - {in: adam_descent, replace: squares = np.zeros, with: squares = np.ones}

  adam-blows-up:
    message: It blows up or gives NaN. Two ways to that in Adam are a first update with t = 0, and a negative s under the root.
    question: What are t, average and squares when the first two updates begin?
    overflows: true
    raises: division by zero
    changes:
      - {in: adam_descent, replace: "range(1, iterations + 1)", with: range(iterations)}
      - {in: adam_descent, replace: "theta, average, squares = ", with: "theta, squares, average = "}

  count-is-the-total:
    message: Every update is corrected as if it were the last. t should count 1, 2, 3, …
    question: Which t does the first update get?
    parts: [theta]
    changes:
      - {in: adam_descent, replace: "alpha, t)", with: "alpha, iterations)"}

  stale-gradient:
    message: The steps are those of the first gradient, used again and again.
    question: At which theta should the second step's gradient be worked out?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: &fresh "g = gradient(X, y, theta)", with: &stale "g = g if cost_history[1:] else gradient(X, y, theta)"}
      - {in: adam_descent, replace: *fresh, with: *stale}

  gradient-looks-ahead:
    message: These are the steps of Nesterov's momentum, which takes the gradient further on. This lab takes it at theta.
    question: At which theta does the lesson work out g?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: *fresh, with: "g = gradient(X, y, theta - alpha * beta * velocity)"}

  gradient-missing-2:
    message: The steps are those of a gradient with 1/n. This lab steps with 2/n.
    question: Could you call the gradient function that the file gives you?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: *fresh, with: "g = gradient(X, y, theta) / 2"}

  history-after-update:
    message: The history is one step ahead. It holds the cost after each update, and should hold the cost before.
    question: What should the first entry be, before theta has moved at all?
    changes:
      - {in: momentum_descent, replace: &ending "return theta, cost_history", with: &ahead "return theta, [*cost_history, cost(X, y, theta)][1:]"}
      - {in: adam_descent, replace: *ending, with: *ahead}

  iterations-off-by-one:
    message: The loop makes one update too few or too many.
    question: With iterations = 1, how many times does its body run?
    parts: [theta]
    changes:
      - {in: momentum_descent, replace: range(iterations), with: [range(iterations - 1), range(iterations + 1)]}
      - {in: adam_descent, replace: iterations + 1, with: [iterations, iterations + 2]}

  return-inside-loop:
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    changes:
      - {in: momentum_descent, replace: range(iterations), with: range(1)}
      - {in: adam_descent, replace: iterations + 1, with: "2"}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: momentum_step, replace: velocity = beta, with: "velocity[:] = beta"}
      - {in: adam_step, replace: theta = theta - alpha, with: theta -= alpha}
