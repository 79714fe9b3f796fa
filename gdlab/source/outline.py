"""Who uses whom in a file, read from its syntax tree.

It decides what is worth running again and where to point. Marks come from behaviour alone.
"""

import ast
import builtins
from collections.abc import Collection, Iterator
from functools import cached_property

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Outline:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        # A method goes by ".name", as it is written where it is used.
        self.functions: dict[str, ast.FunctionDef] = {}
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                self.functions[node.name] = node
            elif isinstance(node, ast.ClassDef):
                self.functions.update({f".{f.name}": f for f in node.body if isinstance(f, ast.FunctionDef)})

    @cached_property
    def statements(self) -> list[tuple[ast.stmt, set[str], set[str]]]:
        """Each top-level statement, with the names it binds and the names it uses."""
        return [(node, bound_names(node), used_names(node)) for node in self.tree.body]

    @cached_property
    def uses(self) -> dict[str, set[str]]:
        graph = {name: used_names(node) for name, node in self.functions.items() if name.startswith(".")}
        for node, bound, used in self.statements:
            if isinstance(node, ast.ClassDef):  # its other methods count when they are named
                implicit = [n for n in node.body if not isinstance(n, ast.FunctionDef) or n.name.startswith("__")]
                used = set().union(*map(used_names, [*implicit, *node.bases, *node.decorator_list]))
            for name in bound:
                if node is self.functions.get(name) or not self._only_rebinds(name, node):
                    graph.setdefault(name, set()).update(used)
        for name, original in self.aliases.items():
            graph.setdefault(name, set()).add(original)
            graph.setdefault(original, set()).add(name)
        return graph

    @cached_property
    def aliases(self) -> dict[str, str]:
        """`cost = model.cost` makes two names for one function: whoever uses either, uses both."""
        found = {}
        for node in self.tree.body:
            if isinstance(node, ast.Assign):
                targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
                for target, value in zip(targets, values):
                    original = f".{value.attr}" if isinstance(value, ast.Attribute) else getattr(value, "id", None)
                    if isinstance(target, ast.Name) and original in self.functions:
                        found[target.id] = original
        return found

    def reach(self, name: str, stop_at: Collection[str] = ()) -> set[str]:
        """All that `name` uses, directly or not, without looking inside those to stop at."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            new = self.uses.get(waiting.pop(), set()) - found
            found |= new
            waiting += new.difference(stop_at)
        return found - {name}

    def demo_statements(self, names: Collection[str]) -> list[ast.stmt]:
        """Top-level code that these functions can do without: it touches no variable or class of theirs."""
        if any(isinstance(node, ast.Global) for node in nested_statements(self.tree)):
            return []
        needed = set(names).union(*map(self.reach, names))
        plain = (ast.FunctionDef, ast.Import, ast.ImportFrom)
        variables = {name for node, bound, _ in self.statements if not isinstance(node, plain) for name in bound}
        state = needed & variables
        return [
            node
            for node, bound, used in self.statements
            if not isinstance(node, DEFINITIONS) and not (bound | used) & state and not sets_attribute(node)
        ]

    @cached_property
    def overwritten_functions(self) -> list[str]:
        """What the functions call, but whose name top-level code takes for something else."""
        defined = set().union(*(bound_names(node) for node in self.tree.body if isinstance(node, DEFINITIONS)))
        taken = set().union(*(bound_names(node) for node in self.tree.body if not isinstance(node, DEFINITIONS)))
        taken = {name for name in taken if name in defined or "*" in defined or hasattr(builtins, name)}
        nodes = (node for function in self.functions.values() for node in ast.walk(function)) if taken else ()
        return sorted(taken & {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)})

    def needs_main(self, names: Collection[str]) -> bool:
        """Code under `if __name__ == "__main__"` is a demo, unless these functions need something made only there."""
        guards = {node for node in self.tree.body if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)}
        if not guards:
            return False
        outside = set().union(*(bound for node, bound, _ in self.statements if node not in guards))
        only_there = set().union(*map(bound_names, guards)) - outside
        return bool(only_there & set(names).union(*map(self.reach, names)))

    def enclosing_function(self, name: str) -> tuple[str, int] | None:
        """The function that `name` is defined inside, and the line."""
        for outer, function in self.functions.items():
            for node in nested_statements(function):
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    return outer.lstrip("."), node.lineno
        return None

    def is_stub(self, name: str) -> bool:
        """Whether this function's body is still a placeholder."""
        function = self.functions.get(name)
        if function is None or not all(map(is_placeholder, function.body)):
            return False
        return self.last_binding[name] is function

    @cached_property
    def last_binding(self) -> dict[str, ast.stmt]:
        return {name: node for node in self.tree.body for name in bound_names(node)}

    def imports(self) -> set[str]:
        """The packages that the code imports, apart from those that only placeholders do."""
        packages = set()
        for top in self.tree.body:
            if not (isinstance(top, ast.FunctionDef) and all(map(is_placeholder, top.body))):
                for node in [top, *nested_statements(top)]:
                    if isinstance(node, ast.Import):
                        packages |= {alias.name for alias in node.names}
                    elif isinstance(node, ast.ImportFrom) and node.module:
                        packages.add(node.module)
        return {package.partition(".")[0] for package in packages}

    def line_of(self, name: str) -> int | None:
        """Where to look for a mistake in `name`: at its definition, or at its only statement."""
        if function := self.functions.get(self.aliases.get(name, name)):
            body = [node for node in function.body if not is_docstring(node)]
            return body[0].lineno if len(body) == 1 else function.lineno
        return self.last_binding[name].lineno if name in self.last_binding else None

    def function_at(self, line: int) -> str | None:
        names = {original: name for name, original in self.aliases.items()}
        return next((names.get(name, name) for name, node in self.functions.items() if spans(node, line)), None)

    def while_around(self, line: int) -> int | None:
        loops = [node for node in nested_statements(self.tree) if isinstance(node, ast.While) and spans(node, line)]
        return max((loop.lineno for loop in loops), default=None)

    def _only_rebinds(self, name: str, node: ast.stmt) -> bool:
        """A demo's `cost = cost(X, y, theta)` says nothing of what the function `cost` uses."""
        if name not in self.functions or self.is_stub(name):
            return isinstance(node, ast.FunctionDef) and name in self.functions
        return isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If) or any(
            isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name) and inner.func.id == name
            for inner in ast.walk(node)
        )


