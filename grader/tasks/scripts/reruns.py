"""A script again, with its descent changed. What it computes changes too; what was typed in does not.

Both changes leave theta well short of the best fit, where formulas that agree there part ways.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from pathlib import PurePosixPath

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.names import last_name
from grader.records.result import Submission
from grader.tasks.scripts.fits import Fit
from grader.tasks.scripts.run import Run, Script

PASSES = 8  # of a loop that is cut short


class Edit(ast.NodeTransformer):
    def data_file(self, name: str, content: bytes) -> bytes:
        """What becomes of a file that is not code."""
        return content

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return ast.Pass()  # it may insist on the lab's result

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Skip a line that fails in a main(), as at the top level. It may need the descent to have converged."""
        self.generic_visit(node)
        if not node.args.args:
            node.body = [excused(each) if isinstance(each, ast.Assign | ast.Expr) else each for each in node.body]
        return node


def excused(node: ast.stmt) -> ast.stmt:
    return ast.Try([node], [ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])], [], [])


class LowerTypedRate(Edit):
    """Lower the learning rate, wherever it is typed. Every list keeps its length, so nothing breaks."""

    def __init__(self, rates: list[float], factor: float) -> None:
        self.rates, self.factor = rates, factor

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self.lowered(node.value) or node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(int(divisor) | float(divisor))) if divisor > 2:
                return self.lowered(1 / divisor) or node
        return self.generic_visit(node)

    def lowered(self, value: object) -> ast.AST | None:
        if isinstance(value, float) and any(math.isclose(value, rate) for rate in self.rates):
            return ast.Constant(value * self.factor)
        return None


class LowerNamedRate(Edit):
    """Lower the learning rate wherever its variable multiplies something, whatever that variable was read from."""

    def __init__(self, name: str, factor: float) -> None:
        self.name, self.factor = name, factor

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        is_product = isinstance(node.op, ast.Mult) and self.name in (last_name(node.left), last_name(node.right))
        is_share = isinstance(node.op, ast.Div) and self.name == last_name(node.left)
        return ast.BinOp(node, ast.Mult(), ast.Constant(self.factor)) if is_product or is_share else node


class Shorter(Edit):
    """Leave the loop early. This works however the rate is given."""

    def __init__(self, line: int | None) -> None:
        self.line = line

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.AST]:
        self.generic_visit(node)
        if node.lineno != self.line:
            return node
        count, leave = ast.parse(f"_passes_ = (1 for _ in range({PASSES}))\nif not next(_passes_, 0): break").body
        node.body.insert(0, leave)
        return [count, node]

    visit_While = visit_For


def slower(run: Run, fits: list[Fit], lab_rate: float, factor: float) -> Iterator[Script]:
    """Each way to lower the rate, first those that are least likely to change anything else.

    `fits` are the descent that is graded, and then any others that take the same steps.
    """
    rates = [fit.found["alpha"] or lab_rate for fit in fits]
    edits: list[Edit] = [LowerTypedRate(rates, factor)]
    if name := fits[0].found["names"].get("alpha"):
        edits.append(LowerNamedRate(variable_name(name), factor))
    # The gradient's 2 may have been folded into the rate.
    edits.append(LowerTypedRate([lab_rate, 2 * lab_rate, lab_rate / 2], factor))
    for edit in edits:
        if script := edited_alike(run, edit):
            yield script


def variable_name(expression: str) -> str:
    """
    >>> variable_name("self.rate"), variable_name("settings['rate']")
    ('rate', 'rate')
    """
    return "".join(re.findall(r"[^\W\d]\w*", expression)[-1:])


def shorter(run: Run, fit: Fit) -> Script | None:
    file, line = fit.found["loop"]
    return edited(run, lambda name: Shorter(line if PurePosixPath(name).name == PurePosixPath(file).name else None))


def edited_alike(run: Run, edit: Edit) -> Script | None:
    return edited(run, lambda _: edit)


def edited(run: Run, edit_for: Callable[[str], Edit]) -> Script | None:
    """The script and its files as they ran: with the magics followed, and less the statements that were stopped."""
    script, stopped = run.script, {node.lineno for node in run.attempt.skip}
    name = script.submission.name
    files = {path: edited_file(path, content, edit_for(path)) for path, content in script.workspace.files.items()}
    main = f"{name}.py" if script.source.cells else name  # lab.ipynb may import a lab.py
    statements = [node for node in script.source.tree.body if node.lineno not in stopped]
    with suppress(InputError, RecursionError, ValueError):
        files[main] = edited_code(deepcopy(ast.Module(statements, [])), edit_for(name))
        return Script(Submission(script.submission.student, main, files), like=script)
    return None


def edited_file(path: str, content: bytes, edit: Edit) -> bytes:
    if not path.endswith(".py"):
        return edit.data_file(path, content)
    with suppress(InputError, RecursionError, ValueError):
        return edited_code(parse_source(path, content).tree, edit)
    return content


def edited_code(tree: ast.Module, edit: Edit) -> bytes:
    return ast.unparse(edit.visit(tree)).encode(errors="replace")
