"""Put into words why a step is not gradient descent."""

import numpy as np

from gdlab.capture.sink import FoundFit
from gdlab.capture.verify.expected import Moves
from gdlab.core.difference import describe
from gdlab.core.objective import Array
from gdlab.text import with_and
from gdlab.trace.compare import Departure

# For the slips that the search itself has recognised, by its kind of evidence.
CAUSES = {
    "one-by-one": "The update is not simultaneous: one parameter changes, and the next one's gradient is "
    "worked out from the new value. Work out the whole gradient first, then update.",
    "broadcast": "Every prediction is compared with every y. NumPy broadcasts like this when a flat array "
    "meets a column: (n,) − (n, 1) has shape (n, n). Give both the same shape.",
    "penalty-sign": "The penalty has the wrong sign: it pushes theta away from 0, and should pull it towards 0.",
    "nearly": "The move is close to the true one, but not equal.",
    "stale": "Every step repeats the first. Each should follow the gradient at the new theta.",
    "bias-twice": "The prediction counts the bias twice: X has a column of ones, and θ[0] is added again.",
    "added-y": "The error is prediction + y, and should be prediction − y.",
    "subtracted-x": "The error is prediction − x, and should be prediction − y.",
}
MOST_NAMES = 5  # of parameters, in one message
MOST_DECIMALS = 6  # of a move that counts as rounded
UPHILL = "The step goes uphill: it is along the gradient, and should be against it."


def explain(
    found: FoundFit, alpha: float | None, step: int, moves: Moves, row: int, entry_places: list[str]
) -> Departure:
    """Word the departure of a step, which is in this row of the moves. `entry_places` may locate each update."""
    theta = moves.theta[row]
    move = moves.move[row]
    alpha = alpha or nearest_rate(move, moves.heading[row])
    expected = -alpha * moves.heading[row]
    from_here_on = moves.move[row:]
    kind, cause = cause_of(found, from_here_on, expected)
    if found["evidence"] not in CAUSES:
        mixed_up = mixed_up_entries(moves, alpha, entry_places)
        if mixed_up:
            kind, cause = "entry", mixed_up

    j = worst_entry(move, expected)
    actual_value = theta[j] + move[j]
    expected_value = theta[j] + expected[j]
    effect = f"θ[{j}] becomes {actual_value:.8g}, and descent would make it {expected_value:.8g}."
    return Departure(step, "next_theta", kind, f"{cause} {effect}")


def nearest_rate(move: Array, heading: Array) -> float:
    """The rate that goes as far along the heading as this move does."""
    return float(abs((move @ heading) / (heading @ heading)))


def mixed_up_entries(moves: Moves, alpha: float, entry_places: list[str]) -> str:
    """A sentence on an entry whose right move is added to another entry's value, in every step. Else ""."""
    if len(moves.theta) < 3:
        return ""
    started_from = moves.theta + moves.move + alpha * moves.heading
    for entry in np.flatnonzero(moves.against(alpha).wrong.any(axis=0)):
        for thetas in (moves.theta, moves.theta + moves.move):  # the other entry may have moved already
            is_source = np.isclose(thetas, started_from[:, [entry]], rtol=1e-9, atol=1e-12).all(axis=0)
            is_source &= thetas.any(axis=0)
            is_source[entry] = False
            if is_source.any():
                where = f", at {entry_places[entry]}" if entry_places else ""
                return f"θ[{entry}] is updated from θ[{is_source.argmax()}], and not from its own old value{where}."
    return ""


def worst_entry(move: Array, expected: Array) -> int:
    sizes = np.abs(move) + np.abs(expected)
    relative_gaps = np.abs(move - expected) / sizes
    return int(np.nan_to_num(relative_gaps).argmax())


def cause_of(found: FoundFit, moves: Array, expected: Array) -> tuple[str, str]:
    """The kind of a slip, and a sentence on it. `moves` has the wrong move, and then those that follow it."""
    evidence = found["evidence"]
    if evidence in CAUSES:
        return evidence, CAUSES[evidence]

    move = moves[0]
    is_wrong = ~np.isclose(move, expected, rtol=1e-6, atol=0)
    is_frozen = is_wrong & (move == 0)
    if is_frozen.any():
        names = " or ".join(parameter_names(found, is_frozen))
        return "frozen", f"Nothing moves {names}, though the gradient is not zero there."

    if is_wrong.any():
        difference = describe(move[is_wrong], expected[is_wrong])
        is_reversed = difference.factor is not None and difference.factor < 0
        if is_wrong.all() and is_reversed:
            return "uphill", UPHILL
        looks_rounded = difference.kind in ("truncation", "rounding")
        is_rounded = looks_rounded and have_few_decimals(moves[:, is_wrong])
        if is_rounded or difference.kind in ("sign", "factor", "nan"):
            names = with_and(parameter_names(found, is_wrong))
            return difference.kind, f"The move is wrong for {names}. {difference.message}"
    loss = "log loss" if found["settings"].get("model") == "logistic" else "squared error"
    with_penalty = " with its penalty" if found["settings"].get("l2") else ""
    return "entry", f"The move is not along the gradient of the {loss}{with_penalty}."


def parameter_names(found: FoundFit, is_wanted: Array) -> list[str]:
    names = [f"the weight of {feature}" for feature in found["features"]]
    if found["bias"]:
        names.insert(0, "the bias")
    wanted = [names[entry] for entry in np.flatnonzero(is_wanted)]
    if len(wanted) > MOST_NAMES:
        wanted[MOST_NAMES - 1 :] = [f"{len(wanted) - MOST_NAMES + 1} more"]
    return wanted


def have_few_decimals(moves: Array) -> bool:
    """Whether all the moves look rounded. From a start of 0, on typed data, any first move may."""
    rounded = moves.round(MOST_DECIMALS)
    return np.allclose(moves, rounded, rtol=0, atol=1e-11)
