"""The expressions of an excerpt whose values can be watched, and that an edit can replace. Each is a "site"."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gdlab.source.names import BLOCKS, bound_names
from gdlab.source.outline import is_docstring
from grader.execute.runner.sites import ENTER, LEAVE
from grader.tasks.functions.locate.excerpt import Excerpt

MAX_TYPED = 6  # numbers in a list, for each to be a site
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
NOT_VALUES = (ast.Starred, ast.Slice, ast.GeneratorExp, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)
NOT_RUN = ("annotation", "returns", "decorator_list", "bases", "type", "pattern", "type_params", *BLOCKS)


@dataclass(eq=False)
class Statement:
    """A statement, and where it stands."""

    node: ast.stmt
    block: list[ast.stmt]  # it and its siblings
    outer: "Statement | None"
    function: str  # the one that it is in, or "" at the top level
    sites: list["Site"] = field(default_factory=list)  # its own, and not those of the blocks inside it

    @cached_property
    def roots(self) -> list["Site"]:
        return [site for site in self.sites if site.root is site]

    @property
    def definition(self) -> ast.FunctionDef | None:
        """Of the function that it is in."""
        outer = self.outer
        while outer:
            if isinstance(outer.node, ast.FunctionDef):
                return outer.node
            outer = outer.outer
        return None

    @property
    def loop(self) -> "Statement | None":
        """The innermost loop that it is in."""
        outer = self.outer
        while outer and not isinstance(outer.node, ast.For | ast.While):
            outer = outer.outer
        return outer

    @property
    def is_control(self) -> bool:
        """Whether it decides if, or how often, other statements run."""
        return isinstance(self.node, ast.If | ast.For | ast.While)


@dataclass(eq=False)
class Site:
    """An expression. A "root" is one that lies in no other, and that can be worked out again without harm."""

    number: int
    node: ast.expr
    parent: ast.AST
    statement: Statement
    inner_names: frozenset[str]  # those of the comprehensions and lambdas around it
    root: "Site | None" = None

    @property
    def sites(self) -> list["Site"]:
        """Those whose root this is."""
        return [site for site in self.statement.sites if site.root is self]


class Sites:
    """All the statements and sites of an excerpt, in the order of its text."""

    def __init__(self, excerpt: Excerpt, modules: Collection[str]) -> None:
        """`modules` are the names that the file imports."""
        self.excerpt = excerpt
        self.modules = modules
        self.statements: list[Statement] = []
        self.all: list[Site] = []
        self.by_node: dict[ast.AST, Site] = {}
        self._inside: dict[ast.AST, list[Site]] = {}
        self._add_block(excerpt.tree.body, None, "")
        self.roots = [site for site in self.all if site.root is site]

    def text_watching(self, sites: list[Site]) -> str:
        """The excerpt, with a call before and after each of these sites."""
        insertions = []
        for site in sites:
            start, end = self.excerpt.span(site.node)
            insertions.append((start, 1, site.number, f"({LEAVE}({ENTER}({site.number}),("))
            insertions.append((end, 0, site.number, ")))"))
        pieces = []
        position = 0
        for offset, _, _, text in sorted(insertions):
            pieces += [self.excerpt.text[position:offset], text]
            position = offset
        pieces.append(self.excerpt.text[position:])
        return "".join(pieces)

    def inside(self, node: ast.AST) -> list[Site]:
        """The sites of a node, its own included."""
        if node not in self._inside:
            self._inside[node] = [self.by_node[part] for part in ast.walk(node) if part in self.by_node]
        return self._inside[node]

    def _add_block(self, block: list[ast.stmt], outer: Statement | None, function: str) -> None:
        for node in block:
            if is_docstring(node):
                continue
            statement = Statement(node, block, outer, function)
            self.statements.append(statement)
            for child in run_children(node):
                is_judged = not (is_print(node) or child in targets_of(node))
                self._add_expression(child, node, statement, frozenset(), None if is_judged else False)
            inner_function = node.name if isinstance(node, ast.FunctionDef) else function
            for inner_block in blocks_of(node):
                self._add_block(inner_block, statement, inner_function)

    def _add_expression(
        self,
        node: ast.AST,
        parent: ast.AST,
        statement: Statement,
        inner_names: frozenset[str],
        root: Site | Literal[False] | None,
    ) -> None:
        """`root` is the one that the node lies in, or False if it may have none."""
        if isinstance(node, ast.expr) and self._is_site(node, parent):
            site = Site(len(self.all), node, parent, statement, inner_names, root or None)
            if root is None and not inner_names and can_be_root(node, parent, statement.node):
                root = site.root = site
            self.all.append(site)
            self.by_node[node] = site
            statement.sites.append(site)
        if isinstance(node, ast.JoinedStr) or number_in(node) is not None or is_table(node):
            return
        inner_names |= names_made_by(node)
        for child in run_children(node):
            self._add_expression(child, node, statement, inner_names, root)

    def _is_site(self, node: ast.expr, parent: ast.AST) -> bool:
        if isinstance(node, NOT_VALUES) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return False
        if isinstance(node, ast.Tuple):
            return not any(isinstance(item, ast.Slice | ast.Starred) for item in node.elts)
        if isinstance(parent, ast.Call) and node is parent.func:
            return not isinstance(node, ast.Name | ast.Attribute)
        if isinstance(node, ast.Name) and isinstance(getattr(parent, "ctx", None), ast.Store):
            return node is getattr(parent, "slice", None)  # the i of `out[i] = …`, but not the out
        while isinstance(node, ast.Attribute):
            node = node.value
        return not (isinstance(node, ast.Name) and node.id in self.modules and isinstance(parent, ast.Attribute))


def can_be_root(node: ast.expr, parent: ast.AST, statement: ast.stmt) -> bool:
    """Not a call that is made for its effect, and not a tuple or a test, whose parts are better judged one by one."""
    is_test = isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)
    if is_test and isinstance(statement, ast.If | ast.While):
        return False
    if isinstance(statement, ast.Expr) and isinstance(parent, ast.Attribute):
        return False
    if isinstance(parent, ast.Expr):
        return not isinstance(node, ast.Call)
    return not (isinstance(node, ast.Tuple) and isinstance(parent, ast.Assign | ast.Return | ast.Yield))


def is_table(node: ast.AST) -> bool:
    """Whether this is a list of data that is typed out. It counts as one value."""
    if not isinstance(node, ast.List | ast.Tuple):
        return False
    parts = [part for part in ast.walk(node) if isinstance(part, ast.expr)]
    is_typed = all(isinstance(part, ast.List | ast.Tuple | ast.Constant | ast.UnaryOp) for part in parts)
    return is_typed and len(parts) > MAX_TYPED


def targets_of(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    return [node.target] if isinstance(node, ast.AugAssign | ast.For) else []


def is_print(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
    return False


def run_children(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a node that are worked out when it runs, other than its blocks."""
    for name in node._fields:
        if name in NOT_RUN and not isinstance(node, ast.expr):
            continue
        value = getattr(node, name, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and child._fields:
                yield child


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements that a statement holds directly."""
    for name in BLOCKS:
        block = getattr(node, name, None)
        if name in ("handlers", "cases"):
            for clause in block or []:
                yield clause.body
        elif block:
            yield block


def names_made_by(node: ast.AST) -> set[str]:
    """The variables of a comprehension or a lambda."""
    if isinstance(node, COMPREHENSIONS):
        return bound_names(*[generator.target for generator in node.generators])
    if isinstance(node, ast.Lambda):
        return {argument.arg for argument in node.args.args} or {"_"}
    return set()


def number_in(node: ast.AST) -> float | None:
    """The number that this node spells out, with its sign. None for any other node, True and False included."""
    sign = 1
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign = -1
        node = node.operand
    if isinstance(node, ast.Constant) and (type(node.value) is int or type(node.value) is float):
        return sign * node.value
    return None
