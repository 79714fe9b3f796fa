"""Work out the data that a loop scales as it goes, as in `x[i] / 1000`, and so never holds in a variable."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from gdlab.capture.search.places import Namespaces, Place, ScopeKey, compiled, evaluate
from gdlab.capture.search.slices import HARMLESS
from gdlab.capture.search.snapshot import Snapshot, is_safe
from gdlab.capture.search.syntax import CodeFacts
from gdlab.capture.search.values import ScriptValue, as_array, size_of
from gdlab.source.names import last_name, last_names_in

CURVES = ("log", "log10", "sqrt")
STATISTICS = ("len", "min", "max", "mean", "std", "ptp")


def scaled_data(facts: CodeFacts, scope: ScopeKey, namespaces: Namespaces) -> Snapshot:
    """Each scaling in a loop or helper, worked out for all the rows at once."""
    statement = deepcopy(facts.node)
    on_all_rows = AllRows(facts.node).visit(statement)
    snapshot: Snapshot = {}
    for scaling in scalings_in(on_all_rows):
        if last_names_in(scaling) & facts.assigned.keys():  # what changes from pass to pass is not data
            continue
        with suppress(Exception):  # it is only a guess at what the loop means
            if not is_safe(scaling, namespaces):
                continue
            text = ast.unparse(scaling)
            raw = eval(compiled(text), variables_as_arrays(scaling, namespaces))
            size = size_of(raw)
            if size > 1:
                place = Place(scope, text, is_slice=True)
                snapshot[place] = ScriptValue(raw, size)
    return snapshot


def variables_as_arrays(expression: ast.expr, namespaces: Namespaces) -> dict[str, Any]:
    """The variables that an expression uses. Lists become arrays, since a list cannot be divided."""
    variables = {}
    for node in ast.walk(expression):
        if isinstance(node, ast.Name) and node.id not in variables:
            raw = evaluate(node.id, namespaces)
            is_list = isinstance(raw, list | tuple)
            variables[node.id] = as_array(raw) if is_list else raw
    return variables


def scalings_in(statement: ast.stmt) -> Iterator[ast.expr]:
    """The divisions, logarithms and roots in a statement.

    >>> [ast.unparse(node) for node in scalings_in(ast.parse("e = w * x / 1000 - np.log(y)").body[0])]
    ['w * x / 1000', 'x / 1000', 'np.log(y)']
    """
    for node in ast.walk(statement):
        scalings: list[ast.expr] = []
        match node:
            case ast.BinOp(ast.BinOp(_, ast.Mult(), feature), ast.Div(), divisor):
                without_weight = ast.BinOp(feature, ast.Div(), divisor)
                scalings = [node, without_weight]
            case ast.BinOp(op=ast.Div()):
                scalings = [node]
            case ast.Call(function) if last_name(function) in CURVES:
                scalings = [node]
        yield from filter(is_arithmetic, scalings)


def is_arithmetic(expression: ast.expr) -> bool:
    for node in ast.walk(expression):
        if isinstance(node, ast.Call):
            if last_name(node.func) not in CURVES + STATISTICS:
                return False
        elif not isinstance(node, HARMLESS):
            return False
    return True


class AllRows(ast.NodeTransformer):
    """Writes the whole column where a loop takes one row of it.

    >>> loop = ast.parse("for i in range(n):\\n for a, b in zip(x, y): a / 10 + b * t[i, 0] * u[i]").body[0]
    >>> ast.unparse(AllRows(loop).visit(loop).body[0].body)
    'x / 10 + y * t[:, 0] * u'
    """

    def __init__(self, statement: ast.stmt) -> None:
        self.counters: set[str] = set()
        self.columns: dict[str, ast.expr] = {}
        for loop in ast.walk(statement):
            if not isinstance(loop, ast.For | ast.comprehension):
                continue
            match loop.target, loop.iter:
                case ast.Name(name), ast.Call(ast.Name("range")):
                    self.counters.add(name)
                case ast.Tuple(names), ast.Call(ast.Name("zip"), columns):
                    texts = map(ast.unparse, names)
                    self.columns.update(zip(texts, columns))
                case ast.Name(name), column:
                    self.columns[name] = column

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.columns.get(node.id, node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node.slice:
            case ast.Name(row) if row in self.counters:
                return node.value
            case ast.Tuple([ast.Name(row), column]) if row in self.counters:
                every_row = ast.Tuple([ast.Slice(), column])
                return ast.Subscript(node.value, every_row)
        return self.generic_visit(node)
