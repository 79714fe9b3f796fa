version: 1
mistakes:
  # The limit

  limit-doubled:
    message: The limit is twice what it should be. It would be right for a lab that steps with 1/n.
    question: What are this lab's H and its limit for X = [[1]]?
    changes:
      - {in: stability_limit, replace: 2 / len(X), with: 1 / len(X)}

  limit-halved:
    message: This is 1/λ, the rate that lands on the bottom in one step. The limit is further out.
    question: At which alpha does a step land as high on the far side as it began?
    changes:
      - {in: stability_limit, replace: return 2, with: return 1}

  curvature-not-averaged:
    message: The limit is too small. It is that of an XᵀX which is not divided by the number of rows.
    question: What stands in front of XᵀX in H?
    changes:
      - {in: stability_limit, replace: 2 / len(X), with: ["2", "1"]}

  divide-by-feature-count:
    message: The limit is what dividing XᵀX by the number of columns gives. n is the number of rows.
    question: What does the cost average over?
    changes:
      - {in: stability_limit, replace: len(X), with: "X.shape[1]"}

  smallest-eigenvalue:
    message: This is the limit for the smallest eigenvalue. It is the steepest direction that overshoots first.
    question: Which eigenvalue belongs to the steepest direction?
    changes:
      - {in: stability_limit, replace: .max(), with: .min()}

  entry-for-eigenvalue:
    message: This is the limit for H's largest entry or its trace. It should be for the largest eigenvalue.
    question: Which NumPy function finds the eigenvalues?
    changes:
      - {in: stability_limit, replace: np.linalg.eigvalsh(H).max(), with: [H.max(), np.trace(H)]}

  curvature-for-limit:
    message: This is the curvature λ, or half of it, and not the limit.
    question: Should a steeper bowl allow a larger alpha, or a smaller one?
    changes:
      - in: stability_limit
        replace: 2 / np.linalg.eigvalsh(H).max()
        with: [np.linalg.eigvalsh(H).max(), np.linalg.eigvalsh(H).max() / 2]

  # Divergence

  nan-not-caught:
    message: A cost that has become NaN is taken for a healthy one.
    question: What should [90, 41, nan] give?
    changes:
      - {in: healthy_steps, replace: np.isnan(value), with: value == np.nan}

  waits-for-overflow:
    message: Only a cost that has overflowed counts as bad. A run has diverged long before that.
    question: What should [90, 41, 200] give?
    changes:
      - in: healthy_steps
        replace: value > cost_history[0] or np.isnan(value)
        with: [np.isnan(value), not np.isfinite(value)]

  any-rise-counts:
    message: The count ends at the first rise. It should end at the first cost that is above the starting one.
    question: Has a run diverged if it wobbles, far below its start?
    changes:
      - {in: healthy_steps, replace: "cost_history[0]", with: "cost_history[max(step - 1, 0)]"}

  equal-counts-as-diverged:
    message: A cost that only equals the first counts as bad. It has to be above it.
    question: What should [90, 41, 90] give?
    changes:
      - in: healthy_steps
        replace: value > cost_history[0]
        with: ["value >= cost_history[0]", "(step and value >= cost_history[0])"]

  counts-past-divergence:
    message: Low costs are still counted after the first bad one. The count should end there.
    question: What should [90, 200, 41] give?
    changes:
      - {in: healthy_steps, with: "return np.sum(cost_history <= cost_history[0])"}

  count-off-by-one:
    message: The count is out by one. The starting cost is healthy, and the first bad cost is not.
    question: What should [90, 41, 200] give? And [90, 41]?
    changes:
      - {in: healthy_steps, replace: return step, with: [return step + 1, return step - 1]}
      - {in: healthy_steps, replace: return len(cost_history), with: return len(cost_history) - 1}

  healthy-run-not-counted:
    message: A run that diverges is counted rightly, but one that never does is not.
    question: If no cost is bad, how many of them are healthy?
    changes:
      - {in: healthy_steps, replace: return len(cost_history), with: [return -1, return 0]}

  # Stopping

  change-keeps-sign:
    message: It stops as if the change in cost kept its sign, so that a large move one way passed for a small one.
    question: Is −500 less than the tolerance? Is it a small change?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: abs(change), with: [change, -change]}

  never-stops-early:
    message: The loop goes on after the cost has flattened out.
    question: At which update does the cost first change by less than the tolerance?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: abs(change), with: "cost_history[-1]"}

  stops-on-other-measure:
    message: The loop stops at the wrong moment. It should test the plain difference between the last two costs.
    question: At which update does the cost first change by less than the tolerance?
    parts: [theta]
    changes:
      - in: descend_until_flat
        replace: abs(change)
        with:
          - np.linalg.norm(gradient(X, y, theta))
          - abs(change) / cost_history[-2]
          - abs(cost_history[-1] - cost_history[0])

  stop-test-reversed:
    message: The loop stops while the cost is still changing, or goes on when it is not.
    question: Should the change be above the tolerance to stop, or below?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: < tolerance, with: "> tolerance"}

  last-update-dropped:
    message: The run's last update is missing from theta or from the history.
    question: Which theta and which cost should come last, once the change is small enough?
    changes:
      - {in: descend_until_flat, replace: break, with: "return theta, cost_history[:-1]"}
      - in: descend_until_flat
        with: |
          cost_history = [cost(X, y, theta)]
          for _ in range(iterations):
              moved = theta - alpha * gradient(X, y, theta)
              if abs(cost(X, y, moved) - cost_history[-1]) < tolerance:
                  break
              theta = moved
              cost_history.append(cost(X, y, theta))
          return theta, cost_history

  history-missing-start:
    message: The history lacks the cost at the start.
    question: What should the list hold before the first update?
    changes:
      - {in: descend_until_flat, replace: "return theta, cost_history", with: "return theta, cost_history[1:]"}
      - in: descend_until_flat
        with: |
          cost_history = []
          for _ in range(iterations):
              theta = theta - alpha * gradient(X, y, theta)
              cost_history.append(cost(X, y, theta))
              if cost_history[1:] and abs(cost_history[-1] - cost_history[-2]) < tolerance:
                  break
          return theta, cost_history

  iterations-off-by-one:
    message: A run that never flattens makes one update too few or too many.
    question: With iterations = 1, how many updates should there be, and how many costs?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: range(iterations), with: [range(iterations - 1), range(iterations + 1)]}

  return-inside-loop:
    message: The result is that of a single pass of the loop.
    question: How many passes should this case take?
    parts: [theta]
    changes:
      - {in: healthy_steps, replace: enumerate(cost_history), with: "enumerate(cost_history[:1])"}
      - {in: descend_until_flat, replace: range(iterations), with: range(1)}

  update-adds-gradient:
    message: Each step has the right size, but goes uphill.
    question: The gradient points towards a higher cost. Should a step go with it or against it?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: theta - alpha, with: theta + alpha}

  gradient-missing-2:
    message: Each step is half as long as it should be. This lab steps with 2/n.
    question: Could you call the gradient function that the file gives you?
    parts: [theta]
    changes:
      - {in: descend_until_flat, replace: alpha *, with: alpha / 2 *}

  mutates-argument:
    message: The result is right, but an array that the caller passed in is changed.
    question: What do the arguments hold after the call, and what did they hold before it?
    sign: changed-argument
    changes:
      - {in: descend_until_flat, replace: theta = theta - alpha, with: theta -= alpha}
