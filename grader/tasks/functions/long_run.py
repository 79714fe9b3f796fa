"""A long run of a learner's loop, for the mistakes that short cases cannot show.

A loop may be capped at 500 steps, or hand over to lstsq. A long case of the usual kind misses both, since by then it
has converged. So this one takes the smallest case's few steps in very many tiny ones, and is still moving at its end.
"""

import ast
import re
from dataclasses import replace
from typing import Any

from gdlab.source.outline import Outline
from grader.execute.code import Code
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases

STEPS = 1_200  # past the 1,000 that most labs take
LARGEST_CAP = 10_000  # a run is made longer to pass a number in the code, up to this one
SHORT_STEPS = 8  # the run goes as far as this many steps at the case's own rate, at most
HARMLESS = (0, 0.5, 1, 2)  # the numbers of the formulas themselves

COUNT_NAME = re.compile(r".*(iter|epoch|steps).*", re.IGNORECASE)
RATE_NAME = re.compile(r"alpha|eta|gamma|lr|.*rate|step_?size", re.IGNORECASE)
STOPPING_NAME = re.compile(r"tol|tolerance", re.IGNORECASE)


def long_call_for(code: Code, cases: Cases, name: str) -> Call | None:
    """The long run that this learner's function needs, if it needs one and the solution can answer it."""
    short = cases.calls(name).visible[0]
    if not long_call(short):
        return None
    steps = steps_needed(code.outline, name, other_tasks=set(cases.kinds) - {name})
    if not steps and not code.has_modules:
        return None
    if not steps or not cases.exercise.solution:  # a bundle has the answer for one length only
        steps = STEPS
    call = long_call(short, steps)
    return call if call and cases.can_answer(call) else None


def long_call(short: Call, steps: int = STEPS) -> Call | None:
    """None unless the call has one argument that counts steps, and one that is their rate."""
    counts = names_like(COUNT_NAME, int, short.inputs)
    rates = names_like(RATE_NAME, float, short.inputs)
    if len(counts) != 1 or len(rates) != 1:
        return None
    count, rate = counts[0], rates[0]
    shrink = min(max(short.inputs[count], 1), SHORT_STEPS) / steps
    inputs = {count: steps, rate: rounded(short.inputs[rate] * shrink)}
    for name in names_like(STOPPING_NAME, float, short.inputs):
        inputs[name] = rounded(short.inputs[name] * shrink**2)
    return replace(short.varied(f"{steps} steps", **inputs), is_long_run=True)


def names_like(pattern: re.Pattern[str], kind: type, inputs: dict[str, Any]) -> list[str]:
    return [name for name, value in inputs.items() if pattern.fullmatch(name) and type(value) is kind]


def rounded(number: float) -> float:
    """To two digits, so that a learner can type it."""
    return float(f"{number:.2g}")


def steps_needed(outline: Outline, name: str, other_tasks: set[str]) -> int | None:
    """How long a run must be to pass every number in this function and its helpers.

    None if they hold no number but those of the formulas. Such code cannot tell step 500 from step 5,
    and sparing it the run makes most submissions far quicker to grade.
    """
    used = {name, *outline.reach(name, stop_at=other_tasks)} - other_tasks
    statements = [node for node, bound, _ in outline.statements if bound & used]
    numbers = {number for statement in statements for number in numbers_in(statement)}.difference(HARMLESS)
    if not numbers:
        return None
    caps = [int(number) for number in numbers if STEPS / 1.2 < number <= LARGEST_CAP]
    return round(1.2 * max(caps)) if caps else STEPS


def numbers_in(node: ast.AST) -> list[float]:
    constants = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
    return [value for value in constants if isinstance(value, int | float) and not isinstance(value, bool)]
