"""A script's failed statements: whose fault each is, what it took with it, and which measure it explains."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from gdlab.core.measures import RESULTS
from gdlab.source import Problem
from gdlab.source.names import changed_objects, is_import, used_names
from gdlab.source.outline import DEFINITIONS
from gdlab.text import counted
from grader.execute.obstacles import ANY_NAME, Obstacles, diagnosis_of, names_set_by, skipped_magic, too_new
from grader.exercise.spec import Measure
from grader.records.outcome import STOPPED, Failure
from grader.records.result import Diagnosis
from grader.tasks.failures import failure_diagnosis, is_call_of_gdlab
from grader.tasks.first_failures import first_failures
from grader.tasks.meanings import with_meaning
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.judgement import unjudged

# The words decide where a failure is reported, and whether a person should look. They never earn a point.
PREPARES_DATA = re.compile(r"std|scal|norm|axis|ones|stack|read_|load", re.IGNORECASE)
PLOTS = re.compile(r"plt|plot|\bax|\bsns\b")
READS_KEYBOARD = re.compile(r"\binput\(|\bstdin\b")
READS_SETTINGS = re.compile(r"\b(argv|argparse|click|typer|stdin|environ|getenv)\b")
# How a script fails when the command line, or the like, is empty.
LACKS_SETTINGS = re.compile(
    r"SystemExit|IndexError: list index|not enough values|NoneType|convert string to float: ''|int\(\).*: ''|KeyError"
)
CHANGING_METHODS = ("append", "extend", "insert", "update", "fit", "train")


@dataclass(frozen=True)
class FailedStatement:
    """A top-level statement that failed, or could not be run."""

    start: int  # the line on which it starts
    diagnosis: Diagnosis
    exception_text: str = ""
    node: ast.stmt | None = None  # None for a syntax error or a magic
    names: set[str] = field(default_factory=set)  # what it uses, itself or in the functions that it calls
    code: str = ""  # its own, and that of those functions

    @property
    def line(self) -> int:
        """The line that failed, which may be in a function."""
        return self.diagnosis.line or self.start

    @property
    def is_import(self) -> bool:
        return is_import(self.node)


def mentions(code: str, measure: Measure) -> bool:
    """Whether some code has words that belong to the plot, or to a result."""
    pattern = PLOTS if measure == "cost-plot" else RESULTS[measure].label_pattern
    return bool(pattern.search(code))


def failure_behind(runs: ScriptRuns, measure: Measure, reported: Collection[int | None]) -> FailedStatement | None:
    """The learner's own failure that explains a measure. `reported` has the lines of earlier measures' failures."""
    failures = failed_statements(runs)
    limits = limits_behind(runs, failures)
    own = [failed for failed in failures if failed.start not in limits]
    loop_line = runs.loop_line

    if measure == "data":
        causes = [failed for failed in own if prepares_data(runs, failed)]
    elif measure == "steps":
        from_loop_on = [failed for failed in own if failed.line >= (loop_line or 0)]
        causes = from_loop_on or own
    else:
        causes = [failed for failed in own if mentions(own_code(runs, failed), measure)]
        if not causes:
            causes = [failed for failed in own if takes_later_work(failed, reported)]
    return causes[0] if causes else None


def first_failure_behind(runs: ScriptRuns, failed: FailedStatement) -> FailedStatement:
    """The learner's own failure with which this one's trouble began. It may be this one."""
    start = first_failures(runs.original.attempt).get(failed.start)
    for earlier in failed_statements(runs):
        if earlier.start == start and not earlier.diagnosis.our_limit:
            return earlier
    return failed


def takes_later_work(failed: FailedStatement, reported: Collection[int | None]) -> bool:
    """Whether a failure may have taken later work with it, as one inside main() does."""
    is_in_a_function = failed.line < failed.start
    return is_in_a_function or failed.line in reported


def prepares_data(runs: ScriptRuns, failed: FailedStatement) -> bool:
    """Whether the line that failed comes before the loop, and looks as if it reads or scales the data."""
    if runs.loop_line and failed.line >= runs.loop_line:
        return False
    code = code_between(runs, failed.line, failed.line)
    return bool(PREPARES_DATA.search(code))


def own_code(runs: ScriptRuns, failed: FailedStatement) -> str:
    """The code of the statement, without the functions that it calls."""
    last_line: int | None = failed.start
    for node in runs.source.tree.body:
        if node.lineno == failed.start:
            last_line = node.end_lineno
    return code_between(runs, failed.start, last_line)


def code_between(runs: ScriptRuns, first_line: int, last_line: int | None) -> str:
    lines = runs.source.lines[first_line - 1 : last_line]
    return "\n".join(lines)


def failed_statements(runs: ScriptRuns) -> list[FailedStatement]:
    """Every statement that failed or was left out, in the order of the file."""
    failures = [unreadable_block(problem) for problem in runs.source.problems]
    for line, magic in runs.script.workspace.skipped:
        if ANY_NAME in names_set_by(magic):  # it may hold any part of the script
            diagnosis = diagnosis_of(skipped_magic(line, magic))
            failures.append(FailedStatement(line, diagnosis))

    obstacles = Obstacles(runs.original.attempt)
    for node in runs.outline.tree.body:
        failed = failure_of(runs, obstacles, node)
        if failed:
            failures.append(failed)
    return sorted(failures, key=lambda failed: failed.start)


def unreadable_block(problem: Problem) -> FailedStatement:
    """A block that this Python cannot read. A newer one might."""
    line = problem.line
    if not problem.as_older:
        diagnosis = Diagnosis("syntax-error", problem.message, line)
        return FailedStatement(line, diagnosis)
    diagnosis = unjudged("newer-python", too_new("This", problem), line)
    names = used_names(problem.as_older)
    code = ast.unparse(problem.as_older)
    return FailedStatement(line, diagnosis, names=names, code=code)


def failure_of(runs: ScriptRuns, obstacles: Obstacles, node: ast.stmt) -> FailedStatement | None:
    """None if the statement did its work."""
    failure = runs.original.attempt.load_failures.get(node.lineno)
    obstacle = obstacles.in_the_way_of(node)
    if obstacle:
        diagnosis = diagnosis_of(obstacle)
    elif failure and not is_harmless(failure):
        limit = limit_behind_failure(runs, node, failure)
        diagnosis = limit or with_meaning(failure_diagnosis(failure, may_quote=True), failure)
    else:
        return None
    text = failure.text if failure else ""
    names, code = with_called_functions(runs, node)
    return FailedStatement(node.lineno, diagnosis, text, node, names, code)


def is_harmless(failure: Failure) -> bool:
    """Whether it is a placeholder, or a notebook's call of check()."""
    return failure.kind == "todo" or is_call_of_gdlab(failure)


