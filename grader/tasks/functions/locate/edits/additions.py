"""Edits that do one more thing to a value, or that put another of the learner's values in its place."""

import ast
import re
from collections.abc import Iterator

from grader.tasks.functions.locate.edits.edit import Edit, Rewrite, cost_of
from grader.tasks.functions.locate.edits.spellings import Wrappers
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary
from grader.tasks.functions.locate.sites import Site, number_in

NUMBERS = ("int", "float", "array")
SIZE = re.compile(r"\w+|len\([\w\[\]]+\)|\w+\.(size|shape\[-?\d\])")


def wrappings(words: Vocabulary, sites: list[Site], wrappers: Wrappers) -> list[Edit]:
    """Each site inside each wrapper that suits its value."""
    edits = []
    for site in sites:
        is_setting = is_a_setting(words, site.root or site)
        for edit in words.edits(site, wrapped(words, site, wrappers)):
            if edit.kind == "number" and only_opens_or_shuts_a_bound(site, edit.text):
                continue
            if edit.kind == "number" and not SIZE.fullmatch(words.source(site.node)):
                edit.cost = cost_of("operation")  # it is a size or a counter that tends to be off by one
            if site.inner_names:  # the same done to the total is simpler
                edit.cost += 0.1
            if edit.kind == "number" or not is_setting:
                edits.append(edit)
    return edits


def only_opens_or_shuts_a_bound(site: Site, text: str) -> bool:
    """On whole numbers `x >= low + 1` passes for `x > low`. But there it is the operator that is wrong, not `low`."""
    is_raised = text.endswith("+ 1")
    match site.parent:
        case ast.Compare(left, [ast.Lt() | ast.GtE()]):
            return is_raised != (site.node is left)
        case ast.Compare(left, [ast.LtE() | ast.Gt()]):
            return is_raised == (site.node is left)
        case ast.Call(ast.Attribute(attr="between")):
            return True
    return False


def is_a_setting(words: Vocabulary, root: Site) -> bool:
    """Whether a root only gives a name to a number or a size. `n = 2 * len(y)` may work, but is never meant."""
    if not isinstance(root.parent, ast.Assign):
        return False
    form = words.form(root.node)
    is_a_size = form and form.kind == "int" and SIZE.fullmatch(words.source(root.node))
    return bool(is_a_size) or number_in(root.node) is not None


def wrapped(words: Vocabulary, site: Site, wrappers: Wrappers) -> Iterator[Rewrite]:
    text = words.operand(site.node)
    for group in groups_for(words, site):
        for kind, template in wrappers.get(group, []):
            for wrapper in filled(words, template):
                yield kind, wrapper.replace("□", text)


def groups_for(words: Vocabulary, site: Site) -> list[str]:
    """The keys of a table of wrappers that suit a site's value."""
    form = words.form(site.node)
    if form is None or isinstance(site.parent, ast.Expr):
        return []
    groups = [form.kind] if number_in(site.node) is None else []
    if form.kind == "array":
        groups.append(f"{len(form.shape)} axes")
    # Scaling one factor is the same as scaling the whole product, so only that is tried.
    is_a_factor = is_operand_of(site, ast.Mult, ast.MatMult, ast.Div)
    if form.kind in NUMBERS and not is_a_factor and not isinstance(site.parent, ast.Subscript):
        groups.append("product")
    return groups


def filled(words: Vocabulary, template: str) -> list[str]:
    """A wrapper in this code's own names, once for each size, index or function that it can take."""
    template = template.replace("np.", words.numpy)
    if "SIZE" in template:
        return [template.replace("SIZE", size) for size in words.sizes]
    if "INDEX" in template:
        return [template.replace("INDEX", index) for index in words.indexes]
    if "FUNCTION" in template:
        return [template.replace("FUNCTION", function) for function in words.functions]
    return [template]


def terms(words: Vocabulary, sites: list[Site], texts: list[str]) -> list[Edit]:
    """Each site plus, minus, times or divided by each of these texts."""
    edits = []
    for site in sites:
        form = words.form(site.node)
        if form is None or form.kind not in NUMBERS or isinstance(site.parent, ast.Attribute | ast.Compare):
            continue
        signs = ""
        if not is_operand_of(site, ast.Add, ast.Sub):
            signs += "+-"
        if not is_operand_of(site, ast.Mult, ast.Div):
            signs += "*/"
        operand = words.operand(site.node)
        for text in texts:
            edits += [words.edit(site, "term", f"{operand} {sign} {text}") for sign in signs]
    return edits


def is_operand_of(site: Site, *operators: type[ast.operator]) -> bool:
    return isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, operators)


def substitutions(words: Vocabulary, sites: list[Site], names: list[str]) -> list[Edit]:
    """Each of these variables, in place of each site."""
    return [words.edit(site, "value", name) for site in sites for name in names]


def other_picks(words: Vocabulary, sites: list[Site]) -> Iterator[Edit]:
    """A pick that the function makes elsewhere, such as `y[i]`, for a variable or a pick. A counter for an index."""
    picks = words.study.picks_near(words.statement)
    for site in sites:
        form = words.form(site.node)
        if form is None:
            continue
        if isinstance(site.node, ast.Name | ast.Subscript):
            for text, pick in picks.items():
                if pick.shape == form.shape and (pick.kind == "int") == (form.kind == "int"):
                    yield words.edit(site, "operation" if words.source(site.node) in text else "value", text)
        elif form.kind == "int" and isinstance(site.parent, ast.Subscript):
            yield from substitutions(words, [site], words.counts)


def counts_off_by_one(words: Vocabulary, sites: list[Site]) -> Iterator[Edit]:
    """Even where the run did not get to."""
    for site in sites:
        if isinstance(site.node, ast.Name) and site.node.id in words.counts:
            for text in (f"{site.node.id} + 1", f"{site.node.id} - 1"):
                if not only_opens_or_shuts_a_bound(site, text):
                    yield words.edit(site, "number", text)
