"""What one statement can name, and so what an edit to its expressions can be made of."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, permutations

from grader.tasks.functions.locate.edits.edit import Edit, EditKind, Rewrite, cost_of
from grader.tasks.functions.locate.sites import Site, Statement
from grader.tasks.functions.locate.study import Study

MAX_REORDERED = 4  # things, for all their orders to be tried
MAX_EXCHANGED = 8


class Vocabulary:
    """The variables and functions at one statement, with the values that they had there."""

    def __init__(self, study: Study, statement: Statement) -> None:
        self.study = study
        self.statement = statement
        self.excerpt = study.excerpt
        self.source = study.excerpt.source
        self.operand = study.excerpt.operand
        self.form = study.form
        self.scope = study.scope(statement)
        self.numpy = study.numpy_prefix
        self.functions = self.of_kind("function")
        self.counts = self.of_kind("int")
        not_data = {*self.functions, *self.of_kind("module")}
        self.variables = [name for name in self.scope if name not in not_data]

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, form in self.scope.items() if form.kind == kind]

    @cached_property
    def lengths(self) -> list[str]:
        """An expression for each different length among the variables."""
        lengths: dict[int, str] = {}
        for name in self.variables:
            shape = self.scope[name].shape
            if shape:
                lengths.setdefault(shape[0], f"len({name})")
            if len(shape) == 2:
                lengths.setdefault(shape[1], f"{name}.shape[1]")
        return list(lengths.values())

    @cached_property
    def sizes(self) -> list[str]:
        """What a sum may need dividing by: each different count, and each length."""
        counts = {self.scope[name].fingerprint: name for name in self.counts}
        return [*counts.values(), *self.lengths]

    @cached_property
    def indexes(self) -> list[str]:
        """The variables that could stand between square brackets."""
        flat = [name for name in self.variables if len(self.scope[name].shape) == 1]
        return self.counts + flat

    def edit(self, site: Site, kind: EditKind, text: str) -> Edit:
        """The edit that puts this text in a site's place."""
        splice = self.excerpt.replacing(site.node, f"({text})")
        return Edit(kind, self.statement, site.node, (splice,), cost_of(kind), site)

    def edits(self, site: Site, rewrites: Iterable[Rewrite]) -> list[Edit]:
        return [self.edit(site, kind, text) for kind, text in rewrites]

    def with_part(self, node: ast.AST, part: ast.AST, text: str) -> str:
        """A node's text, with another in place of one of its parts."""
        splice = self.excerpt.replacing(part, text)
        return self.excerpt.source_with(node, [splice])


def operands_of(node: ast.AST) -> list[ast.expr]:
    """What an operation or a call works on."""
    match node:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.UnaryOp(operand=operand):
            return [operand]
        case ast.Call(callee, arguments):
            operands = [argument for argument in arguments[:2] if not isinstance(argument, ast.GeneratorExp)]
            if isinstance(callee, ast.Attribute):
                operands.append(callee.value)
            return operands
    return []


def reorderings(texts: list[str]) -> Iterator[list[str]]:
    """Every other order of a few things. Of more, the orders that exchange two."""
    if len(texts) > MAX_REORDERED:
        yield from exchanges(texts)
        return
    _, *others = permutations(texts)
    yield from map(list, others)


def exchanges(texts: list[str]) -> Iterator[list[str]]:
    """
    >>> list(exchanges(["a", "b", "c"]))
    [['b', 'a', 'c'], ['c', 'b', 'a'], ['a', 'c', 'b']]
    """
    positions = range(min(len(texts), MAX_EXCHANGED))
    for first, second in combinations(positions, 2):
        order = list(texts)
        order[first], order[second] = order[second], order[first]
        yield order


def with_item(items: list[str], position: int, *new: str) -> list[str]:
    """A list with these in place of one item. With none, it is left out."""
    return [*items[:position], *new, *items[position + 1 :]]


def with_one_more(items: list[str], new: str) -> Iterator[list[str]]:
    """A list with a new item, in each position."""
    for position in range(len(items) + 1):
        yield [*items[:position], new, *items[position:]]
