"""Find the line on which a script was seen to make or print some numbers.

Each answer comes from the run, and never from how a line looks. Where the run does not show it, there is no line.
"""

import ast

import numpy as np

from gdlab.core.measures import FitResult
from gdlab.core.objective import Array
from gdlab.source.names import bound_names, nested_statements, used_names
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.claims import claim_in_text
from grader.tasks.scripts.numerals import without_ornaments
from grader.tasks.scripts.run import Assignment

ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


def line_that_made(runs: ScriptRuns, columns: Array) -> int | None:
    """The first line to leave all these columns in a variable, with the rows in any order."""
    assignment = first_to_hold(runs, columns)
    return line_of(runs, assignment) if assignment else None


def is_raw_data(runs: ScriptRuns, columns: Array) -> bool:
    """Whether these columns are just as they were typed or loaded: no earlier variable went into them."""
    assignment = first_to_hold(runs, columns)
    if not assignment:
        return False
    assignments = runs.original.report.assignments
    earlier = {each.name for each in assignments if each.statement < assignment.statement}
    used = used_names(*statements_at(runs, assignment.statement))
    return earlier.isdisjoint(used)


def first_to_hold(runs: ScriptRuns, columns: Array) -> Assignment | None:
    for assignment in runs.original.report.assignments:
        held = assignment.value.data
        if all(has_column(held, column) for column in columns.T):
            return assignment
    return None


def has_column(array: Array, column: Array) -> bool:
    if array.ndim == 0 or array.size == 0 or len(array) != len(column):
        return False
    wanted = np.sort(column)
    for candidate in array.reshape(len(array), -1).T:
        if np.array_equal(np.sort(candidate), wanted, equal_nan=True):
            return True
    return False


def line_that_set(runs: ScriptRuns, names: list[str], number: float, before: int | None = None) -> int | None:
    """The line that last set one of these variables, if it left this number there. `before` is a statement's line."""
    latest = {}
    for assignment in runs.original.report.assignments:
        if before is None or assignment.statement < before:
            latest[assignment.name] = assignment
    for name in names:
        if name not in latest:
            continue
        is_number = np.isclose(latest[name].value.data, number, rtol=1e-9, atol=0, equal_nan=True)
        if is_number.any():
            return line_of(runs, latest[name])
    return None


def line_of(runs: ScriptRuns, assignment: Assignment) -> int | None:
    """The line that set the variable. None if several lines in its top-level statement could have."""
    nodes = statements_at(runs, assignment.statement)
    return only_assignment(nodes, assignment.name)


def statements_at(runs: ScriptRuns, line: int) -> list[ast.AST]:
    """The top-level statement that starts on this line, and all those inside it."""
    nodes: list[ast.AST] = []
    for statement in runs.source.tree.body:
        if statement.lineno == line:
            nodes += [statement, *nested_statements(statement)]
    return nodes


def only_assignment(nodes: list[ast.AST], name: str) -> int | None:
    lines = [node.lineno for node in nodes if isinstance(node, ASSIGNMENTS) and name in bound_names(node)]
    return lines[0] if len(lines) == 1 else None


def line_that_listed(runs: ScriptRuns, numbers: Array) -> int | None:
    """The one line that appends to the list which holds these numbers, or that sets the variable which it appends."""
    variables = runs.original.report.variables
    lists = [name for name, value in variables.items() if np.array_equal(value.data, numbers)]
    nodes = list(nested_statements(runs.source.tree))
    appended = []
    for node in nodes:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item])) if name in lists:
                appended.append(item)
    match appended:
        case [ast.Name(name) as item]:
            return only_assignment(nodes, name) or item.lineno
        case [item]:
            return item.lineno
    return None


def line_that_printed(runs: ScriptRuns, result: FitResult, number: float) -> int | None:
    """The one line that printed this number, or else the one that printed it with the result's label."""
    texts = dict(runs.original.report.printed_by_line)
    lines = []
    for line, text in texts.items():
        printed = claim_in_text(without_ornaments(text), result)
        if number in printed.values:
            lines.append(line)
    if len(lines) > 1:
        lines = [line for line in lines if result.label_pattern.search(texts[line])]
    return lines[0] if len(lines) == 1 else None
