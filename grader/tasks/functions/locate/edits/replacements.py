"""Edits that change one thing in an expression: a number, a name, an operator, an index, an order."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product

from gdlab.source.names import last_name
from grader.tasks.functions.locate.edits.calls import call_rewrites
from grader.tasks.functions.locate.edits.edit import Edit, Rewrite, cost_of
from grader.tasks.functions.locate.edits.spellings import COMPARISONS, OPERATORS, OTHER_OPERATORS, SLICES
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary, operands_of, reorderings, with_item
from grader.tasks.functions.locate.sites import Site, is_table, number_in
from grader.tasks.functions.locate.study import Form

MAX_RENAMINGS = 60
MAX_PAIRED = 5


def replacements(words: Vocabulary, sites: list[Site]) -> list[Edit]:
    edits = []
    for site in sites:
        edits += words.edits(site, rewrites_of(words, site))
    return edits


def rewrites_of(words: Vocabulary, site: Site) -> Iterator[Rewrite]:
    node = site.node
    number = number_in(node)
    if number is not None:
        yield from other_numbers(words, number)
        return
    match node:
        case ast.Constant(bool(value)):
            yield "number", str(not value)
        case ast.Name(name):
            yield from other_names(words, name, site)
        case ast.BinOp():
            yield from other_operations(words, node)
            yield from regroupings(words, node)
        case ast.UnaryOp(operand=inner):
            yield "extra", words.source(inner)
        case ast.Compare():
            yield from other_comparisons(words, node)
        case ast.BoolOp(operator, values):
            word = " or " if isinstance(operator, ast.And) else " and "
            yield "operator", word.join(map(words.operand, values))
            for part in values:
                yield "extra", words.source(part)
        case ast.IfExp(test, body, orelse):
            yield "order", f"{words.operand(orelse)} if {words.operand(test)} else {words.operand(body)}"
        case ast.Call():
            yield from call_rewrites(words, node, site)
        case ast.Subscript(whole):
            if last_name(whole) not in ("c_", "r_"):  # by themselves, NumPy takes those for endless lists
                yield "extra", words.source(whole)
            yield from other_indexes(words, node)
        case ast.Attribute() if (form := words.form(node)) and form.kind == "function":  # theta.ravel
            yield "call", f"{words.source(node)}()"
        case ast.Attribute(ast.Name("self"), name):
            yield from other_names(words, f"self.{name}", site)
        case ast.Attribute(owner, name):
            yield "extra", words.source(owner)
            if name in ("size", "shape", "ndim", "length"):
                yield "function", f"len({words.source(owner)})"
        case ast.Tuple(items) | ast.List(items) if not is_table(node):
            yield from other_items(words, items, "[]" if isinstance(node, ast.List) else "()")


def other_numbers(words: Vocabulary, number: float) -> Iterator[Rewrite]:
    others = [number + 1, number - 1, 0, 1, 2, -number, number * 2]
    if isinstance(number, float):
        others += [0.5, number / 2, number * 10, number / 10]
    elif number == 0:
        yield "number", "0.0"
    if number == 0 and isinstance(words.statement.node, ast.Assign):  # the start of a running least or greatest
        yield "number", "float('inf')"
        yield "number", "float('-inf')"
    for other in dict.fromkeys(others):
        if other != number:
            yield "number", repr(other)
    if number > 1:
        for length in words.lengths:
            yield "value", length


def other_names(words: Vocabulary, name: str, site: Site) -> Iterator[Rewrite]:
    """Each variable that could be taken for this one. That is likelier if their names are alike, or it has no value."""
    form = words.form(site.node)
    for other in [*words.variables, *sorted(site.inner_names)]:
        other_form = words.scope.get(other)
        if other == name or (form and other_form and not could_replace(words, other_form, form)):
            continue
        are_alike = len(name + other) > 4 and (name in other or other in name)
        yield "name" if are_alike or form is None else "value", other
    is_an_index = isinstance(site.parent, ast.Subscript | ast.Tuple)
    if form is None or (form.kind == "int" and not is_an_index):
        for length in words.lengths:
            yield "value", length


def could_replace(words: Vocabulary, new: Form, old: Form) -> bool:
    """Whether two values have the same axes and columns. A count is replaced only by a count."""
    if old.shape:
        return len(new.shape) == len(old.shape) and new.shape[1:2] == old.shape[1:2]
    keeps_counting = new.kind == "int" or old.kind != "int"
    return not new.shape and (keeps_counting or words.study.is_telling(new.fingerprint))


def name_exchanges(words: Vocabulary, root: Site) -> Iterator[Edit]:
    """Two variables of one shape, each in the other's places."""
    places = defaultdict(list)
    for site in root.sites:
        if isinstance(site.node, ast.Name) and site.node.id in words.variables:
            places[site.node.id].append(site.node)
    for one, other in combinations(places, 2):
        if words.scope[one].shape != words.scope[other].shape:
            continue
        splices = [words.excerpt.replacing(node, other) for node in places[one]]
        splices += [words.excerpt.replacing(node, one) for node in places[other]]
        edit = words.edit(root, "order", words.excerpt.source_with(root.node, splices))
        edit.cost += 0.2
        yield edit


