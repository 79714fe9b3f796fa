"""The small changes that are tried on a formula whose shapes do not fit."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from gdlab.symbolic.reading.vocabulary import NAMES


class Mend(NamedTuple):
    """A formula with one change."""

    tree: ast.expr
    change: str  # in words


def mends_of(tree: ast.expr) -> Iterator[Mend]:
    """The formula with one X transposed, one transpose of X taken away, one * made a matrix product, or a 0 put
    before theta[1:].

    >>> [(ast.unparse(mend.tree), mend.change) for mend in mends_of(ast.parse("X * e", mode="eval").body)]
    [('X @ e', '@ in place of one *'), ('X.T * e', 'X.T in place of one X')]
    """
    transposed = set()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(name) as matrix, "T") if NAMES.get(name) == "X":
                transposed.add(matrix)
                yield Mend(_replaced(tree, node, matrix), "X in place of one X.T")
            case ast.Name(name) if NAMES.get(name) == "X" and node not in transposed:
                transpose = ast.Attribute(node, "T", ast.Load())
                yield Mend(_replaced(tree, node, transpose), "X.T in place of one X")
            case ast.Subscript(ast.Name(name), ast.Slice(ast.Constant(1), None, None)) if NAMES.get(name) == "theta":
                padded = ast.Name("theta_tilde", ast.Load())
                yield Mend(_replaced(tree, node, padded), f"np.r_[0, {name}[1:]] in place of {name}[1:]")
            case ast.BinOp(left, ast.Mult(), right):
                product = ast.BinOp(left, ast.MatMult(), right)
                yield Mend(_replaced(tree, node, product), "@ in place of one *")


def _replaced(part: Any, old: ast.expr, new: ast.expr) -> Any:
    """A copy of a tree, or of one of its fields, with one node replaced."""
    if part is old:
        return new
    if isinstance(part, list):
        return [_replaced(item, old, new) for item in part]
    if not isinstance(part, ast.AST):
        return part
    fields = {name: _replaced(value, old, new) for name, value in ast.iter_fields(part)}
    return type(part)(**fields)
