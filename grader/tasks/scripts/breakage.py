"""A script's failed lines: whose fault each is, what it took with it, and which measure it is to blame for."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from gdlab.source import Problem
from gdlab.source.names import used_names
from gdlab.source.outline import DEFINITIONS
from gdlab.text import counted
from grader.execute.obstacles import ANY_NAME, Obstacles, diagnosis_of, names_set_by, skipped_magic, too_new
from grader.exercise.spec import Measure
from grader.records.outcome import STOPPED, Failure
from grader.records.result import Diagnosis
from grader.tasks.failures import failure_diagnosis, is_call_of_gdlab
from grader.tasks.scripts.claims import LABELS
from grader.tasks.scripts.verdict import unjudged
from grader.tasks.scripts.work import Work

# The words decide where a failure is reported, and whether a person should look. They never earn a point.
PREPARES = re.compile(r"std|scal|norm|axis|ones|stack|read_|load", re.IGNORECASE)
MENTIONS = {**LABELS, "cost-plot": re.compile(r"plt|plot|\bax|\bsns\b")}
READS_KEYBOARD = re.compile(r"\binput\(|\bstdin\b")
READS_SETTINGS = re.compile(r"\b(argv|argparse|click|typer|stdin|environ|getenv)\b")
# How a script fails when the command line, or the like, is empty.
LACKS_SETTINGS = re.compile(
    r"SystemExit|IndexError: list index|not enough values|NoneType|convert string to float: ''|int\(\).*: ''|KeyError"
)
CHANGING_METHODS = ("append", "extend", "insert", "update", "fit", "train")


@dataclass(frozen=True)
class Breakage:
    start: int  # the line on which its top-level statement starts
    diagnosis: Diagnosis
    text: str = ""  # of the exception
    statement: ast.stmt | None = None  # none for a syntax error
    names: set[str] = field(default_factory=set)  # what the statement uses, itself or in the functions that it calls
    code: str = ""  # of the statement and those functions

    @property
    def line(self) -> int:
        return self.diagnosis.line or self.start


def breakage(work: Work, measure: Measure, blamed: Collection[int | None]) -> Breakage | None:
    """The learner's failure that explains this measure. `blamed` has the lines that earlier measures have reported."""
    source, broken = work.source, breakages(work)
    ours = knocked_on(work, broken)
    broken = [each for each in broken if each.start not in ours]
    loop = work.loop_line or 0

    def text(first: int, last: int) -> str:
        return "\n".join(source.lines[first - 1 : last])

    if measure == "data":
        before = [each for each in broken if each.line < loop or not loop]
        found = [each for each in before if PREPARES.search(text(each.line, each.line))]
    elif measure == "steps":
        found = [each for each in broken if each.line >= loop] or broken
    else:
        ends = {node.lineno: node.end_lineno or 0 for node in source.tree.body}
        found = [e for e in broken if MENTIONS[measure].search(text(e.start, ends.get(e.start, e.start)))]
        # A failure inside a function, such as main(), takes the rest of that with it.
        found = found or [each for each in broken if each.line in blamed or each.line < each.start]
    return found[0] if found else None


def breakages(work: Work) -> list[Breakage]:
    """In the order of the file."""
    obstacles = Obstacles(work.run.attempt)
    found = [left_out(problem) for problem in work.source.problems]
    for line, magic in work.run.script.workspace.skipped:
        if ANY_NAME in names_set_by(magic):  # it may hold any part of the script
            found.append(Breakage(line, diagnosis_of(skipped_magic(line, magic))))
    for node in work.run.script.outline.tree.body:
        failure = work.run.attempt.load_failures.get(node.lineno)
        obstacle = obstacles.in_the_way_of(node)
        if obstacle:
            diagnosis = diagnosis_of(obstacle)
        elif failure and not is_expected(failure):
            diagnosis = our_failure(work, node, failure) or failure_diagnosis(failure, may_quote=True)
        else:
            continue
        found.append(
            Breakage(node.lineno, diagnosis, failure.text if failure else "", node, *with_functions(work, node))
        )
    return sorted(found, key=lambda each: each.start)


def left_out(problem: Problem) -> Breakage:
    """A block that this Python cannot read. A newer one might."""
    if not problem.as_older:
        return Breakage(problem.line, Diagnosis("syntax-error", problem.message, problem.line))
    diagnosis = unjudged("newer-python", too_new("This", problem), problem.line)
    return Breakage(problem.line, diagnosis, names=used_names(problem.as_older), code=ast.unparse(problem.as_older))


