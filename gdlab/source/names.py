"""Which names a piece of code binds, uses and changes, read from its syntax tree.

An attribute or a method goes by ".name", as it is written where it is used: the text does not say whose it is.
Python's `symtable` cannot serve here. It needs the text of a whole module, and knows neither attributes nor order.
"""

import ast
from collections.abc import Collection, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")  # the fields of a node that hold statements


def all_nodes(root: ast.AST) -> list[ast.AST]:
    """What ast.walk gives, in the same order and half the time.

    >>> tree = ast.parse("def f(x, *, y): return {**x, 1: [y for y in x]}")
    >>> all_nodes(tree) == list(ast.walk(tree))
    True
    """
    nodes = [root]
    for node in nodes:  # which grows as it is read
        for field in node._fields:
            value = getattr(node, field, None)
            if type(value) is list:
                nodes += [item for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


def nested_statements(node: ast.AST) -> Iterator[ast.AST]:
    """The statements inside a node, at any depth. Quicker than ast.walk, because it enters no expression."""
    waiting = [node]
    while waiting:
        outer = waiting.pop()
        for field in BLOCKS:
            block = getattr(outer, field, [])
            yield from block
            waiting += block


def in_running_order(node: ast.AST, while_test_last: bool = False) -> Iterator[ast.AST]:
    """Every node, as ast.walk gives, but depth first, and a value before the name that it is given.

    With `while_test_last`, the test of a `while` comes after its body.
    """
    waiting = [node]
    while waiting:
        part = waiting.pop()
        yield part
        children = list(ast.iter_child_nodes(part))
        if isinstance(part, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            children.reverse()
        elif while_test_last and isinstance(part, ast.While):
            test = children.pop(0)
            children.append(test)
        waiting.extend(reversed(children))


def bound_names(*nodes: ast.AST) -> set[str]:
    """The names that these statements may assign, define or import. Assigning to `theta[j]` binds `theta`.

    >>> sorted(bound_names(ast.parse("import numpy as np\\nfor j in columns:\\n  theta[j] = 0")))
    ['j', 'np', 'theta']
    """
    names = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
            continue
        for part in all_nodes(node):
            name = _name_bound_by(part)
            if name is not None:
                names.add(name)
    return names


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()):
            return name
        case ast.Subscript(ast.Name(name) | ast.Subscript(ast.Name(name)), ctx=ast.Store()):
            return name
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.alias(module, new_name):
            dotted_name = new_name or module
            return dotted_name.partition(".")[0]
    return None


def used_names(*nodes: ast.AST) -> set[str]:
    """The names that this code reads, and the attributes that it touches. A function's own variables do not count.

    >>> sorted(used_names(ast.parse("def cost(error): return np.mean(error**2) / n").body[0]))
    ['.mean', 'n', 'np']
    """
    names: set[str] = set()
    for node in nodes:
        names |= _names_used_by(node)
    return names


def _names_used_by(node: ast.AST) -> set[str]:
    used = set()
    assigned = set()
    comprehension_variables: set[str] = set()
    for part in all_nodes(node):
        if isinstance(part, ast.Name):
            if isinstance(part.ctx, ast.Load):
                used.add(part.id)
            else:
                assigned.add(part.id)
        elif isinstance(part, ast.Attribute):
            used.add(f".{part.attr}")
        elif isinstance(part, ast.arg):
            assigned.add(part.arg)
        elif isinstance(part, ast.comprehension):
            comprehension_variables |= bound_names(part.target)
    if not isinstance(node, ast.FunctionDef):
        return used

    # A comprehension's variables hide nothing outside it, and a default is computed outside the function.
    local = assigned - comprehension_variables
    keyword_defaults = filter(None, node.args.kw_defaults)
    used_by_defaults = used_names(*node.args.defaults, *keyword_defaults)
    return (used - local) | used_by_defaults


def declared_global(node: ast.AST) -> set[str]:
    """The names in the `global` statements inside a node."""
    names = set()
    for statement in nested_statements(node):
        if isinstance(statement, ast.Global):
            names.update(statement.names)
    return names


def shared_names(tree: ast.AST) -> set[str]:
    """The names that some function in a tree takes from outside itself. A call may read these without naming them."""
    shared: set[str] = set()
    for node in all_nodes(tree):
        if isinstance(node, FUNCTIONS):
            shared |= _names_from_outside(node)
    return shared


def _names_from_outside(function: ast.AST) -> set[str]:
    mentioned = set()
    local = set()
    declared = set()
    for part in all_nodes(function):
        if isinstance(part, ast.Name):
            mentioned.add(part.id)
            if isinstance(part.ctx, ast.Store):
                local.add(part.id)
        elif isinstance(part, ast.arg):
            local.add(part.arg)
        elif isinstance(part, ast.Global | ast.Nonlocal):
            declared.update(part.names)
    return (mentioned - local) | declared


def changed_objects(node: ast.AST, changing_methods: Collection[str]) -> set[str]:
    """The objects that this code may change without binding them: by one of these methods, or through an attribute.

    >>> sorted(changed_objects(ast.parse("rows.append(row); model.alpha = 1; X.mean()"), ["append"]))
    ['model', 'rows']
    """
    names: set[str] = set()
    for part in all_nodes(node):
        if not isinstance(part, ast.Attribute):
            continue
        if part.attr in changing_methods or isinstance(part.ctx, ast.Store):
            names |= used_names(part.value)
    return names


def read_first(node: ast.AST) -> set[str]:
    """The names that a statement reads before it assigns them: it needs their values from earlier code.

    >>> sorted(read_first(ast.parse("for k in steps:\\n  error = X @ theta - y\\n  theta -= error")))
    ['X', 'steps', 'theta', 'y']
    """
    read: set[str] = set()
    assigned: set[str] = set()
    for part in in_running_order(node):
        if isinstance(part, ast.AugAssign):
            operands = used_names(part) | bound_names(part)
            read |= operands - assigned
        elif isinstance(part, ast.Name):
            if not isinstance(part.ctx, ast.Load):
                assigned.add(part.id)
            elif part.id not in assigned:
                read.add(part.id)
    return read


def assigned_first(node: ast.AST) -> set[str]:
    """The names that a loop or a function assigns before it reads them: they carry nothing from pass to pass.

    What only the test of a `while` reads, such as the size of the last step, counts as assigned first.

    >>> sorted(assigned_first(ast.parse("while change > 0:\\n  change = slope(theta)\\n  theta -= change")))
    ['change']
    """
    read: set[str] = set()
    assigned: set[str] = set()
    for part in in_running_order(node, while_test_last=True):
        if isinstance(part, ast.AugAssign):
            read |= last_names_in(part.target)
        elif isinstance(part, ast.Name):
            if isinstance(part.ctx, ast.Load):
                read.add(part.id)
            elif part.id not in read:
                assigned.add(part.id)
    return assigned


def last_name(node: ast.AST) -> str:
    """What a learner would call this expression, or "" if it is not a variable or a part of one.

    >>> [last_name(ast.parse(text, mode="eval").body) for text in ("self.w[0]", "p['b']", "f(x)")]
    ['w', 'b', '']
    """
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Subscript):
        key = getattr(node.slice, "value", None)
        if isinstance(key, str):
            return key
        return last_name(node.value)
    return ""


def last_names_in(node: ast.AST) -> set[str]:
    """The last name of every expression inside a node."""
    names = {last_name(part) for part in all_nodes(node)}
    return names - {""}


def is_import(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def unpacked(node: ast.expr) -> list[ast.expr]:
    """The items of `w, b`. Any other expression is its own only item."""
    return getattr(node, "elts", [node])
