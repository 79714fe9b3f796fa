"""A number for each piece of a file's code, which renaming, comments, layout and the order of functions do not change.

The pieces are the expressions, the statements, and each two statements that follow each other in a block.
"""

import ast
import builtins
from collections import defaultdict
from typing import Any

from xxhash import xxh32_intdigest

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.names import is_import
from gdlab.source.outline import is_docstring

SMALLEST_PIECE = 24  # characters of its outline. `a + b` is in every file
BUILT_IN = frozenset(vars(builtins))
UNCOUNTED_FIELDS = ("ctx", "annotation", "returns", "type_comment", "kind", "name", "arg")

Fingerprints = dict[int, set[int]]  # each, with the lines on which its pieces start


def fingerprints_of(name: str, content: bytes) -> Fingerprints:
    """Those of a script or a notebook. A file that cannot be read has none."""
    try:
        tree = parse_source(name, content).tree
    except InputError:
        return {}
    reader = PieceReader()
    reader.block(tree.body)
    return reader.fingerprints


class PieceReader:
    """Walks a syntax tree, writes an outline of each piece, and notes that outline's fingerprint."""

    def __init__(self) -> None:
        self.fingerprints: Fingerprints = defaultdict(set)

    def block(self, statements: list[ast.stmt]) -> str:
        outlines: list[str] = []
        last_line = 0
        for statement in statements:
            if is_docstring(statement) or is_import(statement):
                continue
            outline = self.outline(statement)
            is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
            if outlines and not is_definition:
                self.note(f"{outlines[-1]};{outline}", last_line, statement.lineno)
            outlines.append(outline)
            last_line = statement.lineno
        return ";".join(outlines)

    def outline(self, part: Any) -> str:
        """A part of the tree as text, with `v` for every name that its author could choose."""
        if isinstance(part, ast.Name):
            return part.id if part.id in BUILT_IN else "v"
        if isinstance(part, ast.Constant):
            if isinstance(part.value, int | float) and abs(part.value) < 1e100:
                return repr(float(part.value))  # 2 and 2.0 are one
            return type(part.value).__name__
        if isinstance(part, ast.AST):
            return self._of_node(part)
        if not isinstance(part, list):
            return str(part or "")
        if part and isinstance(part[0], ast.stmt):
            return self.block(part)
        return ",".join(map(self.outline, part))

    def note(self, outline: str, *lines: int) -> str:
        """Keep a piece's fingerprint, and return it to stand for the piece in larger ones."""
        fingerprint = xxh32_intdigest(outline.encode())
        self.fingerprints[fingerprint].update(lines)
        return f"#{fingerprint}"

    def _of_node(self, node: ast.AST) -> str:
        match node:
            case ast.Attribute(ast.Name("self")):
                return "v"
            case ast.AnnAssign(target, _, value):
                return self._of_node(ast.copy_location(ast.Assign([target], value or target), node))
        parts = [self.outline(getattr(node, field, None)) for field in node._fields if field not in UNCOUNTED_FIELDS]
        outline = f"{type(node).__name__}({'|'.join(parts)})"
        if len(outline) >= SMALLEST_PIECE and isinstance(node, ast.stmt | ast.expr):
            return self.note(outline, node.lineno)
        return outline
