"""The usual cures for a few usual troubles. They are few and likely, so they are tried first."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, product

from gdlab.source.names import bound_names, changed_objects, last_name, read_first, unpacked, used_names
from gdlab.source.outline import Outline
from grader.tasks.functions.locate.edits.edit import Edit, cost_of
from grader.tasks.functions.locate.edits.layout import Layout, Slot, has_blocks
from grader.tasks.functions.locate.edits.spellings import USUAL_IMPORTS
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary
from grader.tasks.functions.locate.excerpt import Splice
from grader.tasks.functions.locate.sites import Site, Statement, number_in, targets_of
from grader.tasks.functions.locate.subject import CHANGING_METHODS, LEAST_LIKENESS, Subject

MAX_CHOICES = 40
BY_NAME = -1.0  # the cost of an edit that the learner's own names call for


def remedies(layout: Layout, subject: Subject, outline: Outline) -> Iterator[Edit]:
    function = subject.kind.name.rpartition(".")[2]
    yield from dropped_results(layout)
    yield from arguments_by_name(layout, outline)
    failure = layout.study.log.failure
    if failure and failure.kind == "exception":
        yield from imports(layout)
        yield from renamings(layout)
        yield from first_values(layout)
    lacking = results_that_are_none(layout)
    if failure and failure.kind == "returns":
        lacking.add(function)
    if lacking:
        for slot in layout.slots:
            if slot.ends_function and slot.neighbour.function in lacking:
                yield from (layout.insertion("result", slot, text) for text in returns_at(layout, slot))
    yield from guards(layout, function)
    for variable in subject.kind.task.variables:
        yield from unpackings(layout, variable)
    yield from islice(unused_arguments(layout, function), MAX_CHOICES)
    if subject.trial.actual.changed and subject.kind.price_of_change:
        yield from copies(layout, subject.function, subject.trial.actual.changed)


def dropped_results(layout: Layout) -> Iterator[Edit]:
    """A value that is worked out and kept nowhere, given to a variable of its shape that it is made from."""
    for node, statement in layout.statements.items():
        form = layout.study.form(node.value) if isinstance(node, ast.Expr) else None
        if form is None or form.kind in ("none", "other"):
            continue
        scope = layout.study.scope(statement)
        for name in sorted(used_names(node) & scope.keys()):
            shape = scope[name].shape
            if shape[1:] == form.shape[1:] and bool(shape) == bool(form.shape):
                splice = layout.excerpt.replacing(node, f"{name} = {layout.source(node)}")
                yield layout.edit("assignment", statement, splice)


def results_that_are_none(layout: Layout) -> set[str]:
    """The learner's functions that gave None where a value was used."""
    names = set()
    for site in layout.study.sites.all:
        form = layout.study.form(site.node)
        if isinstance(site.node, ast.Call) and form and form.kind == "none" and not isinstance(site.parent, ast.Expr):
            names.add(last_name(site.node.func))
    return names


def first_values(layout: Layout) -> Iterator[Edit]:
    """For a variable that is set only inside an `if` or a loop, and was used with no value."""
    failed = layout.study.failed_statement
    if failed is None:
        return
    wanted = read_first(failed.node) - layout.study.scope(failed).keys()
    for name in sorted(wanted):
        for setter in layout.study.assignments.get((failed.function, name), [])[:1]:
            while setter.outer and setter.outer.is_control:
                setter = setter.outer
            for slot in layout.slots_in(setter.block):
                if slot.after is setter:
                    for value in ("0", "[]"):
                        yield layout.insertion("insertion", replace(slot, before=None), f"{name} = {value}")


def unpackings(layout: Layout, other: str) -> Iterator[Edit]:
    """A pair that goes into one variable, shared with another that the task asks for."""
    for statement in layout.statements.values():
        match statement.node:
            case ast.Assign([ast.Name(name) as target], value):
                form = layout.study.form(value)
                if form and form.kind == "tuple" and name != other:
                    for text in (f"{name}, {other}", f"{other}, {name}"):
                        splice = layout.excerpt.replacing(target, text)
                        yield Edit("unpacking", statement, target, (splice,), cost_of("unpacking"))


def unused_arguments(layout: Layout, function: str) -> Iterator[Edit]:
    """Several arguments that are never used, each in place of a fixed value of its kind."""
    study = layout.study
    sites = [site for site in study.sites.all if site.statement.function == function]
    scope = study.scope(sites[0].statement) if sites else {}
    names = [name for name in scope if (function, name) in study.unread_variables]
    choices = []
    for name in names:
        fixed = [(site, study.form(site.node)) for site in sites if is_fixed(site)]
        like = scope[name].kind, scope[name].shape
        choices.append([site for site, form in fixed if form and (form.kind, form.shape) == like])
    for places in product(*choices) if len(names) > 1 else []:
        if len(set(places)) == len(places):
            splices = tuple(layout.excerpt.replacing(site.node, name) for site, name in zip(places, names))
            first = min(places, key=lambda site: site.number)
            yield Edit("parameter", first.statement, first.node, splices, cost_of("parameter"))


def is_fixed(site: Site) -> bool:
    is_new_array = isinstance(site.node, ast.Call) and last_name(site.node.func) in ("zeros", "ones")
    return is_new_array or number_in(site.node) is not None


