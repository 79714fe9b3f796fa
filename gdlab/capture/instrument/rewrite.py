"""Put hooks into a syntax tree. The file is not touched, and every statement keeps its line number.

for i in range(n):          __gdlab_7__ = __gdlab__.enter(7)       None if the loop is of no interest
    body             ->     try:
                                for i in range(n):
                                    body
                                    if __gdlab_7__: __gdlab_7__.tick()
                            finally:
                                if __gdlab_7__: __gdlab_7__.leave()
"""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType

from gdlab.capture.search.syntax import Facts, calls_itself, facts_of, shared_names

HOOKS = "__gdlab__"
COMPILERS = re.compile(r"jit|vectorize|compile|\.function")  # such decorators would choke on a hook

# Every loop and function that has hooks, by the number in them. They outlive a run, as a notebook's functions do.
SITES: list[tuple[ast.stmt, ast.AST, str]] = []


def compile_with_hooks(tree: ast.Module, file: str, flags: int = 0) -> CodeType:
    """`tree` is left as it was."""
    return compile(Hooks(tree, file).visit(tree), file, "exec", flags, dont_inherit=True)


@cache
def facts_at(site: int) -> Facts:
    node, tree, file = SITES[site]
    facts = facts_of(node, file)
    facts.scratch -= names_shared_in(tree)
    facts.consulted |= names_shared_in(tree)
    return facts


names_shared_in = cache(shared_names)


class Hooks:
    """Copies the statements of a tree, and shares its expressions."""

    def __init__(self, tree: ast.Module, file: str) -> None:
        self.tree, self.file = tree, file
        self.loop: str | None = None  # the variable of the loop that a `continue` here belongs to
        self.in_class = False
        self.recursion: int | None = None  # the site of the function that we are in, if it calls itself

    def visit(self, node: ast.AST) -> ast.Module:
        copy = type(node)(**vars(node))
        for name in ("body", "orelse", "finalbody"):
            if hasattr(node, name):
                setattr(copy, name, self.block(getattr(node, name)))
        for name in ("handlers", "cases"):
            if hasattr(node, name):
                setattr(copy, name, [self.visit(part) for part in getattr(node, name)])
        return copy  # type: ignore[return-value]

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self.statement(statement)]

    def statement(self, node: ast.stmt) -> list:
        if isinstance(node, ast.For | ast.While) and not self.in_class:
            return self.hooked_loop(node)
        if isinstance(node, ast.Continue) and self.loop:
            return [*written(f"if {self.loop}: {self.loop}.tick()", node), node]
        if isinstance(node, ast.Return) and node.value and self.recursion is not None:
            return [noted_return(node.value, self.recursion, node)]
        if isinstance(node, ast.FunctionDef):
            return [self.hooked_function(node)]
        if isinstance(node, ast.AsyncFunctionDef | ast.AsyncFor):
            return [node]
        if isinstance(node, ast.ClassDef):
            with self.inside(None, in_class=True):
                return [self.visit(node)]
        return [self.visit(node) if hasattr(node, "body") or hasattr(node, "cases") else node]

    def hooked_loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        site = self.register(node)
        loop = f"__gdlab_{site}__"
        copy = type(node)(**vars(node))
        with self.inside(loop, in_class=False):
            copy.body = [*self.block(node.body), *written(f"if {loop}: {loop}.tick()", node)]
        if node.orelse:
            copy.orelse = [*written(f"if {loop}: {loop}.leave()", node), *self.block(node.orelse)]
        return guarded([copy], "enter", site, node)

    def hooked_function(self, node: ast.FunctionDef) -> ast.AST:
        """A helper announces itself, so that what it computed can be read after it returns."""
        if any(COMPILERS.search(ast.unparse(decorator)) for decorator in node.decorator_list):
            return node
        site = self.register(node)
        recursive = calls_itself(node)
        outer, self.recursion = self.recursion, site if recursive else None
        with self.inside(None, in_class=False):
            copy = self.visit(node)
        self.recursion = outer
        first = int(ast.get_docstring(node) is not None)
        if recursive:
            copy.body[first:] = guarded(copy.body[first:], "recur", site, node)
        copy.body[first:first] = written(f"if {HOOKS}.curious: {HOOKS}.called({site})", node)
        return copy

    def register(self, node: ast.stmt) -> int:
        SITES.append((node, self.tree, self.file))
        return len(SITES) - 1

    @contextmanager
    def inside(self, loop: str | None, in_class: bool) -> Iterator[None]:
        outside = self.loop, self.in_class
        self.loop, self.in_class = loop, in_class
        yield
        self.loop, self.in_class = outside


def guarded(body: list[ast.stmt], hook: str, site: int, at: ast.stmt) -> list[ast.stmt]:
    loop = f"__gdlab_{site}__"
    enter, guard = written(f"{loop} = {HOOKS}.{hook}({site})\ntry: pass\nfinally:\n if {loop}: {loop}.leave()", at)
    guard.body = body  # type: ignore[attr-defined]
    return [enter, guard]


def noted_return(value: ast.expr, site: int, at: ast.stmt) -> ast.stmt:
    """`return value`, with the value shown to the hooks on its way out."""
    [statement] = written(f"return {HOOKS}.returning({site})", at)
    statement.value.args.append(value)  # type: ignore[attr-defined]
    return statement


def written(code: str, at: ast.stmt) -> list[ast.stmt]:
    """Statements that claim to stand at the start of `at`."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=at.lineno, end_lineno=at.lineno, col_offset=0, end_col_offset=0)
    return tree.body
