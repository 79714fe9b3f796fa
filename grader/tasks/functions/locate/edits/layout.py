"""An excerpt's statements as whole lines of text, and the gaps between them."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from gdlab.source.names import bound_names, changed_objects, is_import, used_names
from grader.tasks.functions.locate.edits.edit import Edit, EditKind, cost_of
from grader.tasks.functions.locate.excerpt import Splice
from grader.tasks.functions.locate.sites import Statement, blocks_of
from grader.tasks.functions.locate.study import Study
from grader.tasks.functions.locate.subject import CHANGING_METHODS

LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


@dataclass(frozen=True)
class Slot:
    """A place between two statements of a block, where another could go."""

    offset: int  # the start of a line
    indent: str
    before: Statement | None
    after: Statement | None

    @property
    def neighbour(self) -> Statement:
        """The statement to point at for one that is missing here."""
        if self.before and not (self.after and has_blocks(self.before.node)):
            return self.before
        assert self.after
        return self.after

    @property
    def ends_function(self) -> bool:
        """Whether the function can run on past its last statement, to here."""
        outer = self.neighbour.outer
        is_last = self.after is None and not isinstance(self.neighbour.node, ast.Return)
        return is_last and outer is not None and isinstance(outer.node, ast.FunctionDef)


@dataclass(frozen=True)
class Effects:
    """What a statement reads, and what it may change."""

    reads: set[str]
    changes: set[str]
    jumps: bool

    def interfere_with(self, other: "Effects") -> bool:
        """Whether it could matter which of two statements comes first."""
        if self.jumps or other.jumps:
            return True
        return bool(self.changes & (other.reads | other.changes) or other.changes & self.reads)


class Layout:
    """The statements that can be moved or taken out: those that are no definition, and share no line."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.excerpt = study.excerpt
        self.source = study.excerpt.source
        self.statements: dict[ast.stmt, Statement] = {}
        for statement in study.sites.statements:
            node = statement.node
            is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef) or is_import(node)
            if not is_definition and self._has_own_lines(node):
                self.statements[node] = statement
        self._effects: dict[ast.stmt, Effects] = {}

    def effects(self, node: ast.stmt) -> Effects:
        if node not in self._effects:
            changes = bound_names(node) | changed_objects(node, CHANGING_METHODS)
            jumps = any(isinstance(part, JUMPS) for part in ast.walk(node))
            self._effects[node] = Effects(used_names(node), changes, jumps)
        return self._effects[node]

    def new_variables(self, statement: Statement) -> set[str]:
        """Those that a statement is the first to set."""
        if not isinstance(statement.node, ast.Assign):
            return set()
        return self.effects(statement.node).changes - self.study.scope(statement).keys()

    @cached_property
    def slots(self) -> list[Slot]:
        slots = []
        for node, statement in self.statements.items():
            start, end = self.line_span([statement])
            if self._sibling(statement, -1) is None:
                slots.append(Slot(start, self.indent(node), None, statement))
            slots.append(Slot(end, self.indent(node), statement, self._sibling(statement, 1)))
        return slots

    def slots_in(self, block: list[ast.stmt]) -> list[Slot]:
        return self._slots_by_block[id(block)]

    def edit(self, kind: EditKind, statement: Statement, *splices: Splice) -> Edit:
        return Edit(kind, statement, statement.node, splices, cost_of(kind))

    def insertion(self, kind: EditKind, slot: Slot, text: str) -> Edit:
        node = slot.neighbour.node
        while slot.after is None and has_blocks(node):  # the gap is under the last line of that
            *_, block = blocks_of(node)
            node = block[-1]
        splice = Splice(slot.offset, slot.offset, f"{slot.indent}{text}\n")
        return Edit(kind, slot.neighbour, node, (splice,), cost_of(kind))

    def removal(self, run: list[Statement]) -> Splice:
        """The splice that takes out some neighbours."""
        start, end = self.line_span(run)
        is_whole_block = len(run) == len(run[0].block)
        return Splice(start, end, f"{self.indent(run[0].node)}pass\n" if is_whole_block else "")

    def line_span(self, run: list[Statement]) -> tuple[int, int]:
        """The characters of the whole lines that some neighbours stand on."""
        starts = self.excerpt.line_starts
        last_line = run[-1].node.end_lineno
        assert last_line
        return starts[run[0].node.lineno - 1], starts[last_line]

    def indent(self, node: ast.stmt) -> str:
        return self.excerpt.lines[node.lineno - 1][: node.col_offset]

    @cached_property
    def _slots_by_block(self) -> dict[int, list[Slot]]:
        slots = defaultdict(list)
        for slot in self.slots:
            slots[id(slot.neighbour.block)].append(slot)
        return slots

    def _sibling(self, statement: Statement, step: int) -> Statement | None:
        position = statement.block.index(statement.node) + step
        if 0 <= position < len(statement.block):
            return self.statements.get(statement.block[position])
        return None

    def _has_own_lines(self, node: ast.stmt) -> bool:
        """Whether nothing but a comment shares its lines, as something does after `if x:` or a semicolon."""
        _, end = self.excerpt.span(node)
        line_end = self.excerpt.text.index("\n", end)
        rest = self.excerpt.text[end:line_end].strip(" \t;")
        return not self.indent(node).strip() and rest[:1] in ("", "#")


def has_blocks(node: ast.stmt) -> bool:
    return any(blocks_of(node))
