"""Who uses whom in a file, read from its syntax tree.

It decides what is worth running again and where to point. Marks come from behaviour alone.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from gdlab.source.names import bound_names, declared_global, nested_statements, unpacked, used_names

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, *IMPORTS)


class StatementNames(NamedTuple):
    """A top-level statement, with the names that it binds and the names that it uses."""

    node: ast.stmt
    bound: set[str]
    used: set[str]


class Outline:
    """A file's functions and top-level statements. A method goes by "Class.name", and by ".name" where it is used."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.functions: dict[str, ast.FunctionDef] = {}
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                self.functions[node.name] = node
            elif isinstance(node, ast.ClassDef):
                for method in _functions_among(node.body):
                    self.functions[f"{node.name}.{method.name}"] = method

    @cached_property
    def statements(self) -> list[StatementNames]:
        statements = []
        for node in self.tree.body:
            bound = bound_names(node)
            used = used_names(node)
            statements.append(StatementNames(node, bound, used))
        return statements

    @cached_property
    def last_binding(self) -> dict[str, ast.stmt]:
        """For each name, the last top-level statement that binds it."""
        bindings = {}
        for node, bound, _ in self.statements:
            for name in bound:
                bindings[name] = node
        return bindings

    @cached_property
    def uses(self) -> dict[str, set[str]]:
        """For each name, the names that its definition uses directly."""
        graph: dict[str, set[str]] = defaultdict(set)
        classes = [node.name for node in self.tree.body if isinstance(node, ast.ClassDef)]
        for name, function in self.functions.items():
            if "." in name:
                graph[name] = used_names(function)
                graph[f".{function.name}"].add(name)
                for other in classes:  # which may inherit it
                    if f"{other}.{function.name}" not in self.functions:
                        graph[f"{other}.{function.name}"].add(name)
                        graph[f".{function.name}"].add(f"{other}.{function.name}")
                if function.name.startswith("__"):  # Python calls it, for anyone who uses the class
                    graph[name.partition(".")[0]].add(name)
        for node, bound, used in self.statements:
            if isinstance(node, ast.ClassDef):
                used = _always_used_by_class(node)
            for name in bound:
                if not self._only_rebinds(name, node):
                    graph[name] |= used
        for alias, original in self.aliases.items():
            graph[alias].add(original)
            graph[original].add(alias)
        return dict(graph)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Second names for functions, as after `cost = model.cost`. Whoever uses either name, uses both."""
        aliases = {}
        for node in self.tree.body:
            if not isinstance(node, ast.Assign):
                continue
            targets = unpacked(node.targets[0])
            values = unpacked(node.value)
            for target, value in zip(targets, values):
                original = self._function_called(_name_as_used(value))
                if isinstance(target, ast.Name) and original:
                    aliases[target.id] = original
        return aliases

    def _function_called(self, name: str) -> str | None:
        """The function, or the last method, that a name in the text could mean."""
        if name.startswith("."):
            return next((other for other in reversed(self.functions) if other.endswith(name)), None)
        return name if name in self.functions else None

    def reach(self, name: str, stop_at: Collection[str] = ()) -> set[str]:
        """All that `name` uses, directly or not, without looking inside those to stop at."""
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            user = waiting.pop()
            new = self.uses.get(user, set()) - reached
            reached |= new
            waiting += new.difference(stop_at)
        return reached - {name}

    def demo_statements(self, names: Collection[str]) -> list[ast.stmt]:
        """Top-level code that these functions can do without: it touches no variable or class of theirs."""
        if declared_global(self.tree):
            return []
        variables: set[str] = set()
        for node, bound, _ in self.statements:
            if not isinstance(node, (ast.FunctionDef, *IMPORTS)):
                variables |= bound
        needed_variables = variables & self.needed_by(names)

        demos = []
        for node, bound, used in self.statements:
            if isinstance(node, DEFINITIONS) or sets_attribute(node):
                continue
            if needed_variables.isdisjoint(bound | used):
                demos.append(node)
        return demos

    @cached_property
    def overwritten_functions(self) -> list[str]:
        """What the functions call, but whose name top-level code takes for something else."""
        defined: set[str] = set()
        assigned: set[str] = set()
        for node in self.tree.body:
            if isinstance(node, DEFINITIONS):
                defined |= bound_names(node)
            else:
                assigned |= bound_names(node)

        overwritten = set()
        for name in assigned:
            if name in defined or "*" in defined or hasattr(builtins, name):
                overwritten.add(name)
        if not overwritten:  # the usual case, which needs no walk through the functions
            return []
        called = _called_names(*self.functions.values())
        return sorted(overwritten & called)

    def needs_main(self, names: Collection[str]) -> bool:
        """Whether these functions need something that is made only under `if __name__ == "__main__"`."""
        guards = [node for node in self.tree.body if is_main_guard(node)]
        if not guards:
            return False
        made_only_there = bound_names(*guards)
        for node, bound, _ in self.statements:
            if node not in guards:
                made_only_there -= bound
        return not made_only_there.isdisjoint(self.needed_by(names))

    def enclosing_function(self, name: str) -> tuple[str, int] | None:
        """The function that `name` is defined inside, and the line."""
        for outer_name, outer in self.functions.items():
            for node in nested_statements(outer):
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    return outer_name, node.lineno
        return None

    def is_stub(self, name: str) -> bool:
        """Whether this function's body is still a placeholder."""
        function = self.functions.get(name)
        if function is None or not _is_empty_function(function):
            return False
        return "." in name or self.last_binding[name] is function

    def imports(self) -> set[str]:
        """The packages that the code imports, apart from those that only placeholders do."""
        return {name.partition(".")[0] for name in self.imported_names()}

    def imported_names(self) -> list[str]:
        """The same in full, such as "sklearn.metrics.r2_score"."""
        written = [node for node in self.tree.body if not _is_empty_function(node)]
        modules = []
        for node in nested_statements(ast.Module(written, [])):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules += [f"{node.module}.{alias.name}" for alias in node.names]
        return modules

    def line_of(self, name: str) -> int | None:
        """Where `name` is defined, or last set."""
        original = self.aliases.get(name, name)
        function = self.functions.get(original)
        if function:
            return function.lineno
        binding = self.last_binding.get(name.partition(".")[0])
        return binding.lineno if binding else None

    def function_at(self, line: int) -> str | None:
        """The function that holds this line, by its alias if it has one."""
        alias_of = {original: alias for alias, original in self.aliases.items()}
        for name, function in self.functions.items():
            if spans(function, line):
                return alias_of.get(name, name)
        return None

    def while_around(self, line: int) -> int | None:
        """The first line of the innermost `while` that holds this line."""
        first_lines = []
        for node in nested_statements(self.tree):
            if isinstance(node, ast.While) and spans(node, line):
                first_lines.append(node.lineno)
        return max(first_lines, default=None)

    def needed_by(self, names: Collection[str]) -> set[str]:
        """These names, and all that they use."""
        needed = set(names)
        for name in names:
            needed |= self.reach(name)
        return needed

    def _only_rebinds(self, name: str, node: ast.stmt) -> bool:
        """Whether a statement takes a function's name, yet says nothing of what the function uses.

        A demo's `cost = cost(X, y, theta)` does that, and so does an earlier `def cost`.
        """
        function = self.functions.get(name)
        if function is None or node is function:
            return False
        if isinstance(node, ast.FunctionDef):
            return True
        if self.is_stub(name):
            return False
        if isinstance(node, ast.For | ast.While | ast.If):
            return True
        return name in _called_names(node)


