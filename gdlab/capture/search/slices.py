"""Guess the expressions that spell a batch, such as X[i:i + size]. A batch often has no name of its own."""

import ast
import re

# An expression made only of these can be worked out again without changing anything.
HARMLESS = (
    ast.Name,
    ast.Constant,
    ast.Attribute,
    ast.Subscript,
    ast.Slice,
    ast.Tuple,
    ast.List,
    ast.BinOp,
    ast.UnaryOp,
    ast.operator,
    ast.unaryop,
    ast.expr_context,
)
HARMLESS_CALLS = ("len", "int", "min", "max")
MOST_SLICES = 60


def slices_in(statement: ast.stmt) -> list[str]:
    """The subscripts that a loop or function writes, and those that it only implies.

    >>> slices_in(ast.parse("while True: e = X @ w - y; w -= e[i] * X[i, j]; i += 1").body[0])
    ['e[i]', 'X[i, j]', 'X[i]', 'X[:, j]', 'y[i]', 'e[(i - 1)]', 'X[(i - 1), j]', 'X[(i - 1)]', 'y[(i - 1)]']
    """
    nodes = list(ast.walk(statement))
    subscripts = []
    for node in nodes:
        if isinstance(node, ast.Subscript) and is_harmless(node):
            subscripts.append(node)

    slices = [ast.unparse(node) for node in subscripts]
    slices += rows_and_columns(subscripts)
    slices += picked_targets(nodes, subscripts)
    slices += batches_of_inner_loops(nodes[1:], subscripts)
    for name, earlier in earlier_counts(nodes).items():  # after i += 1, the example just used is X[i - 1]
        as_an_index = re.compile(rf"(?<![\w.']){name}\b(?=[^[]*\])")
        slices += [as_an_index.sub(earlier, text) for text in slices]
    distinct = list(dict.fromkeys(slices))
    return distinct[:MOST_SLICES]


def rows_and_columns(subscripts: list[ast.Subscript]) -> list[str]:
    """X[i] and X[:, j], for each X[i, j]. A loop over the features never writes the whole example."""
    slices = []
    for node in subscripts:
        match node.slice:
            case ast.Tuple([row, column]) if has_a_name(row) and has_a_name(column):
                table = ast.unparse(node.value)
                slices.append(f"{table}[{ast.unparse(row)}]")
                slices.append(f"{table}[:, {ast.unparse(column)}]")
    return slices


def picked_targets(nodes: list[ast.AST], subscripts: list[ast.Subscript]) -> list[str]:
    """y[i], for `e = prediction - y` and e[i]. Such a loop works out all the errors, and then picks a few."""
    indices = []
    for subscript in subscripts:
        if isinstance(subscript.slice, ast.Name):
            indices.append(subscript.slice.id)
    sides = []
    for node in nodes:
        match node:
            case ast.BinOp(left, ast.Sub(), right):
                sides += [left, right]
    slices = []
    for side in sides:
        if isinstance(side, ast.Name):
            slices += [f"{side.id}[{index}]" for index in indices]
    return slices


def batches_of_inner_loops(nodes: list[ast.AST], subscripts: list[ast.Subscript]) -> list[str]:
    """The list of every X[i], for an inner loop that goes through a batch by its row numbers i."""
    slices = []
    for loop in nodes:
        if not isinstance(loop, ast.For | ast.comprehension):
            continue
        if not picks_rows(loop.iter):
            continue
        index = ast.unparse(loop.target)
        rows = ast.unparse(loop.iter)
        for subscript in subscripts:
            if ast.unparse(subscript.slice) == index:
                table = ast.unparse(subscript.value)
                slices.append(f"[*map({table}.__getitem__, {rows})]")
    return slices


def earlier_counts(nodes: list[ast.AST]) -> dict[str, str]:
    """For each variable that is counted up, an expression for its value before."""
    assigned = set()
    increments = []
    additions = []
    for node in nodes:
        match node:
            case ast.AugAssign(target, operator, value):
                assigned.add(ast.unparse(target))
                if isinstance(operator, ast.Add):
                    increments.append((target, value))
            case ast.Assign(targets):
                assigned.add(ast.unparse(targets[0]))
            case ast.BinOp(left, ast.Add(), right):
                additions.append((left, right))

    earlier = {}
    for counter, stride in reversed([*increments, *additions]):  # so that the first `+=` wins
        if not isinstance(counter, ast.Name) or counter.id not in assigned:
            continue
        stride_text = ast.unparse(stride)
        if re.fullmatch(r"[\w.]+", stride_text):
            earlier[counter.id] = f"({counter.id} - {stride_text})"
    return earlier


def picks_rows(rows: ast.expr) -> bool:
    """Whether a loop over this may take some of the rows: range(start, end), or a list of row numbers."""
    match rows:
        case ast.Call(ast.Name("range"), [start, _, *_]):
            return has_a_name(start) and all(map(is_harmless, rows.args))
        case ast.Name() | ast.Subscript():
            return is_harmless(rows)
    return False


def has_a_name(index: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) for node in ast.walk(index))


def is_harmless(expression: ast.expr) -> bool:
    for node in ast.walk(expression):
        if isinstance(node, ast.Call):
            if ast.unparse(node.func) not in HARMLESS_CALLS:
                return False
        elif not isinstance(node, HARMLESS):
            return False
    return True
