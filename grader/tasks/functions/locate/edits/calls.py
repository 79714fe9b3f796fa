"""Edits to a call: another function, other arguments, or no call at all."""

import ast
import difflib
from collections.abc import Iterator

from grader.tasks.functions.locate.edits.edit import EditKind, Rewrite
from grader.tasks.functions.locate.edits.spellings import FUNCTION_FAMILIES, KEYWORDS, NEVER_TRIED
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary, exchanges, operands_of, with_item, with_one_more
from grader.tasks.functions.locate.sites import Site

Arguments = tuple[EditKind, list[str]]


def call_rewrites(words: Vocabulary, node: ast.Call, site: Site) -> Iterator[Rewrite]:
    for name in other_callees(words, node.func):
        yield "function", words.with_part(node, node.func, name)
    for inner in operands_of(node):
        yield "extra", words.source(inner)
        yield from turned_inside_out(words, node, inner)

    callee = words.operand(node.func)
    match callee.rpartition(".")[2], node.args:
        case _, [argument] if words.form(node) is None:  # it may be no function
            yield "operator", f"{callee} * {words.operand(argument)}"
            yield "brackets", f"{callee}[{words.source(argument)}]"
        case "len", _:
            yield from (("function", length) for length in words.lengths)
        case "ones" | "zeros", [ast.Tuple([size, *_]), *_]:
            yield "function", f"{words.numpy}eye({words.source(size)})"
    if not any(isinstance(argument, ast.GeneratorExp) for argument in node.args):
        for kind, arguments in other_arguments(words, node, site):
            yield kind, f"{callee}({', '.join(arguments)})"


def other_callees(words: Vocabulary, callee: ast.expr) -> list[str]:
    match callee:
        case ast.Attribute(value, name):
            owner = words.operand(value)
            others = [f"{owner}.{other}" for other in relatives_of(name)]
            if owner == "math":
                others.append(words.numpy + name)
            if owner.endswith("random"):  # in place of the generator that was passed in
                others += [f"{generator}.{name}" for generator in words.of_kind("other")]
            return others
        case ast.Name(name):
            others = relatives_of(name)
            others += [words.numpy + other for other in [name, *others]]
            if name in words.functions:
                return others + [other for other in words.functions if other != name]
            return others + difflib.get_close_matches(name, words.functions)
    return []


def relatives_of(function: str) -> list[str]:
    """The functions that are mistaken for this one."""
    relatives = []
    for family in FUNCTION_FAMILIES:
        if function in family:
            relatives += family
    return [other for other in relatives if other != function and other not in NEVER_TRIED]


def turned_inside_out(words: Vocabulary, call: ast.Call, inner: ast.expr) -> Iterator[Rewrite]:
    """With the call made before the operation that it holds: sum(x ** 2) as sum(x) ** 2."""
    for innermost in operands_of(inner):
        new_call = words.with_part(call, inner, words.operand(innermost))
        yield "grouping", words.with_part(inner, innermost, new_call)


def other_arguments(words: Vocabulary, node: ast.Call, site: Site) -> Iterator[Arguments]:
    name = words.source(node.func).rpartition(".")[2]
    plain = [words.source(argument) for argument in node.args]
    named = [words.source(keyword) for keyword in node.keywords]
    for order in exchanges(plain):
        yield "order", order + named

    first_optional = 0 if name == "range" else max(len(plain) - 1, 0)
    for position in range(first_optional, len(plain + named)):
        yield "argument", with_item(plain + named, position)
    for keyword in KEYWORDS.get(name, []):
        key, _, _ = keyword.partition("=")
        others = [text for text in named if not text.startswith(key)]
        yield "argument", [*plain, *others, keyword]
    match name, plain:
        case "min" | "max", [dictionary]:
            yield "argument", [dictionary, f"key={dictionary}.get"]
        case "range", [*_, end]:
            yield "argument", ["1", *plain]
            yield "argument", ["1", f"{end} + 1"]
            yield "argument", [f"{end} - 1"]

    has_raised = site is words.study.failed_site
    if has_raised:  # np.zeros(n, d)
        yield "brackets", [f"({', '.join(plain)})", *named]
    may_leave_a_default = name in words.functions and words.study.unread_in(words.statement)
    if has_raised or may_leave_a_default:
        for variable in words.variables:
            for longer in with_one_more(plain, variable):
                yield "argument", longer + named
