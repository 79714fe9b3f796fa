"""Statements that are often forgotten: to count, to start afresh, to keep a value for next time, to leave a loop."""

import ast
import re
from collections.abc import Iterator

from gdlab.source.names import bound_names, changed_objects, used_names
from grader.tasks.functions.locate.edits.edit import Edit
from grader.tasks.functions.locate.edits.layout import JUMPS, LOOPS, Layout, Slot
from grader.tasks.functions.locate.sites import Statement


def insertions(layout: Layout) -> Iterator[Edit]:
    for slot in layout.slots:
        if layout.study.was_reached(slot.neighbour):
            for text in [*beside_neighbours(layout, slot), *inside_a_loop(layout, slot)]:
                yield layout.insertion("insertion", slot, text)


def beside_neighbours(layout: Layout, slot: Slot) -> Iterator[str]:
    if slot.before:
        yield from first_entries(layout, slot.before)
    if slot.after and isinstance(slot.after.node, LOOPS):
        yield from resets_before(layout, slot.after)
    for neighbour in (slot.before, slot.after):
        if neighbour and isinstance(neighbour.node, LOOPS):  # a history may lack its first entry, or its last
            appends = [node for node in neighbour.node.body if changed_objects(node, ["append"])]
            yield from (layout.source(node) for node in appends if isinstance(node, ast.Expr))


def first_entries(layout: Layout, statement: Statement) -> Iterator[str]:
    """A new array's first entry may be special: a bias that has no penalty, or the start of a path."""
    match statement.node:
        case ast.Assign([ast.Name(name)], value):
            form = layout.study.form(value)
            if form and form.kind == "array":
                yield f"{name}[0] = 0"
                for other, other_form in layout.study.scope(statement).items():
                    if other_form.shape and other_form.shape == form.shape[1:]:
                        yield f"{name}[0] = {other}"


def resets_before(layout: Layout, loop: Statement) -> Iterator[str]:
    """For a total that an earlier loop has used too."""
    for name in sorted(layout.effects(loop.node).changes):
        statements = layout.study.assignments.get((loop.function, name), [])
        earlier = [statement.node for statement in statements if statement.node.lineno < loop.node.lineno]
        if len(earlier) > 1 and isinstance(earlier[0], ast.Assign):
            yield layout.source(earlier[0])


def inside_a_loop(layout: Layout, slot: Slot) -> Iterator[str]:
    statement = slot.neighbour
    loop = statement.loop
    if loop is None:
        return
    is_first = slot.before is None and loop is statement.outer
    is_last = slot.after is None and not isinstance(statement.node, JUMPS)
    read_next = layout.effects(slot.after.node).reads if slot.after else set()
    for node in assignments_before(layout, loop):
        if is_first or is_last or bound_names(node) & read_next:
            yield layout.source(node)
    if is_last:
        yield from updates_in(layout, loop)
    if slot.before:
        yield from twins_of(layout, slot.before, loop)
    if is_last and loop is not statement.outer:
        yield "break"


def assignments_before(layout: Layout, loop: Statement) -> list[ast.stmt]:
    """Those whose variables the loop uses. It may need them worked out again."""
    used = layout.effects(loop.node).reads
    earlier = loop.block[: loop.block.index(loop.node)]
    return [node for node in earlier if isinstance(node, ast.Assign) and layout.effects(node).changes & used]


def twins_of(layout: Layout, update: Statement, loop: Statement) -> Iterator[str]:
    """The same update for a result that the loop never changes: `b -= rate * db`, beside `w -= rate * dw`."""
    returns = [other.node for other in layout.statements.values() if other.function == loop.function]
    results = used_names(*[node for node in returns if isinstance(node, ast.Return)])
    changing = layout.effects(loop.node).changes
    updated = layout.effects(update.node).changes
    if len(updated) != 1 or not updated <= results or not isinstance(update.node, ast.Assign | ast.AugAssign):
        return
    for result in sorted((results & layout.study.scope(loop).keys()) - changing):
        text = with_name(layout.source(update.node), min(updated), result)
        yield text.replace("[0]", "[1]")
        for name in sorted((layout.effects(update.node).reads & changing) - updated):
            yield from (with_name(text, name, other) for other in sorted(changing))


def with_name(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){old}\b", new, text)


def updates_in(layout: Layout, loop: Statement) -> Iterator[str]:
    """For the variables that are set before a loop, and that it never changes."""
    scope = layout.study.scope(loop)
    changing = layout.effects(loop.node).changes
    for name in sorted(scope.keys() - changing):
        if (loop.function, name) not in layout.study.assignments:
            continue
        if scope[name].kind == "int":
            yield f"{name} += 1"
        for other in sorted(changing):
            yield f"{name}.append({other})" if scope[name].kind == "list" else f"{name} = {other}"