def without_spare_stubs(tree: ast.Module) -> ast.Module:
    """A starter's empty function does not undo an answer to it, wherever a duplicated cell has put it."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    stubs = {node for node in functions if all(map(is_placeholder, node.body))}
    written = {node.name for node in functions if node not in stubs}
    spare = {node for node in stubs if node.name in written}
    return ast.Module([node for node in tree.body if node not in spare], type_ignores=[])


def spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def nested_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but quick, because it enters no expression."""
    waiting = [node]
    while waiting:
        outer = waiting.pop()
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            inner = getattr(outer, block, [])
            yield from inner
            waiting += inner


def has_loop(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.For | ast.While) for node in nested_statements(tree))


def bound_names(node: ast.AST) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    names = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
            names.add(inner.id)
        elif isinstance(inner, ast.FunctionDef | ast.ClassDef):
            names.add(inner.name)
        elif isinstance(inner, ast.alias):
            names.add((inner.asname or inner.name).partition(".")[0])
        elif (
            isinstance(inner, ast.Subscript) and isinstance(inner.ctx, ast.Store) and isinstance(inner.value, ast.Name)
        ):
            names.add(inner.value.id)
    return names


def used_names(node: ast.AST) -> set[str]:
    used: set[str] = set()
    own: set[str] = set()
    passing: set[str] = set()  # a comprehension's variables hide nothing outside it
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            (used if isinstance(inner.ctx, ast.Load) else own).add(inner.id)
        elif isinstance(inner, ast.Attribute):
            used.add(f".{inner.attr}")
        elif isinstance(inner, ast.arg):
            own.add(inner.arg)
        elif isinstance(inner, ast.comprehension):
            passing |= bound_names(inner.target)
    if not isinstance(node, ast.FunctionDef):
        return used
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    return (used - (own - passing)).union(*map(used_names, defaults))


def sets_attribute(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and any(isinstance(target, ast.Attribute) for target in node.targets)


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return node.exc is not None and "NotImplemented" in ast.unparse(node.exc)
    if isinstance(node, ast.Return):
        return node.value is None or (isinstance(node.value, ast.Constant) and node.value.value in (None, ...))
    return is_docstring(node) or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom)
