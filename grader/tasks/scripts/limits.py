"""Whether a limit of gdlab's own, and no fault of the learner's, may be why a measure is not right.

Each answer is a diagnosis that says what was seen. It leaves the task for a person to mark.
"""

import ast
import re

from gdlab.capture.sink import MOST_FITS
from gdlab.source.names import is_import
from gdlab.text import counted, with_and
from grader.execute.obstacles import MAX_QUOTED
from grader.execute.runner.gallery import MAX_CURVES
from grader.execute.runner.script import MAX_PRINTED, MAX_VARIABLES
from grader.exercise.spec import FOUNDATIONS, Measure
from grader.records.result import Diagnosis
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.descents import TracedDescent
from grader.tasks.scripts.failed_statements import FailedStatement, failed_statements, limits_behind, mentions
from grader.tasks.scripts.judgement import unjudged
from grader.tasks.scripts.plot import COST_WORDS
from grader.tasks.scripts.untraced import untraced_results

OTHER_PLOTTERS = {
    "altair", "bokeh", "bqplot", "holoviews", "hvplot", "lets_plot", "livelossplot", "plotext",
    "plotly", "plotnine", "pygal", "pygame", "pyqtgraph", "streamlit", "tkinter", "turtle",
}  # fmt: skip
# They leave code to be run by a window or a widget, and there is none here.
CALLBACKS = re.compile(r"\b(FuncAnimation|interact|interactive|interact_manual|mainloop|on_click|on_clicked)\b")
# They repeat code with no loop that the tracer could hook.
HIDDEN_LOOPS = re.compile(r"\b(reduce|accumulate|Thread|ThreadPoolExecutor|njit|jit)\b|\[.*:=.*\bfor\b")
COMMAND_LINE = re.compile(r"\b(argv|parse_args|parse_known_args)\b")
LOOP = re.compile(r"^\s*(for|while)\b", re.MULTILINE)
OMITTED_RESULTS = {
    "output": f"The script prints more than the last {MAX_PRINTED:,} characters that gdlab searches.",
    "files": "The script writes a file, which gdlab does not read.",
    "variables": f"The script keeps more than the {MAX_VARIABLES:,} variables that gdlab searches.",
}


def limit_on(runs: ScriptRuns, measure: Measure, fault: Diagnosis) -> Diagnosis | None:
    """The limit that may explain a measure's seeming fault, or None."""
    if measure in FOUNDATIONS:
        if runs.chosen:
            return limit_on_descent(runs, runs.chosen.descent, fault)
        return why_no_descent(runs)

    is_absent = fault.id == "todo"
    cause = statement_in_the_way(runs, measure, is_absent)
    if cause:
        return cause.diagnosis
    if measure == "cost-plot":
        return limit_on_plot(runs, fault)
    return limit_on_result(runs, is_absent)


def why_no_descent(runs: ScriptRuns) -> Diagnosis | None:
    """The limit that may be why no descent was traced."""
    stop = runs.original.why_no_report
    if stop:
        reason = "it is larger than gdlab can follow" if stop.kind == "memory" else "it could not be read"
        return unjudged("untraced", f"The script ran, but gdlab has no record of it: {reason}.")

    failures = failed_statements(runs)
    limits = limits_behind(runs, failures)
    # The first failed statement that could have held the descent says whose fault it is.
    holders = [failed for failed in failures if may_hold_a_loop(runs, failed)]
    if holders and holders[0].start in limits:
        return limits[holders[0].start].diagnosis
    lost = lost_descents(runs)
    if lost:
        return lost
    results = untraced_results(runs)
    if results:
        message = f"The script gets numbers near the lab's {with_and(results)}, but gdlab could follow no descent."
        return unjudged("untraced", message)
    if holders:
        return None

    for failed in failures:
        if failed.start in limits and uses_variables(runs, failed):  # a library may have been given the data to fit
            return limits[failed.start].diagnosis
    return code_that_hides_a_descent(runs)


def code_that_hides_a_descent(runs: ScriptRuns) -> Diagnosis | None:
    """A line that may hold a descent which never ran here, or ran unseen."""
    callback = runs.first_match(CALLBACKS)
    if callback:
        line, word = callback
        return unjudged("untraced", f"No descent was seen. This line has {word}, and gdlab runs no callback.", line)
    if runs.original.misses:  # a loop did run, and was no descent
        return None
    hidden_loop = runs.first_match(HIDDEN_LOOPS)
    if hidden_loop:
        line, code = hidden_loop
        message = f"No descent was seen. This line has `{code[:MAX_QUOTED]}`, through which gdlab cannot follow one."
        return unjudged("untraced", message, line)
    command_line = runs.first_match(COMMAND_LINE)
    if command_line:
        line, word = command_line
        message = f"No descent was seen. This line has {word}, and the command line is empty here."
        return unjudged("input", message, line)
    return None


