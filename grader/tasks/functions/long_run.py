"""A long run of a learner's loop, for the mistakes that short cases cannot show.

A loop may be capped at 500 steps, or hand over to lstsq. A long case of the usual kind misses both, since by then it
has converged. So this one takes the smallest case's few steps in very many tiny ones, and is still moving at its end.
"""

import ast
import operator
from dataclasses import replace

from gdlab.core.rule import Momentum
from gdlab.source.names import all_nodes
from grader.execute.code import Code
from grader.exercise.roles import COUNT_NAME, RATE_NAME, STOPPING_NAME, count_name, names_like
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.models.descents import Descent, descent_of
from grader.tasks.functions.models.paths import solution_loop

STEPS = 1_200  # past the 1,000 that most labs take
LARGEST_CAP = 10_000  # a run is made longer to pass a number in the code, up to this one
MARGIN = 1.2  # ... by this factor
SHORT_STEPS = 8  # the run goes as far as this many steps at the case's own rate, at most
ROUNDING = 1e-12  # far more than another order of the same arithmetic changes in a step
FORMULA_NUMBERS = (0, 0.5, 1, 2)  # the numbers of the formulas themselves

OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}


def long_call_for(code: Code, cases: Cases, name: str) -> Call | None:
    """The long run that this learner's function needs, if it needs one and the solution can answer it."""
    if not count_name(cases.calls(name).visible[0].inputs):
        return None
    other_tasks = set(cases.kinds) - {name}
    statements = code.statements_behind(name, stop_at=other_tasks)
    steps = steps_needed(statements)
    if not steps and not code.has_modules:
        return None
    if not steps or not cases.exercise.solution:  # a bundle has the answer for one length only
        steps = STEPS
    call = long_call(cases, name, steps)
    if call and cases.can_answer(call):
        return call
    return None


def long_call(cases: Cases, name: str, steps: int = STEPS) -> Call | None:
    """The smallest call, stretched to this many steps. None unless one argument counts steps and one is their rate."""
    short = cases.calls(name).visible[0]
    count = count_name(short.inputs)
    descent = descent_with_settings(cases, short)
    rate = rate_name(short, descent)
    if not count or not rate:
        return None

    short_steps = min(max(short.inputs[count], 1), SHORT_STEPS)
    shrink = short_steps / steps
    title = f"{steps} steps"
    rule = descent.rule if descent else None
    if isinstance(rule, Momentum) and not rule.averages:
        shrink *= 1 - rule.beta  # over a long run, the velocity grows to 1/(1 − β) gradients
        title = f"{steps} small steps"
    inputs = {count: steps, rate: rounded(short.inputs[rate] * shrink)}
    for tolerance in names_like(STOPPING_NAME, float, short.inputs):
        inputs[tolerance] = rounded(short.inputs[tolerance] * shrink**2)
    return replace(short.varied(title, **inputs), is_long_run=True)


def descent_with_settings(cases: Cases, short: Call) -> Descent | None:
    """The solution's descent, if the task has numbers such as λ or β that could be taken for its rate."""
    settings = [name for name, value in short.inputs.items() if type(value) is float]
    settings = [name for name in settings if not STOPPING_NAME.fullmatch(name)]
    if len(settings) == 1 and RATE_NAME.fullmatch(settings[0]):
        return None
    loop = solution_loop(cases, short.task)
    return descent_of(cases, loop) if loop else None


def rate_name(short: Call, descent: Descent | None) -> str | None:
    """The argument that the solution uses as its rate, or else the only one that is named like a rate."""
    if descent:
        return descent.task_rule.arguments["alpha"]
    rates = names_like(RATE_NAME, float, short.inputs)
    return rates[0] if len(rates) == 1 else None


def is_steady(cases: Cases, call: Call) -> bool:
    """Whether the solution's result on a long run survives a little rounding. Adam's may not, and then none is right.

    A bundle holds only the runs that do.
    """
    if not cases.exercise.solution:
        return True
    nudged = {name: value * (1 + ROUNDING) for name, value in call.inputs.items() if type(value) is float}
    outcome = cases.outcome(call.varied("rounded otherwise", **nudged))
    return outcome is not None and not cases.trial(call, outcome).wrong


def steps_asked(call: Call) -> int | None:
    """The value of the one argument that counts steps, if there is just one."""
    return call.inputs.get(count_name(call.inputs) or "")


def call_with_steps(call: Call, steps: int, may_stop: bool = False) -> Call:
    """The call with that count changed. Unless it `may_stop` early, any tolerance is made 0."""
    [count] = names_like(COUNT_NAME, int, call.inputs)
    tolerances = [] if may_stop else names_like(STOPPING_NAME, float, call.inputs)
    inputs = {count: steps, **dict.fromkeys(tolerances, 0.0)}
    name = f"exactly {steps} iterations" if tolerances else f"{steps} iterations"
    return call.varied(name, **inputs)


def rounded(number: float) -> float:
    """To two digits, so that a learner can type it."""
    return float(f"{number:.2g}")


def steps_needed(statements: list[ast.stmt]) -> int | None:
    """How long a run must be to pass every number in these statements.

    None if they hold no number but those of the formulas. Such code cannot tell step 500 from step 5,
    and sparing it the run makes most submissions far quicker to grade.
    """
    numbers = numbers_in(statements).difference(FORMULA_NUMBERS)
    if not numbers:
        return None
    caps = []
    for number in numbers:
        if STEPS / MARGIN < number <= LARGEST_CAP:
            caps.append(int(number))
    if not caps:
        return STEPS
    return round(MARGIN * max(caps))


def numbers_in(statements: list[ast.stmt]) -> set[float]:
    """Those that are written out, and those that are written as a little arithmetic."""
    numbers = set()
    for statement in statements:
        for node in all_nodes(statement):
            number = evaluated(node)
            if number is not None:
                numbers.add(number)
    return numbers


def evaluated(node: ast.AST, depth: int = 3) -> float | None:
    """The value of a number, or of a little arithmetic on numbers alone. None for anything else.

    >>> evaluated(ast.parse("2 * 10**3", mode="eval").body)
    2000.0
    """
    if not isinstance(node, ast.BinOp):
        return number_in(node)
    operation = OPERATIONS.get(type(node.op))
    if operation is None or depth == 0:
        return None
    left = evaluated(node.left, depth - 1)
    right = evaluated(node.right, depth - 1)
    if left is None or right is None:
        return None
    try:
        result = operation(float(left), float(right))
        return float(result)
    except (ArithmeticError, TypeError):  # too large, or complex
        return None


def number_in(node: ast.AST) -> float | None:
    """The number that this node spells out. None for any other node, True and False included."""
    if not isinstance(node, ast.Constant):
        return None
    value = node.value
    if type(value) is int or type(value) is float:
        return value
    return None