def with_called_functions(runs: ScriptRuns, statement: ast.stmt) -> tuple[set[str], str]:
    """The used names and the code of a statement, and of the script's functions that it calls."""
    functions = runs.outline.functions
    nodes = [statement]
    names = used_names(statement)
    while True:
        called = [functions[name] for name in sorted(names) if name in functions]
        new = [function for function in called if function not in nodes]
        if not new:
            break
        nodes += new
        names |= used_names(*new)
    pieces = [code_between(runs, node.lineno, node.end_lineno) for node in nodes]
    return names, "\n".join(pieces)


def limit_behind_failure(runs: ScriptRuns, statement: ast.stmt, failure: Failure) -> Diagnosis | None:
    """The diagnosis of a failure that comes from running the script here, and not at the learner's keyboard."""
    if waits_for_input(runs, statement, failure):
        message = "The script got no further than this line. Nobody can answer input() here."
        return unjudged("input", message, failure.line)

    setting = READS_SETTINGS.search(runs.text)
    if setting and LACKS_SETTINGS.search(f"{failure.name}: {failure.text}"):
        message = f"This line raises {failure.name}. The script mentions {setting[0]}, and is given no settings here."
        return unjudged("input", message, failure.line)

    if failure.kind in STOPPED and runs.original.stops_only_when_traced:
        message = "This runs by itself, but had to be stopped while gdlab traced it."
        return unjudged("untraced", message, failure.line)
    if failure.kind == "cpu":
        return merely_slow(runs, statement, failure)
    return None


def waits_for_input(runs: ScriptRuns, statement: ast.stmt, failure: Failure) -> bool:
    if failure.name == "EOFError":
        return True
    _, code = with_called_functions(runs, statement)
    if not READS_KEYBOARD.search(code):
        return False
    asks_for_ever = failure.kind in STOPPED and "except" in code
    gives_up = failure.name == "SystemExit"
    return asks_for_ever or gives_up


def merely_slow(runs: ScriptRuns, statement: ast.stmt, failure: Failure) -> Diagnosis | None:
    """The diagnosis of a time-out that may be no mistake.

    None if the loop went wrong, went past the lab's last step, or is a `while` that may never end.
    """
    lab = runs.lab
    start = statement.lineno
    descents = runs.original.attempt.timed_out_descents.get(start, [])
    for as_traced in descents:
        descent = as_traced.ordered_as(lab.X, lab.y)
        if descent.steps <= lab.steps and lab.first_wrong_step(descent) is None:
            steps = counted(descent.steps, "right step")
            return unjudged("timeout", f"This ran out of time here, after {steps} of descent.", start)

    lines = [*failure.callers, failure.line or start]
    if any(map(runs.outline.while_around, lines)):
        return None
    if len(descents) == 1:  # of several, the lab's may have been yet to come
        return None
    return unjudged("timeout", "This ran out of time here, though it may only be slow.", start)


def limits_behind(runs: ScriptRuns, failures: list[FailedStatement]) -> dict[int, FailedStatement]:
    """The statements that a limit of gdlab's has affected, by their lines, each with the failure that began it.

    A skipped statement leaves its variables unset or stale. That affects every later one that reads them.
    """
    failure_at = {failed.start: failed for failed in failures}
    causes = {}
    for start, failed in failure_at.items():
        if failed.diagnosis.our_limit:
            causes[start] = failed
    if not causes:
        return {}

    unreliable: dict[str, FailedStatement] = {}  # a name -> the failure that left it unset or stale
    for node, bound, _ in runs.outline.statements:
        start = node.lineno
        own_failure = failure_at.get(start)
        if isinstance(node, DEFINITIONS) and not own_failure:
            continue
        names, _ = with_called_functions(runs, node)
        for name in sorted(names & unreliable.keys()):
            if is_affected(name, unreliable[name], own_failure):
                causes.setdefault(start, unreliable[name])

        if start in causes:
            for name in bound | changed_objects(node, CHANGING_METHODS):
                unreliable[name] = causes[start]
        else:
            for name in bound:
                unreliable.pop(name, None)
    return causes


def is_affected(name: str, cause: FailedStatement, own_failure: FailedStatement | None) -> bool:
    """Whether a statement suffers from using an unreliable name. From a failed import, only if it fails over it."""
    if not cause.is_import:
        return True
    return own_failure is not None and f"'{name}'" in own_failure.exception_text