def _functions_among(statements: list[ast.stmt]) -> list[ast.FunctionDef]:
    return [node for node in statements if isinstance(node, ast.FunctionDef)]


def _always_used_by_class(node: ast.ClassDef) -> set[str]:
    """What any user of a class uses. An ordinary method counts only where it is named."""
    used = used_names(*node.bases, *node.decorator_list)
    for member in node.body:
        if not isinstance(member, ast.FunctionDef) or member.name.startswith("__"):
            used |= used_names(member)
    return used


def _name_as_used(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    return getattr(node, "id", "")


def _called_names(*nodes: ast.AST) -> set[str]:
    names = set()
    for node in nodes:
        for part in ast.walk(node):
            if isinstance(part, ast.Call) and isinstance(part.func, ast.Name):
                names.add(part.func.id)
    return names


def without_spare_stubs(tree: ast.Module) -> ast.Module:
    """The tree, less each empty function that is also written out. A duplicated cell must not undo an answer."""
    functions = _functions_among(tree.body)
    stubs = {node for node in functions if _is_empty_function(node)}
    written = {node.name for node in functions if node not in stubs}
    spare = {node for node in stubs if node.name in written}
    body = [node for node in tree.body if node not in spare]
    return ast.Module(body, type_ignores=[])


def spans(node: ast.stmt, line: int) -> bool:
    """Whether a statement stands on this line."""
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def has_loop(tree: ast.AST) -> bool:
    statements = nested_statements(tree)
    return any(isinstance(node, ast.For | ast.While) for node in statements)


def is_main_guard(node: ast.stmt) -> bool:
    """Whether this is `if __name__ == "__main__":`, or the like."""
    return isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)


def sets_attribute(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign):
        return False
    return any(isinstance(target, ast.Attribute) for target in node.targets)


def is_docstring(node: ast.stmt) -> bool:
    """Whether this is a bare constant: a docstring, or `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_empty_function(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    return all(map(_is_placeholder, node.body))


def _is_placeholder(node: ast.stmt) -> bool:
    """Whether a starter's empty function could hold this statement."""
    match node:
        case ast.Raise(ast.expr() as exception):
            return "NotImplemented" in ast.unparse(exception)
        case ast.Return(ast.Constant(value)):
            return value in (None, ...)
        case ast.Return(None) | ast.Pass() | ast.Import() | ast.ImportFrom():
            return True
    return is_docstring(node)
