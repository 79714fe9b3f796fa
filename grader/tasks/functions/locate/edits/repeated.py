"""One slip that is made in several places, undone in them all."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from gdlab.source.names import last_name
from grader.tasks.functions.locate.edits.edit import Edit
from grader.tasks.functions.locate.excerpt import Excerpt

MAX_REPEATS = 4
MAX_ALIKE = 8  # edits that make one change, for any two of them to be joined
WORDS = re.compile(r"\w+|[^\w\s()]")


def repeated_edits(excerpt: Excerpt, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Edits that make the same change in different places, joined into one: each two of them, and all."""
    groups = defaultdict(list)
    for edit in edits:
        if len(edit.splices) == 1:
            groups[change_made_by(edit, excerpt)].append(edit)
    for group in groups.values():
        if len(group) > MAX_ALIKE:
            continue
        choices = [list(pair) for pair in combinations(group, 2)]
        if 2 < len(group) <= MAX_REPEATS:
            choices.append(group)
        yield from filter(None, map(joined, choices))


def change_made_by(edit: Edit, excerpt: Excerpt) -> tuple[object, ...]:
    """What two edits have in common if they undo the same slip."""
    [(start, end, text)] = edit.splices
    callee = last_name(edit.node.func) if isinstance(edit.node, ast.Call) else ""
    outline = type(edit.node), callee
    if edit.node is edit.statement.node and edit.kind in ("assignment", "removal"):
        return edit.kind, outline
    words = differing_words(excerpt.text[start:end], text)
    return edit.kind, words, outline if edit.kind == "operation" else None


def joined(edits: list[Edit]) -> Edit | None:
    """None if they overlap. The further apart they lie, the less likely they are one slip."""
    splices = sorted(edit.splices[0] for edit in edits)
    if any(one.end > other.start for one, other in pairwise(splices)):
        return None
    first = edits[0]
    lines_apart = abs(edits[-1].statement.node.lineno - first.statement.node.lineno)
    cost = first.cost + 1 + min(lines_apart, 10) / 5
    return Edit(first.kind, first.statement, first.node, tuple(splices), cost, parts=tuple(edits))


def differing_words(old: str, new: str) -> tuple[str, str]:
    """Two texts, less the words that they begin and end with alike.

    >>> differing_words("np.log10(p)", "(np.log(p))")
    ('log10', 'log')
    """
    old_words = WORDS.findall(old)
    new_words = WORDS.findall(new)
    for end in (0, -1):
        while old_words and new_words and old_words[end] == new_words[end]:
            del old_words[end], new_words[end]
    return " ".join(old_words), " ".join(new_words)
