"""Whether a limit of gdlab's own, and no fault of the learner's, may be why a measure is not right.

Each answer is a diagnosis that says what was seen. It leaves the task for a person to mark.
"""

import ast
import re

from gdlab.capture.sink import MOST_FITS
from gdlab.text import counted
from grader.execute.runner.gallery import MAX_CURVES
from grader.execute.runner.script import MAX_PRINTED, MAX_VARIABLES
from grader.exercise.spec import Measure
from grader.records.result import Diagnosis
from grader.tasks.scripts.breakage import MENTIONS, Breakage, breakages, knocked_on
from grader.tasks.scripts.plot import AXES
from grader.tasks.scripts.untraced import untraced_results
from grader.tasks.scripts.verdict import line_with, unjudged
from grader.tasks.scripts.work import Work

OTHER_PLOTTERS = {
    "altair", "bokeh", "bqplot", "holoviews", "hvplot", "lets_plot", "livelossplot", "plotext", "plotly", "plotnine",
    "pygal", "pygame", "pyqtgraph", "streamlit", "tkinter", "turtle",
}  # fmt: skip
# They leave code to be run by a window or a widget, and there is none here.
CALLBACKS = re.compile(r"\b(FuncAnimation|interact|interactive|interact_manual|mainloop|on_click|on_clicked)\b")
# They repeat code with no loop that the tracer could hook.
HIDDEN_LOOPS = re.compile(r"\b(reduce|accumulate|Thread|ThreadPoolExecutor|njit|jit)\b|\[.*:=.*\bfor\b")
COMMAND_LINE = re.compile(r"\b(argv|parse_args|parse_known_args)\b")
OMITTED_RESULTS = {
    "output": f"The script prints more than the last {MAX_PRINTED:,} characters that gdlab searches.",
    "files": "The script writes a file, which gdlab does not read.",
    "variables": f"The script keeps more than the {MAX_VARIABLES:,} variables that gdlab searches.",
}


def limit_on(work: Work, measure: Measure, found: Diagnosis) -> Diagnosis | None:
    """`found` is what seems to be wrong with this measure."""
    if measure in ("data", "steps"):
        return limit_on_descent(work, found) if work.seen else why_no_descent(work)
    if broke := line_in_the_way(work, measure, absent=found.id == "todo"):
        return broke.diagnosis
    if measure == "cost-plot":
        return limit_on_plot(work, found)
    for omitted in work.run.report.omitted:
        if omitted in OMITTED_RESULTS and (found.id == "todo" or omitted == "output"):
            return unjudged("not-read", f"This result was not found. {OMITTED_RESULTS[omitted]}")
    return None


def why_no_descent(work: Work) -> Diagnosis | None:
    run = work.run
    if run.stop:
        reason = "it is larger than gdlab can follow" if run.stop.kind == "memory" else "it could not be read"
        return unjudged("untraced", f"The script ran, but gdlab has no record of it: {reason}.")
    broken = breakages(work)
    ours = knocked_on(work, broken)
    # The first failed statement that could have held the descent says whose fault it is.
    holder = next((each for each in broken if may_hold_a_loop(work, each)), None)
    if holder and holder.start in ours:
        return ours[holder.start].diagnosis
    if lost := lost_descents(work):
        return lost
    if results := untraced_results(work):
        message = f"The script works out the lab's {listed(results)}, but gdlab could not follow its descent."
        return unjudged("untraced", message)
    if holder:
        return None
    for each in broken:
        if each.start in ours and uses_variables(work, each):  # a library may have been given the data to fit
            return ours[each.start].diagnosis
    if line := line_with(work, CALLBACKS):
        return unjudged("untraced", "No descent ran. It may be in this callback, which gdlab never calls.", line)
    if (line := line_with(work, HIDDEN_LOOPS)) and not run.misses:
        return unjudged("untraced", "No descent was traced. This line repeats code that gdlab cannot follow.", line)
    if (line := line_with(work, COMMAND_LINE)) and not run.misses:
        return unjudged("input", "No descent ran. The script reads its command line, which is empty here.", line)
    return None


