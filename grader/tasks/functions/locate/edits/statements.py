"""Edits to a statement in its place: one that is too many, sets the wrong thing, or sets it in the wrong way."""

import ast
from collections.abc import Iterator

from grader.tasks.functions.locate.edits.edit import Edit, Rewrite, cost_of
from grader.tasks.functions.locate.edits.layout import LOOPS, Layout
from grader.tasks.functions.locate.edits.replacements import other_indexes
from grader.tasks.functions.locate.edits.spellings import OPERATORS, OTHER_OPERATORS
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary, reorderings, with_item, with_one_more
from grader.tasks.functions.locate.excerpt import Splice
from grader.tasks.functions.locate.sites import Statement, is_print, targets_of


def statement_rewrites(layout: Layout, words: Vocabulary) -> Iterator[Edit]:
    statement = words.statement
    node = statement.node
    is_first_to_set = bool(layout.new_variables(statement))
    is_needed = is_first_to_set or isinstance(node, (*LOOPS, ast.Pass, ast.Return))
    if node in layout.statements and not is_needed:
        yield layout.edit("removal", statement, layout.removal([statement]))
    for kind, text in new_texts(words, is_first_to_set):
        yield layout.edit(kind, statement, words.excerpt.replacing(node, text))
    for target in targets_of(node):
        for kind, text in new_targets(words, target):
            splice = words.excerpt.replacing(target, text)
            yield Edit(kind, statement, target, (splice,), cost_of(kind))
    if isinstance(node, ast.If):
        yield from other_branchings(layout, statement)


def new_texts(words: Vocabulary, is_first_to_set: bool) -> Iterator[Rewrite]:
    source = words.source
    match words.statement.node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):  # one at a time
            assignments = [f"{source(target)} = {source(value)}" for target, value in zip(targets, values)]
            for order in (assignments, assignments[::-1]):
                yield "assignment", "; ".join(order)
        case ast.AugAssign(target, operator, value):
            yield from other_updates(source(target), OPERATORS.get(type(operator), ""), words.operand(value))
        case ast.Assign([target], value) if not is_first_to_set:
            for sign in "+-*":
                yield "operator", f"{source(target)} {sign}= {source(value)}"
            if isinstance(value, ast.Call):  # history = history.append(cost)
                yield "assignment", source(value)
            if isinstance(value, ast.Dict):
                yield "assignment", f"{source(target)}.update({source(value)})"
        case ast.Assign([_, _, *_] as targets, value):  # m = v = [0, 0] makes one list
            yield "copy", "; ".join(f"{source(target)} = {source(value)}" for target in targets)
        case ast.Expr(ast.Call(_, arguments)) as node if is_print(node):
            yield "result", f"return {', '.join(map(source, arguments))}"
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield "operator", f"{source(left)} = {source(right)}"
        case ast.Expr(value):
            yield "result", f"return {source(value)}"
        case ast.Return(value):
            yield from longer_returns(words, value)
        case ast.Break():
            yield "operator", "continue"
        case ast.Continue():
            yield "operator", "break"


def other_updates(name: str, sign: str, value: str) -> Iterator[Rewrite]:
    """In place of `name sign= value`."""
    yield "assignment", f"{name} = {name} {sign} {value}"
    yield "operator", f"{name} = {value}"
    for other in OTHER_OPERATORS.get(sign, []):
        if other != "**":  # in a loop, that soon has no end
            yield "operator", f"{name} {other}= {value}"


def longer_returns(words: Vocabulary, value: ast.expr | None) -> Iterator[Rewrite]:
    """With one more value, if too few may be why the code fails."""
    if not words.study.log.failure:
        return
    items = getattr(value, "elts", [value]) if value else []
    texts = [words.source(item) for item in items]
    for name in words.variables:
        for longer in with_one_more(texts, name):
            yield "result", f"return {', '.join(longer)}"


def new_targets(words: Vocabulary, target: ast.expr) -> Iterator[Rewrite]:
    statement = words.statement
    match target:
        case ast.Subscript(whole):
            yield "extra", words.source(whole)
            yield from other_indexes(words, target)
        case ast.Tuple(items):
            yield from other_unpackings(words, [words.source(item) for item in items])
        case ast.Name(name):
            if isinstance(statement.node, ast.AugAssign):
                yield "index", f"{name}[1:]"
            if name in words.study.unread_in(statement):
                for other in words.variables:
                    yield "name", other


def other_unpackings(words: Vocabulary, names: list[str]) -> Iterator[Rewrite]:
    for order in reorderings(names):
        yield "order", ", ".join(order)
    yield "assignment", ", ".join("_" if name in words.scope else name for name in names)
    if words.statement is words.study.failed_statement:
        yield "unpacking", ", ".join([*names, "*_"])
        for position in range(len(names)):
            yield "unpacking", ", ".join(with_item(names, position))


def other_branchings(layout: Layout, statement: Statement) -> Iterator[Edit]:
    start, _ = layout.excerpt.span(statement.node)
    is_elif = layout.source(statement.node).startswith("elif")
    word, others = ("elif", ["if"]) if is_elif else ("if", ["elif", "while"])
    for other in others:
        yield layout.edit("operator", statement, Splice(start, start + len(word), other))


def parameter_orders(layout: Layout) -> Iterator[Edit]:
    for statement in layout.study.sites.statements:
        if not isinstance(statement.node, ast.FunctionDef):
            continue
        parameters = statement.node.args.args
        for order in reorderings([parameter.arg for parameter in parameters]):
            changes = [(old, new) for old, new in zip(parameters, order) if old.arg != new]
            splices = [layout.excerpt.replacing(old, new) for old, new in changes]
            edit = layout.edit("order", statement, *splices)
            edit.cost = cost_of("term")  # the starter gave this line, so it is seldom the one at fault
            yield edit
