"""What capture found, or why it found nothing."""

from collections.abc import Callable
from typing import Any

from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import FileLine, Miss
from gdlab.capture.verify.build import Capture, TraceBuilder
from gdlab.core.difference import shape_text
from gdlab.errors import InputError
from gdlab.trace import CodeLine
from gdlab.trace.summary import summary, summary_record

ROLES = ("theta", "X", "y", "alpha", "prediction", "error", "gradient", "cost")
SERIOUSNESS = ("shape", "not-finite", "fault", "ambiguous", "one-row", "steady", "no-data")

ON_THE_COMMAND_LINE = (
    "If it is linear regression, name its variables, as in --theta b,w --x X --y y, or record it with gdlab.Recorder."
)
IN_PYTHON = 'If it is linear regression, name its variables with theta="b,w", x="X", y="y", or use gdlab.Recorder.'
ALREADY_NAMED = (
    "Check the names. The loop must change theta, and see x and y with the same number of rows. "
    "Theta has one entry for each column of x, and may have one more for the bias."
)


def findings(capture: Capture) -> str:
    trace, run = capture.trace, capture.trace.run
    rows = []
    for role in ROLES:
        line = run.code.get("next_theta" if role == "theta" else role)
        known = role in run.names if role in ("X", "y", "alpha") else role in trace.recorded
        held = "recorded" if known else "derived"
        rows.append((role, run.names.get(role, "–"), held, line.where if line else ""))
    width = max(len(row[1]) for row in rows)
    table = [f"  {role:<12}{name:<{width}}  {held:<10}{where}".rstrip() for role, name, held, where in rows]
    return "\n".join([f"Found in the loop at {capture.loop}", *table, "", summary(trace)])


def findings_record(capture: Capture) -> dict[str, Any]:
    departure = capture.departure
    return {
        **summary_record(capture.trace),
        "loop": capture.loop,
        "names": capture.trace.run.names,
        "recorded": sorted(capture.trace.recorded),
        "batch_size": capture.trace.run.batch_size,
        "departure": departure and {"step": departure.step, "kind": departure.kind, "message": departure.message},
    }


def remedy_for(pointers: Pointers, how_to_name: str) -> str:
    return ALREADY_NAMED if pointers.complete else how_to_name


def captures_of(builder: TraceBuilder, remedy: str) -> list[Capture]:
    """At least one, or the reason why there is none."""
    if builder.error:
        raise builder.error
    if builder.captures:
        return builder.captures
    # Of loops that are equally puzzling, the outermost ends its probe last.
    miss = min(reversed(builder.misses), key=lambda miss: SERIOUSNESS.index(miss["why"]), default=None)
    cause = (
        why_missed(miss, builder.code_at)
        if miss
        else "No for or while loop kept updating Python, NumPy or pandas numbers. "
        "The tensors of PyTorch, TensorFlow and JAX are not read."
    )
    own_fault = miss and miss["why"] in ("shape", "not-finite")
    raise InputError(f"No trace of {builder.name}. {cause}", "Mend that and trace it again." if own_fault else remedy)


def other_troubles(builder: TraceBuilder) -> list[str]:
    """Loops that look like fits gone wrong. Any script has loops that merely change numbers."""
    fitted = {capture.loop for capture in builder.captures}
    return [
        why_missed(miss, builder.code_at)
        for miss in builder.misses
        if miss["why"] not in ("steady", "no-data") or builder.code_at(miss["loop"]).where in fitted
    ]


def why_missed(miss: Miss, code_at: Callable[[FileLine], CodeLine]) -> str:
    loop, names = f"loop at {code_at(miss['loop']).where}", ", ".join(miss["names"])
    if miss["why"] == "shape":
        before, after = (shape_text(tuple(shape)) for shape in miss["shapes"])
        return (
            f"In step 0 of the {loop}, {names} turns from {before} into {after}. Either a sum is missing, or "
            "NumPy has broadcast a flat array against a column: (n,) − (n, 1) has shape (n, n)."
        )
    return {
        "not-finite": f"In step 0 of the {loop}, {names} becomes NaN or infinite. Look for gaps in the data, "
        "and for a column that was scaled by a deviation of 0.",
        "steady": f"The {loop} moves {names} by the same amount in every pass. "
        "Are the prediction and the gradient worked out inside the loop?",
        "one-row": f"The {loop} moves {names} by the gradient of the same single row in every pass. "
        "Should the gradient be a sum over all the rows?",
        "fault": f"gdlab failed while reading the {loop}: {names}.",
        "ambiguous": f"The {loop} changes {names}, and more than one set of data would explain how.",
        "no-data": f"The {loop} changes {names}, but not by least squares on any data in sight. "
        "Logistic regression, networks and other models cannot be traced.",
    }[miss["why"]]
