"""What the watched values show without a mend. Each remark is a fact that was seen, and blames no line."""

import ast
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from gdlab.source.names import last_name, read_first
from gdlab.text import counted, with_and
from grader.records.result import Diagnosis
from grader.tasks.functions.locate.edits.spellings import JOINS
from grader.tasks.functions.locate.errors import is_shape_error, quoted
from grader.tasks.functions.locate.sites import Site, Statement
from grader.tasks.functions.locate.study import Study
from grader.tasks.functions.locate.subject import Subject
from grader.tasks.functions.locate.wording import position_of

MAX_NAMED = 5  # variables that hold right values


def with_what_was_seen(diagnosis: Diagnosis, study: Study, subject: Subject) -> Diagnosis:
    """With no mend there is no line to blame. But what the values show narrows the search."""
    if diagnosis.id == "todo" or not subject.may_quote:
        return diagnosis
    if study.log.summary.failure:
        remarks = [*on_changed_shapes(study, subject)][:1]
    elif diagnosis.known:
        return diagnosis
    else:
        remarks = [*on_whole_rows(study, subject)][:1]
        remarks.append(on_the_search(study, subject))
    return replace(diagnosis, remarks=[*diagnosis.remarks, *remarks])


def on_the_search(study: Study, subject: Subject) -> str:
    code = f"`{subject.kind.name}`" if subject.kind.task.is_function else "the script"
    text = f"gdlab cannot say which line of {code} is at fault: no small change that it tried made every case pass."
    names = list(dict.fromkeys(right_variables(study)))
    if names:
        text += f" A right answer works out the same values as your {with_and(names[:MAX_NAMED])}."
    return text


def right_variables(study: Study) -> Iterator[str]:
    for root in study.reached_roots:
        is_telling = any(map(study.is_telling, study.values[root.number]))
        match root.parent:
            case ast.Assign([ast.Name(name)]) if is_telling and study.is_right(root):
                reads = study.reads[root.statement.function, name]
                if all(map(study.is_right, reads)):
                    yield f"`{name}`"


def on_whole_rows(study: Study, subject: Subject) -> Iterator[str]:
    """A row that is used as if it were one number, where a result has a row in place of each number."""
    parts = zip(subject.trial.actual.parts, subject.trial.expected.parts)
    shapes = [(np.shape(actual.data), np.shape(expected.data)) for actual, expected in parts]
    for site in study.sites.all:
        length = length_as_a_row(site, study)
        if length and any(actual == (*expected, length) for actual, expected in shapes):
            assert isinstance(site.node, ast.Subscript)
            row = quoted(study.excerpt.source(site.node))
            table = quoted(study.excerpt.source(site.node.value))
            yield f"{row} is a whole row of {table}, an array of {counted(length, 'number')}, and not a single number."


def length_as_a_row(site: Site, study: Study) -> int | None:
    """For the `X[i]` of `w * X[i]`, if it is a row that meets one number, and so spreads to its whole expression."""
    node = site.node
    operation = site.parent
    if not (isinstance(node, ast.Subscript) and isinstance(operation, ast.BinOp) and site.root):
        return None
    other = operation.left if node is operation.right else operation.right
    table, index, number, whole = map(study.form, (node.value, node.slice, other, site.root.node))
    if not (table and index and number and whole):
        return None
    is_a_row = table.kind == "array" and len(table.shape) == 2 and index.kind == "int"
    if is_a_row and number.kind in ("int", "float") and whole.shape == table.shape[1:]:
        return table.shape[1]
    return None


def on_changed_shapes(study: Study, subject: Subject) -> Iterator[str]:
    """For shapes that fitted at first: the statement that hands the next pass a variable of another shape."""
    failed = study.failed_statement
    if failed is None or not is_shape_error(study.log.failure) or not has_new_shapes(failed.sites, study):
        return
    for statement in study.sites.statements:
        change = change_of_shape(statement, study)
        if change:
            line, _, _ = position_of(statement.node, study.excerpt, subject.excerpt)
            code = quoted(study.excerpt.source(statement.node))
            where = subject.source.where(line)
            yield f"The shapes fitted at first. But {code}, at {where}, changes {change} for the next pass."


def change_of_shape(statement: Statement, study: Study) -> str | None:
    """Such as "the shape of `theta` from (2, 1) to (2,)", for a variable that a loop carries from pass to pass."""
    match statement.node:
        case ast.Assign([ast.Name(name)], value) if statement.loop and not is_a_join(value):
            old = study.scope(statement).get(name)
            new = study.form(value)
            if not (old and new and old.kind == new.kind == "array" and old.shape != new.shape):
                return None
            if name in read_first(statement.loop.node) and has_new_shapes(study.reads[statement.function, name], study):
                return f"the shape of `{name}` from {tuple(old.shape)} to {tuple(new.shape)}"
    return None


def has_new_shapes(sites: list[Site], study: Study) -> bool:
    """Whether any of these had another shape in the end than at first."""
    numbers = {site.number for site in sites} & study.forms.keys()
    return any(last.shape != study.forms[number].shape for number, last in study.log.last_forms if number in numbers)


def is_a_join(node: ast.expr) -> bool:
    """Whether this is a call such as np.append, by which a history is meant to grow."""
    return isinstance(node, ast.Call) and last_name(node.func).endswith(tuple(JOINS))
