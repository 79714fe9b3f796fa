import numpy as np


def is_stochastic_descent(result, y, tx, initial_w, max_iters, gamma):
    w, loss = result
    assert np.shape(w) == initial_w.shape and np.shape(loss) == (), "Return w as a flat array, and then one number."
    assert np.allclose(loss, np.mean((y - tx @ w) ** 2) / 2), "The loss is not that of your w on all the rows."
    if max_iters > 4:
        assert loss < 1e-3, f"A line fits these rows exactly, but the loss is still {loss:.3g}."
        return
    ends = [initial_w]
    for _ in range(max_iters):
        ends = [end + gamma * (target - row @ end) * row for end in ends for row, target in zip(tx, y)]
    assert any(np.allclose(w, end) for end in ends), f"No {max_iters} steps, each on one row, end at your w."
