"""Put into words how a step differs from gradient descent."""

import numpy as np

from gdlab.capture.sink import Array, FoundFit
from gdlab.core.difference import describe
from gdlab.trace.compare import Departure

CAUSES = {
    "one-by-one": "The update is not simultaneous: one parameter changes, and the next one's gradient is "
    "worked out from the new value. Work out the whole gradient first, then update.",
    "broadcast": "Every prediction is compared with every y. NumPy broadcasts like this when a flat array "
    "meets a column: (n,) − (n, 1) has shape (n, n). Give both the same shape.",
    "nearly": "The move is close to the true one, but not equal: finite differences, rounding and a small "
    "penalty all do this.",
    "stale": "Every step repeats the first. The prediction, the error or the gradient is worked out only once: "
    "work them out inside the loop, from the new theta.",
    "bias-twice": "The prediction counts the bias twice: X has a column of ones, and θ[0] is added again.",
    "added-y": "The error is prediction + y, and should be prediction − y.",
    "subtracted-x": "The error is prediction − x, and should be prediction − y.",
}
MOST_DECIMALS = 6  # of a move that counts as rounded
UPHILL = (
    "The step goes uphill: it is along the gradient, and should be against it. "
    "Check the signs in the error and in the update."
)


def explain(found: FoundFit, alpha: float | None, step: int, theta: Array, moves: Array, gradient: Array) -> Departure:
    """`moves` has this step's move, and then those of the steps that follow it."""
    move = moves[0]
    due = -(alpha or abs(move @ gradient / (gradient @ gradient))) * gradient
    kind, cause = cause_of(found, moves, due)
    j = int(np.nan_to_num(np.abs(move - due) / (np.abs(move) + np.abs(due))).argmax())
    lands = f"θ[{j}] becomes {theta[j] + move[j]:.8g}, and descent would make it {theta[j] + due[j]:.8g}."
    return Departure(step, "next_theta", kind, f"{cause} {lands}")


def cause_of(found: FoundFit, moves: Array, due: Array) -> tuple[str, str]:
    move = moves[0]
    if found["evidence"] in CAUSES:
        return found["evidence"], CAUSES[found["evidence"]]
    names = np.array(["the bias"] * found["bias"] + [f"the weight of {name}" for name in found["features"]])
    wrong = ~np.isclose(move, due, rtol=1e-6, atol=0)
    if (still := wrong & (move == 0)).any():
        return "frozen", f"Nothing moves {' or '.join(names[still][:5])}, though the gradient is not zero there."
    if wrong.any():
        difference = describe(move[wrong], due[wrong], *found["X"].shape)
        if wrong.all() and (difference.factor or 0) < 0:
            return "uphill", UPHILL
        cut_short = difference.kind in ("truncation", "rounding") and stay_short(moves[:, wrong])
        if cut_short or difference.kind in ("sign", "factor", "nan"):
            return difference.kind, f"The move is wrong for {' and '.join(names[wrong][:5])}. {difference.message}"
    return "entry", "The move is not along the gradient of the squared error."


def stay_short(moves: Array) -> bool:
    """Whether they all have few decimals. From a start of 0, on typed data, any first move may look rounded."""
    return np.allclose(moves, moves.round(MOST_DECIMALS), rtol=0, atol=1e-11)
