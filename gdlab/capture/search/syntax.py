"""What the text of a loop or function suggests. It orders the search and labels the result; values decide."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from gdlab.capture.search.slices import slices_in

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass
class Facts:
    """Names here are last names: `self.w`, `w[j]` and `params["w"]` are all "w"."""

    file: str
    node: ast.stmt
    mentioned: set[str] = field(default_factory=set)
    consulted: set[str] = field(default_factory=set)  # read, and not only to be added or appended to
    multiplied: set[str] = field(default_factory=set)
    assigned: dict[str, int] = field(default_factory=dict)  # name -> the line that last sets it
    updated: dict[str, int] = field(default_factory=dict)  # the same for p = p ± … and p ±= …
    in_updates: set[str] = field(default_factory=set)  # the names on such lines: the rate is one
    scratch: set[str] = field(default_factory=set)  # set before they are read, so no state lives in them
    slices: list[str] = field(default_factory=list)  # such as X[i:i + size]: a batch that has no name
    histories: dict[str, str] = field(default_factory=dict)  # t[k + 1] = t[k] - … gives {"t[k + 1]": "t[k]"}
    literals: list[float] = field(default_factory=list)
    sums: list[tuple[set[str], set[str]]] = field(default_factory=list)  # w*x + b gives ({w, x}, {b})

    @property
    def where(self) -> tuple[str, int]:
        return self.file, self.node.lineno


def facts_of(node: ast.stmt, file: str) -> Facts:
    facts = Facts(file, node, slices=slices_in(node))
    read: set[str] = set()
    updates: set[ast.AST] = set()
    receivers: set[ast.AST] = set()
    for part in in_running_order(node):
        if name := last_name(part):
            facts.mentioned.add(name)
            if part not in receivers:
                facts.consulted.add(name)
        if isinstance(part, ast.Name):
            if isinstance(part.ctx, ast.Load):
                read.add(part.id)
            elif part.id not in read:
                facts.scratch.add(part.id)
        elif isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            facts.literals.append(part.value)

        elif isinstance(part, ast.Assign | ast.AugAssign | ast.AnnAssign) and part.value:
            receivers.update(receivers_in(part))
            if note_assignment(facts, part, part.value):
                updates.update(ast.walk(part))
            if isinstance(part, ast.AugAssign):
                read.update(names_in(part.target))
        elif isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add) and part not in updates:
            products = [term for term in terms(part) if isinstance(term, ast.BinOp | ast.Call)]
            bare = {last_name(term) for term in terms(part)} - {""}
            facts.sums.append((set().union(*map(names_in, products)), bare))
        elif isinstance(part, ast.BinOp) and isinstance(part.op, ast.Mult | ast.MatMult):
            facts.multiplied |= {last_name(part.left), last_name(part.right)}
        elif isinstance(part, ast.Call) and last_name(part.func) == "append":
            facts.assigned[last_name(getattr(part.func, "value", part))] = part.lineno
            receivers.update(ast.walk(part.func))

    return facts


def receivers_in(node: ast.Assign | ast.AugAssign | ast.AnnAssign) -> Iterator[ast.AST]:
    """The parts of `total[j] = total[j] + …` that say only where the result goes."""
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    first = terms(node.value)[0] if isinstance(node, ast.Assign) else target
    for part in (target, first) if last_name(first) == last_name(target) else (target,):
        yield part
        while isinstance(part, ast.Subscript):
            yield (part := part.value)


def note_assignment(facts: Facts, node: ast.Assign | ast.AugAssign | ast.AnnAssign, value: ast.expr) -> bool:
    """Returns whether the statement updates a variable from its old value."""
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = {last_name(part) for target in targets for part in getattr(target, "elts", [target])} - {""}
    facts.assigned.update(dict.fromkeys(names, node.lineno))
    if not isinstance(node, ast.AugAssign):
        names &= {last_name(term) for part in getattr(value, "elts", [value]) for term in terms(part)}
    facts.updated.update(dict.fromkeys(names, node.lineno))
    if names:
        facts.in_updates |= names_in(value)
        new, old = targets[0], terms(value)[0]
        if (
            isinstance(new, ast.Subscript)
            and isinstance(old, ast.Subscript)
            and ast.dump(new.slice) != ast.dump(old.slice)
        ):
            facts.histories[ast.unparse(new)] = ast.unparse(old)
    return bool(names)


def in_running_order(node: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but depth first, and a value comes before the name that it is given."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            children.reverse()
        elif isinstance(node, ast.While):  # what only the test reads, such as the last change, is no state
            children.append(children.pop(0))
        waiting.extend(reversed(children))


def terms(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return [*terms(node.left), node.right]
    return [node]


def last_name(node: ast.AST) -> str:
    """
    >>> [last_name(ast.parse(text, mode="eval").body) for text in ("self.w[0]", "p['b']", "f(x)")]
    ['w', 'b', '']
    """
    if isinstance(node, ast.Subscript):
        key = getattr(node.slice, "value", None)
        return key if isinstance(key, str) else last_name(node.value)
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def names_in(node: ast.AST) -> set[str]:
    return {last_name(part) for part in ast.walk(node)} - {""}


def calls_itself(function: ast.FunctionDef) -> bool:
    """In one place only, as descent does. Recursion that branches is no loop, and hooks would slow it greatly."""
    callees = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    own = function.name, f"self.{function.name}"
    return sum(last_name(callee) == function.name and ast.unparse(callee) in own for callee in callees) == 1


def shared_names(tree: ast.AST) -> set[str]:
    """The names that some function takes from outside itself. A loop may read these without a word."""
    shared: set[str] = set()
    for function in (node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)):
        parts = list(ast.walk(function))
        names = [part for part in parts if isinstance(part, ast.Name)]
        own = {part.arg for part in parts if isinstance(part, ast.arg)}
        own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        shared |= {name.id for name in names} - own
        shared.update(*(part.names for part in parts if isinstance(part, ast.Global | ast.Nonlocal)))
    return shared
