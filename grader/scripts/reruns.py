"""A script again, with its descent changed. What it computes changes too; what was typed in does not.

Both changes leave theta well short of the best fit, where formulas that agree there part ways.
"""

import ast
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath

from gdlab.errors import InputError
from gdlab.source import parse_source
from grader.result import Submission
from grader.scripts.fits import Fit
from grader.scripts.run import Run, Script

PASSES = 8  # of a loop that is cut short


class Edit(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return ast.Pass()  # it may insist on the lab's result

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """So may other lines. One that fails in a main() is skipped, as it would be at the top level."""
        self.generic_visit(node)
        if not node.args.args:
            node.body = [excused(each) if isinstance(each, ast.Assign | ast.Expr) else each for each in node.body]
        return node


def excused(node: ast.stmt) -> ast.stmt:
    return ast.Try([node], [ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])], [], [])


class Slower(Edit):
    """Lower the learning rate, wherever it is typed. Every list keeps its length, so nothing breaks."""

    def __init__(self, rate: float, factor: float) -> None:
        self.rate, self.factor = rate, factor

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self.lowered(node.value) or node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(int(divisor) | float(divisor))) if divisor > 2:
                return self.lowered(1 / divisor) or node
        return self.generic_visit(node)

    def lowered(self, value: object) -> ast.AST | None:
        return ast.Constant(value * self.factor) if isinstance(value, float) and self.is_rate(value) else None

    def is_rate(self, value: float) -> bool:
        """The gradient's 2 may have been folded into it."""
        return any(math.isclose(value, self.rate * k) for k in (1, 2, 0.5))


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


def slower(run: Run, rate: float, factor: float) -> Script | None:
    return edited(run, lambda _: Slower(rate, factor))


def shorter(run: Run, fit: Fit) -> Script | None:
    file, line = fit.found["loop"]
    return edited(run, lambda name: Shorter(line if PurePosixPath(name).name == PurePosixPath(file).name else None))


def edited(run: Run, edit_for: Callable[[str], Edit]) -> Script | None:
    """The script and its modules, less the statements that had to be stopped."""
    submission, stopped = run.script.submission, {node.lineno for node in run.attempt.skip}
    files = dict(submission.files)
    main = str(PurePosixPath(submission.name).with_suffix(".py"))
    for name in sorted(files, key=lambda name: name == submission.name):
        if name == submission.name or name.endswith(".py"):
            with suppress(InputError, RecursionError, ValueError):
                tree = parse_source(name, files[name]).tree
                if name == submission.name:
                    tree.body = [node for node in tree.body if node.lineno not in stopped]
                text = ast.unparse(edit_for(name).visit(tree))
                files[main if name == submission.name else name] = text.encode(errors="replace")
    with suppress(InputError, KeyError):
        return Script(Submission(submission.student, main, files), like=run.script)
    return None