def is_expected(failure: Failure) -> bool:
    """A placeholder, or a notebook's call of check()."""
    return failure.kind == "todo" or is_call_of_gdlab(failure)


def with_functions(work: Work, statement: ast.stmt) -> tuple[set[str], str]:
    """The names and the code of a statement, and of the script's functions that it calls."""
    functions = work.run.script.outline.functions
    nodes, names = [statement], used_names(statement)
    while called := [functions[name] for name in sorted(names & functions.keys()) if functions[name] not in nodes]:
        nodes += called
        names = names.union(*map(used_names, called))
    lines = [line for node in nodes for line in work.source.lines[node.lineno - 1 : node.end_lineno]]
    return names, "\n".join(lines)


def our_failure(work: Work, statement: ast.stmt, failure: Failure) -> Diagnosis | None:
    """The failures of a whole script that come from running it here, and not at the learner's keyboard."""
    _, code = with_functions(work, statement)
    asks_for_ever = failure.kind in STOPPED and READS_KEYBOARD.search(code) and "except" in code
    gives_up = failure.name == "SystemExit" and READS_KEYBOARD.search(code)
    if failure.name == "EOFError" or asks_for_ever or gives_up:
        return unjudged("input", "The script waits for input(), which nobody can answer here.", failure.line)
    reads = READS_SETTINGS.search("\n".join(work.source.lines))
    if reads and LACKS_SETTINGS.search(f"{failure.name}: {failure.text}"):
        message = f"The script uses {reads[0]}, and is given nothing here. This line then raises {failure.name}."
        return unjudged("input", message, failure.line)
    if failure.kind in STOPPED and work.run.only_when_traced:
        return unjudged("untraced", "This runs by itself, but had to be stopped while gdlab traced it.", failure.line)
    if failure.kind == "cpu":
        return too_slow(work, statement, failure)
    return None


def too_slow(work: Work, statement: ast.stmt, failure: Failure) -> Diagnosis | None:
    """None if the loop went wrong, went past the lab's last step, or is a `while` that may never end."""
    lab, fits = work.lab, work.run.attempt.cut_off.get(statement.lineno, [])
    fits = [fit.ordered_as(lab.X, lab.y) for fit in fits]
    for fit in fits:
        if fit.steps <= lab.steps and lab.first_wrong_step(fit) is None:
            message = f"This ran out of time here, after {counted(fit.steps, 'right step')} of descent."
            return unjudged("timeout", message, statement.lineno)
    lines = [*failure.callers, failure.line or statement.lineno]
    in_a_while = any(work.run.script.outline.while_around(line) for line in lines)
    if in_a_while or len(fits) == 1:  # of several descents, the lab's may have been yet to come
        return None
    return unjudged("timeout", "This ran out of time here, though it may only be slow.", statement.lineno)


def knocked_on(work: Work, broken: list[Breakage]) -> dict[int, Breakage]:
    """The statements that a limit of ours has spoilt, by their lines, each with the failure that began it.

    A skipped statement leaves its variables unset or stale. That spoils every later one that reads them.
    """
    failed = {each.start: each for each in broken}
    causes = {start: each for start, each in failed.items() if each.diagnosis.our_limit}
    if not causes:
        return {}
    spoilt: dict[str, Breakage] = {}
    for node, bound, _ in work.run.script.outline.statements:
        if isinstance(node, DEFINITIONS) and node.lineno not in failed:
            continue
        names, _ = with_functions(work, node)
        for name in sorted(names & spoilt.keys()):
            # A failed import spoils only the statements that fail for want of it.
            is_import = isinstance(spoilt[name].statement, ast.Import | ast.ImportFrom)
            if not is_import or (node.lineno in failed and f"'{name}'" in failed[node.lineno].text):
                causes.setdefault(node.lineno, spoilt[name])
        if cause := causes.get(node.lineno):
            spoilt.update(dict.fromkeys(bound | changed_objects(node), cause))
        else:
            spoilt = {name: cause for name, cause in spoilt.items() if name not in bound}
    return causes


def changed_objects(statement: ast.stmt) -> set[str]:
    """The script's objects that a statement may change without assigning to them, as in `rows.append(…)`."""
    names: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute) and (node.attr in CHANGING_METHODS or isinstance(node.ctx, ast.Store)):
            names |= used_names(node.value)
    return names
