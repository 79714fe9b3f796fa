"""Small mechanical changes to a solution. One that still earns full marks may show a missing case."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from grader.authoring.starter import gaps, last_line
from grader.exercise.solution import Solution

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div], ast.Mod: [ast.FloorDiv], ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.And: [ast.Or], ast.Or: [ast.And],
}  # fmt: skip
OPPOSITES = [("mean", "sum"), ("std", "var"), ("min", "max"), ("minimum", "maximum"), ("zeros", "ones"), ("any", "all")]
NAMES = dict(OPPOSITES) | {other: one for one, other in OPPOSITES}


@dataclass(frozen=True)
class Mutant:
    line: int
    old: str
    new: str
    source: str  # the whole solution, so changed


def mutants_of(solution: Solution) -> list[Mutant]:
    """Only the lines that students write are changed."""
    marked = {line for gap in gaps(solution) for line in range(gap.first, gap.last + 1)}
    in_text = {part for node in ast.walk(solution.tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    mutants = [
        mutant(solution, node, new)
        for node in ast.walk(solution.tree)
        if isinstance(node, ast.expr | ast.stmt) and node.lineno in marked and node not in in_text
        for new in changes(node)
    ]
    return sorted({each.source: each for each in mutants}.values(), key=lambda each: each.line)


def changes(node: ast.AST) -> Iterator[ast.AST]:
    """
    >>> [ast.unparse(new) for new in changes(ast.parse("a - b").body[0].value)]
    ['a + b', 'b - a', 'a', 'b']
    """
    match node:
        case ast.BinOp(left, op, right):
            yield from (altered(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
            yield from (left, right)
        case ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (altered(node, op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[comparison, *rest]):
            yield from (altered(node, ops=[other(), *rest]) for other in OPERATORS.get(type(comparison), []))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Attribute(attr=name) if name in NAMES:
            yield altered(node, attr=NAMES[name])
        case ast.Call():
            yield from changed_calls(node)
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
            yield ast.Pass()


def changed_calls(call: ast.Call) -> Iterator[ast.AST]:
    for keyword in call.keywords:
        yield altered(call, keywords=[other for other in call.keywords if other is not keyword])
    match call:
        case ast.Call(ast.Name("range" | "len") as function, [*others, last]):
            one_less = ast.BinOp(last if function.id == "range" else call, ast.Sub(), ast.Constant(1))
            yield altered(call, args=[*others, one_less]) if function.id == "range" else one_less
        case ast.Call(ast.Attribute(value, "copy"), []):
            yield value
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs" | "sqrt" | "exp" | "log"), [argument]):
            yield argument


def altered(node: ast.AST, **fields: object) -> ast.AST:
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def mutant(solution: Solution, node: ast.expr | ast.stmt, new: ast.AST) -> Mutant:
    """Splice the text, so that every other line stays as it is. Python counts columns in bytes."""
    first, last = solution.lines[node.lineno - 1].encode(), solution.lines[last_line(node) - 1].encode()
    text = ast.unparse(new)
    spliced = f"({text})" if isinstance(new, ast.expr) else text
    line = first[: node.col_offset].decode() + spliced + last[node.end_col_offset :].decode()
    source = "\n".join([*solution.lines[: node.lineno - 1], line, *solution.lines[last_line(node) :]])
    return Mutant(node.lineno, ast.unparse(node), text, source)
