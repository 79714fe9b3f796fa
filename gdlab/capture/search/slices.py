"""A batch often has no name of its own. These are the expressions that may still spell it."""

import ast
import re

# An expression made only of these can be worked out again without changing anything.
HARMLESS = (
    ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.List,
    ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context,
)  # fmt: skip
HARMLESS_CALLS = ("len", "int", "min", "max")
MOST_SLICES = 60


def slices_in(statement: ast.stmt) -> list[str]:
    """
    >>> slices_in(ast.parse("while True: e = X @ w - y; w -= e[i] * X[i, j]; i += 1").body[0])
    ['e[i]', 'X[i, j]', 'X[i]', 'X[:, j]', 'y[i]', 'e[(i - 1)]', 'X[(i - 1), j]', 'X[(i - 1)]', 'y[(i - 1)]']
    """
    nodes = list(ast.walk(statement))
    written = [node for node in nodes if isinstance(node, ast.Subscript) and is_harmless(node)]
    slices = [ast.unparse(node) for node in written]
    for node in written:  # a loop over the features takes X[i, j], but the example is X[i]
        if isinstance(node.slice, ast.Tuple) and len(node.slice.elts) == 2:
            row, column = node.slice.elts
            if is_variable(row) and is_variable(column):
                table = ast.unparse(node.value)
                slices += [f"{table}[{ast.unparse(row)}]", f"{table}[:, {ast.unparse(column)}]"]

    # If all the errors are worked out and a few are picked, then y's batch is never written down.
    indices = [node.slice.id for node in written if isinstance(node.slice, ast.Name)]
    differences = [node for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)]
    sides = [side for node in differences for side in (node.left, node.right) if isinstance(side, ast.Name)]
    slices += [f"{side.id}[{index}]" for side in sides for index in indices]

    # An inner loop may go through a batch by its row numbers.
    for loop in (node for node in nodes[1:] if isinstance(node, ast.For | ast.comprehension) and picks_rows(node.iter)):
        tables = [node.value for node in written if ast.unparse(node.slice) == ast.unparse(loop.target)]
        slices += [f"[*map({ast.unparse(table)}.__getitem__, {ast.unparse(loop.iter)})]" for table in tables]

    for name, before in strides_in(nodes).items():  # after i += 1, the example just used is X[i - 1]
        index = re.compile(rf"(?<![\w.']){name}\b(?=[^[]*\])")
        slices += [index.sub(before, text) for text in slices]
    return list(dict.fromkeys(slices))[:MOST_SLICES]


def strides_in(nodes: list[ast.AST]) -> dict[str, str]:
    """For each variable that is counted up, an expression for its value before."""
    sums: list[tuple[ast.expr, ast.expr]] = [
        (n.target, n.value) for n in nodes if isinstance(n, ast.AugAssign) and isinstance(n.op, ast.Add)
    ]
    sums += [(n.left, n.right) for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Add)]
    assigned = {ast.unparse(n.target) for n in nodes if isinstance(n, ast.AugAssign)}
    assigned |= {ast.unparse(n.targets[0]) for n in nodes if isinstance(n, ast.Assign)}
    return {
        name.id: f"({name.id} - {ast.unparse(stride)})"
        for name, stride in reversed(sums)
        if isinstance(name, ast.Name) and name.id in assigned and re.fullmatch(r"[\w.]+", ast.unparse(stride))
    }


def picks_rows(rows: ast.expr) -> bool:
    if isinstance(rows, ast.Call) and ast.unparse(rows.func) == "range":
        return len(rows.args) > 1 and is_variable(rows.args[0]) and all(map(is_harmless, rows.args))
    return isinstance(rows, ast.Name | ast.Subscript) and is_harmless(rows)


def is_variable(index: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) for node in ast.walk(index))


def is_harmless(expression: ast.expr) -> bool:
    return all(
        isinstance(node, HARMLESS) or (isinstance(node, ast.Call) and ast.unparse(node.func) in HARMLESS_CALLS)
        for node in ast.walk(expression)
    )
