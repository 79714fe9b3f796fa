"""Put into words how a step differs from gradient descent."""

import numpy as np

from gdlab.capture.sink import Array, Found
from gdlab.difference import describe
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
}
UPHILL = (
    "The step goes uphill: it is along the gradient, and should be against it. "
    "Check the signs in the error and in the update."
)


def explain(found: Found, alpha: float | None, step: int, theta: Array, move: Array, gradient: Array) -> Departure:
    due = -(alpha or abs(move @ gradient / (gradient @ gradient))) * gradient
    kind, cause = cause_of(found, move, due)
    j = int(np.nan_to_num(np.abs(move - due) / (np.abs(move) + np.abs(due))).argmax())
    lands = f"θ[{j}] becomes {theta[j] + move[j]:.8g}, and descent would make it {theta[j] + due[j]:.8g}."
    return Departure(step, "next_theta", kind, f"{cause} {lands}")


def cause_of(found: Found, move: Array, due: Array) -> tuple[str, str]:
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
        if difference.kind in ("sign", "factor", "truncation", "rounding", "nan"):
            return difference.kind, f"The move is wrong for {' and '.join(names[wrong][:5])}. {difference.message}"
    return "entry", "The move is not along the gradient of the squared error."
