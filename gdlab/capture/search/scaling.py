"""Data that the loop scales as it goes, as in `x[i] / 1000`, and so never holds in a variable."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy

from gdlab.capture.search.slices import HARMLESS
from gdlab.capture.search.syntax import last_name, names_in
from gdlab.capture.search.values import Namespaces, Place, Scope, Snapshot, Value, compiled, is_plain, numbers, size_of

CURVES = ("log", "log10", "sqrt")
STATISTICS = ("len", "min", "max", "mean", "std", "ptp")


def scaled_data(statement: ast.stmt, scope: Scope, namespaces: Namespaces, changing: set[str]) -> Snapshot:
    """Works each scaling out for all the rows at once. One that uses a `changing` name is not data."""
    found: Snapshot = {}
    for node in scalings_in(AllRows(statement).visit(deepcopy(statement))):
        with suppress(Exception):  # it is only a guess at what the loop means
            if not names_in(node) & changing and is_plain(node, namespaces):
                used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
                held = {name: eval(compiled(name), *namespaces) for name in used}
                arrays = {name: numbers(raw) if isinstance(raw, list | tuple) else raw for name, raw in held.items()}
                raw = eval(compiled(text := ast.unparse(node)), arrays)
                if size_of(raw) > 1:
                    found[Place(scope, text, is_slice=True)] = Value(raw, size_of(raw))
    return found


def scalings_in(statement: ast.stmt) -> Iterator[ast.expr]:
    """
    >>> [ast.unparse(node) for node in scalings_in(ast.parse("e = w * x / 1000 - np.log(y)").body[0])]
    ['w * x / 1000', 'x / 1000', 'np.log(y)']
    """
    for node in ast.walk(statement):
        options: list[ast.expr] = []
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            options.append(node)
            if isinstance(node.left, ast.BinOp) and isinstance(node.left.op, ast.Mult):
                options.append(ast.BinOp(node.left.right, node.op, node.right))
        elif isinstance(node, ast.Call) and last_name(node.func) in CURVES:
            options.append(node)
        yield from filter(is_arithmetic, options)


def is_arithmetic(expression: ast.expr) -> bool:
    return all(
        isinstance(node, HARMLESS) or (isinstance(node, ast.Call) and last_name(node.func) in CURVES + STATISTICS)
        for node in ast.walk(expression)
    )


class AllRows(ast.NodeTransformer):
    """Writes the whole column where a loop takes one row of it.

    >>> loop = ast.parse("for i in range(n):\\n for a, b in zip(x, y): a / 10 + b * t[i, 0] * u[i]").body[0]
    >>> ast.unparse(AllRows(loop).visit(loop).body[0].body)
    'x / 10 + y * t[:, 0] * u'
    """

    def __init__(self, statement: ast.stmt) -> None:
        self.counters: set[str] = set()
        self.columns: dict[str, ast.expr] = {}
        for loop in (node for node in ast.walk(statement) if isinstance(node, ast.For | ast.comprehension)):
            match loop.target, loop.iter:
                case ast.Name(name), ast.Call(ast.Name("range")):
                    self.counters.add(name)
                case ast.Tuple(names), ast.Call(ast.Name("zip"), columns):
                    self.columns.update(zip(map(ast.unparse, names), columns))
                case ast.Name(name), column:
                    self.columns[name] = column

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.columns.get(node.id, node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node.slice:
            case ast.Name(row) if row in self.counters:
                return node.value
            case ast.Tuple([ast.Name(row), column]) if row in self.counters:
                return ast.Subscript(node.value, ast.Tuple([ast.Slice(), column]))
        return self.generic_visit(node)
