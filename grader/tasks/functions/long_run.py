"""A long run of a learner's loop, for the mistakes that short cases cannot show.

A loop may be capped at 500 steps, or hand over to lstsq. A long case of the usual kind misses both, since by then it
has converged. So this one takes the smallest case's few steps in very many tiny ones, and is still moving at its end.
"""

import ast
import operator
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grader.execute.code import Code
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases

STEPS = 1_200  # past the 1,000 that most labs take
LARGEST_CAP = 10_000  # a run is made longer to pass a number in the code, up to this one
MARGIN = 1.2  # ... by this factor
SHORT_STEPS = 8  # the run goes as far as this many steps at the case's own rate, at most
HARMLESS = (0, 0.5, 1, 2)  # the numbers of the formulas themselves

COUNT_NAME = re.compile(r".*(iter|epoch|steps).*", re.IGNORECASE)
RATE_NAME = re.compile(r"alpha|eta|gamma|lr|.*rate|step_?size", re.IGNORECASE)
STOPPING_NAME = re.compile(r"tol|tolerance", re.IGNORECASE)
OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow}


def long_call_for(code: Code, cases: Cases, name: str) -> Call | None:
    """The long run that this learner's function needs, if it needs one and the solution can answer it."""
    short = cases.calls(name).visible[0]
    if not long_call(short):
        return None
    other_tasks = set(cases.kinds) - {name}
    steps = steps_needed(code.statements_behind(name, stop_at=other_tasks))
    if not steps and not code.has_modules:
        return None
    if not steps or not cases.exercise.solution:  # a bundle has the answer for one length only
        steps = STEPS
    call = long_call(short, steps)
    return call if call and cases.can_answer(call) else None


def long_call(short: Call, steps: int = STEPS) -> Call | None:
    """The short call, stretched to this many steps. None unless one argument counts steps and one is their rate."""
    counts = names_like(COUNT_NAME, int, short.inputs)
    rates = names_like(RATE_NAME, float, short.inputs)
    if len(counts) != 1 or len(rates) != 1:
        return None
    [count] = counts
    [rate] = rates

    short_steps = min(max(short.inputs[count], 1), SHORT_STEPS)
    shrink = short_steps / steps
    inputs = {count: steps, rate: rounded(short.inputs[rate] * shrink)}
    for name in names_like(STOPPING_NAME, float, short.inputs):
        inputs[name] = rounded(short.inputs[name] * shrink**2)
    return replace(short.varied(f"{steps} steps", **inputs), is_long_run=True)


def names_like(pattern: re.Pattern[str], kind: type, inputs: dict[str, Any]) -> list[str]:
    return [name for name, value in inputs.items() if pattern.fullmatch(name) and type(value) is kind]


def rounded(number: float) -> float:
    """To two digits, so that a learner can type it."""
    return float(f"{number:.2g}")


def steps_needed(statements: list[ast.stmt]) -> int | None:
    """How long a run must be to pass every number in these statements.

    None if they hold no number but those of the formulas. Such code cannot tell step 500 from step 5,
    and sparing it the run makes most submissions far quicker to grade.
    """
    numbers: set[float | None] = set()
    for statement in statements:
        numbers.update(value_of(node) for node in ast.walk(statement))
    unusual = [number for number in numbers if number is not None and number not in HARMLESS]
    if not unusual:
        return None
    caps = [int(number) for number in unusual if STEPS / MARGIN < number <= LARGEST_CAP]
    return round(MARGIN * max(caps)) if caps else STEPS


def value_of(node: ast.AST, depth: int = 3) -> float | None:
    """Of a number, or of a little arithmetic on numbers alone.

    >>> value_of(ast.parse("2 * 10**3", mode="eval").body)
    2000.0
    """
    if isinstance(node, ast.Constant):
        return node.value if is_number(node.value) else None  # type: ignore[return-value]
    if not isinstance(node, ast.BinOp) or type(node.op) not in OPERATIONS or depth == 0:
        return None
    left = value_of(node.left, depth - 1)
    right = value_of(node.right, depth - 1)
    if left is None or right is None:
        return None
    with suppress(ArithmeticError, TypeError):
        return float(OPERATIONS[type(node.op)](float(left), float(right)))
    return None


def is_number(value: object) -> bool:
    return type(value) in (int, float)
