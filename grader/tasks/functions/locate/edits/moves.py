"""Edits that move statements: past one that they have to do with, into a block, or out of one."""

import ast
import re
from collections.abc import Iterator

from grader.tasks.functions.locate.edits.edit import Edit
from grader.tasks.functions.locate.edits.layout import Layout, Slot
from grader.tasks.functions.locate.excerpt import Splice
from grader.tasks.functions.locate.sites import Statement, blocks_of, is_print

MAX_MOVED = 4  # neighbours that are moved together
MAX_PASSED = 10  # statements that a move goes past
PER_NEIGHBOUR = 0.3  # added to the cost
EMPTIES_A_BLOCK = 1.5

Neighbours = list[Statement]


def moves(layout: Layout, count: int) -> Iterator[Edit]:
    """Of so many neighbours together."""
    for node, statement in layout.statements.items():
        position = statement.block.index(node)
        nodes = statement.block[position : position + count]
        run = [layout.statements[other] for other in nodes if other in layout.statements]
        if len(run) < count or is_print(node):
            continue
        for slot in slots_for(layout, run):
            edit = move(layout, run, slot) if can_run_at(layout, run, slot) else None
            if edit:
                yield edit


def move(layout: Layout, run: Neighbours, slot: Slot) -> Edit | None:
    first = run[0]
    removal = layout.removal(run)
    text = layout.excerpt.text[removal.start : removal.end]
    text = reindented(text, layout.indent(first.node), slot.indent)
    if slot.offset == removal.start:
        edit = layout.edit("indentation", first, removal._replace(text=text + removal.text))
    elif slot.offset == removal.end:
        edit = layout.edit("indentation", first, removal._replace(text=removal.text + text))
    elif isinstance(first.node, ast.Return):  # that would only skip the statements between
        return None
    else:
        edit = layout.edit("move", first, removal, Splice(slot.offset, slot.offset, text))
    edit.cost += PER_NEIGHBOUR * (len(run) - 1)
    if len(run) == len(first.block):
        edit.cost += EMPTIES_A_BLOCK
    return edit


def slots_for(layout: Layout, run: Neighbours) -> Iterator[Slot]:
    block = run[0].block
    start = block.index(run[0].node)
    end = start + len(run)
    for node in block[max(start - MAX_PASSED, 0) : start]:
        if has_to_do_with(layout, run, node):
            yield from slots_beside(layout, node, in_front=True)
            yield from slots_within(layout, node)
    for node in block[end : end + MAX_PASSED]:
        if has_to_do_with(layout, run, node):
            yield from slots_beside(layout, node, in_front=False)
            yield from slots_within(layout, node)

    outer = run[0].outer
    while outer and outer.node in layout.statements:
        yield from slots_beside(layout, outer.node, in_front=True)
        yield from slots_beside(layout, outer.node, in_front=False)
        outer = outer.outer


def has_to_do_with(layout: Layout, run: Neighbours, node: ast.stmt) -> bool:
    if node not in layout.statements:
        return False
    effects = layout.effects(node)
    return any(layout.effects(moved.node).interfere_with(effects) for moved in run)


def slots_beside(layout: Layout, node: ast.stmt, in_front: bool) -> list[Slot]:
    statement = layout.statements[node]
    slots = layout.slots_in(statement.block)
    return [slot for slot in slots if (slot.after if in_front else slot.before) is statement]


def slots_within(layout: Layout, node: ast.stmt) -> Iterator[Slot]:
    for block in blocks_of(node):
        yield from layout.slots_in(block)
        for inner in block:
            yield from slots_within(layout, inner)


def can_run_at(layout: Layout, run: Neighbours, slot: Slot) -> bool:
    """Whether statements, moved here, would set their variables in time, and find those that they need."""
    start, end = layout.line_span(run)
    study = layout.study
    function = run[0].function

    def lies_between(node: ast.AST, first: int, last: int) -> bool:
        offset, _ = layout.excerpt.span(node)
        return first <= offset < last

    for statement in run:
        for name in layout.new_variables(statement):
            uses = [site.node for site in study.reads[function, name]]
            changes = [other.node for other in study.assignments.get((function, name), [])]
            if any(lies_between(node, end, slot.offset) for node in [*uses, *changes]):
                return False
        for name in layout.effects(statement.node).reads:
            for setter in study.assignments.get((function, name), [])[:1]:
                if name in layout.new_variables(setter) and lies_between(setter.node, slot.offset, start):
                    return False
    return True


def reindented(text: str, old: str, new: str) -> str:
    r"""
    >>> reindented("  if a:\n    b\n", "  ", "")
    'if a:\n  b\n'
    """
    return re.sub(f"(?m)^{old}(?=.)", new, text)