def limit_on_descent(work: Work, found: Diagnosis) -> Diagnosis | None:
    """The descent that was traced seems wrong. It may have lacked something, or not be the one that counts."""
    assert work.seen
    fit, broken = work.seen.fit, breakages(work)
    statement = work.run.report.statement_of(fit)
    cut_short = found.id == "todo"  # every step so far is right
    if cut_short and fit.ending != "interrupted":
        message = f"The first {counted(fit.steps, 'step')} are right. Then gdlab lost track of the loop."
        return unjudged("untraced", message, found.line)
    ours = knocked_on(work, broken)
    cause = ours.get(statement)
    if cause and (cause.start != statement or cut_short):
        return cause.diagnosis
    for each in broken:
        # A statement that runs out of time takes its descents with it.
        if each.start in ours and work.run.attempt.cut_off.get(each.start):
            return ours[each.start].diagnosis
    if lost := lost_descents(work):
        return lost
    if results := untraced_results(work):
        message = f"The script works out the lab's {listed(results)}, but not by the descent that gdlab could follow."
        return unjudged("untraced", message, work.loop_line)
    return None


def lost_descents(work: Work) -> Diagnosis | None:
    """Whether the tracer itself knows that it may have missed one."""
    report = work.run.report
    for miss in work.run.misses:
        if miss["why"] == "fault":
            file, line = miss["loop"]
            return unjudged(
                "untraced", "gdlab failed while reading a loop.", line if file == work.source.name else None
            )
    begun = len(report.statements)
    if begun >= MOST_FITS or (begun > 1 and "steps" in report.omitted):
        message = f"The script runs more descents than gdlab follows. The first {begun} do not include the lab's."
        return unjudged("untraced", message)
    return None


def line_in_the_way(work: Work, measure: Measure, absent: bool) -> Breakage | None:
    """A line that failed for a reason of ours, and that may have worked this result out or shown it."""
    broken = breakages(work)
    ours = knocked_on(work, broken)
    for each in broken:
        cause = ours.get(each.start)
        if not cause or isinstance(each.statement, ast.Import | ast.ImportFrom):
            continue
        mentions = MENTIONS[measure].search(each.code)
        if absent and (mentions or (cause is each and uses_variables(work, each))):
            return cause
        if mentions and measure != "cost-plot" and not isinstance(each.statement, ast.Expr):
            return cause  # an older value of the variable may have been printed
    return None


def limit_on_plot(work: Work, found: Diagnosis) -> Diagnosis | None:
    report = work.run.report
    if found.id in ("text", "constant"):  # the curve was read
        return None
    for package in sorted(work.run.script.outline.imports() & OTHER_PLOTTERS):
        return unjudged("not-read", f"The script uses {package}, and gdlab can read only matplotlib's plots.")
    if line := line_with(work, CALLBACKS):
        return unjudged("not-read", "The plot may be drawn by this callback, which gdlab never calls.", line)
    if "curves" in report.omitted:
        return unjudged("not-read", f"The script draws more than the {MAX_CURVES} curves that gdlab reads.")
    if any(re.search(AXES["ylabel"][1], label.casefold()) for label in report.unread_axes):
        return unjudged("not-read", "The cost is drawn, but not as a line, dots or bars that gdlab can read.")
    return None


def may_hold_a_loop(work: Work, broke: Breakage) -> bool:
    """A block with a syntax error is not in the tree, so it may hold anything."""
    if broke.statement is None or re.search(r"^\s*(for|while)\b", broke.code, re.MULTILINE):
        return True
    own_functions = work.run.script.outline.functions.keys() | own_imports(work)
    return bool(broke.names & own_functions) and not isinstance(broke.statement, ast.Import | ast.ImportFrom)


def own_imports(work: Work) -> set[str]:
    """The names that the script takes from the learner's own modules."""
    script = work.run.script
    modules = {part.removesuffix(".py") for name in script.files for part in name.split("/")}
    return {
        name
        for node, bound, _ in script.outline.statements
        if isinstance(node, ast.Import | ast.ImportFrom) and modules & set(re.findall(r"\w+", ast.unparse(node)))
        for name in bound
    }


def uses_variables(work: Work, broke: Breakage) -> bool:
    """Whether the statement is given anything of the script's own, unlike `input("Press Enter")` or `sns.set()`."""
    statements = work.run.script.outline.statements
    own = {name for node, bound, _ in statements if not isinstance(node, ast.Import | ast.ImportFrom) for name in bound}
    return bool(broke.names & own)


def listed(names: list[str]) -> str:
    """
    >>> listed(["theta", "MSE", "R²"])
    'theta, MSE and R²'
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
