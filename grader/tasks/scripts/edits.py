"""Copies of a script with its descent changed. What it computes changes too; what was typed in does not.

A lower rate and a shorter loop both leave theta well short of the best fit, where formulas that agree there differ.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import PurePosixPath

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.names import last_name
from grader.records.result import Submission
from grader.tasks.scripts.descents import TracedDescent
from grader.tasks.scripts.run import Script, ScriptRun

PASSES = 8  # of a loop that is cut short
COUNT_AND_LEAVE = f"""
_passes_ = (1 for _ in range({PASSES}))
if not next(_passes_, 0): break
"""
CANNOT_EDIT = (InputError, RecursionError, ValueError)


class Edit(ast.NodeTransformer):
    """What every edit does: it lets the script go on, though its descent no longer ends where the lab's does."""

    def data_file(self, name: str, content: bytes) -> bytes:
        """What becomes of a file that is not code."""
        return content

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return ast.Pass()  # it may insist on the lab's result

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Skip a line that fails in a main(), as at the top level. It may need the descent to have converged."""
        self.generic_visit(node)
        if not node.args.args:
            node.body = list(map(skipped_on_failure, node.body))
        return node


def skipped_on_failure(statement: ast.stmt) -> ast.stmt:
    """A simple statement inside `try: … except Exception: pass`. Any other stays as it is."""
    if not isinstance(statement, ast.Assign | ast.Expr):
        return statement
    any_exception = ast.Name("Exception", ast.Load())
    handler = ast.ExceptHandler(any_exception, None, [ast.Pass()])
    return ast.Try([statement], [handler], [], [])


class LowerTypedRate(Edit):
    """Lower the learning rate, wherever it is typed. Every list keeps its length, so nothing breaks."""

    def __init__(self, rates: list[float], factor: float) -> None:
        self.rates = rates
        self.factor = factor

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self.lowered(node.value) or node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """A rate may be typed as 1 / 10."""
        dividend = typed_number(node.left)
        divisor = typed_number(node.right) or 0
        if isinstance(node.op, ast.Div) and dividend == 1 and divisor > 2:
            return self.lowered(1 / divisor) or node
        return self.generic_visit(node)

    def lowered(self, value: object) -> ast.AST | None:
        """None unless the value is one of the rates."""
        if not isinstance(value, float):
            return None
        for rate in self.rates:
            if math.isclose(value, rate):
                return ast.Constant(value * self.factor)
        return None


def typed_number(node: ast.expr) -> float | None:
    """The value of an expression that is just a number."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return node.value
    return None


class LowerNamedRate(Edit):
    """Lower the learning rate wherever its variable multiplies something, whatever that variable was read from."""

    def __init__(self, name: str, factor: float) -> None:
        self.name = name
        self.factor = factor

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not self.grows_with_rate(node):
            return node
        factor = ast.Constant(self.factor)
        return ast.BinOp(node, ast.Mult(), factor)

    def grows_with_rate(self, node: ast.BinOp) -> bool:
        left = last_name(node.left)
        right = last_name(node.right)
        if isinstance(node.op, ast.Mult):
            return self.name in (left, right)
        return isinstance(node.op, ast.Div) and self.name == left


class LeaveLoopEarly(Edit):
    """Leave the loop on this line after a few passes. That works however the rate is given."""

    def __init__(self, line: int | None) -> None:
        self.line = line

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.AST]:
        self.generic_visit(node)
        if node.lineno != self.line:
            return node
        count, leave = ast.parse(COUNT_AND_LEAVE).body
        node.body.insert(0, leave)
        return [count, node]

    visit_While = visit_For


def slower_scripts(run: ScriptRun, descents: list[TracedDescent], lab_rate: float, factor: float) -> Iterator[Script]:
    """The script with its rate lowered in each way, first those that are least likely to change anything else.

    `descents` are the one that is marked, and then any others that take the same steps.
    """
    rates = [descent.header["alpha"] or lab_rate for descent in descents]
    edits: list[Edit] = [LowerTypedRate(rates, factor)]
    expression = descents[0].name_of("alpha")
    if expression:
        name = variable_name(expression)
        edits.append(LowerNamedRate(name, factor))
    # The gradient's 2 may have been folded into the rate.
    likely_rates = [lab_rate, 2 * lab_rate, lab_rate / 2]
    edits.append(LowerTypedRate(likely_rates, factor))

    for edit in edits:
        script = edited_script(run, edit)
        if script:
            yield script


def variable_name(expression: str) -> str:
    """The last name in an expression.

    >>> variable_name("self.rate"), variable_name("settings['rate']")
    ('rate', 'rate')
    """
    names = re.findall(r"[^\W\d]\w*", expression)
    return names[-1] if names else ""


def shorter_script(run: ScriptRun, descent: TracedDescent) -> Script | None:
    """The script with this descent's loop cut short."""
    file, line = descent.header["loop"]
    file_name = PurePosixPath(file).name

    def edit_for(path: str) -> Edit:
        holds_the_loop = PurePosixPath(path).name == file_name
        return LeaveLoopEarly(line if holds_the_loop else None)

    return edited_by_file(run, edit_for)


def edited_script(run: ScriptRun, edit: Edit) -> Script | None:
    """The script with the same edit made in each of its files."""
    return edited_by_file(run, lambda _: edit)


def edited_by_file(run: ScriptRun, edit_for: Callable[[str], Edit]) -> Script | None:
    """Edit the script and its files as they ran: with the magics followed, and less the stopped statements."""
    script = run.script
    files = {}
    for path, content in script.workspace.files.items():
        files[path] = edited_file(path, content, edit_for(path))

    stopped = {node.lineno for node in run.attempt.skip}
    body = script.source.tree.body
    statements = [node for node in body if node.lineno not in stopped]
    name = script.submission.name
    main = f"{name}.py" if script.source.cells else name  # lab.ipynb may import a lab.py
    try:
        tree = deepcopy(ast.Module(statements, []))
        files[main] = edited_code(tree, edit_for(name))
        submission = Submission(script.submission.student, main, files)
        return Script(submission, original=script)
    except CANNOT_EDIT:
        return None


def edited_file(path: str, content: bytes, edit: Edit) -> bytes:
    if not path.endswith(".py"):
        return edit.data_file(path, content)
    try:
        source = parse_source(path, content)
        return edited_code(source.tree, edit)
    except CANNOT_EDIT:
        return content


def edited_code(tree: ast.Module, edit: Edit) -> bytes:
    text = ast.unparse(edit.visit(tree))
    return text.encode(errors="replace")
