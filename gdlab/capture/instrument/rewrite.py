"""Put hooks into a syntax tree. The file is not touched, and every statement keeps its line number.

for i in range(n):          __gdlab_7__ = __gdlab__.enter(7)       None if the loop is of no interest
    body             ->     try:
                                for i in range(n):
                                    body
                                    if __gdlab_7__: __gdlab_7__.tick()
                            finally:
                                if __gdlab_7__: __gdlab_7__.leave()

The 7 is the number of the loop's *site*.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import TypeVar

from gdlab.capture import HOOKS
from gdlab.capture.search.syntax import CodeFacts, facts_of
from gdlab.source.names import last_name, shared_names

COMPILERS = re.compile(r"jit|vectorize|compile|\.function")  # such decorators would choke on a hook

Node = TypeVar("Node", bound=ast.AST)


@dataclass(frozen=True)
class HookSite:
    """A loop or function that has hooks."""

    node: ast.stmt
    tree: ast.Module
    file: str


# By the number in their hooks. They outlive a run, as a notebook's functions do.
SITES: list[HookSite] = []

cached_shared_names = cache(shared_names)


def compile_with_hooks(tree: ast.Module, file: str) -> CodeType:
    """Compile a copy of the tree that has hooks. The tree is left as it was."""
    hooked = HookWriter(tree, file).with_hooked_blocks(tree)
    return compile(hooked, file, "exec", dont_inherit=True)


@cache
def facts_at(site_number: int) -> CodeFacts:
    site = SITES[site_number]
    facts = facts_of(site.node, site.file)
    # Any call may read what a function takes from outside itself.
    shared = cached_shared_names(site.tree)
    facts.scratch -= shared
    facts.consulted |= shared
    return facts


class HookWriter:
    """Copies the statements of a tree, with hooks among them. The copy shares the tree's expressions."""

    def __init__(self, tree: ast.Module, file: str) -> None:
        self.tree = tree
        self.file = file
        self.loop: int | None = None  # the site of the loop that a `continue` here belongs to
        self.in_class = False  # where a hook's variable would become an attribute
        self.recursion: int | None = None  # the site of the function that we are in, if it calls itself

    def with_hooked_blocks(self, node: Node) -> Node:
        """A copy of a node, such as an `if`, with hooks in the statements inside it."""
        hooked = copy(node)
        for field in ("body", "orelse", "finalbody"):
            if hasattr(node, field):
                block = self.hooked_block(getattr(node, field))
                setattr(hooked, field, block)
        for field in ("handlers", "cases"):
            if hasattr(node, field):
                branches = map(self.with_hooked_blocks, getattr(node, field))
                setattr(hooked, field, list(branches))
        return hooked

    def hooked_block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        hooked = []
        for statement in statements:
            hooked += self.hooked_statement(statement)
        return hooked

    def hooked_statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.For | ast.While) and not self.in_class:
            return self.hooked_loop(node)
        if isinstance(node, ast.Continue) and self.loop is not None:
            return [loop_hook(self.loop, "tick", node), node]
        if isinstance(node, ast.Return) and node.value and self.recursion is not None:
            return [hooked_return(node.value, self.recursion, node)]
        if isinstance(node, ast.FunctionDef):
            return [self.hooked_function(node)]
        if isinstance(node, ast.AsyncFunctionDef | ast.AsyncFor):
            return [node]
        if isinstance(node, ast.ClassDef):
            with self.inside(loop=None, in_class=True):
                return [self.with_hooked_blocks(node)]
        if hasattr(node, "body") or hasattr(node, "cases"):
            return [self.with_hooked_blocks(node)]
        return [node]

    def hooked_loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        site = self.new_site(node)
        hooked = copy(node)
        with self.inside(loop=site, in_class=False):
            hooked.body = self.hooked_block(node.body)
        hooked.body.append(loop_hook(site, "tick", node))
        if node.orelse:
            leave = loop_hook(site, "leave", node)
            hooked.orelse = [leave, *self.hooked_block(node.orelse)]
        return entered_and_left([hooked], "enter", site, node)

    def hooked_function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        """A function that reports its calls, so that what it computed can be read after it returns."""
        decorators = map(ast.unparse, node.decorator_list)
        if any(map(COMPILERS.search, decorators)):
            return node
        site = self.new_site(node)
        is_recursive = calls_itself_once(node)
        outer_recursion = self.recursion
        self.recursion = site if is_recursive else None
        with self.inside(loop=None, in_class=False):
            hooked = self.with_hooked_blocks(node)
        self.recursion = outer_recursion

        start = 0 if ast.get_docstring(node) is None else 1  # a docstring must stay first
        body = hooked.body[start:]
        if is_recursive:
            body = entered_and_left(body, "recur", site, node)
        report = statement_at(node, f"if {HOOKS}.helper_calls.are_wanted: {HOOKS}.called({site})")
        hooked.body[start:] = [report, *body]
        return hooked

    def new_site(self, node: ast.stmt) -> int:
        SITES.append(HookSite(node, self.tree, self.file))
        return len(SITES) - 1

    @contextmanager
    def inside(self, loop: int | None, in_class: bool) -> Iterator[None]:
        outer_loop = self.loop
        outer_in_class = self.in_class
        self.loop = loop
        self.in_class = in_class
        yield
        self.loop = outer_loop
        self.in_class = outer_in_class


def calls_itself_once(function: ast.FunctionDef) -> bool:
    """Whether it calls itself in one place. Recursion that branches is no loop, and hooks would slow it greatly."""
    own_names = function.name, f"self.{function.name}"
    calls = 0
    for node in ast.walk(function):
        if not isinstance(node, ast.Call) or last_name(node.func) != function.name:
            continue
        if ast.unparse(node.func) in own_names:
            calls += 1
    return calls == 1


def loop_variable(site: int) -> str:
    return f"__gdlab_{site}__"


def loop_hook(site: int, method: str, at: ast.stmt) -> ast.stmt:
    loop = loop_variable(site)
    return statement_at(at, f"if {loop}: {loop}.{method}()")


def entered_and_left(body: list[ast.stmt], hook: str, site: int, at: ast.stmt) -> list[ast.stmt]:
    """The body, after a call to the hook, and inside a `try` that tells the loop when it is left."""
    loop = loop_variable(site)
    enter = statement_at(at, f"{loop} = {HOOKS}.{hook}({site})")
    guard = statement_at(at, f"try: pass\nfinally:\n if {loop}: {loop}.leave()")
    guard.body = body  # type: ignore[attr-defined]
    return [enter, guard]


def hooked_return(value: ast.expr, site: int, at: ast.stmt) -> ast.stmt:
    """`return value`, with the value shown to the hooks on its way out."""
    statement = statement_at(at, f"return {HOOKS}.returning({site})")
    statement.value.args.append(value)  # type: ignore[attr-defined]
    return statement


def statement_at(at: ast.stmt, code: str) -> ast.stmt:
    """Parse a statement, and have it claim to stand at the start of another."""
    [statement] = ast.parse(code).body
    for node in ast.walk(statement):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=at.lineno, end_lineno=at.lineno)
            vars(node).update(col_offset=0, end_col_offset=0)
    return statement
