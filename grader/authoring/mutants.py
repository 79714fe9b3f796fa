"""Small mechanical changes to a solution. One that still earns full marks may show a missing case."""

import ast
import copy
import time
from collections.abc import Iterator
from dataclasses import dataclass

from gdlab.text import counted
from grader.authoring.bench import Bench, on_benches, with_spec
from grader.authoring.checks import ExerciseCheck
from grader.authoring.markers import gaps, last_line
from grader.exercise.solution import Solution

# What each operator is changed to.
OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
# Methods and NumPy functions that are swapped, either way.
SWAPS = {"mean": "sum", "std": "var", "min": "max", "minimum": "maximum", "zeros": "ones", "any": "all"}
OTHER_METHOD = SWAPS | {other: one for one, other in SWAPS.items()}


@dataclass(frozen=True)
class Mutant:
    """The solution, with one expression or statement changed."""

    line: int
    old: str
    new: str
    source: str  # the whole solution, so changed


def check_mutants(bench: Bench) -> ExerciseCheck:
    """Grade every mutant, and note those that earn full marks. They fail nothing, because some are right."""
    exercise = with_spec(bench.exercise, seconds=seconds_for_a_mutant(bench))
    mutants = mutants_of(bench.solution)
    survivals = on_benches(exercise, survives, mutants)
    notes = []
    for mutant, has_survived in zip(mutants, survivals):
        if has_survived:
            notes.append(f"{exercise.file}:{mutant.line}  {mutant.old}  →  {mutant.new}")
    caught = len(mutants) - len(notes)
    claim = f"The cases catch {caught} of {counted(len(mutants), 'mutant')}."
    if notes:
        claim += " Where one below is really wrong, add a case."
    return ExerciseCheck(claim, notes=notes)


def seconds_for_a_mutant(bench: Bench) -> float:
    """A few times as long as the solution takes, since some mutants loop for ever."""
    started = time.perf_counter()
    bench.result(bench.solution.text)
    elapsed = time.perf_counter() - started
    return min(bench.exercise.spec.seconds, 0.2 + 3 * elapsed)


def survives(bench: Bench, mutant: Mutant) -> bool:
    """Whether a mutant passes every task. Most fail the very function that they change, so that is tried first."""
    function = function_around(bench.solution, mutant.line)
    is_a_task = function in bench.exercise.spec.tasks
    if is_a_task and bench.fails(mutant.source, function):
        return False
    result = bench.result(mutant.source)
    return all(task.status == "passed" for task in result.tasks)


def function_around(solution: Solution, line: int) -> str:
    """The function whose body holds this line, or ""."""
    for name, body in solution.bodies.items():
        if body.start < line <= body.stop:
            return name
    return ""


def mutants_of(solution: Solution) -> list[Mutant]:
    """Every different mutant, by line. Only the lines that students write are changed."""
    marked_lines: set[int] = set()
    for gap in gaps(solution):
        marked_lines.update(range(gap.first, gap.last + 1))
    in_fstrings = nodes_in_fstrings(solution.tree)

    by_source = {}
    for node in ast.walk(solution.tree):
        if not isinstance(node, ast.expr | ast.stmt):
            continue
        if node.lineno not in marked_lines or node in in_fstrings:
            continue
        for replacement in replacements(node):
            mutant = spliced(solution, node, replacement)
            by_source[mutant.source] = mutant
    return sorted(by_source.values(), key=lambda mutant: mutant.line)


def nodes_in_fstrings(tree: ast.AST) -> set[ast.AST]:
    nodes: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            nodes.update(ast.walk(node))
    return nodes


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    """What a slip could have put in a node's place.

    >>> [ast.unparse(new) for new in replacements(ast.parse("a - b").body[0].value)]
    ['a + b', 'b - a', 'a', 'b']
    """
    match node:
        case ast.BinOp(left, operator, right):
            for other in other_operators(operator):
                yield altered(node, op=other)
            if isinstance(operator, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, operator, left)
            yield left
            yield right
        case ast.AugAssign() | ast.BoolOp():
            for other in other_operators(node.op):
                yield altered(node, op=other)
        case ast.Compare(ops=[comparison, *rest]):
            for other in other_operators(comparison):
                yield altered(node, ops=[other, *rest])
        case ast.UnaryOp():
            yield node.operand
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in OTHER_METHOD:
            yield altered(node, attr=OTHER_METHOD[name])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(number + 1)
            yield ast.Constant(number - 1)
        case ast.Call():
            yield from call_replacements(node)
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
            yield ast.Pass()


def other_operators(operator: ast.AST) -> list[ast.AST]:
    kinds = OTHER_OPERATORS.get(type(operator), [])
    return [kind() for kind in kinds]


def call_replacements(call: ast.Call) -> Iterator[ast.AST]:
    """The call with a keyword left out, off by one, or not made at all."""
    for keyword in call.keywords:
        others = [other for other in call.keywords if other is not keyword]
        yield altered(call, keywords=others)
    match call.func, call.args:
        case ast.Name("range"), [*earlier, last]:
            yield altered(call, args=[*earlier, minus_one(last)])
        case ast.Name("len"), [_, *_]:
            yield minus_one(call)
        case ast.Attribute(original, "copy"), []:
            yield original
        case ast.Name("abs"), [argument]:
            yield argument
        case ast.Attribute(attr="abs" | "sqrt" | "exp" | "log"), [argument]:
            yield argument


def minus_one(node: ast.expr) -> ast.expr:
    return ast.BinOp(node, ast.Sub(), ast.Constant(1))


def altered(node: ast.AST, **fields: object) -> ast.AST:
    """A copy of a node, with these fields changed."""
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def spliced(solution: Solution, node: ast.expr | ast.stmt, replacement: ast.AST) -> Mutant:
    """The mutant with a replacement in a node's place. Every other line of the text stays as it is."""
    lines = list(solution.lines)
    first = node.lineno - 1
    last = last_line(node) - 1
    # Python counts columns in bytes.
    before = lines[first].encode()[: node.col_offset]
    after = lines[last].encode()[node.end_col_offset :]

    old = ast.unparse(node)
    new = ast.unparse(replacement)
    middle = f"({new})" if isinstance(replacement, ast.expr) else new
    new_line = before.decode() + middle + after.decode()
    lines[first : last + 1] = [new_line]
    return Mutant(node.lineno, old, new, "\n".join(lines))
