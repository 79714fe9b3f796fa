"""Say what capture found, or why it found nothing."""

from typing import Any

from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import Miss
from gdlab.capture.verify.build import Capture, CodeAt, TraceBuilder
from gdlab.core.difference import shape_text
from gdlab.errors import InputError
from gdlab.trace import Trace
from gdlab.trace.summary import summary, summary_record

ROLES = ("theta", "X", "y", "alpha", "prediction", "error", "gradient", "cost")

MOST_SERIOUS_FIRST = (
    *("shape", "not-finite", "fault", "unfamiliar", "ambiguous", "one-row", "one-class", "matrix"),
    *("second-model", "steady", "no-match", "no-data", "still", "no-table"),
)
# Any script has loops that merely change numbers.
ORDINARY = ("steady", "still", "no-match", "no-data", "no-table", "matrix")
MISS_MESSAGES = {
    "shape": "In step 0 of the {loop}, {names} turns from {shapes[0]} into {shapes[1]}.",
    "not-finite": "In step 0 of the {loop}, {names} becomes NaN or infinite.",
    "second-model": "The {loop} also updates {names}. gdlab follows one model in a loop, and --theta says which.",
    "still": "The {loop} has an update for {names}, but its first passes change nothing.",
    "steady": "The {loop} moves {names} by the same amount in every pass.",
    "one-row": "The {loop} moves {names} by the gradient of the same single row in every pass.",
    "fault": "gdlab failed while reading the {loop}: {names}.",
    "ambiguous": "The {loop} changes {names}, and more than one set of data would explain how.",
    "one-class": "The {loop} moves {names} as logistic regression would, but its first rows are all of one class.",
    "unfamiliar": "The {loop} fits {names} to data by a method that gdlab cannot follow, so it is not judged.",
    "matrix": "The {loop} changes {names}, {shapes[0]}, as softmax regression, several targets or a network would.",
    "no-table": "The {loop} changes {names}, and reads no table of data. "
    "The minimum of a function with no data cannot be traced.",
    "no-match": "The {loop} changes {names}, but gdlab could not match that to linear or logistic regression "
    "on any data in sight.",
    "no-data": "The {loop} changes {names}, but not by least squares on any data in sight.",
}
WHAT_IS_FOLLOWED = (
    "gdlab follows linear and logistic regression, with or without an L2 penalty, by plain descent, momentum or Adam."
)
NO_LOOP = (
    "No for or while loop kept updating Python, NumPy or pandas numbers. "
    "The tensors of PyTorch, TensorFlow and JAX are not read."
)

# What to try if there is no trace.
ON_THE_COMMAND_LINE = (
    "If it is linear or logistic regression, name its variables, as in --theta b,w --x X --y y, "
    "or record it with gdlab.Recorder."
)
IN_PYTHON = (
    'If it is linear or logistic regression, name its variables with theta="b,w", x="X", y="y", or use gdlab.Recorder.'
)
ALREADY_NAMED = (
    "Check the names. The loop must change theta, and see x and y with the same number of rows. "
    "Theta has one entry for each column of x, and may have one more for the bias."
)


def findings(capture: Capture) -> str:
    """A table of the variable that plays each role, and then the run's summary."""
    trace = capture.trace
    names = trace.run.names
    variables = {role: names.get(role, "–") for role in ROLES}
    width = max(map(len, variables.values()))
    lines = [f"Found in the loop at {capture.loop}"]
    for role, variable in variables.items():
        origin = "recorded" if is_recorded(trace, role) else "derived"
        quantity = "next_theta" if role == "theta" else role
        code = trace.run.code.get(quantity)
        where = code.where if code else ""
        row = f"  {role:<12}{variable:<{width}}  {origin:<10}{where}"
        lines.append(row.rstrip())
    lines += ["", summary(trace)]
    return "\n".join(lines)


def is_recorded(trace: Trace, role: str) -> bool:
    if role in ("X", "y", "alpha"):  # these are settings, which no step holds
        return role in trace.run.names
    return role in trace.recorded


def findings_record(capture: Capture) -> dict[str, Any]:
    """The findings, for JSON."""
    trace = capture.trace
    departure = None
    if capture.departure:
        departure = {
            "step": capture.departure.step,
            "kind": capture.departure.kind,
            "message": capture.departure.message,
        }
    record = summary_record(trace)
    if capture.unfollowed is not None and not trace.run.remembers:
        record["rule"] = None
    return {
        **record,
        "unfollowed": capture.unfollowed,
        "parameter_names": trace.run.parameter_names,
        "loop": capture.loop,
        "names": trace.run.names,
        "recorded": sorted(trace.recorded),
        "batch_size": trace.run.batch_size,
        "departure": departure,
    }


def remedy_for(pointers: Pointers, how_to_name: str) -> str:
    return ALREADY_NAMED if pointers.is_complete else how_to_name


def captures_of(builder: TraceBuilder, remedy: str) -> list[Capture]:
    """The builder's fits. If it has none, raise an InputError that says why."""
    if builder.error:
        raise builder.error
    if builder.captures:
        return builder.captures
    cause = NO_LOOP
    miss = likeliest_miss(builder)
    if miss:
        cause = why_missed(miss, builder.code_at)
        if miss["why"] in ("shape", "not-finite"):
            remedy = "Mend that and trace it again."
        elif miss["why"] == "still":
            remedy = "A trace needs theta to move. Check the gradient and the rate, or start from another theta."
        elif miss["why"] in ("unfamiliar", "matrix"):
            remedy = WHAT_IS_FOLLOWED
    raise InputError(f"No trace of {builder.name}. {cause}", remedy)


def likeliest_miss(builder: TraceBuilder) -> Miss | None:
    """Of loops that are equally puzzling, this takes the outermost, which ends its probe last."""
    return min(reversed(builder.misses), key=rank_of_miss, default=None)


def why_ended_with_no_trace(builder: TraceBuilder) -> str:
    """What to say of a script that failed. Mending the failure may gain nothing, if its loop had already run."""
    miss = likeliest_miss(builder)
    if miss is None:
        return f"No trace of {builder.name}: it ended before any descent was found."
    return f"No trace of {builder.name}, which ended early. {why_missed(miss, builder.code_at)}"


def rank_of_miss(miss: Miss) -> int:
    return MOST_SERIOUS_FIRST.index(miss["why"])


def other_troubles(builder: TraceBuilder) -> list[str]:
    """A sentence on each loop that looks like a fit gone wrong."""
    loops_with_a_fit = {capture.loop for capture in builder.captures}
    troubles = []
    for miss in builder.misses:
        loop = builder.code_at(miss["loop"]).where
        is_ordinary = miss["why"] in ORDINARY and not miss.get("has_a_rate")
        if not is_ordinary or (loop in loops_with_a_fit and miss["why"] != "still"):
            troubles.append(why_missed(miss, builder.code_at))
    return troubles


def why_missed(miss: Miss, code_at: CodeAt) -> str:
    where = code_at(miss["loop"]).where
    names = ", ".join(miss["names"])
    shapes = [shape_text(tuple(shape)) for shape in miss["shapes"]]
    message = MISS_MESSAGES[miss["why"]]
    sentence = message.format(loop=f"loop at {where}", names=names, shapes=shapes)
    return f"{sentence} {miss['seen']}".rstrip()
