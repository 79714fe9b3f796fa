"""What holds for every step of a run: its settings, and each quantity's formula and line of code."""

from msgspec import Struct

from gdlab.text import counted
from gdlab.trace import Run, Trace

PHASES = ("predict", "error", "gradient", "update")
PHASE_OF = {
    "prediction": "predict",
    "error": "error",
    "cost": "error",
    "gradient": "gradient",
    "next_theta": "update",
}
SCALES = {
    "2/n": ("(2/n) ", "2 / n * "),
    "1/n": ("(1/n) ", "1 / n * "),
    "2": ("2 ", "2 * "),
    "1": ("", ""),
}  # a convention in a formula, and in code

COST_HISTORY = {
    "before": "",
    "after": " This run's cost_history is noted after each update, so its first entry is the cost shown at step 1.",
    "none": "",
}


class Rule(Struct):
    formula: str
    code: str
    where: str = ""  # the place of the learner's own line; empty when the line is ours
    name: str = ""  # what the learner calls the quantity


def rules(run: Run) -> dict[str, Rule]:
    in_formula, in_code = SCALES[run.convention]
    found = {
        "prediction": Rule("ŷ = Xθ", "prediction = X @ theta"),
        "error": Rule("e = ŷ − y", "error = prediction - y"),
        "cost": Rule("J = (1/n) Σ e²", "cost = error @ error / n"),
        "gradient": Rule(f"g = {in_formula}Σ e·x", f"gradient = {in_code}X.T @ error"),
        "next_theta": Rule("θ ← θ − α·g", "theta = theta - alpha * gradient"),
    }
    for quantity, rule in found.items():
        rule.name = run.names.get(quantity, "")
        if line := run.code.get(quantity):
            rule.code, rule.where = line.text.strip(), line.where
        elif run.origin == "submission":
            rule.code = ""  # our line would be the answer to the exercise
    return found


def derivation(run: Run) -> list[tuple[str, str]]:
    """Where the gradient comes from: each line, and the reason for it."""
    lines = [
        ("J = (1/n) Σ e²", "The cost is the mean of the squared errors."),
        ("∂e²/∂e = 2e", "The power rule."),
        ("∂e/∂θ = x", "In e = ŷ − y, each parameter multiplies only its own x."),
        ("∂J/∂θ = (2/n) Σ e·x", "The chain rule joins the two, row by row."),
    ]
    if run.convention != "2/n":
        reason = f"This run puts {run.convention} for 2/n: the same direction, as if α were another size."
        lines.append((rules(run)["gradient"].formula, reason))
    return lines


def settings(trace: Trace) -> list[str]:
    run = trace.run
    facts = [
        counted(len(trace.y), "row"),
        "scaled" if run.mean else "",
        "" if run.bias else "no bias",
        "no single α" if run.alpha is None else f"α {run.alpha:g}",
        f"batches of {run.batch_size:,}" if run.batch_size else "",
    ]
    return list(filter(None, facts))


def caveats(run: Run) -> list[str]:
    """How a learner's own lines differ from the numbers beside them: an error of opposite sign, say."""
    return [] if run.origin == "optimizer" else run.notes


def last_step(trace: Trace) -> int:
    return max(len(trace) - 1, 0)


def step_range(trace: Trace) -> str:
    """What follows a step's number. Steps count from 0, so "999 of 1,000" would not look like the last."""
    return f"(0 to {last_step(trace)})" if len(trace) else "(no step taken)"


def step_advice(trace: Trace) -> str:
    return f"Give a step from 0 to {last_step(trace)}." + (" The last is also -1." if len(trace) else "")


def timing(run: Run) -> str:
    return "Step k shows θ before update k, and all that is computed from it." + COST_HISTORY[run.cost_history]