def arguments_by_name(layout: Layout, outline: Outline) -> Iterator[Edit]:
    """Variables that are passed in each other's places, to judge by the names of the function's parameters."""
    for site in layout.study.sites.all:
        match site.node:
            case ast.Call(ast.Name(name), arguments, []) if name in outline.functions:
                parameters = [parameter.arg for parameter in outline.functions[name].args.args]
                texts = [layout.source(argument) for argument in arguments]
                for first, second in combinations(range(min(len(texts), len(parameters))), 2):
                    if (texts[first], texts[second]) == (parameters[second], parameters[first]):
                        order = [*texts]
                        order[first], order[second] = texts[second], texts[first]
                        edit = Vocabulary(layout.study, site.statement).edit(
                            site, "order", f"{name}({', '.join(order)})"
                        )
                        edit.cost = BY_NAME
                        yield edit


def guards(layout: Layout, function: str) -> Iterator[Edit]:
    """For a case in which an argument is empty: an answer to just that, before all else."""
    body = [statement for statement in layout.statements.values() if statement.function == function]
    for name, form in layout.study.scope(body[0]).items() if body else []:
        if form.shape[:1] == [0]:
            slot = layout.slots_in(body[0].block)[0]
            for value in ("0", name, "None"):
                yield layout.insertion("guard", slot, f"if len({name}) == 0: return {value}")


def imports(layout: Layout) -> Iterator[Edit]:
    statement = layout.study.failed_statement
    if statement is None:
        return
    scope = layout.study.scope(statement)
    for node in ast.walk(statement.node):
        if isinstance(node, ast.Name) and node.id in USUAL_IMPORTS and node.id not in scope:
            splice = Splice(0, 0, f"{USUAL_IMPORTS[node.id]}\n")
            yield Edit("import", statement, node, (splice,), cost_of("import"))
            return


def renamings(layout: Layout) -> Iterator[Edit]:
    """A variable that has taken the name of a function, under another name."""
    for node, statement in layout.statements.items():
        definition = statement.definition
        for target in targets_of(node):
            if definition and isinstance(target, ast.Name) and f"{target.id}(" in layout.source(definition):
                splices = renamed(layout, definition, target.id)
                if splices:
                    yield Edit("shadowing", statement, target, splices, cost_of("shadowing"))


def renamed(layout: Layout, function: ast.FunctionDef, name: str) -> tuple[Splice, ...]:
    """The splices that rename a variable everywhere but where it is called. There are none if it never is."""
    nodes = list(ast.walk(function))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    if called.isdisjoint(mentions):
        return ()
    return tuple(layout.excerpt.replacing(node, f"{name}_value") for node in mentions if node not in called)


def returns_at(layout: Layout, slot: Slot) -> Iterator[str]:
    """Of any one variable, or any two."""
    last = slot.neighbour
    scope = layout.study.scope(last)
    names = [name for name in scope if (last.function, name) in layout.study.assignments]
    names += sorted(bound_names(last.node).difference(names))
    counts = [name for name in scope if scope[name].kind == "int"]
    yield from (f"return len({name})" for name in scope if scope[name].kind in ("list", "tuple"))
    for name in names:
        yield f"return {name}"
        for other in dict.fromkeys(names + counts):
            if other != name:
                yield f"return {name}, {other}"


def copies(layout: Layout, function: str, positions: list[int]) -> Iterator[Edit]:
    """The changed arguments, copied first of all. The place is the first statement that changes one."""
    body = [statement for statement in layout.statements.values() if statement.function == function]
    definition = body[0].definition if body else None
    if definition is None:
        return
    parameters = enumerate(definition.args.args)
    names = [parameter.arg for position, parameter in parameters if position in positions]
    start, _ = layout.line_span(body[:1])
    indent = layout.indent(body[0].node)
    text = "".join(f"{indent}{name} = {name}.copy()\n" for name in names)
    for statement in body:
        if not has_blocks(statement.node) and changes_in_place(statement.node, names):
            yield layout.edit("copy", statement, Splice(start, start, text))
            return


def changes_in_place(node: ast.stmt, names: list[str]) -> bool:
    """Whether a statement writes into one of these variables, or else gives it a second name."""
    match node:
        case ast.AugAssign():
            return not bound_names(node).isdisjoint(names)
        case ast.Assign(_, ast.Name(name)) if name in names:
            return True
        case ast.Assign(targets):
            items = [item for target in targets for item in unpacked(target)]
            written_into = [item.value for item in items if isinstance(item, ast.Subscript)]
            return not used_names(*written_into).isdisjoint(names)
    return not changed_objects(node, CHANGING_METHODS).isdisjoint(names)


def leftovers(layout: Layout, subject: Subject) -> Iterator[Edit]:
    """For work that only looks unfinished: the starter's `raise` is still there, or a result's name is misspelt."""
    raises = []
    for node, statement in layout.statements.items():
        if isinstance(node, ast.Raise) and "NotImplemented" in layout.source(node):
            raises.append(statement)
    reached = list(filter(layout.study.was_reached, raises))
    if reached:
        splices = [layout.removal([statement]) for statement in raises]
        yield layout.edit("leftover", reached[0], *splices)
    for statement in layout.statements.values():
        if subject.unset and not statement.function:
            yield from respellings(layout, statement, subject.unset)


def respellings(layout: Layout, statement: Statement, wanted: str) -> Iterator[Edit]:
    """A variable that this statement sets, under the wanted name everywhere."""
    items = [item for target in targets_of(statement.node) for item in unpacked(target)]
    for item in items:
        if not isinstance(item, ast.Name) or item.id == wanted:
            continue
        likeness = difflib.SequenceMatcher(None, item.id.lower(), wanted.lower()).ratio()
        if likeness >= LEAST_LIKENESS:
            nodes = ast.walk(layout.excerpt.tree)
            mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == item.id]
            splices = tuple(layout.excerpt.replacing(node, wanted) for node in mentions)
            yield Edit("spelling", statement, item, splices, cost=2 - likeness)
