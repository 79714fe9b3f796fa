"""An edit: one small change to an excerpt, which may mend it."""

import ast
import re
from dataclasses import dataclass, field
from typing import Literal

from grader.tasks.functions.locate.excerpt import Splice
from grader.tasks.functions.locate.sites import Site, Statement

# wording.py says what each kind means.
EditKind = Literal[
    "operator", "number", "name", "value", "function", "argument", "index", "order", "grouping", "extra",
    "operation", "term", "formula", "brackets", "call", "unpacking", "copy", "result", "assignment", "parameter",
    "move", "indentation", "removal", "insertion", "guard", "import", "shadowing", "spelling", "leftover", "syntax",
]  # fmt: skip

# An edit's cost says how unlikely it is as a slip. Of two edits that mend the code, the cheaper is believed.
SMALL = 1.0  # the cost of any kind that is not listed
RARE = 2.3  # the least cost of one that is far-fetched for its kind
COSTS: dict[EditKind, float] = {
    "number": 1.1,
    "indentation": 1.2,
    "removal": 1.3,
    "move": 1.4,
    "value": 1.6,
    "operation": 1.7,
    "parameter": 1.8,
    "insertion": 2.0,
    "formula": 2.4,
    "guard": 3.0,
    "term": 3.0,
}

Rewrite = tuple[EditKind, str]  # and the new text


@dataclass(slots=True, eq=False)
class Edit:
    """The splices to make, and the place that they would show to be at fault."""

    kind: EditKind
    statement: Statement
    node: ast.AST  # the place: the statement, or a part of it
    splices: tuple[Splice, ...]
    cost: float
    site: Site | None = None  # if the edit does no more than replace this site
    parts: tuple["Edit", ...] = ()  # if it makes the same change in several places
    borrowed: bool = False  # its text holds part of the solution's
    right_site: Site | None = None  # the solution's expression that it is a translation of

    # What the search finds out:
    value: str | None = None  # the fingerprint that its root would have
    alike: list["Edit"] = field(default_factory=list)  # less likely edits that give the root the same value
    unlikeliness: float = 0.0
    passes_one_case: bool = False  # the one that edits are tried on

    @property
    def root(self) -> Site | None:
        return self.site.root if self.site else None

    @property
    def text(self) -> str:
        """What it puts in a site's place, without the brackets round it."""
        return self.splices[0].text[1:-1]

    @property
    def length(self) -> int:
        """Of the text that it replaces."""
        return sum(splice.end - splice.start for splice in self.splices)

    def mentions(self, name: str) -> bool:
        """Whether its new text uses this variable or function."""
        text = self.splices[0].text
        return name in text and re.search(rf"(?<![\w.]){name}\b", text) is not None


def cost_of(kind: EditKind) -> float:
    return COSTS.get(kind, SMALL)