def limit_on_descent(runs: ScriptRuns, descent: TracedDescent, fault: Diagnosis) -> Diagnosis | None:
    """The limit that may be why the traced descent seems wrong: it lacked something, or is not the one that counts."""
    is_cut_short = fault.id == "todo"  # every step so far is right
    if is_cut_short and descent.ending != "interrupted":
        steps = counted(descent.steps, "step")
        message = f"The first {steps} are right. Then gdlab lost track of the loop."
        return unjudged("untraced", message, fault.line)

    run = runs.original
    failures = failed_statements(runs)
    limits = limits_behind(runs, failures)
    statement = run.report.statement_of(descent)
    cause = limits.get(statement)
    if cause and (cause.start != statement or is_cut_short):
        return cause.diagnosis
    for failed in failures:
        # A statement that runs out of time takes its descents with it.
        had_descents = run.attempt.timed_out_descents.get(failed.start)
        if had_descents and failed.start in limits:
            return limits[failed.start].diagnosis

    lost = lost_descents(runs)
    if lost:
        return lost
    results = untraced_results(runs)
    if results:
        message = f"The script gets numbers near the lab's {with_and(results)}, which this loop does not account for."
        return unjudged("untraced", message, runs.loop_line)
    return None


def lost_descents(runs: ScriptRuns) -> Diagnosis | None:
    """The diagnosis, if the tracer itself knows that it may have missed a descent."""
    for miss in runs.original.misses:
        if miss["why"] == "fault":
            file, line = miss["loop"]
            own_line = line if file == runs.source.name else None
            return unjudged("untraced", "gdlab failed while reading a loop.", own_line)

    report = runs.original.report
    begun = len(report.statements)
    ran_out_of_room = begun > 1 and "steps" in report.omitted
    if begun >= MOST_FITS or ran_out_of_room:
        message = f"gdlab has room to follow only the script's first {begun} descents, and none of them is the lab's."
        return unjudged("untraced", message)
    return None


def statement_in_the_way(runs: ScriptRuns, measure: Measure, is_absent: bool) -> FailedStatement | None:
    """A statement that failed by a limit of gdlab's, and so may have kept this result or plot from being made."""
    failures = failed_statements(runs)
    limits = limits_behind(runs, failures)
    for failed in failures:
        cause = limits.get(failed.start)
        if not cause or failed.is_import:
            continue
        is_mentioned = mentions(failed.code, measure)
        may_have_shown_it = cause is failed and uses_variables(runs, failed)
        if is_absent and (is_mentioned or may_have_shown_it):
            return cause
        may_assign = not isinstance(failed.node, ast.Expr)
        if is_mentioned and may_assign and measure != "cost-plot":
            return cause  # an older value of the variable may have been printed
    return None


def limit_on_result(runs: ScriptRuns, is_absent: bool) -> Diagnosis | None:
    """The diagnosis, if a result may be somewhere that gdlab does not search."""
    for omitted in runs.original.report.omitted:
        if omitted not in OMITTED_RESULTS:
            continue
        if is_absent or omitted == "output":
            return unjudged("not-read", f"This result was not found. {OMITTED_RESULTS[omitted]}")
    return None


def limit_on_plot(runs: ScriptRuns, fault: Diagnosis) -> Diagnosis | None:
    """The diagnosis, if the cost may be drawn in a way that gdlab cannot read."""
    if fault.id in ("text", "constant"):  # the curve was read
        return None
    plotters = runs.outline.imports() & OTHER_PLOTTERS
    if plotters:
        return unjudged("not-read", f"The script imports {min(plotters)}, and gdlab can read only matplotlib's plots.")
    callback = runs.first_match(CALLBACKS)
    if callback:
        line, word = callback
        return unjudged("not-read", f"No right curve was seen. This line has {word}, and gdlab runs no callback.", line)

    report = runs.original.report
    if "curves" in report.omitted:
        return unjudged("not-read", f"The script draws more than the {MAX_CURVES} curves that gdlab reads.")
    for label in report.unread_axes:
        if re.search(COST_WORDS, label.casefold()):
            return unjudged("not-read", "A plot is labelled with the cost, but has no curve that gdlab can read.")
    return None


def may_hold_a_loop(runs: ScriptRuns, failed: FailedStatement) -> bool:
    """Whether a statement has a loop, or uses the learner's own code, which may have one."""
    if failed.node is None:  # it is not in the tree, so it may hold anything
        return True
    if LOOP.search(failed.code):
        return True
    if failed.is_import:
        return False
    own_functions = runs.outline.functions.keys() | own_imports(runs)
    return bool(failed.names & own_functions)


def own_imports(runs: ScriptRuns) -> set[str]:
    """The names that the script takes from the learner's own modules."""
    modules = set()
    for path in runs.script.files:
        for part in path.split("/"):
            modules.add(part.removesuffix(".py"))

    names: set[str] = set()
    for node, bound, _ in runs.outline.statements:
        if is_import(node):
            words = re.findall(r"\w+", ast.unparse(node))
            if modules.intersection(words):
                names |= bound
    return names


def uses_variables(runs: ScriptRuns, failed: FailedStatement) -> bool:
    """Whether the statement is given anything of the script's own, unlike `input("Press Enter")` or `sns.set()`."""
    own_names: set[str] = set()
    for node, bound, _ in runs.outline.statements:
        if not is_import(node):
            own_names |= bound
    return bool(failed.names & own_names)
