"""Short texts about a whole run: its settings, and how its steps are counted."""

from gdlab.text import counted
from gdlab.trace import Run, Trace


def settings_of(trace: Trace) -> list[str]:
    """The facts that go in a heading, such as "5 rows" and "α 0.1"."""
    run = trace.run
    facts = [counted(len(trace.y), "row")]
    if run.mean:
        facts.append("scaled")
    if not run.bias:
        facts.append("no bias")
    if run.rule is None:
        facts.append("no single α")
    else:
        facts.append(f"α {run.rule.alpha:g}")
    if run.batch_size:
        facts.append(f"batches of {run.batch_size:,}")
    return facts


def caveats_of(run: Run) -> list[str]:
    """How a learner's own lines differ from the numbers beside them: an error of opposite sign, say."""
    if run.origin == "optimizer":
        return []
    return run.notes


def last_step(trace: Trace) -> int:
    return max(len(trace) - 1, 0)


def step_range(trace: Trace) -> str:
    """What follows a step's number. Steps count from 0, so "999 of 1,000" would not look like the last."""
    if len(trace) == 0:
        return "(no step taken)"
    return f"(0 to {last_step(trace)})"


def step_advice(trace: Trace) -> str:
    """What to tell someone who asked for a step that does not exist."""
    advice = f"Give a step from 0 to {last_step(trace)}."
    if len(trace) > 0:
        advice += " The last is also -1."
    return advice


def timing_note(run: Run) -> str:
    """Which side of its update a step's numbers are on."""
    note = "Step k shows θ before update k, and all that is computed from it."
    if run.cost_history == "after":
        note += " This run's cost_history is noted after each update, so its first entry is the cost shown at step 1."
    return note
