"""Short texts about a whole run: its settings, and how its steps are counted."""

from gdlab.replay.explanation.names import short_name
from gdlab.replay.explanation.own_ways import class_names, has_named_classes
from gdlab.replay.explanation.penalty import penalty_of
from gdlab.replay.explanation.rules import share_text
from gdlab.text import counted
from gdlab.trace import Run, Trace

CLASS_WIDTH = 20


def settings_of(trace: Trace) -> list[str]:
    """The facts that go in a heading, such as "5 rows" and "α 0.1"."""
    run = trace.run
    facts = [counted(len(trace.y), "row")]
    if trace.test:
        facts.append(counted(len(trace.test.y), "test row"))
    if run.model == "logistic":
        facts.append(logistic_fact(run))
    if run.encoding and run.encoding.powers:
        facts.append(f"degree {max(map(len, run.encoding.powers))}")
    if run.mean:
        facts.append("scaled")
    if not run.bias:
        facts.append("no bias")
    if run.cost_scale != "1/n":
        facts.append(f"cost scale {run.cost_scale}")
    penalty = penalty_of(trace)
    if penalty:
        facts.append(f"penalty λ {penalty.strength}")
    if run.update == "momentum":
        facts.append(f"momentum β {share_text(run.beta)}")
    if run.update == "adam":
        facts += ["Adam", f"β₁ {share_text(run.beta)}", f"β₂ {share_text(run.beta2)}"]
    if run.rule is None:
        facts.append("no single α")
    else:
        facts.append(f"α {run.rule.alpha:g}")
    if run.batch_size:
        facts.append(f"batches of {run.batch_size:,}")
    return facts


def logistic_fact(run: Run) -> str:
    if not has_named_classes(run):
        return "logistic"
    return f"logistic (1 is {short_name(class_names(run)[1], CLASS_WIDTH, '...')})"


def caveats_of(run: Run) -> list[str]:
    """What the tracer noted of a learner's run: a rate that changes, say."""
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
    if run.update == "adam":
        note += " Adam's t counts the updates from 1, so it is k + 1."
    if run.cost_history == "after":
        note += " This run's cost_history is noted after each update, so its first entry is the cost shown at step 1."
    return note