def renamings(words: Vocabulary, root: Site) -> Iterator[Edit]:
    """Two variables that are passed together, such as X and y, both replaced. Or one, wherever a root has it."""
    names = [site.node for site in root.sites if isinstance(site.node, ast.Name) and site.node.id in words.variables]
    changes = []
    for name in dict.fromkeys(node.id for node in names):
        places = [node for node in names if node.id == name]
        if len(places) > 1:
            changes += [dict.fromkeys(places, other) for other in stand_ins_for(words, name)]
    for site in root.sites:
        for one, other in pairwise(site.node.args if isinstance(site.node, ast.Call) else []):
            if isinstance(one, ast.Name) and isinstance(other, ast.Name) and {one, other} <= set(names):
                pairs = product(stand_ins_for(words, one.id)[:MAX_PAIRED], stand_ins_for(words, other.id)[:MAX_PAIRED])
                changes += [{one: first, other: second} for first, second in pairs if first != second]
    for change in changes[:MAX_RENAMINGS]:
        splices = [words.excerpt.replacing(node, new) for node, new in change.items()]
        edit = words.edit(root, "name", words.excerpt.source_with(root.node, splices))
        edit.cost = cost_of("value") + 0.2
        yield edit


def stand_ins_for(words: Vocabulary, name: str) -> list[str]:
    """The other variables that could be taken for it, first those that have no use, and last the parameters."""
    unread = words.study.unread_in(words.statement)
    own = [other for function, other in words.study.assignments if function == words.statement.function]
    others = sorted(words.variables, key=lambda other: (other not in unread, other not in own))
    return [other for other in others if other != name and could_replace(words, words.scope[other], words.scope[name])]


def other_operations(words: Vocabulary, node: ast.BinOp) -> Iterator[Rewrite]:
    left = words.operand(node.left)
    right = words.operand(node.right)
    sign = OPERATORS.get(type(node.op), "")
    for other in OTHER_OPERATORS.get(sign, []):
        yield "operator", f"{left} {other} {right}"
    if sign:
        yield "order", f"{right} {sign} {left}"

    left_form = words.form(node.left)
    match sign, node.left:
        case "*", ast.List([row]):  # every row of [row] * n is the same list
            yield "copy", f"[{words.source(row)} for _ in range({right})]"
        case "*", _ if left_form and len(left_form.shape) == 2:
            yield "operator", f"{left}.T @ {right}"
        case "*" | "@", _ if left_form and len(left_form.shape) == 1:
            yield "operator", f"{words.numpy}outer({left}, {right})"
        case "//", _:  # rounded up
            yield "operator", f"-(-{left} // {right})"
    yield "extra", left
    yield "extra", right


def regroupings(words: Vocabulary, node: ast.BinOp) -> Iterator[Rewrite]:
    """The same operands and operators, with brackets elsewhere: a - b / c as (a - b) / c."""
    sign = OPERATORS.get(type(node.op), "")
    left = words.operand(node.left)
    right = words.operand(node.right)
    for inner in operands_of(node.left):
        yield "grouping", words.with_part(node.left, inner, f"({words.operand(inner)} {sign} {right})")
    for inner in operands_of(node.right):
        yield "grouping", words.with_part(node.right, inner, f"({left} {sign} {words.operand(inner)})")


def other_comparisons(words: Vocabulary, node: ast.Compare) -> Iterator[Rewrite]:
    pieces = [words.operand(node.left)]
    for operator, operand in zip(node.ops, node.comparators):
        if type(operator) not in COMPARISONS:
            return
        pieces += [COMPARISONS[type(operator)], words.operand(operand)]
    for position in range(1, len(pieces), 2):
        sign = pieces[position]
        for other in COMPARISONS.values():
            if other != sign and not (other == "!=" and sign != "=="):
                yield "operator", " ".join(with_item(pieces, position, other))


def other_indexes(words: Vocabulary, node: ast.Subscript) -> Iterator[Rewrite]:
    owner = words.operand(node.value)
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    texts = [words.source(part) for part in parts]
    indexes = [texts[::-1], [":", *texts], texts[1:], texts[:-1]]
    for position, part in enumerate(parts):
        for other in other_slices(words, part):
            indexes.append(with_item(texts, position, other))
    for index in indexes:
        if index and index != texts:
            yield "index", f"{owner}[{', '.join(index)}]"

    if isinstance(node.value, ast.Subscript) and len(parts) == 1:  # X[j][i] for X[i][j]
        inner = node.value
        yield "index", f"{words.operand(inner.value)}[{texts[0]}][{words.source(inner.slice)}]"
    if words.form(node) is None:
        yield "brackets", f"{owner}({', '.join(texts)})"


def other_slices(words: Vocabulary, part: ast.expr) -> list[str]:
    """What could stand in place of one index, or of one slice."""
    if not isinstance(part, ast.Slice):
        text = words.operand(part)
        neighbours = [f"{text} + 1", f"{text} - 1"] if isinstance(part, ast.Name) else []
        return [f"{text}:", f":{text}", "-1", *neighbours]

    lower = words.operand(part.lower) if part.lower else ""
    upper = words.operand(part.upper) if part.upper else ""
    others = [*SLICES, f"{upper}:{lower}", f"{lower}:", f":{upper}", lower or upper or "0"]
    if lower and upper:
        others += [f"{lower}:{lower} + {upper}", f"{lower} + 1:{upper} + 1", f"{lower} - 1:{upper} - 1"]
    if not lower and not upper:  # P[:, y] takes whole columns, and not one entry of each row
        others += [f"{words.numpy}arange({length})" for length in words.lengths]
    return others


def other_items(words: Vocabulary, items: list[ast.expr], brackets: str) -> Iterator[Rewrite]:
    opening, closing = brackets[0], brackets[1]
    texts = [words.source(item) for item in items]
    for order in reorderings(texts):
        yield "order", opening + ", ".join(order) + closing
    for position in range(len(texts)):
        yield "extra", opening + ", ".join(with_item(texts, position)) + closing
